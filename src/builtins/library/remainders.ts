/** The exact remainders of floats, by long division with digits of half a significand. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { i32, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { formatOf, ldexp, split } from '../exponents.ts';
import { nearestWhole } from './extended.ts';
import { flipSignBy, hasSignBit, isNotNumber } from './special-values.ts';

interface Division {
  readonly rest: Value;
  /** An `i32` that holds the last digit of the quotient. */
  readonly digit: Value;
}

/** OpenCL's `remquo` gives seven bits of the quotient. */
const QUOTIENT_MASK = 127;

/** So few that the product of a digit and either half of a significand is exact. */
const digitBitsOf = (x: Value) => Math.floor((formatOf(x).fractionBits - 1) / 2);

/** For a quotient of one digit. No step but the division rounds, and that makes the digit at most one too high. */
function divideOnce(builder: Builder, dividend: Value, divisor: Value): Division {
  const { float, integer } = formatOf(divisor);
  const high = builder.bitcast(builder.and(builder.bitcast(divisor, integer), -(2 << digitBitsOf(divisor))), float);
  const estimate = builder.apply('trunc', builder.div(dividend, divisor));
  const rough = builder.sub(dividend, builder.mul(estimate, high));
  const rest = builder.sub(rough, builder.mul(estimate, builder.sub(divisor, high)));
  const overshot = builder.compare('lt', rest, 0);
  return {
    rest: builder.select(overshot, builder.add(rest, divisor), rest),
    digit: builder.sub(nearestWhole(builder, estimate).integer, builder.convert(overshot, i32)),
  };
}

/** What is left of the dividend before the last digit of the quotient. */
function dropLeadingDigits(builder: Builder, dividend: Value, divisor: Value): Value {
  const { float, fractionBits, bias } = formatOf(dividend);
  const digitBits = digitBitsOf(dividend);
  const exponentOf = (x: Value) => builder.convert(split(builder, x, bias * 2 ** fractionBits).exponent, i32);
  const gap = builder.bitcast(builder.sub(exponentOf(dividend), exponentOf(divisor)), u32);
  // No gap between finite floats is wider. Saying so lets the analyses bound the loop.
  const digits = builder.div(builder.apply('min', gap, 2 * bias + fractionBits), digitBits);
  const greatestUnit = ldexp(builder, divisor, builder.bitcast(builder.mul(digits, digitBits), i32));
  return builder.loop([constant(u32, 0), dividend, greatestUnit], [float], (loop) => {
    const [count, rest, unit] = loop.parameters;
    builder.exitIf(builder.compare('ge', count, digits), loop, [rest]);
    return [builder.add(count, 1), divideOnce(builder, rest, unit).rest, builder.mul(unit, 2 ** -digitBits)];
  })[0];
}

/** Of the sizes of `x` and `y`, with the quotient rounded down. */
function divideDownwards(builder: Builder, x: Value, y: Value): Division {
  const [dividend, divisor] = [builder.apply('abs', x), builder.apply('abs', y)];
  const [shortened] = builder.if(
    builder.compare('gt', dividend, builder.mul(divisor, 2 ** digitBitsOf(x))),
    [x.type],
    () => [dropLeadingDigits(builder, dividend, divisor)],
    () => [dividend],
  );
  const { rest, digit } = divideOnce(builder, shortened, divisor);
  // An infinite divisor has no halves.
  return { rest: builder.select(builder.compare('lt', dividend, divisor), dividend, rest), digit };
}

/** Of the sizes of `x` and `y`. A tie goes to the even quotient. */
function divideToNearest(builder: Builder, x: Value, y: Value): Division {
  const { rest, digit } = divideDownwards(builder, x, y);
  const shortfall = builder.sub(builder.apply('abs', y), rest);
  const isOdd = builder.compare('ne', builder.and(digit, 1), 0);
  const breaksTie = builder.and(builder.compare('eq', shortfall, rest), isOdd);
  const roundsUp = builder.or(builder.compare('lt', shortfall, rest), breaksTie);
  return {
    rest: builder.select(roundsUp, builder.apply('neg', shortfall), rest),
    digit: builder.add(digit, builder.convert(roundsUp, i32)),
  };
}

export function fmod(builder: Builder, x: Value, y: Value): Value {
  return flipSignBy(builder, divideDownwards(builder, x, y).rest, x);
}

export function remainder(builder: Builder, x: Value, y: Value): Value {
  return flipSignBy(builder, divideToNearest(builder, x, y).rest, x);
}

/** Zero where the remainder is NaN. */
export function remainderQuotient(builder: Builder, x: Value, y: Value): Value {
  const { rest, digit } = divideToNearest(builder, x, y);
  const size = builder.select(isNotNumber(builder, rest), constant(i32, 0), builder.and(digit, QUOTIENT_MASK));
  return builder.select(hasSignBit(builder, flipSignBy(builder, x, y)), builder.apply('neg', size), size);
}
