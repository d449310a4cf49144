/** What both code generators ask of a machine-level kernel. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Kernel } from '../ir/module.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { constantIn, isOp } from '../ir/nodes.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { scalarOf } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { someNode } from '../ir/walk.ts';
import { ARGUMENTS, BINDING } from './abi.ts';

/** Of the widest vector. */
export const VECTOR_BYTES = 256;

/** The columns of an instruction table: signed integers, unsigned ones and booleans, and floats. */
export const FAMILY_COLUMN = { signed: 0, unsigned: 1, bool: 1, float: 2 } as const;

/** Such memory belongs to one thread. */
export function isInScratch({ space }: Memory): boolean {
  return space === 'private' || space === 'workgroup';
}

/** Where one of `BINDING`'s fields lies in the argument block. */
export function bindingField({ slot }: Memory, field: number): number {
  return ARGUMENTS.bindings + slot * BINDING.size + field;
}

/** The scalar that a value is made of, which must be one that the code generators have. */
export function supportedScalar(type: Type): ScalarType {
  const scalar = scalarOf(type);
  if (scalar.bits !== 32) throw new HeddleError('unsupported', `compiled kernels cannot compute with ${scalar.name}`);
  return scalar;
}

/**
 * The callees that may return early because the dispatch was cancelled. The flag is never cleared during a dispatch,
 * so their callers learn of it by polling again.
 */
export function pollingCallees(kernel: Kernel): Set<Func> {
  const polling = new Set<Func>();
  for (const func of kernel.callees) {
    if (someNode(func.body, (node) => isOp(node, 'poll') || (isOp(node, 'call') && polling.has(node.attribute)))) {
      polling.add(func);
    }
  }
  return polling;
}

/** The scalar that is in every lane of a vector, if it can be seen. */
export function splatted(vector: Value): Value | undefined {
  if (isOp(vector, 'splat')) return vector.operands[0];
  if (vector.kind !== 'composite') return undefined;
  const first = vector.part(0);
  return (vector.parts ?? []).every((part) => part === first) ? first : undefined;
}

/** Are these the two words of one result of `double`? The code for the next can then start from that, whole. */
export function areOneDouble(low: Value, high: Value): boolean {
  if (!isOp(low, 'double') || !isOp(high, 'double') || low.attribute.op !== high.attribute.op) return false;
  const haveSameOperands = low.operands.every((operand, index) => operand === high.operands[index]);
  return haveSameOperands && low.attribute.gives === 'low' && high.attribute.gives === 'high';
}

/** One description of `read`, `write`, `readRecord`, `writeRecord` and `update`. */
export interface Access {
  readonly memory: Memory;
  readonly offset: Value;
  /** A scalar if it is the same for all lanes, and absent if it is always true. */
  readonly valid: Value | undefined;
  /** What is written, or the operands of an update. */
  readonly values: readonly Value[];
  /** Of each field: a scalar, or a vector with one for each lane. */
  readonly type: Type;
  /** How many neighbouring scalars each lane accesses. */
  readonly fields: number;
  readonly fieldBytes: number;
  /** With a scalar offset, the bytes from one lane to the next. */
  readonly stride: number;
  /** As for the instruction. */
  readonly isIndexed: boolean;
}

export function describeAccess(operation: Operation): Access {
  const [memory, offset, condition, ...values] = operation.operands;
  const result = operation.type;
  const type = values.length > 0 ? values[0].type : result.kind === 'array' ? result.element : result;
  supportedScalar(type);
  const valid = splatted(condition) ?? condition;
  const isRecord = isOp(operation, 'readRecord') || isOp(operation, 'writeRecord');
  const fieldBytes = typeof operation.attribute === 'number' ? operation.attribute : 4;
  return {
    memory: memory as Memory,
    offset,
    valid: valid.kind === 'constant' && valid.value ? undefined : valid,
    values,
    type,
    fields: result.kind === 'array' ? (result.count as number) : isRecord ? values.length : 1,
    fieldBytes,
    stride: isRecord ? operation.attribute.stride | 0 : fieldBytes,
    isIndexed: operation.isIndexed,
  };
}

/** The mask of an access whose lanes are not all valid together. */
export function laneMask({ valid }: Access): Value | undefined {
  return valid?.type.kind === 'vector' ? valid : undefined;
}

/** An offset, scalar or vector, as a value and a constant term. A term is taken off only if it is below `limit`. */
export function splitOffset(offset: Value, limit: number): [Value, number] {
  if (!isOp(offset, 'add')) return [offset, 0];
  const term = constantIn(offset.operands[1]);
  return term && term.value < limit ? [offset.operands[0], term.value] : [offset, 0];
}

/** Do the lanes fill one range of bytes, in order and without gaps? */
export function isDense({ offset, stride, fields, fieldBytes }: Access): boolean {
  return offset.type.kind === 'scalar' && stride === fields * fieldBytes;
}

/** `[make(0), make(1), ...]`. */
export function tabulate<Item>(count: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}
