/** LLVM's intrinsics, whose names end in their types, and the helpers that llvm-spirv writes for some of them. */
import type { Value } from '../../../../../ir/nodes.ts';
import { FLOAT, INTEGER } from '../../../../../ir/ops/definition.ts';
import type { OpName } from '../../../../../ir/ops/index.ts';
import { i32, scalarOf, u8, unsignedOfSize, vector, voidType } from '../../../../../ir/types.ts';
import { zero } from '../../../../../ir/values.ts';
import { integerType } from '../../../types.ts';
import type { Formula } from '../../arithmetic.ts';
import { onFloats, onIntegers, pairOf } from '../../arithmetic.ts';
import { split } from '../../composites.ts';
import type { NumberKind } from '../../conversions.ts';
import { asKind, conversion, familiesOf } from '../../conversions.ts';
import type { Emitter, ValueReader } from '../../emitter.ts';
import type { LibraryFunction } from './function.ts';
import { instructionNamed } from './function.ts';
import { mathsFunction } from './libm.ts';

/** The instructions of `OpenCL.std`, by the intrinsics' names with `_` for each dot. */
const RENAMED = new Map([
  ['minnum', 'fmin'],
  ['maxnum', 'fmax'],
  ['fmuladd', 'mad'],
  ['ctpop', 'popcount'],
  ['smin', 's_min'],
  ['smax', 's_max'],
  ['umin', 'u_min'],
  ['umax', 'u_max'],
  ['sadd_sat', 's_add_sat'],
  ['uadd_sat', 'u_add_sat'],
  ['ssub_sat', 's_sub_sat'],
  ['usub_sat', 'u_sub_sat'],
]);

/** The second argument only says which inputs may give poison, and here none does. */
function flagged(op: OpName): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(type, INTEGER);
    return emitter.bitcast(emitter.apply(op, emitter.asSigned(emitter.typed(0, type))), scalar);
  };
}

/** A NaN wins, and -0 is less than +0. */
function extreme(op: 'min' | 'max'): ValueReader {
  return onFloats((emitter, a, b) => {
    const scalar = scalarOf(a.type);
    const [first, second] = [a, b].map((x) => emitter.bitcast(x, unsignedOfSize(scalar)));
    const merged = emitter.bitcast(emitter.apply(op === 'min' ? 'or' : 'and', first, second), scalar);
    const ordered = emitter.select(emitter.compare('eq', a, b), merged, emitter.apply(op, a, b));
    return emitter.select(emitter.compare('eq', b, b), ordered, b);
  });
}

const powi: ValueReader = (emitter, type) => {
  const power = emitter.convert(emitter.asSigned(emitter.value(1, INTEGER)), i32);
  return emitter.apply(
    'pown',
    emitter.value(0, FLOAT),
    type.kind === 'vector' ? emitter.splat(power, type.count) : power,
  );
};

/** Shifting right by some amount is shifting left by the rest of the width, unless the amount is zero. */
const funnelShiftRight: Formula = (emitter, high, low, amount) => {
  const isWhole = emitter.compare('eq', emitter.and(amount, scalarOf(low.type).bits - 1), 0);
  return emitter.select(isWhole, low, emitter.apply('funnelShift', high, low, emitter.apply('neg', amount)));
};

const swapBytes: Formula = (emitter, x) => {
  const size = scalarOf(x.type).bits / 8;
  const count = size * (x.type.kind === 'vector' ? x.type.count : 1);
  if (size === 1) emitter.fail('one byte cannot be swapped');
  const bytes = emitter.emit('repack', vector(u8, count), [x]);
  const order = Array.from({ length: count }, (_, index) => index ^ (size - 1));
  return emitter.emit('repack', x.type, [emitter.emit('shuffle', bytes.type, [bytes], order)]);
};

type Arithmetic = 'add' | 'sub' | 'mul';

function overflows(emitter: Emitter, op: Arithmetic, a: Value, b: Value, wrapped: Value): Value {
  if (op !== 'mul') return emitter.compare('ne', emitter.apply(`${op}Saturated`, a, b), wrapped);
  const { family, bits } = scalarOf(a.type);
  return emitter.compare(
    'ne',
    emitter.apply('mulHigh', a, b),
    family === 'signed' ? emitter.shr(wrapped, bits - 1) : 0,
  );
}

function withOverflow(op: Arithmetic, signed: boolean): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(pairOf(emitter, type)[0], INTEGER);
    const [a, b] = emitter.values(INTEGER).map((value) => emitter.bitcast(value, integerType(signed, scalar.bits)));
    const wrapped = emitter.apply(op, a, b);
    return emitter.emit('construct', type, [emitter.bitcast(wrapped, scalar), overflows(emitter, op, a, b, wrapped)]);
  };
}

/** Combines the components of the last argument in order. A sum or a product of floats starts from the first. */
function reduction(op: OpName, kind: NumberKind, arity = 1): LibraryFunction {
  const read: ValueReader = (emitter, type) => {
    const scalar = emitter.scalarIn(type, familiesOf(kind));
    const parts = emitter.values(familiesOf(kind)).flatMap((x) => split(emitter, x));
    const terms = parts.map((part) => emitter.bitcast(part, asKind(scalar, kind)));
    return emitter.bitcast(
      terms.reduce((a, b) => emitter.apply(op, a, b)),
      scalar,
    );
  };
  return { arity, read };
}

const REDUCE = 'vector_reduce_';
const REDUCTIONS = new Map<string, Parameters<typeof reduction>>([
  ['add', ['add', 'unsigned']],
  ['mul', ['mul', 'unsigned']],
  ['and', ['and', 'unsigned']],
  ['or', ['or', 'unsigned']],
  ['xor', ['xor', 'unsigned']],
  ['smin', ['min', 'signed']],
  ['smax', ['max', 'signed']],
  ['umin', ['min', 'unsigned']],
  ['umax', ['max', 'unsigned']],
  ['fmin', ['minNumber', 'float']],
  ['fmax', ['maxNumber', 'float']],
  ['fadd', ['add', 'float', 2]],
  ['fmul', ['mul', 'float', 2]],
]);

const OTHERS = new Map<string, LibraryFunction>([
  ['abs', { arity: 2, read: flagged('abs') }],
  ['ctlz', { arity: 2, read: flagged('countLeadingZeros') }],
  ['cttz', { arity: 2, read: flagged('countTrailingZeros') }],
  ['bitreverse', { arity: 1, read: onIntegers('either', 'reverseBits') }],
  ['bswap', { arity: 1, read: onIntegers('either', swapBytes) }],
  ['fshl', { arity: 3, read: onIntegers('either', 'funnelShift') }],
  ['fshr', { arity: 3, read: onIntegers('either', funnelShiftRight) }],
  ['minimum', { arity: 2, read: extreme('min') }],
  ['maximum', { arity: 2, read: extreme('max') }],
  ['powi', { arity: 2, read: powi }],
  ['fptosi_sat', { arity: 1, read: conversion('float', 'signed') }],
  ['fptoui_sat', { arity: 1, read: conversion('float', 'unsigned') }],
  ['canonicalize', { arity: 1, read: onFloats((_, x) => x) }],
  ['expect', { arity: 2, read: (emitter) => emitter.value(0) }],
  ['assume', { arity: 1, read: () => zero(voidType) }],
]);

function named(name: string): LibraryFunction | undefined {
  const [, sign, op] = /^([su])(add|sub|mul)_with_overflow$/.exec(name) ?? [];
  if (sign) return { arity: 2, read: withOverflow(op as Arithmetic, sign === 's') };
  const reduced = name.startsWith(REDUCE) && REDUCTIONS.get(name.slice(REDUCE.length));
  if (reduced) return reduction(...reduced);
  const instruction = RENAMED.get(name);
  if (instruction) return instructionNamed(instruction);
  // These three give a struct, where C's functions store through a pointer.
  return OTHERS.get(name) ?? (/^(frexp|modf|sincos)$/.test(name) ? undefined : mathsFunction(name));
}

export function intrinsic(linkName: string): LibraryFunction | undefined {
  const parts = /^(?:llvm\.|spirv\.llvm_)(.+)$/.exec(linkName)?.[1].split(/[._]/) ?? [];
  const isType = (part: string) => /^(v\d+)?[fi]\d+$/.test(part);
  const found = named(parts.filter((part) => !isType(part)).join('_'));
  // A `bool` has a size only in LLVM. A reduction names its vector, but may start from a scalar.
  const types = parts
    .filter((part) => isType(part) && !part.endsWith('i1'))
    .flatMap((part) => (parts.includes('reduce') ? [part, part.replace(/^v\d+/, '')] : part));
  return found && { ...found, takes: types.length > 0 ? types : undefined };
}
