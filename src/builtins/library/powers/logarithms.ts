/** Logarithms. With `x = 2^n × (1 + f)` and `s = f / (2 + f)`, log(1 + f) is 2 atanh(s), and s is below 0.172. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f64 } from '../../../ir/types.ts';
import { divideInto, polynomial } from '../../expansion.ts';
import { split } from '../../exponents.ts';
import type { Pair } from '../extended.ts';
import type { BySize, Fit, SplitConstant } from './steps.ts';
import { exponentAsFloat, fitted, forSizeOf, headOf, isPositiveAndFinite, LN_2, LOG10_2, replaceIf } from './steps.ts';

/** (2 atanh(s) - 2s) / s³ in s². */
const FROM_CUBE: Fit = {
  single: [0.66666776, 0.39977586, 0.29870695],
  double: [
    0.6666666666666736, 0.3999999999940539, 0.28571428744097693, 0.22222198421269884, 0.1818357136433957,
    0.15313886675602248, 0.14797464964876322,
  ],
};

/** (2 atanh(s) - 2s - 2s³/3) / s⁵ in s², for an `f64`. */
const FROM_FIFTH_POWER = [
  0.4000000000000238, 0.2857142857005021, 0.22222222527608884, 0.1818178376734398, 0.15386782366749469,
  0.13256283117251705, 0.13200922083628136,
];

const ROOT_HALF_BITS: BySize<number> = { single: 0x3f3504f3, double: 0x3fe6a09e * 2 ** 32 };

/** The number `2^octaves × (1 + excess)`. */
interface Reduced {
  readonly octaves: Value;
  readonly excess: Value;
}

/** For a positive, finite operand. The excess is within [√½ - 1, √2 - 1]. */
export function reduce(builder: Builder, x: Value): Reduced {
  const { fraction, exponent } = split(builder, x, forSizeOf(x, ROOT_HALF_BITS));
  return { octaves: exponentAsFloat(builder, exponent, x), excess: builder.sub(fraction, 1) };
}

/** log(1 + f) - f. */
function tailOf(builder: Builder, excess: Value): Value {
  const ratio = builder.div(excess, builder.add(excess, 2));
  const square = builder.mul(ratio, ratio);
  return builder.mul(ratio, builder.sub(builder.mul(square, fitted(builder, square, FROM_CUBE)), excess));
}

/** `octaves × octave + lead + tail`, from the least term up. */
function total(builder: Builder, octaves: Value, octave: SplitConstant, lead: Value, tail: Value): Value {
  const [high, low] = forSizeOf(lead, octave);
  return builder.add(builder.add(lead, builder.add(tail, builder.mul(octaves, low))), builder.mul(octaves, high));
}

function withSpecialValues(builder: Builder, x: Value, logarithm: Value): Value {
  const ofZero = replaceIf(builder, builder.compare('eq', x, 0), -Infinity, x);
  const special = replaceIf(builder, builder.compare('lt', x, 0), NaN, ofZero);
  return builder.select(isPositiveAndFinite(builder, x), logarithm, special);
}

export function log(builder: Builder, x: Value): Value {
  const { octaves, excess } = reduce(builder, x);
  const ofFraction = builder.add(excess, tailOf(builder, excess));
  return withSpecialValues(builder, x, builder.add(ofFraction, builder.mul(octaves, Math.LN2)));
}

export function log2(builder: Builder, x: Value): Value {
  const { octaves, excess } = reduce(builder, x);
  const ofFraction = builder.add(builder.mul(tailOf(builder, excess), Math.LOG2E), builder.mul(excess, Math.LOG2E));
  return withSpecialValues(builder, x, builder.add(ofFraction, octaves));
}

export function log10(builder: Builder, x: Value): Value {
  const { octaves, excess } = reduce(builder, x);
  const [lead, tail] = [excess, tailOf(builder, excess)].map((term) => builder.mul(term, Math.LOG10E));
  return withSpecialValues(builder, x, total(builder, octaves, LOG10_2, lead, tail));
}

export function log1p(builder: Builder, x: Value): Value {
  const sum = builder.add(x, 1);
  const reduced = reduce(builder, sum);
  // Near zero the operand is its own excess. Elsewhere, what the sum rounded away is put back.
  const isNear = builder.compare('eq', reduced.octaves, 0);
  const excess = builder.select(isNear, x, reduced.excess);
  const correction = replaceIf(builder, isNear, 0, builder.div(builder.sub(x, builder.sub(sum, 1)), sum));
  const logarithm = total(builder, reduced.octaves, LN_2, excess, builder.add(tailOf(builder, excess), correction));
  return builder.select(builder.compare('eq', x, 0), x, withSpecialValues(builder, sum, logarithm));
}

/** f / (2 + f). The cube of the high part is exact. */
function longRatio(builder: Builder, excess: Value): Pair {
  const reciprocal = divideInto(builder, 1, builder.add(excess, 2));
  const high = headOf(builder, builder.mul(excess, reciprocal), 3);
  const head = headOf(builder, excess);
  const lessHead = builder.sub(builder.sub(excess, builder.mul(high, 2)), builder.mul(high, head));
  const residue = builder.sub(lessHead, builder.mul(high, builder.sub(excess, head)));
  return { high, low: builder.mul(residue, reciprocal) };
}

/** 2 atanh(s) as exact terms, the greatest first, and then a rounded one. */
function longSeries(builder: Builder, { high, low }: Pair): Value[] {
  const ratio = builder.add(high, low);
  const square = builder.mul(ratio, ratio);
  const cube = builder.mul(square, ratio);
  const [lead, leadRest] = [builder.mul(high, 2), builder.mul(low, 2)];
  if (ratio.type !== f64) return [lead, builder.add(leadRest, builder.mul(cube, fitted(builder, square, FROM_CUBE)))];
  // The exponents of an `f64` go eight times as far, and so would magnify the rounding of the cubic term too much.
  const highCube = builder.mul(builder.mul(high, high), high);
  const cubeRest = builder.mul(low, builder.add(square, builder.mul(high, builder.add(ratio, high))));
  const cubic = headOf(builder, builder.mul(highCube, 2 / 3));
  const cubicRest = builder.mul(builder.add(builder.sub(highCube, builder.mul(cubic, 1.5)), cubeRest), 2 / 3);
  const higher = builder.mul(builder.mul(cube, square), polynomial(builder, square, FROM_FIFTH_POWER));
  return [lead, cubic, builder.add(builder.add(leadRest, cubicRest), higher)];
}

/**
 * The logarithm of a positive, finite number, with enough further bits to be multiplied up to the greatest exponent.
 * The high part has half the precision, so that its product with another such is exact.
 */
export function longLog(builder: Builder, x: Value): Pair {
  const { octaves, excess } = reduce(builder, x);
  const [octaveHigh, octaveLow] = forSizeOf(x, LN_2);
  const whole = builder.mul(octaves, octaveHigh);
  const terms = longSeries(builder, longRatio(builder, excess));
  const addTermsTo = (start: Value) => terms.reduce((sum, term) => builder.add(sum, term), start);
  const high = headOf(builder, addTermsTo(whole));
  return { high, low: builder.add(addTermsTo(builder.sub(whole, high)), builder.mul(octaves, octaveLow)) };
}

/** `factor` times a result of {@link longLog}. The high part is exact. */
export function scaleLongLog(builder: Builder, { high, low }: Pair, factor: Value): Pair {
  const head = headOf(builder, factor);
  return {
    high: builder.mul(head, high),
    low: builder.add(builder.mul(builder.sub(factor, head), high), builder.mul(factor, low)),
  };
}
