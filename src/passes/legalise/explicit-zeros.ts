import type { Module } from '../../ir/module.ts';
import type { Block } from '../../ir/nodes.ts';
import { zero } from '../../ir/values.ts';

/** Spells out the zero of each variable in a loop. Dawn on Vulkan clears one without a value only on the first trip. */
export function spellZerosInLoops(module: Module): Module {
  for (const { body } of module.functions) spellZeros(body, false);
  return module;
}

function spellZeros({ nodes }: Block, isInLoop: boolean): void {
  for (const node of nodes) {
    if (node.kind === 'region') for (const body of node.bodies) spellZeros(body, isInLoop || node.form === 'loop');
    else if (isInLoop && node.op === 'variable' && node.operands.length === 0 && node.type.kind === 'pointer')
      node.operands = [zero(node.type.layout.type)];
  }
}
