/** Taking an `f32` apart at its exponent, and putting it together. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { f32, i32 } from '../ir/types.ts';
import { clamp, EXPONENT_BIAS, FRACTION_BITS, withSignOf } from './expansion.ts';

const LEAST_EXPONENT = 1 - EXPONENT_BIAS;
const HALF_BITS = 0x3f000000;

/**
 * Writes a positive, finite `x` as `fraction × 2^exponent`. The fraction is at least the float whose bits are
 * `leastFractionBits`, and less than twice that.
 */
export function split(builder: Builder, x: Value, leastFractionBits: number): { fraction: Value; exponent: Value } {
  // A subnormal gets the bits that it would have if the exponent field could go below zero.
  const raised = builder.bitcast(builder.mul(x, 2 ** FRACTION_BITS), i32);
  const extended = builder.sub(raised, FRACTION_BITS << FRACTION_BITS);
  const bits = builder.select(builder.compare('lt', x, 2 ** LEAST_EXPONENT), extended, builder.bitcast(x, i32));
  const exponent = builder.shr(builder.sub(bits, leastFractionBits), FRACTION_BITS);
  return { fraction: builder.bitcast(builder.sub(bits, builder.shl(exponent, FRACTION_BITS)), f32), exponent };
}

/** Zero, the infinities and NaN are their own fraction, with the exponent 0. */
function frexp(builder: Builder, x: Value): { fraction: Value; exponent: Value } {
  const magnitude = builder.apply('abs', x);
  const splits = builder.and(builder.compare('gt', magnitude, 0), builder.compare('lt', magnitude, Infinity));
  const { fraction, exponent } = split(builder, magnitude, HALF_BITS);
  return {
    fraction: builder.select(splits, withSignOf(builder, fraction, x), x),
    exponent: builder.select(splits, exponent, 0),
  };
}

export function frexpFraction(builder: Builder, x: Value): Value {
  return frexp(builder, x).fraction;
}

export function frexpExponent(builder: Builder, x: Value): Value {
  return frexp(builder, x).exponent;
}

/** It takes this many normal powers of two to get from the least float to beyond the greatest. */
const SCALING_STEPS = 3;

export function ldexp(builder: Builder, x: Value, exponent: Value): Value {
  let scaled = x;
  let remaining = exponent;
  for (let step = 0; step < SCALING_STEPS; step++) {
    const part = clamp(builder, remaining, LEAST_EXPONENT, EXPONENT_BIAS);
    scaled = builder.mul(scaled, builder.bitcast(builder.shl(builder.add(part, EXPONENT_BIAS), FRACTION_BITS), f32));
    remaining = builder.sub(remaining, part);
  }
  return scaled;
}
