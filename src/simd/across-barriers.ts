/** What the rewrites of code with barriers share. */
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { bool, scalarOf, u32 } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';

/** `readUniformly` only tells the planning that a workgroup agrees on a value. Its copy is a plain read. */
export class PlainReadCopier extends Copier {
  protected override copyOperation(operation: Operation): Value {
    if (operation.op !== 'readUniformly') return super.copyOperation(operation);
    return this.builder.emit('read', operation.type, this.valuesOf(operation.operands), operation.attribute);
  }
}

/** Memory holds no `bool`, so one goes there as a word. */
export function saveScalar(builder: Builder, slot: Memory, value: Value): void {
  builder.write(slot, 0, value.type === bool ? builder.convert(value, u32) : value);
}

export function restoreScalar(builder: Builder, slot: Memory, { type }: Value): Value {
  return builder.convert(builder.read(type === bool ? u32 : type, slot, 0), scalarOf(type));
}
