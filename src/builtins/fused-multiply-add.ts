/** `a × b + c`, rounded once, from operations that each round. The method is Boldo and Melquiond's. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { f32, f64, i32 } from '../ir/types.ts';
import { clamp, withSignOf } from './expansion.ts';
import { DOUBLE, formatOf, frexp, ldexp, powerOfTwo } from './exponents.ts';
import type { Pair } from './library/extended.ts';
import { orderedSum, twoProduct, twoSum } from './library/extended.ts';
import { isFiniteNumber } from './library/special-values.ts';

/** An addend whose exponent is this far above the product's is the result. */
const DECISIVE_LEAD = 56;
/** Of a term that is this many exponents below another, only the sign counts. */
const WIDEST_GAP = 300;

/**
 * `a + b`, where an inexact result is the neighbour whose last bit is one. It then cannot be mistaken for a tie when
 * it is rounded again, to two bits fewer or less.
 */
export function sumToOdd(builder: Builder, a: Value, b: Value): Value {
  const { float, integer } = formatOf(a);
  const { high: sum, low: error } = twoSum(builder, a, b);
  const bits = builder.bitcast(sum, integer);
  const overshoot = builder.shr(builder.apply('xor', bits, builder.bitcast(error, integer)), integer.bits - 1);
  const odd = builder.bitcast(builder.or(builder.add(bits, overshoot), 1), float);
  return builder.select(builder.compare('gt', builder.apply('abs', error), 0), odd, sum);
}

/** A double holds the product of two singles exactly. */
export function fuseSingles(builder: Builder, operands: readonly Value[]): Value {
  const [a, b, c] = operands.map((operand) => builder.convert(operand, f64));
  return builder.convert(sumToOdd(builder, builder.mul(a, b), c), f32);
}

/** All is scaled so that the product is near one, where nothing overflows or underflows. */
export function fuseDoubles(builder: Builder, operands: readonly Value[]): Value {
  const parts = operands.map((operand) => frexp(builder, operand));
  const [a, b, c] = parts.map(({ fraction }) => fraction);
  const [ofA, ofB, ofC] = parts.map(({ exponent }) => builder.convert(exponent, i32));
  const scale = builder.add(ofA, ofB);
  const lead = builder.sub(ofC, scale);
  const product = twoProduct(builder, a, b);
  const sum = twoSum(builder, product.high, builder.mul(c, boundedPower(builder, lead)));
  const scaled = twoSum(builder, sum.high, sumToOdd(builder, sum.low, product.low));

  const addend = operands[2];
  const leads = builder.and(builder.compare('ge', lead, DECISIVE_LEAD), builder.compare('ne', c, 0));
  const isDecisive = builder.or(leads, builder.not(isFiniteNumber(builder, c)));
  const result = builder.select(isDecisive, addend, scaleBack(builder, scaled, scale));
  const isOrdinary = builder.and(isFiniteNumber(builder, product.high), builder.compare('ne', product.high, 0));
  return builder.select(isOrdinary, result, builder.add(product.high, addend));
}

function boundedPower(builder: Builder, exponent: Value): Value {
  return powerOfTwo(builder, DOUBLE, clamp(builder, exponent, -WIDEST_GAP, WIDEST_GAP));
}

/** A result that will be subnormal is first rounded beside the least normal double, which has the same last place. */
function scaleBack(builder: Builder, { high, low }: Pair, scale: Value): Value {
  const leastNormal = boundedPower(builder, builder.sub(builder.operand(i32, 1 - DOUBLE.bias), scale));
  const isSubnormal = builder.compare('lt', builder.apply('abs', high), leastNormal);
  const lift = withSignOf(builder, builder.select(isSubnormal, leastNormal, 0), high);
  const lifted = orderedSum(builder, lift, high);
  const rounded = builder.sub(builder.add(lifted.high, sumToOdd(builder, lifted.low, low)), lift);
  return ldexp(builder, withSignOf(builder, rounded, high), scale);
}
