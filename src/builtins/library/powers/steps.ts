/** The small steps that the powers, the logarithms and their relatives share. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32, f64, i32 } from '../../../ir/types.ts';
import { polynomial } from '../../expansion.ts';
import { formatOf } from '../../exponents.ts';

/** Something that differs between `f32` and `f64`. */
export interface BySize<T> {
  readonly single: T;
  readonly double: T;
}

/** Coefficients from a weighted least-squares fit at Chebyshev's nodes, the constant term first. */
export type Fit = BySize<readonly number[]>;

export function forSizeOf<T>(x: Value, choices: BySize<T>): T {
  return x.type === f64 ? choices.double : choices.single;
}

export function fitted(builder: Builder, x: Value, fit: Fit): Value {
  return polynomial(builder, x, forSizeOf(x, fit));
}

/** A constant in two parts. The high one is so short that its product with any exponent is exact. */
export type SplitConstant = BySize<readonly [high: number, low: number]>;

export const LN_2: SplitConstant = {
  single: [0.693145751953125, 1.4286068e-6],
  double: [0.6931471805601177, -1.7239444525614835e-13],
};

export const LOG10_2: SplitConstant = {
  single: [0.301025390625, 4.605039e-6],
  double: [0.3010299956640665, -8.532344317057107e-14],
};

/** Keeps so few of the leading bits that a product of this many `factors` is exact. */
export function headOf(builder: Builder, x: Value, factors = 2): Value {
  const { float, integer, fractionBits } = formatOf(x);
  const dropped = Math.ceil(((fractionBits + 1) * (factors - 1)) / factors);
  return builder.bitcast(builder.and(builder.bitcast(x, integer), -(2 ** dropped)), float);
}

/** An exponent as a float of the size of `x`, by way of the conversions that cost least. */
export function exponentAsFloat(builder: Builder, exponent: Value, x: Value): Value {
  return builder.convert(builder.convert(builder.convert(exponent, i32), f32), formatOf(x).float);
}

/** True for the infinities too. */
export function isWhole(builder: Builder, x: Value): Value {
  return builder.compare('eq', builder.apply('trunc', x), x);
}

/** For a whole number. */
export function isEven(builder: Builder, x: Value): Value {
  return isWhole(builder, builder.mul(x, 0.5));
}

export function isPositiveAndFinite(builder: Builder, x: Value): Value {
  return builder.and(builder.compare('gt', x, 0), builder.compare('lt', x, Infinity));
}

export function replaceIf(builder: Builder, condition: Value, replacement: number, x: Value): Value {
  return builder.select(condition, builder.operand(x.type, replacement), x);
}
