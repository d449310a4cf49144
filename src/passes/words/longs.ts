/** Arithmetic on 64-bit integers. */
import type { Comparison } from '../../ir/builder.ts';
import { isComparison } from '../../ir/comparisons.ts';
import type { Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { f64, i32, i64, u32, u64 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Holder } from './holder.ts';

/** The low word, then the high one. */
type Words = readonly Value[];

export function computeWithLongs(builder: Holder, op: OpName, type: Type, [a, b = a]: readonly Value[]): Value {
  if (isComparison(op)) return compare(builder, op, a, b);
  switch (op) {
    case 'neg':
      return builder.sub(builder.operand(type, 0), a);
    case 'abs':
      return type === i64 ? negatedIf(builder, builder.compare('lt', a, 0), a) : a;
    case 'min':
    case 'max':
      return builder.select(builder.compare(op === 'min' ? 'lt' : 'gt', a, b), a, b);
    case 'mulHigh':
      return multiplyHigh(builder, a, b);
    case 'div':
      return divide(builder, a, b);
    case 'rem':
      return builder.select(builder.compare('ne', b, 0), builder.sub(a, builder.mul(divide(builder, a, b), b)), 0);
    case 'shl':
      return builder.held(type, ...shiftLeft(builder, builder.wordsOf(a), b));
    case 'shr':
      return builder.held(type, ...shiftRight(builder, signedWords(builder, a), b));
    default:
      return builder.held(type, ...computeWords(builder, op, builder.wordsOf(a), builder.wordsOf(b)));
  }
}

/** The high word is an `i32` if the value is signed. */
export function signedWords(builder: Holder, value: Value): Words {
  const [low, high] = builder.wordsOf(value);
  return [low, value.type === i64 ? builder.bitcast(high, i32) : high];
}

/** The word that would lie above this one if it were extended. */
export function extensionOf(builder: Holder, word: Value): Value {
  return word.type === i32 ? builder.bitcast(builder.shr(word, 31), u32) : constant(u32, 0);
}

function negatedIf(builder: Holder, condition: Value, value: Value): Value {
  return builder.select(condition, builder.apply('neg', value), value);
}

function computeWords(builder: Holder, op: OpName, [aLow, aHigh]: Words, [bLow, bHigh]: Words): Words {
  const oneIfLess = (x: Value, y: Value) => builder.convert(builder.compare('lt', x, y), u32);
  const countFrom = (first: Value, second: Value) => {
    const further = builder.select(builder.compare('eq', first, 0), builder.apply(op, second), 0);
    return [builder.add(builder.apply(op, first), further), constant(u32, 0)];
  };
  switch (op) {
    case 'add': {
      const low = builder.add(aLow, bLow);
      const carry = bLow.kind === 'constant' ? oneIfLess(constant(u32, ~bLow.value), aLow) : oneIfLess(low, aLow);
      return [low, builder.add(builder.add(aHigh, bHigh), carry)];
    }
    case 'sub':
      return [builder.sub(aLow, bLow), builder.sub(builder.sub(aHigh, bHigh), oneIfLess(aLow, bLow))];
    case 'mul': {
      const across = builder.add(builder.mul(aLow, bHigh), builder.mul(aHigh, bLow));
      return [builder.mul(aLow, bLow), builder.add(builder.apply('mulHigh', aLow, bLow), across)];
    }
    case 'countLeadingZeros':
      return countFrom(aHigh, aLow);
    case 'countTrailingZeros':
      return countFrom(aLow, aHigh);
    case 'countOneBits':
      return [builder.add(builder.apply(op, aLow), builder.apply(op, aHigh)), constant(u32, 0)];
    case 'not':
      return [builder.not(aLow), builder.not(aHigh)];
    case 'and':
    case 'or':
    case 'xor':
      return [builder.apply(op, aLow, bLow), builder.apply(op, aHigh, bHigh)];
    default:
      throw new Error(`${op} cannot be done in words`);
  }
}

function compare(builder: Holder, op: Comparison, a: Value, b: Value): Value {
  const [[aLow, aHigh], [bLow, bHigh]] = [signedWords(builder, a), signedWords(builder, b)];
  const [byLow, byHigh] = [builder.compare(op, aLow, bLow), (how: Comparison) => builder.compare(how, aHigh, bHigh)];
  if (op === 'eq' || op === 'ne') return builder.apply(op === 'eq' ? 'and' : 'or', byLow, byHigh(op));
  // In this form a high word that is zero folds away, and the analyses can take the rest apart.
  const isLess = op === 'lt' || op === 'le';
  return builder.or(byHigh(isLess ? 'lt' : 'gt'), builder.and(byHigh(isLess ? 'le' : 'ge'), byLow));
}

function isWithinWord(builder: Holder, amount: Value): Value {
  return builder.compare('eq', builder.and(amount, 32), 0);
}

/** Here and below, the bits that change words are shifted in two steps, because a shift by 32 would be one by 0. */
function shiftLeft(builder: Holder, [low, high]: Words, amount: Value): Words {
  const [isShort, shifted] = [isWithinWord(builder, amount), builder.shl(low, amount)];
  const crossing = builder.shr(builder.shr(low, 1), builder.not(amount));
  const joined = builder.or(builder.shl(high, amount), crossing);
  return [builder.select(isShort, shifted, 0), builder.select(isShort, joined, shifted)];
}

function shiftRight(builder: Holder, [low, high]: Words, amount: Value): Words {
  const [isShort, shifted] = [isWithinWord(builder, amount), builder.bitcast(builder.shr(high, amount), u32)];
  const crossing = builder.shl(builder.shl(builder.bitcast(high, u32), 1), builder.not(amount));
  const joined = builder.or(builder.shr(low, amount), crossing);
  return [builder.select(isShort, joined, shifted), builder.select(isShort, shifted, extensionOf(builder, high))];
}

function multiplyHigh(builder: Holder, a: Value, b: Value): Value {
  const halvesOf = (value: Value) => builder.wordsOf(value).map((word) => builder.convert(word, u64));
  const [[aLow, aHigh], [bLow, bHigh]] = [halvesOf(a), halvesOf(b)];
  const [, carried] = halvesOf(builder.mul(aLow, bLow));
  const [middle, firstCarry] = halvesOf(builder.add(builder.mul(aHigh, bLow), carried));
  const [, secondCarry] = halvesOf(builder.add(builder.mul(aLow, bHigh), middle));
  const unsigned = builder.add(builder.mul(aHigh, bHigh), builder.add(firstCarry, secondCarry));
  if (a.type === u64) return unsigned;
  // Read as unsigned, a negative factor is too large by 2^64.
  const excess = (factor: Value, other: Value) => builder.select(builder.compare('lt', factor, 0), other, 0);
  return builder.sub(builder.bitcast(unsigned, i64), builder.add(excess(a, b), excess(b, a)));
}

function divide(builder: Holder, a: Value, b: Value): Value {
  const divisor = builder.select(builder.compare('ne', b, 0), b, 1);
  if (a.type === u64) return divideUnsigned(builder, a, divisor);
  const magnitudeOf = (value: Value) => builder.bitcast(builder.apply('abs', value), u64);
  const magnitude = builder.bitcast(divideUnsigned(builder, magnitudeOf(a), magnitudeOf(divisor)), i64);
  return negatedIf(builder, builder.compare('lt', builder.apply('xor', a, divisor), 0), magnitude);
}

/** Further below one than the four roundings of an estimate can make up for. */
const NEARLY_ONE = 1 - 2 ** -50;

/**
 * No processor divides vectors of integers, so the quotient is estimated in doubles, and never too high. The first
 * estimate is short by less than 2^16, and after a second one of what is left, by at most one.
 */
function divideUnsigned(builder: Holder, dividend: Value, divisor: Value): Value {
  const reciprocal = builder.div(constant(f64, NEARLY_ONE), builder.convert(divisor, f64));
  const estimate = (rest: Value) => builder.convert(builder.mul(builder.convert(rest, f64), reciprocal), u64);
  const restAfter = (quotient: Value) => builder.sub(dividend, builder.mul(quotient, divisor));
  const rough = estimate(dividend);
  const close = builder.add(rough, estimate(restAfter(rough)));
  return builder.add(close, builder.convert(builder.compare('ge', restAfter(close), divisor), u64));
}
