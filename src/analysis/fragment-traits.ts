/** What a fragment shader does that decides how it can be run. */
import type { EntryPoint } from '../ir/module.ts';
import type { Operation } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { isPrinting } from '../ir/printing.ts';
import { functionsCalledBy, walk } from '../ir/walk.ts';

export interface FragmentTraits {
  /** It needs helpers: invocations that run only so that the others of their quad can see their values. */
  seesNeighbours: boolean;
  usesSubgroups: boolean;
  writesMemory: boolean;
  discards: boolean;
  loops: boolean;
}

export function seesNeighbours(operation: Operation): boolean {
  if (isOp(operation, 'texture'))
    return /^texture(Sample(Compare)?(Bias)?|QueryLevel)$/.test(operation.attribute.builtin);
  return operation.op === 'derivative' || operation.op.startsWith('subgroup');
}

export function isSeenOutside(operation: Operation): boolean {
  if (isOp(operation, 'texture')) return /^texture(Store|Atomic)/.test(operation.attribute.builtin);
  if (operation.op !== 'store' && (operation.op !== 'atomic' || operation.attribute === 'load')) return false;
  const [{ type }] = operation.operands;
  return type.kind === 'pointer' && type.space === 'storage';
}

export function findFragmentTraits({ func, inputs }: EntryPoint): FragmentTraits {
  const usesSubgroups = inputs.some(({ builtin }) => builtin?.startsWith('subgroup'));
  const traits = { seesNeighbours: false, usesSubgroups, writesMemory: false, discards: false, loops: false };
  for (const { body } of functionsCalledBy([func])) {
    walk(body, (node) => {
      if (node.kind === 'region') traits.loops ||= node.form === 'loop';
      if (node.kind !== 'operation') return;
      traits.seesNeighbours ||= seesNeighbours(node);
      traits.usesSubgroups ||= node.op.startsWith('subgroup');
      traits.writesMemory ||= isSeenOutside(node) || isPrinting(node);
      traits.discards ||= node.op === 'discard';
    });
  }
  return traits;
}
