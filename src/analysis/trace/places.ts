/** What a trace calls the target of a logical pointer, such as `particles[7].velocity.x`. */
import type { Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Phrase } from '../../ir/printing.ts';
import { show } from '../../ir/printing.ts';
import type { PointerType } from '../../ir/types.ts';

/** There is none for a compiler's temporary. */
export function nameOfPlace(pointer: Value): Phrase | undefined {
  const selectors: Phrase[] = [];
  let root = pointer;
  for (; isOp(root, 'access'); root = root.operands[0]) selectors.unshift(selectorOf(root.operands));
  const name = nameOfRoot(root);
  if (!name) return undefined;
  const isDereferenced = root.kind === 'parameter' && selectors.length === 0;
  return [isDereferenced ? `*${name}` : name, ...selectors.flat()];
}

function nameOfRoot(root: Value): string | undefined {
  // glslang passes each argument through a variable of this name.
  if (isOp(root, 'variable') && root.name === 'param' && root.operands.length === 0) return undefined;
  return 'name' in root ? root.name : undefined;
}

function selectorOf([base, index]: readonly Value[]): Phrase {
  const { type } = (base.type as PointerType).layout;
  if (index.kind === 'constant' && type.kind === 'struct') return [`.${type.members[index.value].name}`];
  if (index.kind === 'constant' && type.kind === 'vector' && index.value < 4) return [`.${'xyzw'[index.value]}`];
  return ['[', show(index), ']'];
}
