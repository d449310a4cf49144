/** The builtins on the bits of an integer. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { scalarOf, unsignedOfSize } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { subtractFrom } from './expansion.ts';

const widthOf = (x: Value) => scalarOf(x.type).bits;

/** Swaps neighbouring bits, then pairs, and so on up to the two halves. */
export function reverseBits(builder: Builder, x: Value): Value {
  const type = scalarOf(x.type);
  const half = type.bits / 2;
  let word = builder.bitcast(x, unsignedOfSize(type));
  for (let size = 1; size < half; size *= 2) {
    const lowerGroups = constant(unsignedOfSize(type), (2n ** BigInt(type.bits) - 1n) / BigInt(2 ** size + 1));
    const lowered = builder.and(builder.shr(word, size), lowerGroups);
    word = builder.or(lowered, builder.shl(builder.and(word, lowerGroups), size));
  }
  return builder.bitcast(builder.or(builder.shr(word, half), builder.shl(word, half)), type);
}

export function firstLeadingBit(builder: Builder, x: Value): Value {
  const unlikeSign = scalarOf(x.type).family === 'signed' ? builder.apply('xor', x, builder.shr(x, widthOf(x) - 1)) : x;
  return subtractFrom(builder, widthOf(x) - 1, builder.apply('countLeadingZeros', unlikeSign));
}

export function firstTrailingBit(builder: Builder, x: Value): Value {
  return builder.select(builder.compare('ne', x, 0), builder.apply('countTrailingZeros', x), -1);
}

/** Cuts a field down to what lies inside `width` bits. `spare` is the number of bits that are not in it. */
function fitField(
  builder: Builder,
  width: number,
  offset: Value,
  count: Value,
): { start: Value; spare: Value; exists: Value } {
  const start = builder.apply('min', offset, width);
  const size = builder.apply('min', count, subtractFrom(builder, width, start));
  return { start, spare: subtractFrom(builder, width, size), exists: builder.compare('ne', size, 0) };
}

export function extractBits(builder: Builder, x: Value, offset: Value, count: Value): Value {
  const { start, spare, exists } = fitField(builder, widthOf(x), offset, count);
  return builder.select(exists, builder.shr(builder.shl(x, builder.sub(spare, start)), spare), 0);
}

export function insertBits(builder: Builder, x: Value, inserted: Value, offset: Value, count: Value): Value {
  const { start, spare, exists } = fitField(builder, widthOf(x), offset, count);
  const field = builder.select(
    exists,
    builder.shl(builder.shr(constant(unsignedOfSize(scalarOf(x.type)), -1), spare), start),
    0,
  );
  const mask = builder.bitcast(field, scalarOf(x.type));
  return builder.or(builder.and(x, builder.not(mask)), builder.and(builder.shl(inserted, start), mask));
}
