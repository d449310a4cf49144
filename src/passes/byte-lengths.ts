/** Lowered code that asks how long a memory is. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { constant } from '../ir/values.ts';

/** Only a binding's is not known while compiling. */
export function byteLengthOf(builder: Builder, memory: Memory): Value {
  return memory.slot < 0 ? constant(u32, memory.size) : builder.emit('byteLength', u32, [memory]);
}

/** Whether so many bytes from `offset` lie in the memory. Nothing wraps, however short that is. */
export function fitsInside(builder: Builder, memory: Memory, offset: Value, bytes: number): Value {
  const length = builder.apply('max', byteLengthOf(builder, memory), bytes - 1);
  return builder.compare('lt', offset, builder.sub(length, bytes - 1));
}
