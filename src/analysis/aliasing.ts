/** Which accesses can see each other. */
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import type { Memory } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';

export type AliasClass = Memory | 'overlapping';

/** Memories in different classes have no byte in common. */
export function aliasClassOf(memory: Memory): AliasClass {
  return memory.overlaps ? 'overlapping' : memory;
}

/** The memory that an instruction may change, or `everything` where that is not known or other code gets to run. */
export function changedBy(operation: Operation): AliasClass | 'everything' | undefined {
  if (operation.op === 'call' || operation.op === 'barrier') return 'everything';
  if (operation.op === 'storeAt' || operation.op === 'atomicAt') return 'everything';
  const memory = memoryOf(operation);
  return memory && OPS[operation.op].effect === 'write' ? aliasClassOf(memory) : undefined;
}

/** Is this a read that stays inside its memory wherever it is moved to? Other reads may rely on a test before them. */
export function isAlwaysInBounds(operation: Operation): boolean {
  const memory = memoryOf(operation);
  if (operation.op !== 'read' || !memory || operation.type.kind !== 'scalar') return false;
  const offset = operation.operands[1];
  return offset.kind === 'constant' && offset.value + accessBytes(operation) <= memory.size;
}

/** Does this read give the same wherever it is moved to? */
export function isSteadyRead(operation: Operation): boolean {
  return isAlwaysInBounds(operation) && !memoryOf(operation)?.writable;
}

/** The byte offset of an instruction that reads or writes a part of a memory. */
export function offsetOf(operation: Operation): Value | undefined {
  return memoryOf(operation) && operation.operands.at(1);
}

/** The bytes that one invocation's `read` or `write` covers. */
export function accessBytes(access: Operation): number {
  if (typeof access.attribute === 'number') return access.attribute;
  const { type } = access.op === 'write' ? access.operands[3] : access;
  return type.kind === 'scalar' ? type.bits / 8 : 4;
}

/** An integer as `base + displacement`. A constant has no base. */
export function splitConstant(value: Value): { base: Value | undefined; displacement: number } {
  if (value.kind === 'constant') return { base: undefined, displacement: value.value | 0 };
  if (isOp(value, 'add') && value.operands[1].kind === 'constant') {
    return { base: value.operands[0], displacement: value.operands[1].value | 0 };
  }
  return { base: value, displacement: 0 };
}
