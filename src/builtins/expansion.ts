/** The two shapes that an expansion has, and the small steps that many of them share. */
import type { Builder, Operand } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { f16, f32, i32, scalarOf, unsignedOfSize } from '../ir/types.ts';
import { constant, TRUE } from '../ir/values.ts';

/** A scalar, a vector, or a matrix column by column. */
export type Scalars = readonly Value[];

/** Gives one component of a component-wise builtin. */
export type ComponentExpansion = (builder: Builder, ...operands: Value[]) => Value;

/** Gives all of a builtin's result. */
export type Expansion = (
  builder: Builder,
  operands: readonly Scalars[],
  result: ScalarType,
  operandTypes: readonly Type[],
) => Value[];

export const SIGN_BIT = 0x80000000;
export const FRACTION_BITS = 23;
export const EXPONENT_MASK = 0x7f800000;
export const EXPONENT_BIAS = 127;
export const GREATEST_FLOAT = (2 - 2 ** -23) * 2 ** 127;

/** Adding this rounds an `f32` of less than 2^22 to a whole number, and leaves that number in the sum's low bits. */
export const ROUNDER = 1.5 * 2 ** 23;

export function componentWise(expand: ComponentExpansion): Expansion {
  return (builder, operands) => operands[0].map((_, index) => expand(builder, ...operands.map((each) => each[index])));
}

/** Works out an `f16` builtin in `f32`, and rounds once. */
export function widened(expand: Expansion): Expansion {
  return (builder, operands, result, operandTypes) => {
    if (operands[0][0].type !== f16) return expand(builder, operands, result, operandTypes);
    const wide = operands.map((operand) => operand.map((x) => (x.type === f16 ? widen(builder, x) : x)));
    if (result !== f16) return expand(builder, wide, result, operandTypes);
    return expand(builder, wide, f32, operandTypes).map((x) => builder.convert(x, f16));
  };
}

/** A constant stays one, so that an expansion can use its value. */
function widen(builder: Builder, x: Value): Value {
  return x.kind === 'constant' ? builder.operand(f32, x.value) : builder.convert(x, f32);
}

export const widenedEach = (expand: ComponentExpansion) => widened(componentWise(expand));

export function float(value: number): Value {
  return constant(f32, value);
}

/** A NaN stays a NaN. */
export function clamp(builder: Builder, x: Value, low: Operand, high: Operand): Value {
  return builder.apply('min', builder.apply('max', x, low), high);
}

/** A NaN becomes `low`, at no extra cost. */
export function clampToNumber(builder: Builder, x: Value, low: number, high: Value | number): Value {
  return builder.apply('min', builder.apply('max', builder.operand(x.type, low), x), high);
}

export function subtractFrom(builder: Builder, minuend: number, x: Value): Value {
  return builder.sub(builder.operand(x.type, minuend), x);
}

export function divideInto(builder: Builder, dividend: number, x: Value): Value {
  return builder.div(builder.operand(x.type, dividend), x);
}

/** By Horner's rule. The constant term comes first. */
export function polynomial(builder: Builder, x: Value, coefficients: readonly number[]): Value {
  let sum = builder.operand(x.type, coefficients[coefficients.length - 1]);
  for (let power = coefficients.length - 2; power >= 0; power--) {
    sum = builder.add(builder.mul(x, sum), coefficients[power]);
  }
  return sum;
}

/** `x × P(x²)`, which keeps its relative accuracy however small `x` is. */
export function oddPolynomial(builder: Builder, x: Value, coefficients: readonly number[]): Value {
  return builder.mul(x, polynomial(builder, builder.mul(x, x), coefficients));
}

/** Sets the sign bit of the float `magnitude` if that of `source` is set. */
export function withSignOf(builder: Builder, magnitude: Value, source: Value): Value {
  const type = scalarOf(magnitude.type);
  const pattern = unsignedOfSize(type);
  const sign = builder.and(builder.bitcast(source, pattern), 2 ** (type.bits - 1));
  return builder.bitcast(builder.or(builder.bitcast(magnitude, pattern), sign), type);
}

/** For a word below 2^31, whose signed conversion is several times cheaper than the unsigned one. */
export function smallToFloat(builder: Builder, word: Value): Value {
  return builder.convert(builder.bitcast(word, i32), f32);
}

/** `a && b`. The constant `true` stays one even where nothing folds, since that spares checks and loads. */
export function both(builder: Builder, a: Value, b: Value): Value {
  return a === TRUE ? b : b === TRUE ? a : builder.and(a, b);
}
