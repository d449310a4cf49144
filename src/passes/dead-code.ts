import type { Block, Func, Node, Parameter, Region, Value } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';

/**
 * Removes instructions, regions, results and loop parameters that nothing observable depends on.
 *
 * A loop always stays, because it may never end, and nothing is ever cut short.
 */
export function removeDeadCode(func: Func): void {
  const liveness = new Liveness();
  liveness.findRoots(func.body, 0);
  liveness.propagate();
  sweep(func.body, liveness.live);
}

class Liveness {
  readonly live = new Set<Value | Node>();
  readonly #pending: (Value | Node)[] = [];
  readonly #owners = new Map<Parameter, { region: Region; index: number; isResult: boolean }>();
  readonly #depths = new Map<Region, number>();

  /** Gives the least depth that the block's effects reach: 0 for a side effect, or the depth of a jump's target. */
  findRoots(block: Block, depth: number): number {
    let reach = Infinity;
    for (const node of block.nodes) {
      if (node.kind === 'region') reach = Math.min(reach, this.#findRootsIn(node, depth + 1));
      else if (OPS[node.op].effect === 'write') {
        this.#mark(node);
        reach = 0;
      }
    }
    const { form, target, operands } = block.end;
    if (form === 'return') for (const operand of operands) this.#mark(operand);
    if (form === 'unreachable') return reach;
    return Math.min(reach, (target && this.#depths.get(target)) ?? 0);
  }

  #findRootsIn(region: Region, depth: number): number {
    this.#depths.set(region, depth);
    region.results.forEach((result, index) => this.#owners.set(result, { region, index, isResult: true }));
    region.parameters.forEach((parameter, index) => this.#owners.set(parameter, { region, index, isResult: false }));
    let reach = region.form === 'loop' ? 0 : Infinity;
    for (const body of region.bodies) reach = Math.min(reach, this.findRoots(body, depth));
    // A region that jumps further out matters whenever the code around it is kept.
    if (reach < depth) this.#mark(region);
    return reach;
  }

  propagate(): void {
    for (let item = this.#pending.pop(); item; item = this.#pending.pop()) {
      if (item.kind === 'parameter') this.#markSources(item);
      else if (item.kind === 'operation' || (item.kind === 'region' && item.form !== 'loop')) {
        for (const operand of item.operands) this.#mark(operand);
      }
    }
  }

  #markSources(parameter: Parameter): void {
    const owner = this.#owners.get(parameter);
    if (!owner) return;
    const { region, index, isResult } = owner;
    this.#mark(region);
    if (isResult) for (const exit of region.exits) this.#mark(exit.operands[index]);
    else {
      this.#mark(region.operands[index]);
      const { end } = region.bodies[0];
      if (end.form === 'continue') this.#mark(end.operands[index]);
    }
  }

  #mark(item: Value | Node): void {
    if (this.live.has(item)) return;
    this.live.add(item);
    this.#pending.push(item);
  }
}

function sweep(block: Block, live: ReadonlySet<Value | Node>): void {
  block.nodes = block.nodes.filter((node) => live.has(node));
  for (const region of block.nodes) {
    if (region.kind !== 'region') continue;
    const keptResults = (_: Value, index: number) => live.has(region.results[index]);
    for (const exit of region.exits) exit.operands = exit.operands.filter(keptResults);
    region.results = region.results.filter(keptResults);
    if (region.form === 'loop') {
      const keptParameters = (_: Value, index: number) => live.has(region.parameters[index]);
      const { end } = region.bodies[0];
      if (end.form === 'continue') end.operands = end.operands.filter(keptParameters);
      region.operands = region.operands.filter(keptParameters);
      region.parameters = region.parameters.filter(keptParameters);
    }
    for (const body of region.bodies) sweep(body, live);
  }
}
