/** The circular functions of `f32` and their inverses. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { f32, i32, u32 } from '../ir/types.ts';
import { clamp, divideInto, oddPolynomial, polynomial, ROUNDER, subtractFrom, withSignOf } from './expansion.ts';

/** sin(x) / x in x² for x up to 1.6, with a relative error below 1e-7. It errs upwards at π/2, so that it reaches one. */
const SIN = [1, -0.16666658, 0.008333033, -0.00019806834, 2.6004e-6];
/** tan(x) / x in x² for x up to 0.79, with a relative error of 2e-8. */
const TAN = [1, 0.3333314, 0.13339221, 0.05337609, 0.024556778, 0.002914997, 0.009507762];
/** atan(x) / x in x² for x up to 1, with a relative error of 1.1e-7. */
const ATAN = [1, -0.33332393, 0.19974229, -0.14041407, 0.09968682, -0.06020597, 0.024736002, -0.004823059];
/** asin(x) / x in x² for x up to 1/2, with a relative error of 8.9e-8. */
const ASIN = [1, 0.1666558, 0.07540544, 0.040034182, 0.049954668];
/** acos(x) / √(1 - x) on [0, 1], with a relative error of 3e-8. */
const ACOS = [Math.PI / 2, -0.21460234, 0.08902319, -0.050402645, 0.03148017, -0.01788728, 0.0072177607, -0.0014116995];

/** π as a sum. The first two parts have so few bits that their products with a count of turns are exact. */
const PI_PARTS = [201 / 2 ** 6, 2029 / 2 ** 21, Math.PI - 201 / 2 ** 6 - 2029 / 2 ** 21];

/** `x - count × step × π`, where `count` is about `x / (step × π)` and `step` is a power of two. */
function reduce(builder: Builder, x: Value, count: Value, step: number): Value {
  let rest = x;
  for (const part of PI_PARTS) rest = builder.add(rest, builder.mul(count, -part * step));
  // From some millions on, the count is too coarse to leave a small rest. Wrapping it keeps the results spread out,
  // which the hashes that take the sine of an index rely on.
  const period = 2 * step * Math.PI;
  return builder.add(rest, builder.mul(builder.apply('round', builder.mul(rest, 1 / period)), -period));
}

/** The sine of `rest` and a number of half turns, which lies in the low bits of `rounded`. */
function sineAfterHalfTurns(builder: Builder, rest: Value, rounded: Value): Value {
  const sine = builder.bitcast(clamp(builder, oddPolynomial(builder, rest, SIN), -1, 1), u32);
  return builder.bitcast(builder.apply('xor', sine, builder.shl(builder.bitcast(rounded, u32), 31)), f32);
}

export function sin(builder: Builder, x: Value): Value {
  const rounded = builder.add(builder.mul(x, 1 / Math.PI), ROUNDER);
  return sineAfterHalfTurns(builder, reduce(builder, x, builder.sub(rounded, ROUNDER), 1), rounded);
}

export function cos(builder: Builder, x: Value): Value {
  const rounded = builder.add(builder.add(builder.mul(x, 1 / Math.PI), 0.5), ROUNDER);
  const count = builder.sub(builder.sub(rounded, ROUNDER), 0.5);
  return sineAfterHalfTurns(builder, reduce(builder, x, count, 1), rounded);
}

export function tan(builder: Builder, x: Value): Value {
  const rounded = builder.add(builder.mul(x, 2 / Math.PI), ROUNDER);
  const tangent = oddPolynomial(builder, reduce(builder, x, builder.sub(rounded, ROUNDER), 0.5), TAN);
  const isEven = builder.compare('eq', builder.and(builder.bitcast(rounded, u32), 1), 0);
  return builder.select(isEven, tangent, divideInto(builder, -1, tangent));
}

/** The angle of a line in the first quadrant, from the lesser of its slope and the slope's reciprocal. */
function angleOfSlope(builder: Builder, ratio: Value, isSteep: Value): Value {
  const angle = oddPolynomial(builder, ratio, ATAN);
  return builder.select(isSteep, subtractFrom(builder, Math.PI / 2, angle), angle);
}

export function atan(builder: Builder, x: Value): Value {
  const slope = builder.apply('abs', x);
  const ratio = builder.apply('min', slope, divideInto(builder, 1, slope));
  return withSignOf(builder, angleOfSlope(builder, ratio, builder.compare('gt', slope, 1)), x);
}

export function atan2(builder: Builder, y: Value, x: Value): Value {
  const rise = builder.apply('abs', y);
  const run = builder.apply('abs', x);
  // The operands are in opposite orders so that a NaN in either reaches the quotient.
  const quotient = builder.div(builder.apply('min', rise, run), builder.apply('max', run, rise));
  // Two zeros, or two infinities, have no quotient but do have an angle.
  const diagonal = builder.convert(builder.compare('ne', run, 0), f32);
  const ratio = builder.select(builder.compare('eq', rise, run), diagonal, quotient);
  const angle = angleOfSlope(builder, ratio, builder.compare('gt', rise, run));
  const pointsLeft = builder.compare('lt', builder.bitcast(x, i32), 0);
  return withSignOf(builder, builder.select(pointsLeft, subtractFrom(builder, Math.PI, angle), angle), y);
}

/** Above 1/2, asin(x) is π/2 - 2 asin(√((1 - x) / 2)). */
export function asin(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('abs', x);
  const isHigh = builder.compare('gt', magnitude, 0.5);
  const square = builder.apply('min', builder.mul(x, x), builder.mul(subtractFrom(builder, 1, magnitude), 0.5));
  const sine = builder.select(isHigh, builder.apply('sqrt', square), magnitude);
  const angle = builder.mul(sine, polynomial(builder, square, ASIN));
  const high = subtractFrom(builder, Math.PI / 2, builder.add(angle, angle));
  return withSignOf(builder, builder.select(isHigh, high, angle), x);
}

export function acos(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('abs', x);
  const root = builder.apply('sqrt', subtractFrom(builder, 1, magnitude));
  const angle = builder.mul(root, polynomial(builder, magnitude, ACOS));
  return builder.select(builder.compare('lt', x, 0), subtractFrom(builder, Math.PI, angle), angle);
}

export function degrees(builder: Builder, x: Value): Value {
  return builder.mul(x, 180 / Math.PI);
}

export function radians(builder: Builder, x: Value): Value {
  return builder.mul(x, Math.PI / 180);
}
