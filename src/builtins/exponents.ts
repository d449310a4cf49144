/** Taking an `f32` or an `f64` apart at its exponent, and putting it together. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType } from '../ir/types.ts';
import { f32, f64, i32, i64 } from '../ir/types.ts';
import type { Scalars } from './expansion.ts';
import { clamp, EXPONENT_BIAS, FRACTION_BITS, withSignOf } from './expansion.ts';

const SINGLE = { float: f32, integer: i32, fractionBits: FRACTION_BITS, bias: EXPONENT_BIAS };
const DOUBLE = { float: f64, integer: i64, fractionBits: 52, bias: 1023 };

const formatOf = (x: Value) => (x.type === f64 ? DOUBLE : SINGLE);

/**
 * Writes a positive, finite `x` as `fraction × 2^exponent`. The fraction is at least the float whose bits are
 * `leastFractionBits`, and less than twice that.
 */
export function split(builder: Builder, x: Value, leastFractionBits: number): { fraction: Value; exponent: Value } {
  const { float, integer, fractionBits, bias } = formatOf(x);
  // A subnormal gets the bits that it would have if the exponent field could go below zero.
  const raised = builder.bitcast(builder.mul(x, 2 ** fractionBits), integer);
  const extended = builder.sub(raised, fractionBits * 2 ** fractionBits);
  const bits = builder.select(builder.compare('lt', x, 2 ** (1 - bias)), extended, builder.bitcast(x, integer));
  const exponent = builder.shr(builder.sub(bits, leastFractionBits), fractionBits);
  return { fraction: builder.bitcast(builder.sub(bits, builder.shl(exponent, fractionBits)), float), exponent };
}

/** Zero, the infinities and NaN are their own fraction, with the exponent 0. */
function frexp(builder: Builder, x: Value): { fraction: Value; exponent: Value } {
  const magnitude = builder.apply('abs', x);
  const splits = builder.and(builder.compare('gt', magnitude, 0), builder.compare('lt', magnitude, Infinity));
  const { fractionBits, bias } = formatOf(x);
  const { fraction, exponent } = split(builder, magnitude, (bias - 1) * 2 ** fractionBits);
  return {
    fraction: builder.select(splits, withSignOf(builder, fraction, x), x),
    exponent: builder.select(splits, exponent, 0),
  };
}

export function frexpFraction(builder: Builder, x: Value): Value {
  return frexp(builder, x).fraction;
}

export function frexpExponent(builder: Builder, [operand]: readonly Scalars[], type: ScalarType): Value[] {
  return operand.map((x) => builder.convert(frexp(builder, x).exponent, type));
}

/** It takes this many normal powers of two to get from the least float to beyond the greatest. */
const SCALING_STEPS = 3;

export function ldexp(builder: Builder, x: Value, exponent: Value): Value {
  const { float, integer, fractionBits, bias } = formatOf(x);
  let scaled = x;
  let remaining = exponent;
  for (let step = 0; step < SCALING_STEPS; step++) {
    const part = clamp(builder, remaining, 1 - bias, bias);
    const field = builder.convert(builder.add(part, bias), integer);
    scaled = builder.mul(scaled, builder.bitcast(builder.shl(field, fractionBits), float));
    remaining = builder.sub(remaining, part);
  }
  return scaled;
}
