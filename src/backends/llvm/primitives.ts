/** Primitives, on scalars and vectors alike. Each is guarded where LLVM's own would be undefined or poison. */
import { encodeFloat, integerLimits } from '../../ir/bits.ts';
import type { Operation } from '../../ir/nodes.ts';
import { constantIn } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';
import { bool, f32, i32 } from '../../ir/types.ts';
import { FAMILY_COLUMN, supportedScalar, tabulate } from '../machine.ts';
import type { Frame } from './frame.ts';
import type { Term } from './terms.ts';
import { filled, literal, madeOf, zeros } from './terms.ts';
import type { Writer } from './writer.ts';

type Table = Partial<Record<OpName, readonly (string | undefined)[]>>;

const BINARY: Table = {
  add: ['add', 'add', 'fadd'],
  sub: ['sub', 'sub', 'fsub'],
  mul: ['mul', 'mul', 'fmul'],
  div: [undefined, undefined, 'fdiv'],
  and: ['and', 'and'],
  or: ['or', 'or'],
  xor: ['xor', 'xor'],
};

const COMPARISON: Table = {
  eq: ['icmp eq', 'icmp eq', 'fcmp oeq'],
  ne: ['icmp ne', 'icmp ne', 'fcmp une'],
  lt: ['icmp slt', 'icmp ult', 'fcmp olt'],
  le: ['icmp sle', 'icmp ule', 'fcmp ole'],
  gt: ['icmp sgt', 'icmp ugt', 'fcmp ogt'],
  ge: ['icmp sge', 'icmp uge', 'fcmp oge'],
};

const floats = (name: string) => [undefined, undefined, name];

const INTRINSIC: Table = {
  min: ['smin', 'umin'],
  max: ['smax', 'umax'],
  countOneBits: ['ctpop', 'ctpop'],
  abs: floats('fabs'),
  fma: floats('fma'),
  sqrt: floats('sqrt'),
  floor: floats('floor'),
  ceil: floats('ceil'),
  trunc: floats('trunc'),
  round: floats('nearbyint'),
};

/** Tells `abs`, `ctlz` and `cttz` that their edge cases are defined. */
const NEVER_POISON = literal('i1', [0]);
const LEAST_I32 = -(2 ** 31);

export function primitive(frame: Frame, operation: Operation): Term {
  const { op, operands } = operation;
  const type = supportedScalar(operands[0].type);
  const terms = operands.map((operand) => frame.term(operand));
  return plainPrimitive(frame, op, type, terms) ?? compound(frame, operation, type, terms);
}

/** For the primitives that are one instruction. */
export function plainPrimitive(frame: Frame, op: OpName, type: ScalarType, terms: readonly Term[]): Term | undefined {
  const { code } = frame;
  const column = FAMILY_COLUMN[type.family];
  const [binary, comparison, intrinsic] = [BINARY[op]?.[column], COMPARISON[op]?.[column], INTRINSIC[op]?.[column]];
  if (binary) return code.binary(binary, terms[0], terms[1]);
  if (comparison) return frame.held(code.compare(comparison, terms[0], terms[1]));
  return intrinsic ? code.intrinsic(intrinsic, terms[0], terms) : undefined;
}

export function floatExtreme(code: Writer, op: 'min' | 'max', a: Term, b: Term): Term {
  return code.select(op === 'min' ? code.compare('fcmp olt', b, a) : code.compare('fcmp olt', a, b), b, a);
}

function compound(frame: Frame, operation: Operation, type: ScalarType, [a, b, c]: readonly Term[]): Term {
  const { code } = frame;
  const { op, operands } = operation;
  const result = supportedScalar(operation.type);
  switch (op) {
    case 'div':
    case 'rem':
      return divide(code, op, type, a, b, constantIn(operands[1])?.value);
    case 'mulHigh': {
      if (type !== i32 && a.lanes > 1) return unsignedHighWords(code, a, b);
      const [x, y] = [a, b].map((factor) => code.cast(type === i32 ? 'sext' : 'zext', factor, 'i64'));
      return code.cast('trunc', code.binary('lshr', code.binary('mul', x, y), 32), 'i32');
    }
    case 'divHigh': {
      const [x, y] = [a, b].map((operand) => code.cast('zext', operand, 'i64'));
      const divisor = code.intrinsic('umax', y, [y, filled(y, 1)]);
      return code.cast('trunc', code.binary('udiv', code.binary('shl', x, 32), divisor), 'i32');
    }
    case 'neg':
      return type === f32 ? code.value(a, `fneg ${a.typed}`) : code.binary('sub', zeros(a), a);
    case 'abs':
      return type === i32 ? code.intrinsic('abs', a, [a, NEVER_POISON]) : a;
    case 'min':
    case 'max':
      return floatExtreme(code, op, a, b);
    case 'not':
      return code.binary('xor', a, -1);
    case 'shl':
    case 'shr':
      return code.binary(op === 'shl' ? 'shl' : type === i32 ? 'ashr' : 'lshr', a, code.binary('and', b, 31));
    case 'countLeadingZeros':
    case 'countTrailingZeros':
      return code.intrinsic(op === 'countLeadingZeros' ? 'ctlz' : 'cttz', a, [a, NEVER_POISON]);
    case 'select':
      return constantIn(operands[2])?.bits === 0 ? frame.cleared(b, operands[0]) : code.select(frame.signs(a), b, c);
    case 'convert':
      return convert(frame, a, type, result);
    case 'convertInRange':
      // Lanes that are off may hold anything.
      return code.value(madeOf('i32', a), `freeze ${code.cast('fptosi', a, 'i32').typed}`);
    case 'bitcast':
      return code.cast('bitcast', a, result === f32 ? 'float' : 'i32');
    default:
      throw new Error(`no LLVM IR for ${op} on ${type.name}`);
  }
}

function divide(code: Writer, op: 'div' | 'rem', type: ScalarType, a: Term, b: Term, known: number | undefined): Term {
  const sign = type === i32 ? 's' : 'u';
  if (known !== undefined && known > 0) return code.binary(sign + op, a, b);
  let isUndefined = code.compare('icmp eq', b, 0);
  if (type === i32) {
    const overflows = code.binary('and', code.compare('icmp eq', a, LEAST_I32), code.compare('icmp eq', b, -1));
    isUndefined = code.binary('or', isUndefined, overflows);
  }
  const divisor = code.select(isUndefined, filled(b, 1), b);
  if (a.lanes === 1) return code.binary(sign + op, a, divisor);
  // CPUs divide vectors of doubles but not of integers, and the rounded quotient never crosses a whole number.
  const [x, y] = [a, divisor].map((term) => code.cast(`${sign}itofp`, term, 'double'));
  const quotient = code.cast(`fpto${sign}i`, code.binary('fdiv', x, y), 'i32');
  return op === 'div' ? quotient : code.binary('sub', a, code.binary('mul', quotient, divisor));
}

function convert(frame: Frame, value: Term, from: ScalarType, to: ScalarType): Term {
  const { code } = frame;
  if (from === to) return value;
  if (to === bool) return frame.held(code.compare(from === f32 ? 'fcmp une' : 'icmp ne', value, 0));
  if (from === bool)
    return code.select(frame.signs(value), to === f32 ? floatsOf(value, 1) : filled(madeOf('i32', value), 1), 0);
  if (to === f32) return code.cast(from === i32 ? 'sitofp' : 'uitofp', value, 'float');
  return from === f32 ? saturate(code, value, to) : value;
}

/** LLVM's saturating intrinsics work lane by lane on x86. A `select` discards the poison of the arm it does not take. */
function saturate(code: Writer, value: Term, to: ScalarType): Term {
  const [least, greatest] = integerLimits(to);
  const truncated = code.cast(to === i32 ? 'fptosi' : 'fptoui', value, 'i32');
  const low = code.select(code.compare('fcmp oge', value, floatsOf(value, least)), truncated, least);
  const high = code.select(code.compare('fcmp ult', value, floatsOf(value, greatest + 1)), low, greatest | 0);
  return to === i32 ? code.select(code.compare('fcmp ord', value, value), high, 0) : high;
}

/**
 * Even and odd lanes are multiplied apart, as x86 does anyway. Of a plain wide product, LLVM 19 makes a shift where it
 * finds that a factor is a power of two, and for a factor of 1 that is a shift by 32, which gives any value.
 */
function unsignedHighWords(code: Writer, a: Term, b: Term): Term {
  const { lanes } = a;
  const pairs = [a, b].map((factor) => code.cast('bitcast', factor, 'i64', lanes / 2));
  const product = (wordOf: (pair: Term) => Term) =>
    code.cast('bitcast', code.binary('mul', wordOf(pairs[0]), wordOf(pairs[1])), 'i32', lanes);
  const even = product((pair) => code.binary('and', pair, 0xffffffff));
  const odd = product((pair) => code.binary('lshr', pair, 32));
  const highWords = tabulate(lanes, (lane) => (lane % 2 === 0 ? lane + 1 : lanes + lane));
  return code.shuffle(even, odd, highWords);
}

function floatsOf(model: Term, value: number): Term {
  return filled(madeOf('float', model), Number(encodeFloat(f32, value)));
}
