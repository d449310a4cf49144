import type { Module } from '../../ir/module.ts';
import type { Block, Node } from '../../ir/nodes.ts';
import { isOp, Operation } from '../../ir/nodes.ts';

/** A run of fences and barriers that waits anyway becomes one barrier for each memory. Other fences stay. */
export function turnFencesToBarriers(module: Module): Module {
  for (const { body } of module.functions) turnWithin(body);
  return module;
}

function turnWithin(block: Block): void {
  const nodes: Node[] = [];
  const run: Operation[] = [];
  const endRun = () => {
    const ended = run.splice(0);
    if (new Set(ended.map(({ op }) => op)).size < 2) return ended;
    const byMemory = new Map(ended.map((operation) => [operation.attribute, operation]));
    return [...byMemory].map(([memory, { type, span }]) => new Operation('barrier', type, [], memory, span));
  };
  for (const node of block.nodes) {
    if (node.kind === 'region') node.bodies.forEach(turnWithin);
    if (isOp(node, 'fence') || isOp(node, 'barrier')) run.push(node);
    else nodes.push(...(run.length > 0 ? endRun() : []), node);
  }
  block.nodes = [...nodes, ...endRun()];
}
