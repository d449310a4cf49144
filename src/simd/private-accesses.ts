/** Vectorises accesses to private memory, in which each invocation has its own copy. */
import type { Operation, Value } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { constant, TRUE } from '../ir/values.ts';
import type { Lanes } from './lanes.ts';
import type { Interleaved } from './private-memory.ts';

export function accessPrivate(lanes: Lanes, position: Value, access: Operation, interleaved: Interleaved): Value {
  const { builder } = lanes;
  const { op, type, attribute } = access;
  const { memory, copies, lasting } = interleaved;
  if (op === 'declare') {
    if (attribute) fillWithZeros(lanes, interleaved, position);
    return TRUE;
  }
  const [, offset, valid, ...values] = access.operands;
  const first = lasting ? builder.mul(position, 4) : constant(u32, 0);
  const isContiguous = lanes.isUniform(offset) && !attribute;
  const offsets = isContiguous ? lanes.code(offset) : lanes.vector(offset);
  // A narrow scalar lies within its invocation's word.
  const rows = attribute
    ? builder.add(builder.mul(builder.and(offsets, -4), copies), builder.and(offsets, 3))
    : builder.mul(offsets, copies);
  const address = builder.add(rows, isContiguous ? first : lanes.spread(first, 4));
  const needsMask = lanes.mask && (op === 'write' || !isContiguous);
  const guard = needsMask || !lanes.isUniform(valid) ? lanes.where(lanes.vector(valid)) : lanes.code(valid);
  const operands = [memory, address, guard, ...values.map((value) => lanes.vector(value))];
  return builder.emit(op, lanes.vectorType(type), operands, attribute);
}

/** A lane that does not run is outside the variable's life, so its copy may be cleared too. */
function fillWithZeros(lanes: Lanes, { memory, copies, lasting }: Interleaved, position: Value): void {
  const { builder } = lanes;
  if (!lasting) return builder.perform('declare', [memory], true);
  // Other vectors have their copies in the same rows.
  const zeros = builder.splat(constant(u32, 0), lanes.width);
  builder.count(builder.mul(position, 4), memory.size, copies * 4, (offset) => builder.write(memory, offset, zeros));
}
