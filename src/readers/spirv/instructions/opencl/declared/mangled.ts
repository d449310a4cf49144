/** OpenCL C's builtins under their Itanium names, such as `_Z3maxDv4_ii`. */
import { FLOAT, INTEGER } from '../../../../../ir/ops/definition.ts';
import type { ScalarType } from '../../../../../ir/types.ts';
import {
  bool,
  f16,
  f32,
  f64,
  i16,
  i32,
  i64,
  i8,
  u16,
  u32,
  u64,
  u8,
  vector,
  withScalar,
} from '../../../../../ir/types.ts';
import { conversion, ROUNDING_MODES } from '../../conversions.ts';
import type { ValueReader, ValueReaders } from '../../emitter.ts';
import { loadVector, storeVector } from '../vectors.ts';
import type { LibraryFunction } from './function.ts';
import { instructionNamed, spell } from './function.ts';

/** OpenCL C's name for each type, and its mangled forms. */
const SCALARS: readonly (readonly [string, string, ScalarType])[] = [
  ['char', 'c', i8],
  ['char', 'a', i8],
  ['uchar', 'h', u8],
  ['short', 's', i16],
  ['ushort', 't', u16],
  ['int', 'i', i32],
  ['uint', 'j', u32],
  ['long', 'l', i64],
  ['ulong', 'm', u64],
  ['half', 'Dh', f16],
  ['float', 'f', f32],
  ['double', 'd', f64],
];

const ON_FLOATS = new Map([
  ['clamp', 'fclamp'],
  ['max', 'fmax_common'],
  ['min', 'fmin_common'],
]);
const SPLATTING = /^(f?max|f?min|ldexp|clamp|mix|step|smoothstep)$/;

/** The relational functions: each one's arity, and its core instruction. */
const RELATIONS = new Map<string, readonly [number, string]>([
  ['isequal', [2, 'FOrdEqual']],
  ['isnotequal', [2, 'FUnordNotEqual']],
  ['isgreater', [2, 'FOrdGreaterThan']],
  ['isgreaterequal', [2, 'FOrdGreaterThanEqual']],
  ['isless', [2, 'FOrdLessThan']],
  ['islessequal', [2, 'FOrdLessThanEqual']],
  ['islessgreater', [2, 'FOrdNotEqual']],
  ['isordered', [2, 'Ordered']],
  ['isunordered', [2, 'Unordered']],
  ['isfinite', [1, 'IsFinite']],
  ['isinf', [1, 'IsInf']],
  ['isnan', [1, 'IsNan']],
  ['isnormal', [1, 'IsNormal']],
  ['signbit', [1, 'SignBitSet']],
]);

/** clang's own SPIR-V back end translates the other atomics, and leaves these as calls. */
const ATOMIC_STEPS = new Map([
  ['atomic_inc', 'AtomicIIncrement'],
  ['atomic_dec', 'AtomicIDecrement'],
]);

/** True is 1 in a scalar, and -1 in a vector. */
function relation(test: ValueReader): ValueReader {
  return (emitter, type) => {
    const holds = test(emitter, withScalar(emitter.value(0, FLOAT).type, bool));
    const one = emitter.convert(holds, emitter.scalarIn(type, INTEGER));
    return type.kind === 'vector' ? emitter.apply('neg', one) : one;
  };
}

function topBits(op: 'any' | 'all'): ValueReader {
  return (emitter, type) => {
    const value = emitter.value(0, INTEGER);
    const isSet = emitter.compare('lt', emitter.asSigned(value), 0);
    return emitter.convert(emitter.emit(op, bool, [isSet]), emitter.scalarIn(type, INTEGER));
  };
}

const kindOf = ({ family }: ScalarType) => (family === 'bool' ? 'unsigned' : family);
const roundingOf = (name: string) => (/_rt[ezpn]$/.test(name) ? ROUNDING_MODES.indexOf(name.slice(-3)) : undefined);

function converter(name: string, from: ScalarType): LibraryFunction | undefined {
  const [, target, saturation] = /^convert_([a-z]+)\d*(_sat)?(?:_rt[ezpn])?$/.exec(name) ?? [];
  const to = SCALARS.find(([spelling]) => spelling === target)?.[2];
  const manner = { rounding: roundingOf(name), saturates: Boolean(saturation) };
  return to && { arity: 1, read: conversion(kindOf(from), kindOf(to), manner) };
}

function access(name: string): LibraryFunction | undefined {
  const [, direction, half] = /^v(load|store)(a?_half)?\d*(?:_rt[ezpn])?$/.exec(name) ?? [];
  const packing = half === 'a_half' ? 'aligned' : half ? 'half' : 'plain';
  if (direction === 'load') return { arity: 2, read: loadVector(packing) };
  return direction ? { arity: 3, read: storeVector(packing, roundingOf(name)) } : undefined;
}

function builtin(name: string, first: ScalarType | undefined, core: ValueReaders): LibraryFunction | undefined {
  const step = core[ATOMIC_STEPS.get(name.replace(/^atom_/, 'atomic_')) ?? ''];
  if (step) return { arity: 1, read: step };
  if (!first) return instructionNamed(name);
  if (name === 'any' || name === 'all') return { arity: 1, read: topBits(name) };
  const [arity, instruction] = RELATIONS.get(name) ?? [2, name === 'dot' ? 'Dot' : ''];
  const read = core[instruction];
  if (read) return { arity, read: name === 'dot' ? read : relation(read) };
  const typed = first.family === 'float' ? ON_FLOATS.get(name) : `${first.family[0]}_${name}`;
  return converter(name, first) ?? access(name) ?? instructionNamed(typed ?? name) ?? instructionNamed(name);
}

/** The first parameter says which overload is meant. SPIR-V's own spelling, as in `__spirv_ocl_s_max`, will also do. */
export function mangledBuiltin(linkName: string, core: ValueReaders): LibraryFunction | undefined {
  const [, length, rest] = /^_Z(\d+)(.+)$/.exec(linkName) ?? [];
  if (!rest) return undefined;
  const name = rest.slice(0, Number(length)).replace(/^__spirv_ocl_/, '');
  const [, count, code] = /^(?:Dv(\d+)_)?(Dh|.)/.exec(rest.slice(Number(length))) ?? [];
  const first = SCALARS.find(([, mangled]) => mangled === code)?.[2];
  const found = builtin(name, first, core);
  const takes = first && [spell(count ? vector(first, Number(count)) : first)];
  return found && { ...found, takes, splats: SPLATTING.test(name) };
}
