/** Powers and roots. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { clamp, divideInto, polynomial, withSignOf } from '../../expansion.ts';
import { wholePower } from '../../exponential.ts';
import { formatOf, powerOfTwo } from '../../exponents.ts';
import type { Pair } from '../extended.ts';
import { nearestWhole } from '../extended.ts';
import { isInfinite } from '../special-values.ts';
import { expOfPair } from './exponentials.ts';
import { longLog, reduce, scaleLongLog } from './logarithms.ts';
import type { BySize } from './steps.ts';
import { forSizeOf, headOf, isEven, isPositiveAndFinite, isWhole, replaceIf } from './steps.ts';

/** From here on, the power of every base but one is out of range. */
const GREATEST_POWER = 2 ** 70;

/** Each multiplication may cost one unit in the last place. */
const GREATEST_MULTIPLIED_POWER = 8;

/** Without these bits, an `i32` is exact as an `f32`. */
const LOW_BITS = 0xff;

/** The cube roots of 1 + f on [√½ - 1, √2 - 1] and of 2^k for k of -1, 0 and 1, within 0.1%. */
const CUBE_ROOT = [0.99975, 0.33868, -0.10542];
const CUBE_ROOT_OF_OCTAVE = [1, 0.23311, 0.02681];
const NEWTON_STEPS: BySize<number> = { single: 2, double: 3 };

/** Beyond `limit` or its reciprocal, a square needs `scale` or its reciprocal to stay in range. */
const SQUARING: BySize<{ limit: number; scale: number }> = {
  single: { limit: 2 ** 50, scale: 2 ** 90 },
  double: { limit: 2 ** 400, scale: 2 ** 700 },
};

/** e to the power `product`, which is a multiple of log(base) that has the sign of `y`. */
function raise(builder: Builder, base: Value, y: Value, product: Pair): Value {
  const ofSpecialBase = builder.mul(builder.mul(builder.sub(base, 1), Infinity), y);
  const high = builder.select(isPositiveAndFinite(builder, base), product.high, ofSpecialBase);
  return expOfPair(builder, { high, low: product.low });
}

/** |x|^y, but NaN for 0^0 and ∞^0. */
function powerOfMagnitude(builder: Builder, x: Value, y: Value): Value {
  const base = builder.apply('abs', x);
  const limited = clamp(builder, y, -GREATEST_POWER, GREATEST_POWER);
  return raise(builder, base, y, scaleLongLog(builder, longLog(builder, base), limited));
}

function multipliedPower(builder: Builder, x: Value, y: Value): Value | undefined {
  if (y.kind !== 'constant' || !Number.isInteger(y.value)) return undefined;
  if (y.value === -1) return divideInto(builder, 1, x);
  return y.value > 0 && y.value <= GREATEST_MULTIPLIED_POWER ? wholePower(builder, x, y.value) : undefined;
}

export function pow(builder: Builder, x: Value, y: Value): Value {
  const shortcut = multipliedPower(builder, x, y);
  if (shortcut) return shortcut;
  const magnitude = powerOfMagnitude(builder, x, y);
  const ofWhole = builder.select(isEven(builder, y), magnitude, withSignOf(builder, magnitude, x));
  const ofFraction = replaceIf(builder, isPositiveAndFinite(builder, builder.apply('neg', x)), NaN, magnitude);
  const isOne = builder.or(builder.compare('eq', x, 1), builder.compare('eq', y, 0));
  return replaceIf(builder, isOne, 1, builder.select(isWhole(builder, y), ofWhole, ofFraction));
}

export function powr(builder: Builder, x: Value, y: Value): Value {
  const isIndeterminate = builder.and(builder.compare('eq', x, 1), isInfinite(builder, y));
  return replaceIf(
    builder,
    builder.or(builder.compare('lt', x, 0), isIndeterminate),
    NaN,
    powerOfMagnitude(builder, x, y),
  );
}

const isOdd = (builder: Builder, n: Value) => builder.compare('ne', builder.and(n, 1), 0);

export function pown(builder: Builder, x: Value, n: Value): Value {
  const shortcut = multipliedPower(builder, x, n);
  if (shortcut) return shortcut;
  const parts = [n, builder.and(n, ~LOW_BITS), builder.and(n, LOW_BITS)];
  const [y, upper, lower] = parts.map((part) => builder.convert(part, formatOf(x).float));
  const roundedAway = builder.add(builder.sub(upper, y), lower);
  const base = builder.apply('abs', x);
  const logarithm = longLog(builder, base);
  const { high, low } = scaleLongLog(builder, logarithm, y);
  const magnitude = raise(builder, base, y, { high, low: builder.add(low, builder.mul(roundedAway, logarithm.high)) });
  const signed = builder.select(isOdd(builder, n), withSignOf(builder, magnitude, x), magnitude);
  return replaceIf(builder, builder.compare('eq', n, 0), 1, signed);
}

export function rootn(builder: Builder, x: Value, n: Value): Value {
  const y = builder.convert(n, formatOf(x).float);
  const base = builder.apply('abs', x);
  const logarithm = longLog(builder, base);
  // The product is inexact only for a large `n`, and then the quotient is too small for that to matter.
  const high = headOf(builder, builder.div(logarithm.high, y));
  const low = builder.div(builder.add(builder.sub(logarithm.high, builder.mul(high, y)), logarithm.low), y);
  const magnitude = raise(builder, base, y, { high, low });
  const ofEven = replaceIf(
    builder,
    builder.or(builder.compare('lt', x, 0), builder.compare('eq', n, 0)),
    NaN,
    magnitude,
  );
  return builder.select(isOdd(builder, n), withSignOf(builder, magnitude, x), ofEven);
}

export function cbrt(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('abs', x);
  const { octaves, excess } = reduce(builder, magnitude);
  const third = nearestWhole(builder, builder.mul(octaves, 1 / 3));
  const spare = nearestWhole(builder, builder.sub(octaves, builder.mul(third.whole, 3)));
  const cube = builder.mul(builder.add(excess, 1), powerOfTwo(builder, formatOf(x), spare.integer));
  let root = builder.mul(polynomial(builder, excess, CUBE_ROOT), polynomial(builder, spare.whole, CUBE_ROOT_OF_OCTAVE));
  for (let step = 0; step < forSizeOf(x, NEWTON_STEPS); step++) {
    root = builder.add(root, builder.mul(builder.sub(builder.div(cube, builder.mul(root, root)), root), 1 / 3));
  }
  const scaled = builder.mul(root, powerOfTwo(builder, formatOf(x), third.integer));
  return builder.select(isPositiveAndFinite(builder, magnitude), withSignOf(builder, scaled, x), x);
}

export function hypot(builder: Builder, x: Value, y: Value): Value {
  const { limit, scale } = forSizeOf(x, SQUARING);
  const greater = builder.apply('max', builder.apply('abs', x), builder.apply('abs', y));
  const [isLarge, isSmall] = [builder.compare('gt', greater, limit), builder.compare('lt', greater, 1 / limit)];
  const [before, after] = [scale, 1 / scale].map((ifSmall) =>
    replaceIf(builder, isLarge, 1 / ifSmall, builder.select(isSmall, builder.operand(x.type, ifSmall), 1)),
  );
  const [a, b] = [builder.mul(x, before), builder.mul(y, before)];
  const length = builder.mul(builder.apply('sqrt', builder.add(builder.mul(a, a), builder.mul(b, b))), after);
  return replaceIf(builder, builder.or(isInfinite(builder, x), isInfinite(builder, y)), Infinity, length);
}
