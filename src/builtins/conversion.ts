/** Conversions that are more than one primitive. */
import { integerLimits } from '../ir/bits.ts';
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType } from '../ir/types.ts';
import { f16, f32, f64, i32, scalarOf, u32, unsignedOfSize } from '../ir/types.ts';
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

/** For any sizes, by the saturating primitive. */
function clampThenConvert(builder: Builder, x: Value, to: ScalarType): Value {
  const [least, greatest] = integerLimits(to);
  if (x.type === f16)
    return builder.convert(clamp(builder, x, -GREATEST_HALF, Math.min(lastBelow(greatest, 11), GREATEST_HALF)), to);
  return builder.convert(clamp(builder, x, least, lastBelow(greatest, x.type === f64 ? 53 : 24)), to);
}

/** The last number with this many significant bits that is no more than the `greatest` of an integer type. */
export function lastBelow(greatest: number, precision: number): number {
  return Math.floor((greatest + 1) * (1 - 2 ** -precision));
}

function clampedToInteger(builder: Builder, x: Value, to: ScalarType): Value {
  if (x.type === f64 || to.bits !== 32) return clampThenConvert(builder, x, to);
  if (x.type !== f16) return to === u32 ? toUnsigned(builder, x) : toSigned(builder, x, -(2 ** 31), GREATEST_SIGNED);
  const wide = builder.convert(x, f32);
  if (to === u32) return truncateInRange(builder, clampToNumber(builder, wide, 0, GREATEST_HALF), u32);
  return toSigned(builder, wide, -GREATEST_HALF, GREATEST_HALF);
}

export function convertClamped(builder: Builder, [operand]: readonly Scalars[], to: ScalarType): Value[] {
  return operand.map((x) => clampedToInteger(builder, x, to));
}

/** Joins scalars into larger ones, or cuts them into smaller ones. The first of each group is the lowest. */
export function repack(builder: Builder, [operand]: readonly Scalars[], to: ScalarType): Value[] {
  const from = scalarOf(operand[0].type);
  if (from.bits === to.bits) return operand.map((x) => builder.bitcast(x, to));
  const patterns = operand.map((x) => builder.bitcast(x, unsignedOfSize(from)));
  const resized = (pattern: Value) => builder.convert(pattern, unsignedOfSize(to));
  return Array.from({ length: (operand.length * from.bits) / to.bits }, (_, index) => {
    const [first, shift] = [Math.floor((index * to.bits) / from.bits), (index * to.bits) % from.bits];
    if (to.bits < from.bits) return builder.bitcast(resized(builder.shr(patterns[first], shift)), to);
    const group = patterns.slice(first, first + to.bits / from.bits).map(resized);
    const joined = group.reduce((whole, part, place) => builder.or(whole, builder.shl(part, place * from.bits)));
    return builder.bitcast(joined, to);
  });
}
