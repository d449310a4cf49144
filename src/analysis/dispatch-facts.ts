/** What is fixed for a whole dispatch, and how code reads it. */
import type { Triple } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { Axis } from '../ir/ops/execution.ts';
import { OPS } from '../ir/ops/index.ts';
import type { Bits } from '../ir/bits.ts';
import { wrap } from '../ir/bits.ts';
import { scalarOf } from '../ir/types.ts';
import { TRUE } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';

export interface DispatchFacts {
  readonly workgroups: Triple;
  byteLength(slot: number): number;
  /** The `u32` at a byte offset, which is a multiple of four, in a uniform binding. */
  word(slot: number, offset: number): number;
}

/** One `u32` that is the same throughout a dispatch. Storage is left out: a binding that overlaps it may write it. */
export type UniformSource =
  | { readonly kind: 'word'; readonly slot: number; readonly offset: number }
  | { readonly kind: 'byteLength'; readonly slot: number }
  | { readonly kind: 'workgroupCount'; readonly axis: Axis };

export function uniformValue(source: UniformSource, dispatch: DispatchFacts): number {
  if (source.kind === 'word') return dispatch.word(source.slot, source.offset);
  return source.kind === 'byteLength' ? dispatch.byteLength(source.slot) : dispatch.workgroups[source.axis];
}

/** Equal for equal sources. */
export function uniformKey(source: UniformSource): string {
  if (source.kind === 'word') return `word ${source.slot} ${source.offset}`;
  return source.kind === 'byteLength' ? `byteLength ${source.slot}` : `workgroupCount ${source.axis}`;
}

/** The source that the instruction reads, whole or in part. Such an instruction may be moved anywhere. */
export function uniformSourceOf(value: Value): UniformSource | undefined {
  if (value.kind !== 'operation') return undefined;
  if (isOp(value, 'workgroupCount')) return { kind: 'workgroupCount', axis: value.attribute };
  const memory = memoryOf(value);
  if (memory && value.op === 'byteLength') return { kind: 'byteLength', slot: memory.slot };
  if (memory?.space !== 'uniform' || value.op !== 'read' || scalarOf(value.type).bits > 32) return undefined;
  const [, offset, valid] = value.operands;
  if (offset.kind !== 'constant' || valid !== TRUE || offset.value >= memory.size) return undefined;
  return { kind: 'word', slot: memory.slot, offset: offset.value & ~3 };
}

/** What `read` gives at the byte `offset`, which lies in `word`. */
export function bitsRead(read: Operation, offset: number, word: number): Bits {
  const shifted = word >>> (8 * (offset & 3));
  const bytes = isOp(read, 'read') ? read.attribute : undefined;
  return wrap(scalarOf(read.type), bytes ? shifted & (256 ** bytes - 1) : shifted);
}

/** Does it give the same result for the same operands, wherever in an invocation it stands? */
export function isMovable(operation: Operation): boolean {
  return OPS[operation.op].effect === 'none' || uniformSourceOf(operation) !== undefined;
}
