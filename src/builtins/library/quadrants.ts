/** Writing an angle as a count of right angles and a small rest. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, scalarOf, u32, unsignedOfSize } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { subtractFrom } from '../expansion.ts';
import { formatOf } from '../exponents.ts';
import { nearestWhole } from './extended.ts';
import { funnelShift } from './integers.ts';
import { flipSignBy } from './special-values.ts';

export interface ReducedAngle {
  /** An `i32`, of which only the two low bits count. */
  readonly quadrant: Value;
  /** In radians, and about π/4 at most. */
  readonly rest: Value;
}

/**
 * π/2 as a sum. For an angle up to `limit`, every part but the last has an exact product with the count of right
 * angles, and the first two differences are exact too.
 */
const SINGLE = { limit: 2 ** 13, parts: [3217 / 2 ** 11, -75 / 2 ** 24, 2184 / 2 ** 37, 2.563344e-12] };
const DOUBLE = {
  limit: 2 ** 22,
  parts: [210828714 / 2 ** 27, 8935985 / 2 ** 53, -240769485 / 2 ** 82, 1.6446256936324258e-26],
};

const rightAngleOf = (x: Value) => (x.type === f32 ? SINGLE : DOUBLE);

/** The hexadecimal digits of 2/π after the point. */
const TWO_OVER_PI =
  'a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73e' +
  'e88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b7' +
  '4f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6bab';
const EIGHTH_OF_PI = '6487ed5110b4611a';

/** How many words of 2/π one angle needs, when a word has the size of the float. */
const WINDOW_WORDS = 3;

export function isHugeAngle(builder: Builder, magnitude: Value): Value {
  return builder.compare('gt', magnitude, rightAngleOf(magnitude).limit);
}

/** For an angle that is not huge, by the method of Cody and Waite. */
export function reduceOrdinary(builder: Builder, magnitude: Value): ReducedAngle {
  const { whole, integer } = nearestWhole(builder, builder.mul(magnitude, 2 / Math.PI));
  let rest = magnitude;
  for (const part of rightAngleOf(magnitude).parts) rest = builder.add(rest, builder.mul(whole, -part));
  return { quadrant: integer, rest };
}

/** For any angle that is given in half turns. */
export function reduceHalfTurns(builder: Builder, magnitude: Value): ReducedAngle {
  const turns = builder.apply('floor', builder.mul(magnitude, 0.5));
  const withinTurn = builder.add(magnitude, builder.mul(turns, -2));
  const { whole, integer } = nearestWhole(builder, builder.mul(withinTurn, 2));
  return { quadrant: integer, rest: builder.mul(builder.add(withinTurn, builder.mul(whole, -0.5)), Math.PI) };
}

/**
 * By the method of Payne and Hanek: the significand is multiplied, as an integer, by those bits of 2/π that give
 * neither whole turns nor too little to matter.
 */
export function reduceHuge(builder: Builder, magnitude: Value): ReducedAngle {
  const { float, fractionBits } = formatOf(magnitude);
  const bits = builder.bitcast(magnitude, unsignedOfSize(float));
  const significand = builder.or(builder.and(bits, 2 ** fractionBits - 1), 2 ** fractionBits);
  const [first, second, third] = windowOfTwoOverPi(builder, builder.shr(bits, fractionBits), magnitude);
  const middle = builder.mul(significand, second);
  const low = builder.add(middle, builder.apply('mulHigh', significand, third));
  const carry = builder.convert(builder.compare('lt', low, middle), scalarOf(bits.type));
  const upper = builder.add(builder.mul(significand, first), builder.apply('mulHigh', significand, second));
  // Two bits of `high` lie before the point.
  const high = builder.add(upper, carry);
  const nearest = builder.shr(builder.add(high, 2 ** (float.bits - 3)), float.bits - 2);
  const rest = toRadians(builder, funnelShift(builder, high, low, constant(u32, 2)), builder.shl(low, 2), magnitude);
  // The product is zero, except that it turns an infinity into NaN.
  return { quadrant: builder.convert(nearest, i32), rest: builder.add(rest, builder.mul(magnitude, 0)) };
}

/** The words of 2/π from the bit that the float's last place turns into a half turn. */
function windowOfTwoOverPi(builder: Builder, exponentField: Value, magnitude: Value): Value[] {
  const { float, fractionBits, bias } = formatOf(magnitude);
  const offset = float.bits - 2 - fractionBits - bias;
  const start = builder.add(builder.convert(exponentField, u32), offset);
  const lastStartingWord = Math.floor((2 * bias + 1 + offset) / float.bits);
  const type = unsignedOfSize(float);
  // A word of zeros stands for the bits before the point.
  let words: Value[] = [constant(type, 0)];
  for (let index = 0; index < lastStartingWord + WINDOW_WORDS; index++) words.push(wordOf(TWO_OVER_PI, type, index));
  // Each bit of `start` halves the choice. A table in memory would be gathered lane by lane.
  for (let step = 2 ** Math.floor(Math.log2(lastStartingWord)); step >= 1; step /= 2) {
    const skips = builder.compare('ne', builder.and(start, step * float.bits), 0);
    const further = words.slice(step);
    words = words
      .slice(0, step + WINDOW_WORDS)
      .map((word, index) => (index < further.length ? builder.select(skips, further[index], word) : word));
  }
  return words.slice(1).map((next, index) => funnelShift(builder, words[index], next, start));
}

/** From a signed fraction of a right angle. No float is so near a multiple of π/2 that `high` is all sign bits. */
function toRadians(builder: Builder, high: Value, low: Value, magnitude: Value): Value {
  const { float, integer, fractionBits, bias } = formatOf(magnitude);
  const type = unsignedOfSize(float);
  const signs = builder.bitcast(builder.shr(builder.bitcast(high, integer), float.bits - 1), type);
  const [upper, lower] = [high, low].map((word) => builder.apply('xor', word, signs));
  const zeros = builder.apply('countLeadingZeros', upper);
  const normalised = funnelShift(builder, upper, lower, builder.convert(zeros, u32));
  const product = builder.apply('mulHigh', normalised, wordOf(EIGHTH_OF_PI, type, 0));
  const scale = builder.bitcast(builder.shl(subtractFrom(builder, bias + 2 - float.bits, zeros), fractionBits), float);
  const size = builder.mul(builder.convert(builder.bitcast(product, integer), float), scale);
  return flipSignBy(builder, size, builder.bitcast(high, float));
}

function wordOf(digits: string, type: ScalarType, index: number): Value {
  const length = type.bits / 4;
  return constant(type, BigInt(`0x${digits.slice(index * length, (index + 1) * length)}`));
}
