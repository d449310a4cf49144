/** The lengths of the arrays that end buffers, from the buffers' sizes. */
import type { Builder } from '../../../ir/builder.ts';
import type { SequenceLayout } from '../../../ir/layout.ts';
import type { Module } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import { walkOperations } from '../../../ir/walk.ts';
import { rootOf } from '../pointers.ts';

export interface RuntimeArray {
  readonly offset: number;
  readonly layout: SequenceLayout;
}

/** The buffers whose lengths are asked. */
export function measuredBuffers({ functions }: Module): Set<Value> {
  const buffers = new Set<Value>();
  for (const { body } of functions)
    walkOperations(body, ({ op, operands }) => op === 'arrayLength' && buffers.add(rootOf(operands[0])));
  return buffers;
}

/** What to take from a buffer's size to leave whole strides. It may be negative, if the last element lacks padding. */
export function uncountedBytes({ offset, layout: { stride, element, endsUnpadded } }: RuntimeArray): number {
  return offset - (endsUnpadded ? stride - element.size : 0);
}

export function lengthFromBytes(builder: Builder, bytes: Value, array: RuntimeArray): Value {
  const skipped = uncountedBytes(array);
  const rest = skipped === 0 ? bytes : skipped > 0 ? builder.sub(bytes, skipped) : builder.add(bytes, -skipped);
  return builder.div(rest, array.layout.stride);
}
