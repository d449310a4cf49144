/**
 * The sine, cosine and tangent, of radians and of half turns.
 *
 * All three emit the same reduction and polynomials, so value numbering shares them between calls on one argument.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { f32 } from '../../ir/types.ts';
import { polynomial } from '../expansion.ts';
import { formatOf } from '../exponents.ts';
import { flipSignBy } from './special-values.ts';
import type { ReducedAngle } from './quadrants.ts';
import { isHugeAngle, reduceHalfTurns, reduceHuge, reduceOrdinary } from './quadrants.ts';

/** (sin(x) - x) / x³ and cos(x), in x² up to π/4. The relative errors are at most 4.2e-9, and 3.8e-18 in doubles. */
const SINGLE = {
  sine: [-0.16666654, 0.008332119, -0.00019510588],
  cosine: [1, -0.5, 0.041666646, -0.0013887308, 2.4432109e-5],
};
const DOUBLE = {
  sine: [
    -0.1666666666666663, 0.008333333333321931, -0.00019841269829472147, 2.755731358766132e-6, -2.5050743224484167e-8,
    1.589599818312637e-10,
  ],
  cosine: [
    1, -0.5, 0.041666666666666595, -0.0013888888888873342, 2.4801587289002096e-5, -2.7557314217049226e-7,
    2.0875705398142417e-9, -1.1358749383045698e-11,
  ],
};

type OfAngle = (builder: Builder, angle: ReducedAngle) => Value;

/** The sine of an angle that is `ahead` right angles further on. */
function sineAhead(builder: Builder, { quadrant, rest }: ReducedAngle, ahead: 0 | 1): Value {
  const { float, integer } = formatOf(rest);
  const series = float === f32 ? SINGLE : DOUBLE;
  const square = builder.mul(rest, rest);
  const sine = builder.add(rest, builder.mul(builder.mul(rest, square), polynomial(builder, square, series.sine)));
  const cosine = polynomial(builder, square, series.cosine);
  const isEven = builder.compare('eq', builder.and(quadrant, 1), 0);
  const size = ahead ? builder.select(isEven, cosine, sine) : builder.select(isEven, sine, cosine);
  const sign = builder.shl(builder.convert(builder.add(quadrant, ahead), integer), integer.bits - 2);
  return flipSignBy(builder, size, builder.bitcast(sign, float));
}

const sineOf: OfAngle = (builder, angle) => sineAhead(builder, angle, 0);
const cosineOf: OfAngle = (builder, angle) => sineAhead(builder, angle, 1);
const tangentOf: OfAngle = (builder, angle) => builder.div(sineOf(builder, angle), cosineOf(builder, angle));

/** Works on the size of `x`. The usual result comes before the branch, where another call can share its steps. */
function ofRadians(builder: Builder, x: Value, evaluate: OfAngle): Value {
  const magnitude = builder.apply('abs', x);
  const usual = evaluate(builder, reduceOrdinary(builder, magnitude));
  return builder.if(
    isHugeAngle(builder, magnitude),
    [x.type],
    () => [evaluate(builder, reduceHuge(builder, magnitude))],
    () => [usual],
  )[0];
}

/** Works on the size of `x`, and makes every zero positive. */
function ofHalfTurns(builder: Builder, x: Value, evaluate: OfAngle): Value {
  return builder.add(evaluate(builder, reduceHalfTurns(builder, builder.apply('abs', x))), 0);
}

export function sin(builder: Builder, x: Value): Value {
  return flipSignBy(builder, ofRadians(builder, x, sineOf), x);
}

export function cos(builder: Builder, x: Value): Value {
  return ofRadians(builder, x, cosineOf);
}

export function tan(builder: Builder, x: Value): Value {
  return flipSignBy(builder, ofRadians(builder, x, tangentOf), x);
}

export function sinpi(builder: Builder, x: Value): Value {
  return flipSignBy(builder, ofHalfTurns(builder, x, sineOf), x);
}

export function cospi(builder: Builder, x: Value): Value {
  return ofHalfTurns(builder, x, cosineOf);
}

/** The quotient has just the signs that OpenCL asks of the zeros and the poles. */
export function tanpi(builder: Builder, x: Value): Value {
  return builder.div(sinpi(builder, x), cospi(builder, x));
}
