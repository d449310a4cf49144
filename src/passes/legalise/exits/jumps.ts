/** Finding and making jumps in code whose `Region.exits` are out of date. */
import type { Node, Region } from '../../../ir/nodes.ts';
import { Block, Jump } from '../../../ir/nodes.ts';

export const exitOf = (region: Region): Jump => new Jump('exit', region, []);

export const copyOf = ({ form, target, operands }: Jump): Jump => new Jump(form, target, [...operands]);

export const leaves = (jump: Jump, region: Region | undefined): boolean =>
  jump.form === 'exit' && jump.target === region;

export const isSameJump = (a: Jump, b: Jump): boolean => a.form === b.form && a.target === b.target;

export function blockOf(nodes: Node[], end: Jump): Block {
  return Object.assign(new Block(), { nodes, end });
}

export function holdsJump(node: Node, test: (jump: Jump) => boolean): boolean {
  if (node.kind !== 'region') return false;
  return node.bodies.some(({ nodes, end }) => test(end) || nodes.some((inner) => holdsJump(inner, test)));
}

/** The blocks within a region that jump to it or to a region around it. */
export function blocksLeaving(region: Region): Block[] {
  const inner = new Set<Region>();
  const found: Block[] = [];
  const search = (block: Block): void => {
    for (const node of block.nodes) {
      if (node.kind !== 'region') continue;
      inner.add(node);
      node.bodies.forEach(search);
    }
    if (block.end.target && !inner.has(block.end.target)) found.push(block);
  };
  region.bodies.forEach(search);
  return found;
}

/** Lists each region's exits again, and drops what follows one that has none left. */
export function listExits(block: Block): void {
  const last = block.nodes.findIndex((node) => {
    if (node.kind !== 'region') return false;
    node.exits = [];
    node.bodies.forEach(listExits);
    return node.exits.length === 0;
  });
  if (last >= 0) {
    block.nodes.length = last + 1;
    block.end = new Jump('unreachable', undefined, []);
  }
  if (block.end.form === 'exit') block.end.target?.exits.push(block.end);
}
