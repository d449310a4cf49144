/** Exponentials and the hyperbolic functions. Each writes its power as 2^n × e^r, where r is at most ln(2) / 2. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { clamp, divideInto, withSignOf } from '../../expansion.ts';
import { formatOf } from '../../exponents.ts';
import type { Pair } from '../extended.ts';
import type { Fit, SplitConstant } from './steps.ts';
import { fitted, forSizeOf, LN_2, LOG10_2 } from './steps.ts';

/** (e^r - 1 - r) / r² on [-ln(2) / 2, ln(2) / 2]. */
const EXP: Fit = {
  single: [0.5, 0.16666542, 0.041666478, 0.0083666835, 0.0013933697],
  double: [
    0.5000000000000004, 0.16666666666666677, 0.04166666666658281, 0.008333333333321456, 0.0013888888930046646,
    0.00019841269886515436, 2.4801506765445337e-5, 2.755724385307456e-6, 2.762553412727896e-7, 2.510915244490812e-8,
  ],
};

/** (sinh(x) / x - 1) / x² in x² on [0, 1]. */
const SINH: Fit = {
  single: [0.1666672, 0.008330181, 0.00020379398],
  double: [
    0.16666666666666669, 0.00833333333333297, 0.00019841269841531202, 2.755731913037927e-6, 2.5052126856094766e-8,
    1.605700052085293e-10, 7.765897596002476e-13,
  ],
};

/** From here on, e^-x is lost beside one. */
const SATURATION = 40;

/** Below this, e^x - 1 rounds to x. */
const TINY = 2 ** -60;

interface Octaves {
  readonly count: Value;
  /** A float whose low bits hold the count plus an offset. */
  readonly marked: Value;
}

/** The number `2^count × (1 + excess)`. */
interface Power extends Octaves {
  readonly excess: Value;
}

function nearestOctaves(builder: Builder, octaves: Value, offset: number): Octaves {
  const rounder = 1.5 * 2 ** formatOf(octaves).fractionBits + offset;
  const marked = builder.add(octaves, rounder);
  return { count: builder.sub(marked, rounder), marked };
}

function excessOf(builder: Builder, remainder: Value): Value {
  return builder.add(remainder, builder.mul(builder.mul(remainder, remainder), fitted(builder, remainder, EXP)));
}

function remainderOf(builder: Builder, x: Value, count: Value, octave: SplitConstant): Value {
  const [high, low] = forSizeOf(x, octave);
  return builder.sub(builder.sub(x, builder.mul(count, high)), builder.mul(count, low));
}

function naturalPower(builder: Builder, x: Value, offset: number): Power {
  const octaves = nearestOctaves(builder, builder.mul(x, Math.LOG2E), offset);
  return { ...octaves, excess: excessOf(builder, remainderOf(builder, x, octaves.count, LN_2)) };
}

/** The power of two whose exponent field is in the low bits of `marked`. */
function scaleOf(builder: Builder, marked: Value): Value {
  const { float, integer, fractionBits } = formatOf(marked);
  return builder.bitcast(builder.shl(builder.bitcast(marked, integer), fractionBits), float);
}

/** The offset that makes `marked` the sum of two exponent fields. */
const twoBiases = (x: Value) => 2 * formatOf(x).bias;

/** Scales by two powers of two, so that the result overflows and underflows just as it should. */
function scaleTwice(builder: Builder, x: Value, marked: Value): Value {
  const { float, integer, fractionBits } = formatOf(x);
  const fields = builder.bitcast(marked, integer);
  const first = builder.shl(builder.shr(fields, 1), fractionBits);
  const second = builder.sub(builder.shl(fields, fractionBits), first);
  return builder.mul(builder.mul(x, builder.bitcast(first, float)), builder.bitcast(second, float));
}

function valueOf(builder: Builder, { excess, marked }: Power): Value {
  return scaleTwice(builder, builder.add(excess, 1), marked);
}

/** Limits `x` to what two normal powers of two can express. `octave` is the step in `x` that doubles the power. */
function withinReach(builder: Builder, x: Value, octave: number): Value {
  const reach = (twoBiases(x) - 8) * octave;
  return clamp(builder, x, -reach, reach);
}

export function exp(builder: Builder, x: Value): Value {
  return valueOf(builder, naturalPower(builder, withinReach(builder, x, Math.LN2), twoBiases(x)));
}

export function exp2(builder: Builder, x: Value): Value {
  const limited = withinReach(builder, x, 1);
  const octaves = nearestOctaves(builder, limited, twoBiases(x));
  const remainder = builder.mul(builder.sub(limited, octaves.count), Math.LN2);
  return valueOf(builder, { ...octaves, excess: excessOf(builder, remainder) });
}

export function exp10(builder: Builder, x: Value): Value {
  const limited = withinReach(builder, x, Math.log10(2));
  const octaves = nearestOctaves(builder, builder.mul(limited, Math.log2(10)), twoBiases(x));
  const remainder = builder.mul(remainderOf(builder, limited, octaves.count, LOG10_2), Math.LN10);
  return valueOf(builder, { ...octaves, excess: excessOf(builder, remainder) });
}

/** `factor × e^(high + low)`, even where the power alone is out of range. `low` must be below one if that is not. */
export function expOfPair(builder: Builder, power: Pair, factor?: Value): Value {
  const [high, low] = [withinReach(builder, power.high, Math.LN2), clamp(builder, power.low, -1, 1)];
  const { count, marked } = nearestOctaves(builder, builder.mul(builder.add(high, low), Math.LOG2E), twoBiases(high));
  const [octaveHigh, octaveLow] = forSizeOf(high, LN_2);
  const remainder = builder.add(
    builder.sub(high, builder.mul(count, octaveHigh)),
    builder.sub(low, builder.mul(count, octaveLow)),
  );
  const fraction = builder.add(excessOf(builder, remainder), 1);
  return scaleTwice(builder, factor ? builder.mul(fraction, factor) : fraction, marked);
}

/** `(e^x - 1) / 2^halvings`, where that power of two is a normal number. */
export function growth(builder: Builder, x: Value, halvings = 0): Value {
  const { excess, marked } = naturalPower(builder, x, formatOf(x).bias - halvings);
  const scale = scaleOf(builder, marked);
  return builder.add(builder.mul(scale, excess), builder.sub(scale, 2 ** -halvings));
}

export function expm1(builder: Builder, x: Value): Value {
  const limited = clamp(builder, x, -SATURATION, (formatOf(x).bias + 1.25) * Math.LN2);
  const isTiny = builder.compare('lt', builder.apply('abs', x), TINY);
  return builder.select(isTiny, x, builder.mul(growth(builder, limited, 1), 2));
}

/** e^|x| / 2, which is finite a little further than e^|x| is. */
function halfExp(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('min', builder.apply('abs', x), formatOf(x).bias);
  return valueOf(builder, naturalPower(builder, magnitude, twoBiases(x) - 1));
}

export function cosh(builder: Builder, x: Value): Value {
  const half = halfExp(builder, x);
  return builder.add(half, divideInto(builder, 0.25, half));
}

export function sinh(builder: Builder, x: Value): Value {
  const half = halfExp(builder, x);
  const far = withSignOf(builder, builder.sub(half, divideInto(builder, 0.25, half)), x);
  const square = builder.mul(x, x);
  const near = builder.add(x, builder.mul(builder.mul(x, square), fitted(builder, square, SINH)));
  return builder.select(builder.compare('lt', square, 1), near, far);
}

export function tanh(builder: Builder, x: Value): Value {
  const grown = growth(builder, builder.apply('min', builder.mul(builder.apply('abs', x), 2), SATURATION));
  return withSignOf(builder, builder.div(grown, builder.add(grown, 2)), x);
}
