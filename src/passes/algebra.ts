/**
 * Rewrites of one instruction into something cheaper or more canonical, with the same bits.
 *
 * Constants are the second operand, and are pulled to the outside of integer sums and products. Every offset then
 * reads `base + constant`, so neighbouring accesses share their base. Floats are never reassociated.
 */
import type { RangeOf } from '../analysis/ranges.ts';
import { isNatural, isWord } from '../analysis/ranges.ts';
import type { Builder, Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED, NEGATED } from '../ir/comparisons.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { constantIn, isOp } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { bool, f32, i32, isInteger, scalarOf, u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';

export interface RuleContext extends Builder {
  readonly rangeOf: RangeOf;
}

type Rule = (builder: RuleContext, type: Type, a: Value, b: Value, c: Value) => Value | undefined;

/** The instruction, if it is `op` with a constant second operand. */
function withConstant(value: Value, op: OpName): Operation | undefined {
  return value.kind === 'operation' && value.op === op && value.operands[1].kind === 'constant' ? value : undefined;
}

function exponentOf(value: Value): number | undefined {
  if (value.kind !== 'constant' || value.value < 1 || (value.value & (value.value - 1)) !== 0) return undefined;
  return 31 - Math.clz32(value.value);
}

const is = (value: Value, number: number) => constantIn(value)?.value === number;

/** A truth that went through memory, or through C's integers, is `select(condition, k, 0)`. Ops on that are folded. */
function onEitherConstant(builder: Builder, value: Value, apply: (each: Value) => Value): Value | undefined {
  if (!isOp(value, 'select')) return undefined;
  const [condition, a, b] = value.operands;
  return a.kind === 'constant' && b.kind === 'constant' ? builder.select(condition, apply(a), apply(b)) : undefined;
}

/** `(x + c) op k` is `(x op k) + (c op k)`. */
function distribute(builder: Builder, op: 'mul' | 'shl', a: Value, b: Value): Value | undefined {
  const sum = b.kind === 'constant' ? withConstant(a, 'add') : undefined;
  return sum && builder.add(builder[op](sum.operands[0], b), builder[op](sum.operands[1], b));
}

function addNegated(builder: Builder, a: Value, b: Value): Value | undefined {
  if (isOp(a, 'neg')) return builder.sub(b, a.operands[0]);
  return isOp(b, 'neg') ? builder.sub(a, b.operands[0]) : undefined;
}

const add: Rule = (builder, type, a, b) => {
  if (!isWord(type)) return type === f32 ? addNegated(builder, a, b) : undefined;
  if (is(b, 0)) return a;
  const [left, right] = [withConstant(a, 'add'), withConstant(b, 'add')];
  if (left && b.kind === 'constant') return builder.add(left.operands[0], builder.add(left.operands[1], b));
  if (left) return builder.add(builder.add(left.operands[0], b), left.operands[1]);
  if (right) return builder.add(builder.add(a, right.operands[0]), right.operands[1]);
  if (isOp(a, 'sub') && a.operands[1] === b) return a.operands[0];
  if (isOp(b, 'sub') && b.operands[1] === a) return b.operands[0];
  return addNegated(builder, a, b);
};

const sub: Rule = (builder, type, a, b) => {
  if (!isWord(type)) return undefined;
  if (a === b) return builder.operand(type, 0);
  if (b.kind === 'constant') return builder.add(a, -b.value);
  const [left, right] = [withConstant(a, 'add'), withConstant(b, 'add')];
  if (left) return builder.add(builder.sub(left.operands[0], b), left.operands[1]);
  if (right) return builder.sub(builder.sub(a, right.operands[0]), right.operands[1]);
  if (!isOp(a, 'add')) return undefined;
  return a.operands[1] === b ? a.operands[0] : a.operands[0] === b ? a.operands[1] : undefined;
};

const mul: Rule = (builder, type, a, b) => {
  if (is(b, 1)) return a;
  if (!isWord(type) || b.kind !== 'constant') return undefined;
  if (b.value === 0) return b;
  const exponent = exponentOf(b);
  if (exponent !== undefined) return builder.shl(a, exponent);
  const product = withConstant(a, 'mul');
  if (product) return builder.mul(product.operands[0], builder.mul(product.operands[1], b));
  return distribute(builder, 'mul', a, b);
};

/** A signed division of values that cannot be negative is the cheaper unsigned one. */
function asUnsigned(builder: RuleContext, op: 'div' | 'rem', a: Value, b: Value): Value | undefined {
  if (a.type !== i32 || !isNatural(builder.rangeOf(a)) || !isNatural(builder.rangeOf(b))) return undefined;
  return builder.bitcast(builder.apply(op, builder.bitcast(a, u32), builder.bitcast(b, u32)), i32);
}

const div: Rule = (builder, type, a, b) => {
  if (is(b, 1)) return a;
  if (type === f32 && b.kind === 'constant') {
    // Only a power of two has an exact reciprocal.
    const reciprocal = constant(f32, 1 / b.value);
    const isExact = (Number(b.bits) & 0x7fffff) === 0 && reciprocal.value * b.value === 1;
    return isExact ? builder.mul(a, reciprocal) : undefined;
  }
  const exponent = type === u32 ? exponentOf(b) : undefined;
  return exponent === undefined ? asUnsigned(builder, 'div', a, b) : builder.shr(a, exponent);
};

const rem: Rule = (builder, type, a, b) => {
  if (type !== u32) return asUnsigned(builder, 'rem', a, b);
  if (builder.rangeOf(a).greatest < builder.rangeOf(b).least) return a;
  const exponent = exponentOf(b);
  return exponent === undefined ? undefined : builder.and(a, 2 ** exponent - 1);
};

function shift(op: 'shl' | 'shr'): Rule {
  return (builder, type, a, b) => {
    if (!isWord(type) || b.kind !== 'constant') return undefined;
    const amount = b.value & 31;
    if (amount === 0) return a;
    const inner = withConstant(a, op);
    const total = amount + ((inner && constantIn(inner.operands[1])?.value) ?? 32);
    if (inner && total < 32) return builder[op](inner.operands[0], total);
    return op === 'shl' ? distribute(builder, op, a, b) : undefined;
  };
}

const isAllOnes = (value: Value) =>
  is(value, scalarOf(value.type) === bool ? 1 : scalarOf(value.type) === u32 ? 2 ** 32 - 1 : -1);

const and: Rule = (builder, type, a, b) => {
  if (a === b || isAllOnes(b)) return a;
  if (is(b, 0)) return b;
  if (!isWord(type) || b.kind !== 'constant') return undefined;
  const { least, greatest } = builder.rangeOf(a);
  const keepsLowBits = (b.value & (b.value + 1)) === 0;
  return keepsLowBits && least >= 0 && greatest <= b.value ? a : undefined;
};

const not: Rule = (builder, _, a) => {
  if (a.kind !== 'operation') return undefined;
  if (a.op === 'not') return a.operands[0];
  if (!isComparison(a.op) || !isInteger(a.operands[0].type)) return undefined;
  return builder.compare(NEGATED[a.op], a.operands[0], a.operands[1]);
};

function extreme(op: 'min' | 'max'): Rule {
  return (builder, type, a, b) => {
    if (a === b) return a;
    if (!isWord(type)) return undefined;
    if (builder.rangeOf(a).greatest <= builder.rangeOf(b).least) return op === 'min' ? a : b;
    if (builder.rangeOf(b).greatest <= builder.rangeOf(a).least) return op === 'min' ? b : a;
    return a.kind === 'constant' ? builder.apply(op, b, a) : undefined;
  };
}

function comparison(op: Comparison): Rule {
  return (builder, _, a, b) => {
    if (a.kind === 'constant') return builder.compare(MIRRORED[op], b, a);
    if (!isWord(a.type)) return undefined;
    if (a === b) return constant(bool, op === 'eq' || op === 'le' || op === 'ge');
    const [left, right] = [builder.rangeOf(a), builder.rangeOf(b)];
    const [least, greatest] = [left.least - right.greatest, left.greatest - right.least];
    if (alwaysHolds(op, least, greatest)) return constant(bool, true);
    if (alwaysHolds(NEGATED[op], least, greatest)) return constant(bool, false);
    if (b.kind !== 'constant') return a.type === u32 ? testCarry(builder, op, a, b) : undefined;
    const split = op === 'eq' && b.value === 0 ? testHighWord(builder, a) : undefined;
    return split ?? onEitherConstant(builder, a, (each) => builder.compare(op, each, b));
  };
}

const GREATEST_UNSIGNED = 2 ** 32 - 1;

/** `x + y < x` is a carry. That there is none is put with `x` and `y` apart, since one is often uniform. */
function testCarry(builder: RuleContext, op: Comparison, sum: Value, x: Value): Value | undefined {
  if ((op !== 'lt' && op !== 'ge') || !isOp(sum, 'add') || !sum.operands.includes(x)) return undefined;
  const y = sum.operands[sum.operands[0] === x ? 1 : 0];
  if (builder.rangeOf(x).greatest + builder.rangeOf(y).greatest <= GREATEST_UNSIGNED)
    return constant(bool, op === 'ge');
  return op === 'ge' ? builder.compare('le', x, builder.sub(constant(u32, GREATEST_UNSIGNED), y)) : undefined;
}

/** That the high word of a 64-bit index is zero, as plain bounds on the low words that it was made from. */
function testHighWord(builder: RuleContext, word: Value): Value | undefined {
  if (word.kind !== 'operation' || word.type !== u32) return undefined;
  const [a, b] = word.operands;
  if (word.op === 'mulHigh' && b.kind === 'constant' && b.value > 0)
    return builder.compare('le', a, Math.floor(GREATEST_UNSIGNED / b.value));
  const isCarry = word.op === 'add' && isOp(b, 'select');
  if (!isCarry || builder.rangeOf(a).greatest + builder.rangeOf(b).greatest > GREATEST_UNSIGNED) return undefined;
  return builder.and(builder.compare('eq', a, 0), builder.compare('eq', b, 0));
}

const mulHigh: Rule = ({ rangeOf }, type, a, b) =>
  type === u32 && rangeOf(a).greatest * rangeOf(b).greatest < 2 ** 32 ? constant(u32, 0) : undefined;

/** Given the bounds of `a - b`. */
function alwaysHolds(op: Comparison, least: number, greatest: number): boolean {
  if (op === 'eq') return least === 0 && greatest === 0;
  if (op === 'ne') return least > 0 || greatest < 0;
  return op === 'lt' ? greatest < 0 : op === 'le' ? greatest <= 0 : op === 'gt' ? least > 0 : least >= 0;
}

/** The `not` of a comparison of integers has become the opposite comparison. */
function areOpposite(a: Value, b: Value): boolean {
  if (a.kind !== 'operation' || b.kind !== 'operation' || !isComparison(a.op)) return false;
  const [left, right] = a.operands;
  return b.op === NEGATED[a.op] && isInteger(left.type) && b.operands[0] === left && b.operands[1] === right;
}

const select: Rule = (builder, type, condition, a, b) => {
  if (a === b || is(condition, 1)) return a;
  if (is(condition, 0)) return b;
  if (isOp(condition, 'not')) return builder.select(condition.operands[0], b, a);
  if (condition.type !== type) return undefined;
  if (is(b, 0) || b === condition) return builder.and(condition, a);
  if (is(a, 1) || a === condition) return builder.or(condition, b);
  if (is(a, 0) || areOpposite(condition, a)) return builder.and(builder.not(condition), b);
  return is(b, 1) || areOpposite(condition, b) ? builder.or(builder.not(condition), a) : undefined;
};

const convert: Rule = (builder, type, a) => {
  if (a.type === type) return a;
  if (type.kind !== 'scalar') return undefined;
  if (a.type === bool) return builder.select(a, constant(type, 1), 0);
  if (type === bool) return builder.compare('ne', a, 0);
  if (isWord(type) && isWord(a.type)) return builder.bitcast(a, type);
  // Converting a signed integer is one instruction, and an unsigned one is many.
  if (type === f32 && a.type === u32 && isNatural(builder.rangeOf(a)))
    return builder.convert(builder.bitcast(a, i32), f32);
  return undefined;
};

const bitcast: Rule = (builder, type, a) => {
  if (a.type === type) return a;
  const to = scalarOf(type);
  if (isOp(a, 'bitcast')) return builder.bitcast(a.operands[0], to);
  if (!isWord(type) || !isWord(a.type)) return undefined;
  const sum = withConstant(a, 'add');
  if (sum) return builder.add(builder.bitcast(sum.operands[0], to), builder.bitcast(sum.operands[1], to));
  return onEitherConstant(builder, a, (each) => builder.bitcast(each, to));
};

const extract: Rule = (_builder, _type, whole, index) => {
  if (isOp(whole, 'splat')) return whole.operands[0];
  if (index.kind !== 'constant') return undefined;
  if (whole.kind === 'composite') return whole.part(index.value);
  return isOp(whole, 'construct') ? whole.operands[index.value] : undefined;
};

const acrossLanes: Rule = (_builder, _type, a) => (isOp(a, 'splat') ? a.operands[0] : undefined);

export const RULES: Partial<Record<OpName, Rule>> = {
  add,
  sub,
  mul,
  mulHigh,
  div,
  rem,
  shl: shift('shl'),
  shr: shift('shr'),
  and,
  or: (_builder, _type, a, b) => (a === b || is(b, 0) ? a : isAllOnes(b) ? b : undefined),
  xor: (builder, type, a, b) => (is(b, 0) ? a : a === b ? builder.operand(type, 0) : undefined),
  not,
  neg: (_builder, _type, a) => (isOp(a, 'neg') ? a.operands[0] : undefined),
  abs: (builder, type, a) => (isWord(type) && builder.rangeOf(a).least >= 0 ? a : undefined),
  min: extreme('min'),
  max: extreme('max'),
  eq: comparison('eq'),
  ne: comparison('ne'),
  lt: comparison('lt'),
  le: comparison('le'),
  gt: comparison('gt'),
  ge: comparison('ge'),
  select,
  convert,
  bitcast,
  extract,
  any: acrossLanes,
  all: acrossLanes,
};
