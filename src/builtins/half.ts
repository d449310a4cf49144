/**
 * `f16` in terms of `f32`, which holds each of its values exactly. None of these sequences makes an `f32` subnormal,
 * which would be slow, and the two that change the encoding keep the bits of a NaN.
 */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { f32, i32, u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { clamp, EXPONENT_MASK, FRACTION_BITS, withSignOf } from './expansion.ts';

export const GREATEST_HALF = 65504;
const LEAST_NORMAL = 2 ** -14;
const GREATEST_POWER = 2 ** 15;
/** How many more fraction bits `f32` has, and how much greater its exponent's bias is. */
const EXTRA_BITS = 13;
const EXTRA_BIAS = 112;
const HALF_SIGN = 0x8000;
const HALF_MAGNITUDE = 0x7fff;
const HALF_EXPONENT = 0x7c00;

/** The nearest `f16` value, with ties to even, still as an `f32`. */
export function roundToHalf(builder: Builder, x: Value): Value {
  const power = builder.bitcast(builder.and(builder.bitcast(x, u32), EXPONENT_MASK), f32);
  // A sum with this has the last place that an `f16` of the operand's size has.
  const rounder = builder.mul(clamp(builder, power, LEAST_NORMAL, GREATEST_POWER), 1.5 * 2 ** EXTRA_BITS);
  const rounded = builder.sub(builder.add(x, rounder), rounder);
  // Scaled like this, whatever is too large for an `f16` overflows.
  const limited = builder.mul(builder.mul(rounded, 2 ** EXTRA_BIAS), 2 ** -EXTRA_BIAS);
  return withSignOf(builder, limited, x);
}

/** The value of the `f16` in the low half of a `u32`. */
export function decodeHalf(builder: Builder, word: Value): Value {
  const bits = builder.bitcast(builder.and(word, HALF_MAGNITUDE), i32);
  const rebias = EXTRA_BIAS << FRACTION_BITS;
  const offset = builder.select(builder.compare('lt', bits, HALF_EXPONENT), constant(i32, rebias), 2 * rebias);
  const asNormal = builder.bitcast(builder.add(builder.shl(bits, EXTRA_BITS), offset), f32);
  // A subnormal has been given a leading one. This takes it away, and is the lesser only for a subnormal.
  const magnitude = builder.apply('min', asNormal, builder.sub(builder.add(asNormal, asNormal), LEAST_NORMAL));
  const sign = builder.shl(builder.and(word, HALF_SIGN), 16);
  return builder.bitcast(builder.or(builder.bitcast(magnitude, u32), sign), f32);
}

/** The inverse of {@link decodeHalf}, for an `f32` that is an `f16` value. */
export function encodeHalf(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('abs', x);
  const asNormal = builder.apply('max', magnitude, builder.mul(builder.add(magnitude, LEAST_NORMAL), 0.5));
  const shifted = builder.shr(builder.bitcast(asNormal, u32), EXTRA_BITS);
  const finite = builder.sub(shifted, EXTRA_BIAS << (FRACTION_BITS - EXTRA_BITS));
  // This is the lesser only for an infinity or a NaN.
  const notFinite = builder.or(builder.and(shifted, HALF_MAGNITUDE), HALF_EXPONENT);
  const sign = builder.and(builder.shr(builder.bitcast(x, u32), 16), HALF_SIGN);
  return builder.or(builder.apply('min', finite, notFinite), sign);
}
