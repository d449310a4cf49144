/**
 * Sums and products of `f32` or `f64` values that lose nothing.
 *
 * They hold whether or not multiply-adds are fused: only a product with one use is ever fused, and here each product
 * is either exact or used twice.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { i32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { formatOf } from '../exponents.ts';

/** The number `high + low`, where `low` is about the last place of `high` or less. Both must be finite. */
export interface Pair {
  readonly high: Value;
  readonly low: Value;
}

/** Exactly `a + b`. */
export function twoSum(builder: Builder, a: Value, b: Value): Pair {
  const high = builder.add(a, b);
  const partOfB = builder.sub(high, a);
  return { high, low: builder.add(builder.sub(a, builder.sub(high, partOfB)), builder.sub(b, partOfB)) };
}

/** Exactly `a + b` at half the cost, where `a` is zero or its exponent is no less than that of `b`. */
export function orderedSum(builder: Builder, a: Value, b: Value): Pair {
  const high = builder.add(a, b);
  return { high, low: builder.sub(b, builder.sub(high, a)) };
}

/** Two parts of at most half the precision each, so that their products are exact. */
function halvesOf(builder: Builder, x: Value): Pair {
  const spread = builder.mul(x, 2 ** Math.ceil((formatOf(x).fractionBits + 1) / 2) + 1);
  const high = builder.sub(spread, builder.sub(spread, x));
  return { high, low: builder.sub(x, high) };
}

/** Exactly `a × b`, where the factors are below 2^115 (2^996 for an `f64`) and neither part overflows or underflows. */
export function twoProduct(builder: Builder, a: Value, b: Value): Pair {
  const [x, y] = [halvesOf(builder, a), halvesOf(builder, b)];
  const high = builder.mul(a, b);
  const leading = [builder.mul(x.high, y.high), builder.mul(x.low, y.high), builder.mul(x.high, y.low)];
  const excess = leading.reduce((rest, product) => builder.sub(rest, product), high);
  return { high, low: builder.sub(builder.mul(x.low, y.low), excess) };
}

export function negatePair(builder: Builder, { high, low }: Pair): Pair {
  return { high: builder.apply('neg', high), low: builder.apply('neg', low) };
}

export function selectPair(builder: Builder, condition: Value, a: Pair, b: Pair): Pair {
  return { high: builder.select(condition, a.high, b.high), low: builder.select(condition, a.low, b.low) };
}

/** The whole number nearest to `x`, as a float and as an `i32`. `x` must be below 2^22 in size (2^31 for an `f64`). */
export function nearestWhole(builder: Builder, x: Value): { whole: Value; integer: Value } {
  const { float, integer, fractionBits } = formatOf(x);
  const rounder = constant(float, 1.5 * 2 ** fractionBits);
  const sum = builder.add(x, rounder);
  const difference = builder.sub(builder.bitcast(sum, integer), builder.bitcast(rounder, integer));
  return { whole: builder.sub(sum, rounder), integer: builder.convert(difference, i32) };
}
