/** Arithmetic, bit operations and comparisons. */
import type { Comparison } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { Families } from '../../../ir/ops/definition.ts';
import { BOOL, FLOAT, INTEGER, NUMBER } from '../../../ir/ops/definition.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { ScalarType, Type } from '../../../ir/types.ts';
import { scalarOf, u32 } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';

/** It is the instruction that says whether an integer has a sign, and not its type. */
type Signedness = 'signed' | 'unsigned' | 'either';

export type Formula = (emitter: Emitter, ...operands: Value[]) => Value;

function reinterpreted(scalar: ScalarType, signedness: Signedness): ScalarType {
  return signedness === 'either' ? scalar : integerType(signedness === 'signed', scalar.bits);
}

function integer(emitter: Emitter, index: number, signedness: Signedness): Value {
  const value = emitter.value(index, INTEGER);
  return emitter.bitcast(value, reinterpreted(scalarOf(value.type), signedness));
}

function applying(formula: Formula | OpName, emitter: Emitter, [first, ...rest]: Value[]): Value {
  return typeof formula === 'string' ? emitter.apply(formula, first, ...rest) : formula(emitter, first, ...rest);
}

/** An op of the IR that takes the operands as they are. */
export function direct(op: OpName, families?: Families): ValueReader {
  return (emitter, type) => emitter.emit(op, type, emitter.values(families));
}

export function onFloats(formula: Formula): ValueReader {
  return (emitter) => formula(emitter, ...emitter.values(FLOAT));
}

/** Operands and a result of one width. */
export function onIntegers(signedness: Signedness, formula: Formula | OpName): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(type, INTEGER);
    const operands = emitter.values(INTEGER).map((value) => emitter.bitcast(value, reinterpreted(scalar, signedness)));
    return emitter.bitcast(applying(formula, emitter, operands), scalar);
  };
}

function shift(op: 'shl' | 'shr', signedness: Signedness): ValueReader {
  return (emitter, type) => {
    const amount = emitter.convert(integer(emitter, 1, 'unsigned'), u32);
    return emitter.bitcast(emitter[op](integer(emitter, 0, signedness), amount), emitter.scalarIn(type, INTEGER));
  };
}

function compareIntegers(op: Comparison, signedness: Signedness): ValueReader {
  return (emitter) => {
    const first = integer(emitter, 0, signedness);
    return emitter.compare(op, first, emitter.bitcast(emitter.value(1, INTEGER), scalarOf(first.type)));
  };
}

const negated = (op: Comparison) => onFloats((emitter, a, b) => emitter.not(emitter.compare(op, a, b)));
export const differ: Formula = (emitter, a, b) => emitter.or(emitter.compare('lt', a, b), emitter.compare('gt', a, b));

/** The remainder with the sign of the divisor. */
const signedModulo: Formula = (emitter, a, b) => {
  const remainder = emitter.apply('rem', a, b);
  const signsDiffer = emitter.compare('lt', emitter.apply('xor', remainder, b), 0);
  const needsShift = emitter.and(signsDiffer, emitter.compare('ne', remainder, 0));
  return emitter.select(needsShift, emitter.add(remainder, b), remainder);
};

/** `values` integers, then an offset and a count that hold for all components. */
function bitField(op: OpName, values: number, signedness: Signedness): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(type, INTEGER);
    const operands = emitter.values(INTEGER).map((value, index) => {
      if (index < values) return emitter.bitcast(value, reinterpreted(scalar, signedness));
      const bound = emitter.convert(value, u32);
      return type.kind === 'vector' ? emitter.splat(bound, type.count) : bound;
    });
    return emitter.bitcast(applying(op, emitter, operands), scalar);
  };
}

/** The two members of a result that is a struct. */
export function pairOf(emitter: Emitter, type: Type): [Type, Type] {
  if (type.kind !== 'struct' || type.members.length !== 2) emitter.fail('the result must be a struct of two members');
  return [type.members[0].type, type.members[1].type];
}

/** The low part of a result, and then the carry or the high part. */
function extended(signedness: Signedness, low: OpName, high: Formula): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(pairOf(emitter, type)[0], INTEGER);
    const [a, b] = [integer(emitter, 0, signedness), integer(emitter, 1, signedness)];
    const parts = [emitter.apply(low, a, b), high(emitter, a, b)].map((part) => emitter.bitcast(part, scalar));
    return emitter.emit('construct', type, parts);
  };
}

const below: Formula = (emitter, a, b) => emitter.convert(emitter.compare('lt', a, b), scalarOf(a.type));
const highHalf: Formula = (emitter, a, b) => emitter.apply('mulHigh', a, b);

const bitcast: ValueReader = (emitter, type) => {
  const [value, scalar] = [emitter.value(0, NUMBER), emitter.scalarIn(type, NUMBER)];
  return scalarOf(value.type).bits === scalar.bits
    ? emitter.bitcast(value, scalar)
    : emitter.emit('repack', type, [value]);
};

export const arithmeticReaders = (): ValueReaders => ({
  SNegate: onIntegers('either', 'neg'),
  IAdd: onIntegers('either', 'add'),
  ISub: onIntegers('either', 'sub'),
  IMul: onIntegers('either', 'mul'),
  UDiv: onIntegers('unsigned', 'div'),
  SDiv: onIntegers('signed', 'div'),
  UMod: onIntegers('unsigned', 'rem'),
  SRem: onIntegers('signed', 'rem'),
  SMod: onIntegers('signed', signedModulo),
  IAddCarry: extended('unsigned', 'add', (emitter, a, b) => below(emitter, emitter.add(a, b), a)),
  ISubBorrow: extended('unsigned', 'sub', below),
  UMulExtended: extended('unsigned', 'mul', highHalf),
  SMulExtended: extended('signed', 'mul', highHalf),

  FNegate: direct('neg', FLOAT),
  FAdd: direct('add', FLOAT),
  FSub: direct('sub', FLOAT),
  FMul: direct('mul', FLOAT),
  FDiv: direct('div', FLOAT),
  FRem: direct('floatRem'),
  FMod: onFloats((emitter, a, b) => emitter.sub(a, emitter.mul(b, emitter.apply('floor', emitter.div(a, b))))),
  Dot: direct('dot', FLOAT),
  IsNan: onFloats((emitter, a) => emitter.compare('ne', a, a)),
  IsInf: onFloats((emitter, a) => emitter.compare('eq', emitter.apply('abs', a), Infinity)),

  Not: onIntegers('either', 'not'),
  BitwiseAnd: onIntegers('either', 'and'),
  BitwiseOr: onIntegers('either', 'or'),
  BitwiseXor: onIntegers('either', 'xor'),
  BitReverse: onIntegers('either', 'reverseBits'),
  BitCount: (emitter, type) =>
    emitter.convert(emitter.apply('countOneBits', emitter.value(0, INTEGER)), emitter.scalarIn(type, INTEGER)),
  ShiftLeftLogical: shift('shl', 'either'),
  ShiftRightLogical: shift('shr', 'unsigned'),
  ShiftRightArithmetic: shift('shr', 'signed'),
  BitFieldInsert: bitField('insertBits', 2, 'either'),
  BitFieldSExtract: bitField('extractBits', 1, 'signed'),
  BitFieldUExtract: bitField('extractBits', 1, 'unsigned'),

  LogicalNot: direct('not', BOOL),
  LogicalAnd: direct('and', BOOL),
  LogicalOr: direct('or', BOOL),
  LogicalEqual: direct('eq', BOOL),
  LogicalNotEqual: direct('ne', BOOL),
  Any: direct('any'),
  All: direct('all'),

  IEqual: compareIntegers('eq', 'either'),
  INotEqual: compareIntegers('ne', 'either'),
  ULessThan: compareIntegers('lt', 'unsigned'),
  ULessThanEqual: compareIntegers('le', 'unsigned'),
  UGreaterThan: compareIntegers('gt', 'unsigned'),
  UGreaterThanEqual: compareIntegers('ge', 'unsigned'),
  SLessThan: compareIntegers('lt', 'signed'),
  SLessThanEqual: compareIntegers('le', 'signed'),
  SGreaterThan: compareIntegers('gt', 'signed'),
  SGreaterThanEqual: compareIntegers('ge', 'signed'),
  FOrdEqual: direct('eq', FLOAT),
  FOrdNotEqual: onFloats(differ),
  FOrdLessThan: direct('lt', FLOAT),
  FOrdLessThanEqual: direct('le', FLOAT),
  FOrdGreaterThan: direct('gt', FLOAT),
  FOrdGreaterThanEqual: direct('ge', FLOAT),
  FUnordEqual: onFloats((emitter, a, b) => emitter.not(differ(emitter, a, b))),
  FUnordNotEqual: direct('ne', FLOAT),
  FUnordLessThan: negated('ge'),
  FUnordLessThanEqual: negated('gt'),
  FUnordGreaterThan: negated('le'),
  FUnordGreaterThanEqual: negated('lt'),

  QuantizeToF16: direct('quantizeToF16'),
  Bitcast: bitcast,
});
