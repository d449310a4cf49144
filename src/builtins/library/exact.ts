/** The library's functions that round once or not at all. */
import { encodeFloat, wrap } from '../../ir/bits.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { EXACT_OPS } from '../../ir/ops/library.ts';
import { f16, i16, i32, scalarOf } from '../../ir/types.ts';
import { constant, constantFromBits } from '../../ir/values.ts';
import { extremeNumber, fract, modfFraction } from '../arithmetic.ts';
import type { ComponentExpansion, Expansion } from '../expansion.ts';
import { componentWise, widenedEach, withSignOf } from '../expansion.ts';
import { formatOf, frexp } from '../exponents.ts';
import { copySign, isFiniteNumber, isInfinite, isNotNumber } from './special-values.ts';

/** What `ilogb` gives for zero, and for what is not finite: clang's `FP_ILOGB0` and `FP_ILOGBNAN`. */
const LEAST_INTEGER = -(2 ** 31);
const GREATEST_INTEGER = 2 ** 31 - 1;

function positiveDifference(builder: Builder, x: Value, y: Value): Value {
  return builder.select(builder.compare('le', x, y), builder.operand(x.type, 0), builder.sub(x, y));
}

function extremeMagnitude(op: 'min' | 'max'): ComponentExpansion {
  return (builder, x, y) => {
    const beats = (a: Value, b: Value) =>
      builder.compare(op === 'min' ? 'lt' : 'gt', builder.apply('abs', a), builder.apply('abs', b));
    return builder.select(beats(x, y), x, builder.select(beats(y, x), y, extremeNumber(op)(builder, x, y)));
  };
}

function nextAfter(builder: Builder, x: Value, y: Value): Value {
  const type = scalarOf(x.type);
  const integer = type === f16 ? i16 : formatOf(x).integer;
  const grows = builder.compare('eq', builder.compare('lt', x, y), builder.compare('gt', x, 0));
  const step = builder.select(grows, constant(integer, 1), -1);
  const neighbour = builder.bitcast(builder.add(builder.bitcast(x, integer), step), type);
  const least = withSignOf(builder, constantFromBits(type, wrap(integer, 1)), y);
  const moved = builder.select(builder.compare('eq', x, 0), least, neighbour);
  const isUnordered = builder.or(isNotNumber(builder, x), isNotNumber(builder, y));
  return builder.select(isUnordered, builder.add(x, y), builder.select(builder.compare('eq', x, y), y, moved));
}

/** For an operand that is finite and not zero. */
function exponentOf(builder: Builder, x: Value): Value {
  return builder.sub(builder.convert(frexp(builder, x).exponent, i32), 1);
}

function logb(builder: Builder, x: Value): Value {
  const exponent = builder.convert(exponentOf(builder, x), scalarOf(x.type));
  const ofFinite = builder.select(builder.compare('ne', x, 0), exponent, -Infinity);
  return builder.select(isFiniteNumber(builder, x), ofFinite, builder.apply('abs', x));
}

function ilogb(builder: Builder, x: Value): Value {
  const ofFinite = builder.select(builder.compare('ne', x, 0), exponentOf(builder, x), LEAST_INTEGER);
  return builder.select(isFiniteNumber(builder, x), ofFinite, GREATEST_INTEGER);
}

/** The float just below the power of two `value`. */
function justBelow(model: Value, value: number): Value {
  const type = scalarOf(model.type);
  const bits = encodeFloat(type, value);
  return constantFromBits(type, typeof bits === 'bigint' ? bits - 1n : bits - 1);
}

function preciseFract(builder: Builder, x: Value): Value {
  const belowOne = builder.apply('min', fract(builder, x), justBelow(x, 1));
  const isSignedZero = builder.or(builder.compare('eq', x, 0), isInfinite(builder, x));
  return builder.select(isSignedZero, withSignOf(builder, builder.operand(x.type, 0), x), belowOne);
}

function preciseModfFraction(builder: Builder, x: Value): Value {
  const fraction = builder.select(isInfinite(builder, x), builder.operand(x.type, 0), modfFraction(builder, x));
  return withSignOf(builder, fraction, x);
}

/** Adding a whole half would carry the float just below a half up to one. A true tie still rounds up to the next. */
function roundAway(builder: Builder, x: Value): Value {
  return builder.apply('trunc', builder.add(x, withSignOf(builder, justBelow(x, 0.5), x)));
}

export const EXACT_EXPANSIONS: Record<keyof typeof EXACT_OPS, Expansion> = {
  copysign: componentWise(copySign),
  fdim: componentWise(positiveDifference),
  maxmag: componentWise(extremeMagnitude('max')),
  minmag: componentWise(extremeMagnitude('min')),
  nextafter: componentWise(nextAfter),
  logb: widenedEach(logb),
  ilogb: widenedEach(ilogb),
  preciseFract: componentWise(preciseFract),
  preciseModfFraction: componentWise(preciseModfFraction),
  roundAway: widenedEach(roundAway),
};
