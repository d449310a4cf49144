/** Arithmetic, comparisons, conversions and maths. The passes have made sure that none meets an undefined case. */
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { ScalarFamily, ScalarType, Type } from '../../../ir/types.ts';
import { bool, i32, scalarOf, u32, unsignedOfSize, withScalar } from '../../../ir/types.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';

/** One name for all, or one each for floats, signed and unsigned integers, and `bool`. */
type Spellings = string | readonly string[];
const COLUMNS: Readonly<Record<ScalarFamily, number>> = { float: 0, signed: 1, unsigned: 2, bool: 3 };

export function spelling(spellings: Spellings, type: Type): string {
  return typeof spellings === 'string' ? spellings : spellings[COLUMNS[scalarOf(type).family]];
}

const CORE: { readonly [Name in OpName]?: Spellings } = {
  add: ['FAdd', 'IAdd', 'IAdd'],
  sub: ['FSub', 'ISub', 'ISub'],
  mul: ['FMul', 'IMul', 'IMul'],
  div: ['FDiv', 'SDiv', 'UDiv'],
  rem: ['', 'SRem', 'UMod'],
  neg: ['FNegate', 'SNegate', 'SNegate'],
  and: ['', 'BitwiseAnd', 'BitwiseAnd', 'LogicalAnd'],
  or: ['', 'BitwiseOr', 'BitwiseOr', 'LogicalOr'],
  xor: ['', 'BitwiseXor', 'BitwiseXor', 'LogicalNotEqual'],
  not: ['', 'Not', 'Not', 'LogicalNot'],
  shl: 'ShiftLeftLogical',
  shr: ['', 'ShiftRightArithmetic', 'ShiftRightLogical'],
  eq: ['FOrdEqual', 'IEqual', 'IEqual', 'LogicalEqual'],
  ne: ['FUnordNotEqual', 'INotEqual', 'INotEqual', 'LogicalNotEqual'],
  lt: ['FOrdLessThan', 'SLessThan', 'ULessThan'],
  le: ['FOrdLessThanEqual', 'SLessThanEqual', 'ULessThanEqual'],
  gt: ['FOrdGreaterThan', 'SGreaterThan', 'UGreaterThan'],
  ge: ['FOrdGreaterThanEqual', 'SGreaterThanEqual', 'UGreaterThanEqual'],
  floatRem: 'FRem',
  quantizeToF16: 'QuantizeToF16',
  countOneBits: 'BitCount',
  reverseBits: 'BitReverse',
  repack: 'Bitcast',
  dot: 'Dot',
  matrixScale: 'MatrixTimesScalar',
  transpose: 'Transpose',
  any: 'Any',
  all: 'All',
};

const MINIMUM = ['NMin', 'SMin', 'UMin'];
const MAXIMUM = ['NMax', 'SMax', 'UMax'];

/** Those of `GLSL.std.450` that have the IR's name, but for its first letter. */
const SAME_NAME = `Acos Acosh Asin Asinh Atan Atanh Atan2 Cos Cosh Sin Sinh Tan Tanh Exp Exp2 Log Log2 Pow Sqrt InverseSqrt
  Degrees Radians Floor Ceil Trunc Fract Step Ldexp Length Distance Normalize Cross Reflect Refract FaceForward Determinant`;

const EXTENDED: { readonly [Name in OpName]?: Spellings } = {
  ...Object.fromEntries(SAME_NAME.split(/\s+/).map((name) => [name[0].toLowerCase() + name.slice(1), name])),
  round: 'RoundEven',
  abs: ['FAbs', 'SAbs'],
  sign: ['FSign', 'SSign'],
  min: MINIMUM,
  max: MAXIMUM,
  minNumber: MINIMUM,
  maxNumber: MAXIMUM,
  mix: 'FMix',
  smoothstep: 'SmoothStep',
  mulAdd: 'Fma',
  fma: 'Fma',
  firstLeadingBit: ['', 'FindSMsb', 'FindUMsb'],
  firstTrailingBit: 'FindILsb',
  pack4x8snorm: 'PackSnorm4x8',
  pack4x8unorm: 'PackUnorm4x8',
  pack2x16snorm: 'PackSnorm2x16',
  pack2x16unorm: 'PackUnorm2x16',
  pack2x16float: 'PackHalf2x16',
  unpack4x8snorm: 'UnpackSnorm4x8',
  unpack4x8unorm: 'UnpackUnorm4x8',
  unpack2x16snorm: 'UnpackSnorm2x16',
  unpack2x16unorm: 'UnpackUnorm2x16',
  unpack2x16float: 'UnpackHalf2x16',
};

function core(spellings: Spellings): Writer {
  return (emitter, { type, operands }) =>
    emitter.emit(spelling(spellings, operands[0].type), type, emitter.ids(operands));
}

function extended(spellings: Spellings): Writer {
  return (emitter, { type, operands }) =>
    emitter.extended(spelling(spellings, operands[0].type), type, emitter.ids(operands));
}

function writersOf(table: Readonly<Record<string, Spellings>>, writerOf: (spellings: Spellings) => Writer): Writers {
  return Object.fromEntries(Object.entries(table).map(([op, spellings]) => [op, writerOf(spellings)]));
}

export function convert(emitter: Emitter, value: Value, to: ScalarType): number {
  const [from, type, id] = [scalarOf(value.type), withScalar(value.type, to), emitter.id(value)];
  const { constants } = emitter;
  if (from === to) return id;
  if (from === bool) return emitter.emit('Select', type, [id, constants.filled(type, 1), constants.zero(type)]);
  if (to === bool)
    return emitter.emit(from.family === 'float' ? 'FUnordNotEqual' : 'INotEqual', type, [
      id,
      constants.zero(value.type),
    ]);
  if (to.family === 'float')
    return emitter.emit(spelling(['FConvert', 'ConvertSToF', 'ConvertUToF'], from), type, [id]);
  if (from.family === 'float') return emitter.emit(to.family === 'signed' ? 'ConvertFToS' : 'ConvertFToU', type, [id]);
  if (from.bits === to.bits) return emitter.changeSign(type, id);
  if (from.family === 'signed') return emitter.emit('SConvert', type, [id]);
  const resized = emitter.emit('UConvert', withScalar(type, unsignedOfSize(to)), [id]);
  return to.family === 'signed' ? emitter.changeSign(type, resized) : resized;
}

/** `SClamp` and its kin are undefined where the bounds cross. */
const clamp: Writer = (emitter, { type, operands }) => {
  const [value, low, high] = emitter.ids(operands);
  const raised = emitter.extended(spelling(MAXIMUM, type), type, [value, low]);
  return emitter.extended(spelling(MINIMUM, type), type, [raised, high]);
};

export function saturate(emitter: Emitter, type: Type, id: number): number {
  return emitter.extended('NClamp', type, [id, emitter.constants.zero(type), emitter.constants.filled(type, 1)]);
}

/** The offset and the count are the same for every component, and SPIR-V takes them once. */
function bitField(spellings: Spellings): Writer {
  return (emitter, { type, operands }) => {
    const scalarIn = (bound: Value) => {
      if (isOp(bound, 'splat')) return emitter.id(bound.operands[0]);
      return bound.type === u32 ? emitter.id(bound) : emitter.emit('CompositeExtract', u32, [emitter.id(bound), 0]);
    };
    const ids = [...emitter.ids(operands.slice(0, -2)), ...operands.slice(-2).map(scalarIn)];
    return emitter.emit(spelling(spellings, type), type, ids);
  };
}

/** One of the two members that the instruction gives. */
function partOfFloat(name: 'FrexpStruct' | 'ModfStruct', member: 0 | 1): Writer {
  return (emitter, { type, operands: [value] }) => {
    const pair = emitter.types.pair(value.type, name === 'FrexpStruct' ? withScalar(value.type, i32) : value.type);
    return emitter.emit('CompositeExtract', type, [emitter.extended(name, pair, [emitter.id(value)]), member]);
  };
}

const mulHigh: Writer = (emitter, { type, operands }) => {
  const op = scalarOf(type).family === 'signed' ? 'SMulExtended' : 'UMulExtended';
  return emitter.emit('CompositeExtract', type, [
    emitter.emit(op, emitter.types.pair(type, type), emitter.ids(operands)),
    1,
  ]);
};

const matrixMul: Writer = (emitter, { type, operands }) => {
  const [left, right] = operands.map((operand) => (operand.type.kind === 'matrix' ? 'Matrix' : 'Vector'));
  return emitter.emit(`${left}Times${right}`, type, emitter.ids(operands));
};

/** Both searches give -1 for zero. */
const countLeadingZeros: Writer = (emitter, { type, operands }) =>
  emitter.emit('ISub', type, [
    emitter.constants.filled(type, 31),
    emitter.extended('FindUMsb', type, emitter.ids(operands)),
  ]);
const countTrailingZeros: Writer = (emitter, { type, operands }) =>
  emitter.extended('UMin', type, [
    emitter.extended('FindILsb', type, emitter.ids(operands)),
    emitter.constants.filled(type, 32),
  ]);

export const ARITHMETIC: Writers = {
  ...writersOf(CORE, core),
  ...writersOf(EXTENDED, extended),
  convert: (emitter, { type, operands }) => convert(emitter, operands[0], scalarOf(type)),
  bitcast: (emitter, { type, operands: [value] }) =>
    scalarOf(type).family === 'float' || scalarOf(value.type).family === 'float'
      ? emitter.emit('Bitcast', type, [emitter.id(value)])
      : convert(emitter, value, scalarOf(type)),
  clamp,
  saturate: (emitter, { type, operands }) => saturate(emitter, type, emitter.id(operands[0])),
  extractBits: bitField(['', 'BitFieldSExtract', 'BitFieldUExtract']),
  insertBits: bitField('BitFieldInsert'),
  frexpFraction: partOfFloat('FrexpStruct', 0),
  frexpExponent: partOfFloat('FrexpStruct', 1),
  modfFraction: partOfFloat('ModfStruct', 0),
  mulHigh,
  matrixMul,
  countLeadingZeros,
  countTrailingZeros,
};
