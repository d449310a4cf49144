/** Conversions that are more than one primitive. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType } from '../ir/types.ts';
import { f16, f32, i32, scalarOf, u16, u32 } from '../ir/types.ts';
import type { Scalars } from './expansion.ts';
import { clamp, clampToNumber, float } from './expansion.ts';
import { GREATEST_HALF } from './half.ts';

/** The last `f32` values that fit each integer type. */
const GREATEST_SIGNED = 2 ** 31 - 2 ** 7;
const GREATEST_UNSIGNED = 2 ** 32 - 2 ** 8;

/** For an `f32` that is known to fit an `i32`. */
export function truncateInRange(builder: Builder, x: Value, to: ScalarType): Value {
  return builder.bitcast(builder.emit('convertInRange', i32, [x]), to);
}

export function zeroIfNaN(builder: Builder, x: Value): Value {
  return builder.select(builder.compare('eq', x, x), x, 0);
}

function toSigned(builder: Builder, x: Value, least: number, greatest: number): Value {
  return truncateInRange(builder, clamp(builder, zeroIfNaN(builder, x), least, greatest), i32);
}

function toUnsigned(builder: Builder, x: Value): Value {
  const clamped = clampToNumber(builder, x, 0, GREATEST_UNSIGNED);
  // The upper half of the range has the bits of the negative numbers that are 2^32 less.
  const wrap = builder.select(builder.compare('gt', clamped, GREATEST_SIGNED), float(2 ** 32), 0);
  return truncateInRange(builder, builder.sub(clamped, wrap), u32);
}

function clampedToInteger(builder: Builder, x: Value, to: ScalarType): Value {
  if (x.type !== f16) return to === u32 ? toUnsigned(builder, x) : toSigned(builder, x, -(2 ** 31), GREATEST_SIGNED);
  const wide = builder.convert(x, f32);
  if (to === u32) return truncateInRange(builder, clampToNumber(builder, wide, 0, GREATEST_HALF), u32);
  return toSigned(builder, wide, -GREATEST_HALF, GREATEST_HALF);
}

export function convertClamped(builder: Builder, [operand]: readonly Scalars[], to: ScalarType): Value[] {
  return operand.map((x) => clampedToInteger(builder, x, to));
}

/** Pairs of 16-bit scalars to 32-bit ones, or back. The first of a pair is the low half. */
export function repack(builder: Builder, [operand]: readonly Scalars[], to: ScalarType): Value[] {
  if (scalarOf(operand[0].type).bits === to.bits) return operand.map((x) => builder.bitcast(x, to));
  if (to.bits === 16) {
    const words = operand.map((x) => builder.bitcast(x, u32));
    const halves = words.flatMap((word) => [word, builder.shr(word, 16)]);
    return halves.map((half) => builder.bitcast(builder.convert(half, u16), to));
  }
  const halves = operand.map((x) => builder.convert(builder.bitcast(x, u16), u32));
  return Array.from({ length: halves.length / 2 }, (_, index) =>
    builder.bitcast(builder.or(halves[2 * index], builder.shl(halves[2 * index + 1], 16)), to),
  );
}
