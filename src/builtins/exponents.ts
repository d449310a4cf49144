/** Taking an `f32` or an `f64` apart at its exponent, and putting it together. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType } from '../ir/types.ts';
import { f32, f64, i32, i64 } from '../ir/types.ts';
import type { Scalars } from './expansion.ts';
import { clamp, EXPONENT_BIAS, FRACTION_BITS, withSignOf } from './expansion.ts';

export interface FloatFormat {
  readonly float: ScalarType;
  /** The signed integer of the same size. */
  readonly integer: ScalarType;
  readonly fractionBits: number;
  /** Also the greatest exponent. The least normal one is `1 - bias`. */
  readonly bias: number;
}

export const SINGLE: FloatFormat = { float: f32, integer: i32, fractionBits: FRACTION_BITS, bias: EXPONENT_BIAS };
export const DOUBLE: FloatFormat = { float: f64, integer: i64, fractionBits: 52, bias: 1023 };

export const formatOf = (x: Value) => (x.type === f64 ? DOUBLE : SINGLE);

/** `2^exponent`, for a signed integer from `1 - bias` to `bias`. One less gives zero, and one more infinity. */
export function powerOfTwo(
  builder: Builder,
  { float, integer, fractionBits, bias }: FloatFormat,
  exponent: Value,
): Value {
  return builder.bitcast(builder.shl(builder.convert(builder.add(exponent, bias), integer), fractionBits), float);
}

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
export function frexp(builder: Builder, x: Value): { fraction: Value; exponent: Value } {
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

/** `x × 2^exponent`, for any signed integer, rounded once. */
export function ldexp(builder: Builder, x: Value, exponent: Value): Value {
  const format = formatOf(x);
  const step = (remaining: Value) => clamp(builder, remaining, 1 - format.bias, format.bias);
  // It takes three normal powers to get from the greatest float to zero. The strongest go last, so that a step which
  // makes a subnormal, and so rounds, is either the last or is followed by one that leaves nothing.
  const last = step(exponent);
  const rest = builder.sub(exponent, last);
  const middle = step(rest);
  const first = step(builder.sub(rest, middle));
  return [first, middle, last].reduce((scaled, part) => builder.mul(scaled, powerOfTwo(builder, format, part)), x);
}
