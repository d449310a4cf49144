/** The component-wise ops that every back end has. All are total: none traps, and none has an undefined result. */
import { roundTiesToEven } from '../../base/float16.ts';
import type { Bits } from '../bits.ts';
import { wrap } from '../bits.ts';
import type { ScalarType } from '../types.ts';
import { bool, scalarOf, u32, withScalar } from '../types.ts';
import type { Families, OpDefinition, Signature } from './definition.ts';
import {
  alike,
  ANY,
  BITWISE,
  conversion,
  EVERY_LEVEL,
  exactly,
  FLOAT,
  INTEGER,
  isOf,
  LOW,
  NUMBER,
} from './definition.ts';
import * as compute from './evaluation.ts';
import { bitLength, byValue, onFloats, onIntegers, onNumbers, onPattern } from './evaluation.ts';

function primitive(accepts: Signature, evaluate: OpDefinition['evaluate'], commutative = false): OpDefinition {
  return { levels: EVERY_LEVEL, effect: 'none', componentWise: true, accepts, evaluate, commutative };
}

function comparison(families: Families, holds: (a: Bits, b: Bits) => boolean, commutative = false): OpDefinition {
  const accepts: Signature = ([a, b, ...rest], result) =>
    rest.length === 0 && a === b && isOf(a, families) && result === withScalar(a, bool);
  return primitive(
    accepts,
    byValue((a, b) => (holds(a, b) ? 1 : 0)),
    commutative,
  );
}

const shift: Signature = ([value, amount, ...rest], result) =>
  rest.length === 0 && value === result && isOf(result, INTEGER) && amount === withScalar(result, u32);

const selection: Signature = ([condition, a, b, ...rest], result) =>
  rest.length === 0 && a === result && b === result && (condition === bool || condition === withScalar(result, bool));

const reinterpretation: Signature = (operands, result) =>
  conversion(NUMBER, NUMBER)(operands, result) && scalarOf(operands[0]).bits === scalarOf(result).bits;

const signBit = (bits: number) => 1n << BigInt(bits - 1);
const rounding = (round: (value: number) => number) => primitive(alike(1, FLOAT), onFloats(round));

// prettier-ignore
export const PRIMITIVES = {
  add: primitive(alike(2, NUMBER), onNumbers(onFloats((a, b) => a + b), onIntegers((a, b) => a + b, (a, b) => a + b)), true),
  sub: primitive(alike(2, NUMBER), onNumbers(onFloats((a, b) => a - b), onIntegers((a, b) => a - b, (a, b) => a - b))),
  mul: primitive(alike(2, NUMBER), onNumbers(onFloats((a, b) => a * b), onIntegers(Math.imul, (a, b) => a * b)), true),
  /** An integer divided by zero, and the least one divided by -1, give the dividend. */
  div: primitive(alike(2, NUMBER), onNumbers(onFloats((a, b) => a / b), onIntegers((a, b) => a / (b || 1), (a, b) => a / (b || 1n)))),
  /** Has the sign of the dividend, and is zero where `div` gives up. */
  rem: primitive(alike(2, INTEGER), onIntegers((a, b) => a % (b || 1), (a, b) => a % (b || 1n))),
  /** The upper half of the full product. */
  mulHigh: primitive(alike(2, INTEGER), compute.multiplyHigh, true),
  /** The low word of `a × 2^32 / b`, or 0 where `b` is 0. On scalars only: it makes the multipliers for `mulHigh`. */
  divHigh: { ...primitive(exactly([u32, u32], u32), compute.divideHigh), levels: LOW, componentWise: false },
  /** `a * b + c`, rounded once. */
  fma: primitive(alike(3, FLOAT), compute.fusedMultiplyAdd, true),
  /** On floats, this and `abs` change the sign bit and no other. */
  neg: primitive(alike(1, NUMBER), onNumbers(onPattern((a, bits) => a ^ signBit(bits)), onIntegers((a) => -a, (a) => -a))),
  abs: primitive(alike(1, NUMBER), onNumbers(onPattern((a, bits) => a & ~signBit(bits)), onIntegers(Math.abs, (a) => (a < 0n ? -a : a)))),
  /** `b < a ? b : a`, so with a NaN or two zeros it gives `a`. */
  min: primitive(alike(2, NUMBER), byValue((a, b, aBits, bBits) => (b < a ? bBits : aBits))),
  /** `a < b ? b : a`. */
  max: primitive(alike(2, NUMBER), byValue((a, b, aBits, bBits) => (a < b ? bBits : aBits))),
  sqrt: primitive(alike(1, FLOAT), onFloats(Math.sqrt)),
  floor: rounding(Math.floor),
  ceil: rounding(Math.ceil),
  trunc: rounding(Math.trunc),
  /** A tie goes to the even number. */
  round: rounding(roundTiesToEven),

  and: primitive(alike(2, BITWISE), onIntegers((a, b) => a & b, (a, b) => a & b), true),
  or: primitive(alike(2, BITWISE), onIntegers((a, b) => a | b, (a, b) => a | b), true),
  xor: primitive(alike(2, BITWISE), onIntegers((a, b) => a ^ b, (a, b) => a ^ b), true),
  not: primitive(alike(1, BITWISE), (type: ScalarType) => (type === bool ? (a) => (a ? 0 : 1) : (a) => wrap(type, ~a))),
  /** The amount is a `u32`, taken modulo the width. */
  shl: primitive(shift, onIntegers((a, b, bits) => a << b % bits, (a, b) => a << b % 64n)),
  /** Arithmetic if the type is signed. */
  shr: primitive(shift, onIntegers((a, b, bits) => (a < 0 ? a >> b % bits : a >>> b % bits), (a, b) => a >> b % 64n)),
  /** Of zero, this and the next give the width. */
  countLeadingZeros: primitive(alike(1, INTEGER), onPattern((a, bits) => bits - bitLength(a))),
  countTrailingZeros: primitive(alike(1, INTEGER), onPattern((a, bits) => (a ? bitLength(a & -a) - 1 : bits))),
  countOneBits: primitive(alike(1, INTEGER), onPattern((a) => a.toString(2).replaceAll('0', '').length)),

  /** With a NaN, only `ne` is true. */
  eq: comparison(ANY, (a, b) => a === b, true),
  ne: comparison(ANY, (a, b) => a !== b, true),
  lt: comparison(NUMBER, (a, b) => a < b),
  le: comparison(NUMBER, (a, b) => a <= b),
  gt: comparison(NUMBER, (a, b) => a > b),
  ge: comparison(NUMBER, (a, b) => a >= b),
  /** `condition ? a : b`. A scalar condition may choose between vectors. */
  select: primitive(selection, () => (condition, a, b) => (condition ? a : b)),

  /** Integers wrap and floats round to nearest. A float becomes an integer by truncating and saturating; NaN gives 0. */
  convert: primitive(conversion(ANY, ANY), compute.convert),
  /** `convert` from `f32` to `i32`, where the operand is known to be no NaN and to fit. */
  convertInRange: { ...primitive(conversion(FLOAT, ['signed']), compute.convert), levels: LOW },
  /** Between scalars of one size. */
  bitcast: primitive(reinterpretation, (_: ScalarType, to: ScalarType) => (a) => wrap(to, a)),
} satisfies Record<string, OpDefinition>;
