/**
 * Arithmetic at twice the precision of an `f32` or an `f64`, and the tests that the library's special values need.
 *
 * It holds whether or not multiply-adds are fused: only a product with one use is ever fused, and here each product
 * is either exact, used twice, or part of a low term.
 */
import type { Builder, Operand } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { i32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { polynomial, withSignOf } from '../expansion.ts';
import { formatOf } from '../exponents.ts';

/** The number `high + low`, where `low` is about the last place of `high` or less. Both must be finite. */
export interface Pair {
  readonly high: Value;
  readonly low: Value;
}

/** A constant, as the double nearest to it and the double nearest to what is left. */
export type LongConstant = readonly [high: number, low: number];

type Term = Pair | Operand;

const isPair = (term: Term): term is Pair => typeof term !== 'number' && 'high' in term;

export function constantPair(type: ScalarType, [high, low]: LongConstant): Pair {
  const rounded = constant(type, high);
  return { high: rounded, low: constant(type, high - rounded.value + low) };
}

/** Exactly `a + b`. */
export function twoSum(builder: Builder, a: Value, b: Operand): Pair {
  const other = builder.operand(a.type, b);
  const high = builder.add(a, other);
  const partOfB = builder.sub(high, a);
  return { high, low: builder.add(builder.sub(a, builder.sub(high, partOfB)), builder.sub(other, partOfB)) };
}

/** Exactly `a + b` at half the cost, where `a` is zero or its exponent is no less than that of `b`. */
export function orderedSum(builder: Builder, a: Value, b: Value): Pair {
  const high = builder.add(a, b);
  return { high, low: builder.sub(b, builder.sub(high, a)) };
}

/** Two parts of at most half the precision each, so that their products are exact. */
export function halvesOf(builder: Builder, x: Value): Pair {
  const spread = builder.mul(x, 2 ** Math.ceil((formatOf(x).fractionBits + 1) / 2) + 1);
  const high = builder.sub(spread, builder.sub(spread, x));
  return { high, low: builder.sub(x, high) };
}

/** Exactly `a × b`, where the factors are below 2^115 (2^996 for an `f64`) and neither part overflows or underflows. */
export function twoProduct(builder: Builder, a: Value, b: Operand): Pair {
  const [x, y] = [halvesOf(builder, a), halvesOf(builder, builder.operand(a.type, b))];
  const high = builder.mul(a, b);
  const leading = [builder.mul(x.high, y.high), builder.mul(x.low, y.high), builder.mul(x.high, y.low)];
  const excess = leading.reduce((rest, product) => builder.sub(rest, product), high);
  return { high, low: builder.sub(builder.mul(x.low, y.low), excess) };
}

/** The error is relative to the operands, so a sum that cancels keeps fewer bits. */
export function addPairs(builder: Builder, a: Pair, b: Term): Pair {
  const { high, low } = twoSum(builder, a.high, isPair(b) ? b.high : b);
  return orderedSum(builder, high, builder.add(low, isPair(b) ? builder.add(a.low, b.low) : a.low));
}

export function negatePair(builder: Builder, { high, low }: Pair): Pair {
  return { high: builder.apply('neg', high), low: builder.apply('neg', low) };
}

export function multiplyPairs(builder: Builder, a: Pair, b: Term): Pair {
  const factor = isPair(b) ? b.high : b;
  const { high, low } = twoProduct(builder, a.high, factor);
  const rest = builder.add(low, builder.mul(a.low, factor));
  return orderedSum(builder, high, isPair(b) ? builder.add(rest, builder.mul(a.high, b.low)) : rest);
}

export function dividePairs(builder: Builder, a: Pair | Value, b: Pair | Value): Pair {
  const [dividend, divisor] = [a, b].map((term) => (isPair(term) ? term.high : term));
  const quotient = builder.div(dividend, divisor);
  const product = twoProduct(builder, quotient, divisor);
  let rest = builder.sub(builder.sub(dividend, product.high), product.low);
  if (isPair(a)) rest = builder.add(rest, a.low);
  if (isPair(b)) rest = builder.sub(rest, builder.mul(quotient, b.low));
  return orderedSum(builder, quotient, builder.div(rest, divisor));
}

/** For an operand above zero. */
export function rootOfPair(builder: Builder, { high, low }: Pair): Pair {
  const root = builder.apply('sqrt', high);
  const square = twoProduct(builder, root, root);
  const rest = builder.add(builder.sub(builder.sub(high, square.high), square.low), low);
  return orderedSum(builder, root, builder.div(rest, builder.add(root, root)));
}

export function selectPair(builder: Builder, condition: Value, a: Pair, b: Pair): Pair {
  return { high: builder.select(condition, a.high, b.high), low: builder.select(condition, a.low, b.low) };
}

export function roundPair(builder: Builder, { high, low }: Pair): Value {
  return builder.add(high, low);
}

/** A polynomial whose first terms, the constant one foremost, are summed at twice the precision. */
export function pairPolynomial(
  builder: Builder,
  x: Pair,
  leading: readonly LongConstant[],
  rest: readonly number[],
): Pair {
  const tail = polynomial(builder, x.high, rest);
  return leading.reduceRight<Pair | Value>(
    (sum, term) => addPairs(builder, multiplyPairs(builder, x, sum), constantPair(formatOf(tail).float, term)),
    tail,
  ) as Pair;
}

/** The whole number nearest to `x`, as a float and as an `i32`. `x` must be below 2^22 in size (2^31 for an `f64`). */
export function nearestWhole(builder: Builder, x: Value): { whole: Value; integer: Value } {
  const { integer, fractionBits } = formatOf(x);
  const rounder = constant(formatOf(x).float, 1.5 * 2 ** fractionBits);
  const sum = builder.add(x, rounder);
  const difference = builder.sub(builder.bitcast(sum, integer), builder.bitcast(rounder, integer));
  return { whole: builder.sub(sum, rounder), integer: builder.convert(difference, i32) };
}

export function isNotNumber(builder: Builder, x: Value): Value {
  return builder.compare('ne', x, x);
}

export function isFiniteNumber(builder: Builder, x: Value): Value {
  return builder.compare('lt', builder.apply('abs', x), Infinity);
}

export function isInfinite(builder: Builder, x: Value): Value {
  return builder.compare('eq', builder.apply('abs', x), Infinity);
}

/** True for minus zero too. */
export function hasSignBit(builder: Builder, x: Value): Value {
  return builder.compare('lt', builder.bitcast(x, formatOf(x).integer), 0);
}

export function copySign(builder: Builder, magnitude: Value, source: Value): Value {
  return withSignOf(builder, builder.apply('abs', magnitude), source);
}

/** Negates `x` if the sign bit of `source` is set. */
export function flipSignBy(builder: Builder, x: Value, source: Value): Value {
  const { float, integer } = formatOf(x);
  const sign = builder.and(builder.bitcast(source, integer), -(2 ** (integer.bits - 1)));
  return builder.bitcast(builder.apply('xor', builder.bitcast(x, integer), sign), float);
}
