/** Vectorises reads, writes and atomics by the shapes of their offsets. */
import { accessBytes } from '../analysis/aliasing.ts';
import { isDecidable } from '../analysis/lane-shape.ts';
import type { Value } from '../ir/nodes.ts';
import { Operation } from '../ir/nodes.ts';
import type { AtomicOperation } from '../ir/ops/memory.ts';
import type { Type } from '../ir/types.ts';
import { array, bool, u32 } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { TRUE } from '../ir/values.ts';
import { fitsInside } from '../passes/byte-lengths.ts';
import type { Lanes } from './lanes.ts';
import { accessPrivate } from './private-accesses.ts';
import type { PrivateMemories } from './private-memory.ts';
import type { ScanOp } from './scans.ts';
import { runningTotals } from './scans.ts';

export interface AccessContext {
  readonly lanes: Lanes;
  readonly privates: PrivateMemories;
  /** The first lane's place in its row or workgroup. */
  readonly position: Value;
  /** Whether to spend code on a faster way for the usual case. */
  readonly hot: boolean;
}

export function vectoriseAccess(context: AccessContext, original: Operation, memory: Memory): Value {
  const { lanes } = context;
  const access = withoutAtomicity(original, memory);
  const { op, type, operands, attribute } = access;
  if (memory.space === 'private')
    return accessPrivate(lanes, context.position, access, context.privates.interleave(memory, lanes.width));
  if (op !== 'update' && operands.every((operand) => lanes.isUniform(operand)) && type.kind !== 'array') {
    const codes = operands.map((operand) => lanes.code(operand));
    const scalar = lanes.builder.emit(op, type, codes, attribute);
    // An atomic counts as varying, even where it is a plain read.
    return original.op === 'update' && op === 'read' ? lanes.spread(scalar, 0) : scalar;
  }
  return (op === 'update' && updateOnce(lanes, access)) || accessWhereValid(context, access, memory);
}

const COMBINED_BY: Partial<Record<AtomicOperation, ScanOp>> = {
  add: 'add',
  sub: 'add',
  min: 'min',
  max: 'max',
  and: 'and',
  or: 'or',
  xor: 'xor',
};

/** Where all lanes update one word, as with a shared counter, one atomic does the work of them all. */
function updateOnce(lanes: Lanes, { type, operands, attribute }: Operation): Value | undefined {
  const { builder } = lanes;
  const [memory, offset, valid, value] = operands;
  const combining = COMBINED_BY[attribute as AtomicOperation];
  if (!combining || type.kind === 'array' || !lanes.isUniform(offset) || !lanes.isUniform(valid)) return undefined;
  const totals = runningTotals(lanes, combining, value);
  const old = builder.emit(
    'update',
    type,
    [memory, lanes.code(offset), lanes.code(valid), totals[lanes.width]],
    attribute,
  );
  const before = builder.emit('construct', lanes.vectorType(type), totals.slice(0, -1));
  return builder.select(
    lanes.code(valid),
    builder.apply(attribute === 'sub' ? 'sub' : combining, lanes.spread(old, 0), before),
    0,
  );
}

/** One thread owns a workgroup's memory, so there an atomic load or store is a plain one. */
function withoutAtomicity(access: Operation, memory: Memory): Operation {
  const { op, type, operands, attribute, span } = access;
  const isOwnedWord = op === 'update' && memory.space === 'workgroup' && type.kind !== 'array';
  if (!isOwnedWord || (attribute !== 'load' && attribute !== 'store')) return access;
  return new Operation(attribute === 'load' ? 'read' : 'write', type, operands, undefined, span);
}

function accessWhereValid({ lanes, hot }: AccessContext, access: Operation, memory: Memory): Value {
  const { builder } = lanes;
  const [, offset, valid] = access.operands;
  const type = resultTypeOf(lanes, access);
  const emit = (guard: Value) => accessByStride(lanes, access, guard);
  if (!lanes.mask && lanes.isUniform(valid)) return emit(lanes.code(valid));
  const masked = () => lanes.where(lanes.vector(valid));
  if (!hot || !isDecidable(lanes.shapes.of(valid))) return emit(masked());

  const unguardedIf = (condition: Value) =>
    either(
      lanes,
      condition,
      type,
      () => emit(TRUE),
      () => emit(masked()),
    );
  if (!lanes.mask) return unguardedIf(lanes.everywhere(valid));
  const { stride } = lanes.shapes.of(offset);
  if (access.op === 'read' && stride === accessBytes(access)) {
    // Reading for lanes that do not run does no harm, as long as it stays inside the memory.
    const fits = fitsInside(builder, memory, lanes.code(offset), lanes.width * stride);
    return unguardedIf(builder.and(lanes.everywhere(valid), fits));
  }
  if (!stride) return emit(masked());
  return emit(either(lanes, lanes.everywhere(valid), lanes.vectorType(bool), () => lanes.running(), masked));
}

function resultTypeOf(lanes: Lanes, { type }: Operation): Type {
  return type.kind === 'array' ? array(lanes.vectorType(u32), type.count) : lanes.vectorType(type);
}

function accessByStride(lanes: Lanes, access: Operation, valid: Value): Value {
  const { builder, width } = lanes;
  const { op, operands, attribute } = access;
  const [memory, offset] = operands;
  const { stride } = lanes.shapes.of(offset);
  const values = operands.slice(3).map((value) => lanes.vector(value));
  const type = resultTypeOf(lanes, access);
  if (op === 'readRecord' || op === 'writeRecord') {
    const offsets = stride ? lanes.code(offset) : lanes.vector(offset);
    return builder.emit(op, type, [memory, offsets, valid, ...values], { stride: stride ?? 0 });
  }
  if (op !== 'update' && stride) {
    if (stride === accessBytes(access))
      return builder.emit(op, type, [memory, lanes.code(offset), valid, ...values], attribute);
    if (valid === TRUE && stride === -accessBytes(access)) {
      const order = Array.from({ length: width }, (_, lane) => width - 1 - lane);
      const reverse = (vector: Value) => builder.emit('shuffle', vector.type, [vector], order);
      const last = builder.add(lanes.code(offset), stride * (width - 1));
      const result = builder.emit(op, type, [memory, last, valid, ...values.map(reverse)], attribute);
      return op === 'read' ? reverse(result) : result;
    }
    if (valid === TRUE) return accessOneByOne(lanes, access, stride, values);
  }
  return builder.emit(op, type, [memory, lanes.vector(offset), valid, ...values], attribute);
}

/** Branches between two ways to get a value of `type`, which may be nothing or a record. */
function either({ builder }: Lanes, condition: Value, type: Type, usual: () => Value, rare: () => Value): Value {
  const count = type.kind === 'array' ? Number(type.count) : type.kind === 'void' ? 0 : 1;
  const partsOf = (make: () => Value) => () => {
    const value = make();
    return Array.from({ length: count }, (_, index) => (type.kind === 'array' ? builder.extract(value, index) : value));
  };
  const types = new Array<Type>(count).fill(type.kind === 'array' ? type.element : type);
  const results = builder.if(condition, types, partsOf(usual), partsOf(rare));
  return type.kind === 'array' ? builder.emit('construct', type, results) : (results[0] ?? TRUE);
}

/** With a known stride, each lane's offset is a constant away from the first, and no vector of offsets is needed. */
function accessOneByOne(lanes: Lanes, access: Operation, stride: number, values: readonly Value[]): Value {
  const { builder, width } = lanes;
  const { op, type, operands, attribute } = access;
  const results = Array.from({ length: width }, (_, lane) => {
    const offset = builder.add(lanes.code(operands[1]), lane * stride);
    return builder.emit(
      op,
      type,
      [operands[0], offset, TRUE, ...values.map((value) => builder.extract(value, lane))],
      attribute,
    );
  });
  return op === 'read' ? builder.emit('construct', lanes.vectorType(type), results) : TRUE;
}
