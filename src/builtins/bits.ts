/** The builtins on the bits of a 32-bit integer. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { i32, scalarOf, u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { subtractFrom } from './expansion.ts';

const WIDTH = 32;

/** Swaps neighbouring bits, then pairs, and so on up to the two halves. */
export function reverseBits(builder: Builder, x: Value): Value {
  let word = builder.bitcast(x, u32);
  for (let size = 1; size < WIDTH / 2; size *= 2) {
    const lowerGroups = (2 ** WIDTH - 1) / (2 ** size + 1);
    const lowered = builder.and(builder.shr(word, size), lowerGroups);
    word = builder.or(lowered, builder.shl(builder.and(word, lowerGroups), size));
  }
  return builder.bitcast(builder.or(builder.shr(word, WIDTH / 2), builder.shl(word, WIDTH / 2)), scalarOf(x.type));
}

export function firstLeadingBit(builder: Builder, x: Value): Value {
  const unlikeSign = x.type === i32 ? builder.apply('xor', x, builder.shr(x, WIDTH - 1)) : x;
  return subtractFrom(builder, WIDTH - 1, builder.apply('countLeadingZeros', unlikeSign));
}

export function firstTrailingBit(builder: Builder, x: Value): Value {
  return builder.select(builder.compare('ne', x, 0), builder.apply('countTrailingZeros', x), -1);
}

/** Cuts a field down to what lies inside the word. `spare` is the number of bits that are not in it. */
function fitField(builder: Builder, offset: Value, count: Value): { start: Value; spare: Value; exists: Value } {
  const start = builder.apply('min', offset, WIDTH);
  const size = builder.apply('min', count, subtractFrom(builder, WIDTH, start));
  return { start, spare: subtractFrom(builder, WIDTH, size), exists: builder.compare('ne', size, 0) };
}

export function extractBits(builder: Builder, x: Value, offset: Value, count: Value): Value {
  const { start, spare, exists } = fitField(builder, offset, count);
  return builder.select(exists, builder.shr(builder.shl(x, builder.sub(spare, start)), spare), 0);
}

export function insertBits(builder: Builder, x: Value, inserted: Value, offset: Value, count: Value): Value {
  const { start, spare, exists } = fitField(builder, offset, count);
  const field = builder.select(exists, builder.shl(builder.shr(constant(u32, -1), spare), start), 0);
  const mask = builder.bitcast(field, scalarOf(x.type));
  return builder.or(builder.and(x, builder.not(mask)), builder.and(builder.shl(inserted, start), mask));
}
