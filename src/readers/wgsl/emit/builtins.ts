/** Builtin functions and operators as IR ops. Most are the op of the same name. */

import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { type OpName, OPS } from '../../../ir/ops/index.ts';
import { i32, isFloat, isInteger, scalarOf, type Type, withScalar } from '../../../ir/types.ts';
import { findBuiltin } from '../builtins/table.ts';
import { textureAmong, textureRoles } from '../builtins/textures.ts';
import type { BuiltinCall } from '../tree.ts';

const RENAMED: Record<string, OpName | undefined> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '%': 'rem',
  'unary-': 'neg',
  '!': 'not',
  '~': 'not',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shl',
  '>>': 'shr',
  '==': 'eq',
  '!=': 'ne',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
  fma: 'mulAdd',
};

/** WGSL lets a scalar stand for every component, and the IR does not. */
function emitOp(builder: Builder, op: OpName, type: Type, args: Value[]): Value {
  if (type.kind !== 'vector' || !OPS[op].componentWise) return builder.emit(op, type, args);
  const operands = args.map((value) => (value.type.kind === 'scalar' ? builder.splat(value, type.count) : value));
  return builder.emit(op, type, operands);
}

function emitMatrixArithmetic(builder: Builder, name: string, type: Type, [left, right]: Value[]): Value {
  if (name !== '*') return builder.emit(name === '+' ? 'matrixAdd' : 'matrixSub', type, [left, right]);
  if (left.type.kind === 'scalar') return builder.emit('matrixScale', type, [right, left]);
  return builder.emit(right.type.kind === 'scalar' ? 'matrixScale' : 'matrixMul', type, [left, right]);
}

function emitAtomic(builder: Builder, name: string, type: Type, args: Value[]): Value {
  if (name !== 'atomicCompareExchangeWeak') {
    return builder.emit('atomic', type, args, name.slice('atomic'.length).toLowerCase());
  }
  const [, expected] = args;
  const old = builder.emit('atomic', expected.type, args, 'compareExchange');
  return builder.emit('construct', type, [old, builder.compare('eq', old, expected)]);
}

function emitRuntimeBuiltin(builder: Builder, { name, args: sources }: BuiltinCall, type: Type, args: Value[]): Value {
  const texture = textureAmong(sources.map((source) => source.type));
  if (texture) {
    return builder.emit('texture', type, args, {
      builtin: name,
      roles: textureRoles(name, texture).slice(0, args.length),
    });
  }
  if (name.startsWith('atomic')) return emitAtomic(builder, name, type, args);
  if (name.endsWith('Barrier')) return builder.emit('barrier', type, args, name.replace('Barrier', ''));
  const kind = findBuiltin(name)?.kind;
  if (kind === 'subgroup' || kind === 'derivative') return builder.emit(kind, type, args, name);
  return builder.emit(name as OpName, type, args);
}

export function emitBuiltin(builder: Builder, call: BuiltinCall, type: Type, args: Value[]): Value {
  const { name } = call;
  const [first, second, third] = args;
  switch (name) {
    case '+':
    case '-':
    case '*':
      if (first.type.kind === 'matrix' || second.type.kind === 'matrix')
        return emitMatrixArithmetic(builder, name, type, args);
      break;
    case '%':
      if (isFloat(scalarOf(type))) return emitOp(builder, 'floatRem', type, args);
      break;
    case 'min':
    case 'max':
      if (isFloat(scalarOf(type))) return emitOp(builder, `${name}Number`, type, args);
      break;
    case 'select':
      return builder.select(third, second, first);
    case 'all':
    case 'any':
      return first.type.kind === 'scalar' ? first : builder.emit(name, type, args);
    case 'bitcast':
      if (scalarOf(first.type).bits === scalarOf(type).bits) return builder.bitcast(first, scalarOf(type));
      return builder.emit('repack', type, args);
    case 'frexp': {
      const fraction = builder.apply('frexpFraction', first);
      return builder.emit('construct', type, [
        fraction,
        builder.emit('frexpExponent', withScalar(first.type, i32), args),
      ]);
    }
    case 'modf':
      return builder.emit('construct', type, [builder.apply('modfFraction', first), builder.apply('trunc', first)]);
  }
  if (findBuiltin(name)?.kind !== 'const') return emitRuntimeBuiltin(builder, call, type, args);
  return emitOp(builder, RENAMED[name] ?? (name as OpName), type, args);
}

export function emitConversion(builder: Builder, value: Value, type: Type): Value {
  if (type.kind === 'matrix') {
    const convertColumn = (_: unknown, i: number) => builder.convert(builder.extract(value, i), scalarOf(type));
    return builder.emit('construct', type, Array.from({ length: type.count }, convertColumn));
  }
  const saturates = isFloat(scalarOf(value.type)) && isInteger(scalarOf(type));
  return builder.emit(saturates ? 'convertClamped' : 'convert', type, [value]);
}

export function emitConstruction(builder: Builder, parts: Value[], type: Type): Value {
  if (type.kind !== 'vector') return builder.emit('construct', type, parts);
  if (parts.length === 1) return builder.splat(parts[0], type.count);
  const components = parts.flatMap((part) => (part.type.kind === 'vector' ? builder.partsOf(part) : part));
  return builder.emit('construct', type, components);
}
