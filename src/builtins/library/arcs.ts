/** The inverse circular functions. Each takes the measure of a half turn: π for radians, or 1. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { f32 } from '../../ir/types.ts';
import { divideInto, polynomial, subtractFrom, withSignOf } from '../expansion.ts';
import { hasSignBit } from './special-values.ts';

/**
 * (asin(x) - x) / x³ for x up to 1/2, and (atan(x) - x) / x³ for x up to 1, in x². The relative errors of the
 * functions are 4.9e-9 and 1.7e-8, and 1.5e-17 and 5.9e-17 in doubles.
 */
const SINGLE = {
  asin: [0.16666752, 0.074953094, 0.045469154, 0.024184745, 0.04215838],
  atan: [-0.33333153, 0.19993769, -0.14211024, 0.10665892, -0.07551989, 0.04320933, -0.016366431, 0.00292033],
};
const DOUBLE = {
  asin: [
    0.16666666666665408, 0.07500000000337088, 0.044642856828283825, 0.030381959138419998, 0.02237175802151994,
    0.01735970513561903, 0.013885232270033668, 0.012169230119544724, 0.006527904011139899, 0.01952844125382927,
    -0.016224505124626153, 0.031912429471606524,
  ],
  atan: [
    -0.3333333333333186, 0.199999999997552, -0.1428571427134269, 0.1111111067895488, -0.09090901238785787,
    0.07692212967349951, -0.0666586064101988, 0.05877309301288343, -0.05239239355284571, 0.04673969893074558,
    -0.040926883942121864, 0.034068771852867316, -0.025828212484421385, 0.016979619781395956, -0.00918587713807777,
    0.003856763266015454, -0.0011643916981163896, 0.00022310118708922916, -2.0267433763705602e-5,
  ],
};

const seriesOf = (x: Value) => (x.type === f32 ? SINGLE : DOUBLE);

function arc(builder: Builder, x: Value, square: Value, series: readonly number[], halfTurn: number): Value {
  const radians = builder.add(x, builder.mul(builder.mul(x, square), polynomial(builder, square, series)));
  return builder.mul(radians, halfTurn / Math.PI);
}

/** asin(|x|) up to 1/2. Above that, asin(√((1 - |x|) / 2)), which is half of acos(|x|). */
function smallArcsine(builder: Builder, x: Value, halfTurn: number): { angle: Value; isHigh: Value } {
  const magnitude = builder.apply('abs', x);
  const isHigh = builder.compare('gt', magnitude, 0.5);
  const square = builder.apply('min', builder.mul(x, x), builder.add(builder.mul(magnitude, -0.5), 0.5));
  const sine = builder.select(isHigh, builder.apply('sqrt', square), magnitude);
  return { angle: arc(builder, sine, square, seriesOf(x).asin, halfTurn), isHigh };
}

export function asin(builder: Builder, x: Value, halfTurn: number): Value {
  const { angle, isHigh } = smallArcsine(builder, x, halfTurn);
  const high = builder.add(builder.mul(angle, -2), halfTurn / 2);
  return withSignOf(builder, builder.select(isHigh, high, angle), x);
}

export function acos(builder: Builder, x: Value, halfTurn: number): Value {
  const { angle, isHigh } = smallArcsine(builder, x, halfTurn);
  const high = mirroredBy(builder, builder.add(angle, angle), x, halfTurn);
  return builder.select(isHigh, high, subtractFrom(builder, halfTurn / 2, withSignOf(builder, angle, x)));
}

/** Moves an angle from the first quadrant to the second if the sign bit of `x` is set. */
function mirroredBy(builder: Builder, angle: Value, x: Value, halfTurn: number): Value {
  return builder.select(hasSignBit(builder, x), subtractFrom(builder, halfTurn, angle), angle);
}

/** The angle of a line in the first quadrant, from the lesser of its slope and the slope's reciprocal. */
function angleOfSlope(builder: Builder, ratio: Value, isSteep: Value, halfTurn: number): Value {
  const angle = arc(builder, ratio, builder.mul(ratio, ratio), seriesOf(ratio).atan, halfTurn);
  return builder.select(isSteep, subtractFrom(builder, halfTurn / 2, angle), angle);
}

export function atan(builder: Builder, x: Value, halfTurn: number): Value {
  const slope = builder.apply('abs', x);
  const ratio = builder.apply('min', slope, divideInto(builder, 1, slope));
  return withSignOf(builder, angleOfSlope(builder, ratio, builder.compare('gt', slope, 1), halfTurn), x);
}

export function atan2(builder: Builder, y: Value, x: Value, halfTurn: number): Value {
  const [rise, run] = [builder.apply('abs', y), builder.apply('abs', x)];
  // The operands are in opposite orders so that a NaN in either reaches the quotient.
  const ratio = builder.div(builder.apply('min', rise, run), builder.apply('max', run, rise));
  const sloped = angleOfSlope(builder, ratio, builder.compare('gt', rise, run), halfTurn);
  // Two zeros, or two infinities, have no quotient but do have an exact angle.
  const diagonal = builder.select(builder.compare('ne', run, 0), builder.operand(x.type, halfTurn / 4), 0);
  const angle = builder.select(builder.compare('eq', rise, run), diagonal, sloped);
  return withSignOf(builder, mirroredBy(builder, angle, x, halfTurn), y);
}
