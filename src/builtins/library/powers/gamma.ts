/**
 * The gamma function. A small magnitude steps down to Γ(1 + r), where r is at most a half, and a large one takes
 * Stirling's series. A negative operand is reflected: Γ(-a) = -π / (sin(πa) × a × Γ(a)).
 */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { i32 } from '../../../ir/types.ts';
import { divideInto } from '../../expansion.ts';
import { negatePair, selectPair } from '../extended.ts';
import { isInfinite } from '../special-values.ts';
import { expOfPair } from './exponentials.ts';
import { log, log1p, longLog, scaleLongLog } from './logarithms.ts';
import type { BySize, Fit } from './steps.ts';
import { fitted, forSizeOf, isEven, isWhole, replaceIf } from './steps.ts';

const STIRLING_START = 8;

/** From here on, Γ(a) overflows and Γ(-a) rounds to zero. */
const SATURATION: BySize<number> = { single: 48, double: 200 };

/** (1 / Γ(1 + r) - 1) / r on [-1/2, 1/2]. */
const RECIPROCAL_GAMMA: Fit = {
  single: [0.5772157, -0.65587807, -0.04200351, 0.16653901, -0.042180255, -0.009631759, 0.007107976, -0.0011010009],
  double: [
    0.5772156649015329, -0.6558780715202536, -0.04200263503410631, 0.16653861138224688, -0.04219773455471372,
    -0.009621971525986301, 0.007218943225345257, -0.0011651676274673378, -0.00021524141966895732,
    0.00012805062781414458, -2.013640741934674e-5, -1.2522903264417375e-6, 1.1377848349036204e-6, -2.008770670563576e-7,
  ],
};

/** (sin(πr) / πr - 1) / r² in r² on [0, 1/4]. */
const SINC: Fit = {
  single: [-1.6449335, 0.8117187, -0.19046289, 0.024756864],
  double: [
    -1.6449340668482264, 0.8117424252833467, -0.1907518241217047, 0.02614784780852559, -0.0023460809189918093,
    0.00014842794604725442, -6.9723445793590956e-6, 2.4526425771257155e-7,
  ],
};

/** a × log(Γ(a) / (√(2π/a) × (a/e)^a)) in 1/a². */
const STIRLING: Fit = {
  single: [0.083333276, -0.0027626525],
  double: [
    0.08333333333333309, -0.002777777777349336, 0.0007936505735051146, -0.0005951892774798045, 0.0008364338008728182,
    -0.0016328737007392574,
  ],
};

/** The magnitude of an operand, as `whole + offset`. */
interface Magnitude {
  readonly value: Value;
  readonly whole: Value;
  readonly offset: Value;
}

function magnitudeOf(builder: Builder, x: Value): Magnitude {
  const value = builder.apply('abs', x);
  const whole = builder.apply('round', value);
  return { value, whole, offset: builder.sub(value, whole) };
}

/** (1 + r)(2 + r)…(a - 1), whose factors are exact. */
function risingProduct(builder: Builder, { value, whole }: Magnitude): Value {
  let product = builder.operand(value.type, 1);
  for (let step = 1; step < STIRLING_START; step++) {
    product = builder.mul(builder.select(builder.compare('gt', whole, step), builder.sub(value, step), 1), product);
  }
  return product;
}

/** 1 / Γ(1 + r) - 1. */
function reciprocalExcess(builder: Builder, offset: Value): Value {
  return builder.mul(offset, fitted(builder, offset, RECIPROCAL_GAMMA));
}

/** sin(πr) / π. */
function sineOverPi(builder: Builder, offset: Value): Value {
  const square = builder.mul(offset, offset);
  return builder.add(offset, builder.mul(builder.mul(offset, square), fitted(builder, square, SINC)));
}

function stirlingSeries(builder: Builder, x: Value): Value {
  const reciprocal = divideInto(builder, 1, x);
  return builder.mul(reciprocal, fitted(builder, builder.mul(reciprocal, reciprocal), STIRLING));
}

/** Γ(x) for a large magnitude. `sine` is sin(πx) / π. */
function largeGamma(builder: Builder, magnitude: Value, isNegative: Value, sine: Value): Value {
  const size = builder.apply('min', magnitude, forSizeOf(magnitude, SATURATION));
  const logarithm = longLog(builder, size);
  const { high, low } = scaleLongLog(builder, { ...logarithm, high: builder.sub(logarithm.high, 1) }, size);
  const power = { high, low: builder.add(low, stirlingSeries(builder, size)) };
  const root = builder.apply('sqrt', builder.mul(size, 2 * Math.PI));
  const factor = builder.select(isNegative, divideInto(builder, 1, builder.mul(root, sine)), builder.div(root, size));
  return expOfPair(builder, selectPair(builder, isNegative, negatePair(builder, power), power), factor);
}

export function tgamma(builder: Builder, x: Value): Value {
  const magnitude = magnitudeOf(builder, x);
  const { value, whole, offset } = magnitude;
  const [isNegative, isNearZero] = [builder.compare('lt', x, 0), builder.compare('eq', whole, 0)];
  const ofOffset = sineOverPi(builder, offset);
  const sine = builder.select(isEven(builder, whole), builder.apply('neg', ofOffset), ofOffset);
  const product = risingProduct(builder, magnitude);
  const reciprocal = builder.add(reciprocalExcess(builder, offset), 1);
  const direct = builder.div(builder.div(product, reciprocal), builder.select(isNearZero, x, 1));
  const factorial = builder.mul(product, replaceIf(builder, isNearZero, 1, value));
  const small = builder.select(isNegative, builder.div(reciprocal, builder.mul(factorial, sine)), direct);
  const large = largeGamma(builder, value, isNegative, sine);
  const gamma = builder.select(builder.compare('lt', value, STIRLING_START), small, large);
  // Rounding makes the smaller factorials exact.
  const ofWhole = replaceIf(builder, isNegative, NaN, builder.apply('round', gamma));
  return builder.select(isWhole(builder, x), ofWhole, gamma);
}

/** log(Γ(a)), or log(Γ(1 + a)) where `a` rounds to zero. It keeps its relative accuracy around 1 and 2. */
function logGammaOfMagnitude(builder: Builder, magnitude: Magnitude): Value {
  const { value, offset } = magnitude;
  const excess = reciprocalExcess(builder, offset);
  const difference = builder.sub(builder.sub(risingProduct(builder, magnitude), 1), excess);
  const small = log1p(builder, builder.div(difference, builder.add(excess, 1)));
  const lead = builder.mul(builder.sub(value, 0.5), builder.sub(log(builder, value), 1));
  const large = builder.add(lead, builder.add(stirlingSeries(builder, value), (Math.log(2 * Math.PI) - 1) / 2));
  return builder.select(builder.compare('lt', value, STIRLING_START), small, large);
}

function isPole(builder: Builder, x: Value): Value {
  return builder.and(builder.compare('le', x, 0), isWhole(builder, x));
}

/** Near its zeros below -2, the error is small only beside one. OpenCL sets no limit. */
export function lgamma(builder: Builder, x: Value): Value {
  const magnitude = magnitudeOf(builder, x);
  const { value, whole, offset } = magnitude;
  const [isNegative, isNearZero] = [builder.compare('lt', x, 0), builder.compare('eq', whole, 0)];
  const direct = logGammaOfMagnitude(builder, magnitude);
  const sine = builder.apply('abs', sineOverPi(builder, offset));
  const reflector = builder.mul(sine, replaceIf(builder, isNearZero, 1, value));
  const divisor = builder.select(isNegative, reflector, builder.select(isNearZero, value, 1));
  const result = builder.sub(builder.select(isNegative, builder.apply('neg', direct), direct), log(builder, divisor));
  return replaceIf(builder, builder.or(isPole(builder, x), isInfinite(builder, x)), Infinity, result);
}

export function gammaSign(builder: Builder, x: Value): Value {
  const isPositive = builder.or(builder.compare('gt', x, 0), isEven(builder, builder.apply('floor', x)));
  return replaceIf(builder, isPole(builder, x), 0, builder.select(isPositive, builder.operand(i32, 1), -1));
}
