/** Lowers one instruction to scalars, primitives and byte offsets. */
import { errorAt } from '../../base/diagnostics.ts';
import { expandDerivative } from '../../builtins/derivatives.ts';
import { expandBuiltin, expandSubgroup } from '../../builtins/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { StageVariable, Triple } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp, typesOf } from '../../ir/nodes.ts';
import { ADDRESS_OPS } from '../../ir/ops/addresses.ts';
import type { BuiltinName } from '../../ir/ops/builtins.ts';
import { OPS } from '../../ir/ops/index.ts';
import { f16, partCount, scalarOf, u32, u64 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { lowerAddressOperation } from './addresses/operations.ts';
import type { StageHooks } from './frame.ts';
import { lowerStageOperation } from './frame.ts';
import type { Handles } from './handles.ts';
import { lowerInput } from './inputs.ts';
import type { Lowered, Place } from './places.ts';
import {
  copy,
  fixedPart,
  indexedPart,
  isLarge,
  isPlace,
  loadScalars,
  partScalars,
  scalarCount,
  store,
} from './places.ts';

export interface OperandSource {
  readonly builder: Builder;
  readonly workgroupSize: Triple;
  readonly fusesMulAdd: boolean;
  readonly hooks: StageHooks | undefined;
  readonly handles: Handles;
  lower(value: Value): Lowered;
  standInFor(variable: StageVariable): Place | undefined;
  /** Where a value lies, which is put in memory if it is not there. */
  inMemory(value: Value): Place;
  /** Starts the life of a private memory: that of a `variable` instruction, or else a new one. */
  declare(name: string, layout: Layout, zeroed: boolean, variable?: Value): Place;
}

export function lowerOperation(source: OperandSource, operation: Operation): Lowered {
  const { builder } = source;
  const { type, operands, attribute } = operation;
  const op = operation.op === 'mulAdd' && source.fusesMulAdd && scalarOf(type) !== f16 ? 'fma' : operation.op;
  // One thread runs a whole workgroup, so within it there is nothing to flush.
  if (op === 'fence') return [];
  if (op === 'extract') return lowerExtract(source, operation);
  if (op === 'construct') return lowerConstruct(source, operation);
  if (op in ADDRESS_OPS) return lowerAddressOperation(source, operation);
  if (op === 'variable' || operands[0]?.type.kind === 'pointer') return lowerMemoryOperation(source, operation);
  const standIn = (isOp(operation, 'input') || isOp(operation, 'output')) && source.standInFor(operation.attribute);
  if (standIn) return op === 'input' ? load(source, standIn, 'read') : assign(source, standIn, operands[0]);
  const staged = source.hooks && lowerStageOperation(source.hooks, operation, () => scalarsOf(source, operands));
  if (staged) return staged;
  if (isOp(operation, 'input')) return lowerInput(builder, operation.attribute, source.workgroupSize);

  const scalars = operands.map((operand) => source.lower(operand) as readonly Value[]);
  if (op === 'texture' || type.kind === 'handle') return source.handles.lowerOperation(builder, operation, scalars);
  if (isOp(operation, 'subgroup')) return expandSubgroup(builder, operation.attribute, scalars, type);
  if (isOp(operation, 'derivative') && source.hooks)
    return scalars[0].map((value) => expandDerivative(builder, operation.attribute, value));
  if (isOp(operation, 'shuffle')) return operation.attribute.map((index) => scalars.flat()[index]);
  if (op === 'splat') return new Array<Value>(partCount(type)).fill(scalars[0][0]);
  if (op === 'any' || op === 'all')
    return [scalars[0].reduce((a, b) => builder.apply(op === 'any' ? 'or' : 'and', a, b))];
  if (OPS[op].builtin) {
    const operandTypes = typesOf(operands);
    return expandBuiltin(builder, op as BuiltinName, scalars, operandTypes, type);
  }
  if (!OPS[op].levels.includes('lowered'))
    throw errorAt('unsupported', `'${op}' cannot run on the CPU yet`, operation.span);
  if (type.kind === 'void') return [builder.emit(op, type, scalars.flat(), attribute)];
  return Array.from({ length: scalarCount(type) }, (_, component) => {
    const components = scalars.map((operand) => operand[operand.length === 1 ? 0 : component]);
    return builder.emit(op, scalarOf(type), components, attribute);
  });
}

function scalarsOf(source: OperandSource, operands: readonly Value[]): Value[] {
  return operands.flatMap((operand) => {
    const lowered = source.lower(operand);
    return isPlace(lowered) ? loadScalars(source.builder, lowered) : lowered;
  });
}

function lowerConstruct(source: OperandSource, { type, operands }: Operation): Lowered {
  if (!isLarge(type)) return scalarsOf(source, operands);
  const place = source.declare('a value', naturalLayout(type), false);
  operands.forEach((operand, index) =>
    store(source.builder, fixedPart(source.builder, place, index), source.lower(operand)),
  );
  return place;
}

function lowerExtract(source: OperandSource, { type, operands: [whole, indexValue] }: Operation): Lowered {
  const { builder } = source;
  const [index] = source.lower(indexValue) as readonly Value[];
  const isFixed = index.kind === 'constant' && index.value >= 0 && index.value < partCount(whole.type);
  if (isLarge(whole.type) || (whole.type.kind === 'array' && !isFixed)) {
    const part = partOf(source, source.inMemory(whole), index);
    return isLarge(type) ? part : loadScalars(builder, part);
  }
  const scalars = source.lower(whole) as readonly Value[];
  if (isFixed) return partScalars(whole.type, scalars, index.value);
  let chosen = partScalars(whole.type, scalars, 0).map((scalar) => builder.operand(scalar.type, 0));
  for (let candidate = 0; candidate < partCount(whole.type); candidate++) {
    const matches = builder.compare('eq', index, candidate);
    chosen = partScalars(whole.type, scalars, candidate).map((scalar, i) => builder.select(matches, scalar, chosen[i]));
  }
  return chosen;
}

/** An index of any size as a word that is out of range just where it is. */
export function indexAsWord(builder: Builder, index: Value): Value {
  const { bits } = scalarOf(index.type);
  if (bits === 32) return index;
  if (index.kind === 'constant') return constant(u32, index.value >>> 0 === index.value ? index.value : -1);
  return builder.convert(bits < 32 ? index : builder.apply('min', builder.bitcast(index, u64), 2 ** 32 - 1), u32);
}

function partOf(source: OperandSource, place: Place, anyIndex: Value): Place {
  const { builder } = source;
  const index = indexAsWord(builder, anyIndex);
  const { layout } = place;
  const count = layout.kind === 'sequence' ? lengthOf(source, place) : undefined;
  const isFixed =
    index.kind === 'constant' && (!count || (count.kind === 'constant' && index.value >>> 0 < count.value));
  return isFixed ? fixedPart(builder, place, index.value) : indexedPart(builder, place, index, count);
}

export function lengthOf(source: OperandSource, { layout, memory, offset }: Place): Value {
  const { builder } = source;
  if (layout.kind !== 'sequence') throw new Error('only a sequence has a length');
  const { count } = layout.type;
  if (typeof count === 'number') return constant(u32, count);
  if (count) return constant(u32, memory.size / layout.stride);
  const bytes = builder.sub(builder.emit('byteLength', u32, [memory]), offset);
  const padding = layout.endsUnpadded ? layout.stride - layout.element.size : 0;
  return builder.div(padding === 0 ? bytes : builder.add(bytes, padding), layout.stride);
}

function lowerMemoryOperation(source: OperandSource, operation: Operation): Lowered {
  const { builder } = source;
  const { op, type } = operation;
  const [first, ...rest] = operation.operands.map((operand) => source.lower(operand));
  if (op === 'variable' && type.kind === 'pointer') {
    const place = source.declare(operation.name ?? 'a variable', type.layout, !first, operation);
    if (first) store(builder, place, first);
    return place;
  }
  if (!isPlace(first)) throw new Error(`${op} needs a pointer`);
  const values = rest as (readonly Value[])[];
  switch (op) {
    case 'access':
      return partOf(source, first, values[0][0]);
    case 'arrayLength':
      return [lengthOf(source, first)];
    case 'atomic':
      return [
        builder.emit('update', type, [first.memory, first.offset, first.valid, ...values.flat()], operation.attribute),
      ];
    case 'store':
      return assign(source, first, operation.operands[1]);
    case 'load':
      return load(source, first, 'read');
    default: {
      builder.perform('barrier', [], 'workgroup');
      const value = load(source, first, isLarge(type) ? 'read' : 'readUniformly');
      builder.perform('barrier', [], 'workgroup');
      return value;
    }
  }
}

function assign(source: OperandSource, place: Place, value: Value): Lowered {
  store(source.builder, place, source.lower(value));
  return [];
}

function load(source: OperandSource, place: Place, op: 'read' | 'readUniformly'): Lowered {
  const { type } = place.layout;
  if (!isLarge(type)) return loadScalars(source.builder, place, op);
  if (!place.memory.writable) return place;
  const snapshot = source.declare(`a copy of ${place.memory.name}`, naturalLayout(type), false);
  copy(source.builder, snapshot, place);
  return snapshot;
}
