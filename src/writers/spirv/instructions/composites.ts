/** Building composites, taking them apart and choosing between them. */
import type { Value } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';
import { bool, partCount, vector } from '../../../ir/types.ts';
import { isLiteral } from '../../../passes/legalise/evident-values.ts';
import type { Emitter, Writer, Writers } from '../emitter.ts';
import { NO_CONTROL, within } from '../emitter.ts';

function construct(emitter: Emitter, type: Type, parts: readonly Value[]): number {
  const ids = emitter.ids(parts);
  return parts.every(isLiteral)
    ? emitter.constants.composite(type, ids)
    : emitter.emit('CompositeConstruct', type, ids);
}

function splat(emitter: Emitter, type: Type, part: Value): number {
  return construct(emitter, type, new Array<Value>(partCount(type)).fill(part));
}

const extract: Writer = (emitter, { type, operands: [whole, index] }) => {
  const id = emitter.id(whole);
  if (index.kind === 'constant') {
    const exists = index.value >= 0 && index.value < partCount(whole.type);
    return exists ? emitter.emit('CompositeExtract', type, [id, index.value]) : emitter.constants.zero(type);
  }
  if (whole.type.kind === 'vector') return emitter.emit('VectorExtractDynamic', type, [id, emitter.id(index)]);
  return emitter.load(within(emitter.copyOf(whole), emitter.id(index)), type);
};

function selectByBranch(emitter: Emitter, type: Type, [condition, ifTrue, ifFalse]: readonly number[]): number {
  const [before, taken, merge] = [emitter.label, emitter.assembly.newId(), emitter.assembly.newId()];
  emitter.code.add('SelectionMerge', [merge, NO_CONTROL]);
  emitter.code.add('BranchConditional', [condition, taken, merge]);
  emitter.begin(taken);
  emitter.code.add('Branch', [merge]);
  emitter.begin(merge);
  return emitter.emit('Phi', type, [ifTrue, taken, ifFalse, before]);
}

/** Before version 1.4, `OpSelect` takes only scalars and vectors, and a condition for each component. */
const select: Writer = (emitter, { type, operands }) => {
  const ids = emitter.ids(operands);
  if (type.kind !== 'scalar' && type.kind !== 'vector') return selectByBranch(emitter, type, ids);
  if (type.kind === 'vector' && operands[0].type === bool)
    ids[0] = splat(emitter, vector(bool, type.count), operands[0]);
  return emitter.emit('Select', type, ids);
};

export const COMPOSITES: Writers = {
  construct: (emitter, { type, operands }) => construct(emitter, type, operands),
  splat: (emitter, { type, operands }) => splat(emitter, type, operands[0]),
  shuffle: (emitter, { type, operands, attribute }) => {
    const [first, second = first] = emitter.ids(operands);
    return emitter.emit('VectorShuffle', type, [first, second, ...attribute]);
  },
  extract,
  select,
};
