/** Ways through a function. They recurse on the nesting of regions, which is limited, and never on its length. */
import type { Kernel } from './module.ts';
import type { Block, Func, Jump, Node, Operation, Region, Value } from './nodes.ts';
import { isOp } from './nodes.ts';
import type { Memory } from './values.ts';

/** In program order: a region comes before its bodies, and a block's jump after its nodes. */
export function walk(block: Block, visit: (node: Node | Jump) => void): void {
  for (const node of block.nodes) {
    visit(node);
    if (node.kind === 'region') for (const body of node.bodies) walk(body, visit);
  }
  visit(block.end);
}

export function walkOperations(block: Block, visit: (operation: Operation) => void): void {
  for (const node of block.nodes) {
    if (node.kind === 'operation') visit(node);
    else for (const body of node.bodies) walkOperations(body, visit);
  }
}

/** These functions, and all that they call, directly or not. */
export function functionsCalledBy(callers: readonly Func[]): Set<Func> {
  const found = new Set(callers);
  for (const { body } of found)
    walkOperations(body, (operation) => isOp(operation, 'call') && found.add(operation.attribute));
  return found;
}

export function someNode(block: Block, test: (node: Node) => boolean): boolean {
  return block.nodes.some(
    (node) => test(node) || (node.kind === 'region' && node.bodies.some((body) => someNode(body, test))),
  );
}

/** The jumps within these nodes that go to a region around them. */
export function jumpsOutOf(nodes: readonly Node[]): Jump[] {
  const inside = new Set<Node>(nodes);
  const jumps: Jump[] = [];
  for (const body of nodes.flatMap((node) => (node.kind === 'region' ? node.bodies : []))) {
    walk(body, (node) => {
      if (node.kind === 'region') inside.add(node);
      else if (node.kind === 'jump' && node.target && !inside.has(node.target)) jumps.push(node);
    });
  }
  return jumps;
}

/** Inner loops come before the loops around them. */
export function loopsOf(block: Block, loops: Region[] = []): Region[] {
  for (const node of block.nodes) {
    if (node.kind !== 'region') continue;
    for (const body of node.bodies) loopsOf(body, loops);
    if (node.form === 'loop') loops.push(node);
  }
  return loops;
}

export function countNodes(block: Block): number {
  let count = block.nodes.length;
  for (const node of block.nodes) if (node.kind === 'region') for (const body of node.bodies) count += countNodes(body);
  return count;
}

/** How many times each value is an operand. */
export function countUses(block: Block): Map<Value, number> {
  const uses = new Map<Value, number>();
  walk(block, (node) => {
    for (const operand of node.operands) uses.set(operand, (uses.get(operand) ?? 0) + 1);
  });
  return uses;
}

/** Callees first, and the entry function last. */
export function functionsOf(kernel: Kernel): Func[] {
  return [...kernel.callees, kernel.entry];
}

/** The memory that an instruction works on, if it works on one. */
export function memoryOf(operation: Operation): Memory | undefined {
  const first = operation.operands[0] as Value | undefined;
  return first?.kind === 'memory' ? first : undefined;
}

/** Every memory that the functions use, in order of first use. */
export function memoriesOf(functions: readonly Func[]): Set<Memory> {
  const memories = new Set<Memory>();
  for (const func of functions) {
    walkOperations(func.body, (operation) => {
      const memory = memoryOf(operation);
      if (memory) memories.add(memory);
    });
  }
  return memories;
}
