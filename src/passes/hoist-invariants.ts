import type { AliasClass } from '../analysis/aliasing.ts';
import { aliasClassOf, changedBy, isAlwaysInBounds } from '../analysis/aliasing.ts';
import type { Block, Func, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { memoryOf, walkOperations } from '../ir/walk.ts';

/**
 * Moves each instruction out of the loops in which it does not change. No primitive traps, so it does not matter
 * whether the loop would have run it. A read moves only if its memory stays the same and it needs no test before it.
 *
 * Vectors stay where they are: the engines know better whether a register is to spare for them.
 */
export function hoistInvariants(func: Func): void {
  new Hoister().visit(func.body);
}

/** What leaves a loop is alive all through it, and engines take time for each live value at each branch. */
const MOST_HOISTED = 1024;

interface OpenLoop {
  readonly region: Region;
  /** The nodes before it in its block, so far. */
  readonly before: Node[];
  hoisted: number;
  changes?: Set<AliasClass | 'everything' | undefined>;
}

class Hoister {
  readonly #loops: OpenLoop[] = [];
  /** How many loops lie around each value's definition. Absent for none. */
  readonly #depths = new Map<Value, number>();

  visit(block: Block): void {
    const kept: Node[] = [];
    for (const node of block.nodes) {
      if (node.kind === 'region') {
        this.#visitRegion(node, kept);
        continue;
      }
      let depth = this.#leastDepth(node);
      while (depth < this.#loops.length && this.#loops[depth].hoisted++ >= MOST_HOISTED) depth++;
      this.#depths.set(node, depth);
      (depth < this.#loops.length ? this.#loops[depth].before : kept).push(node);
    }
    block.nodes = kept;
  }

  #visitRegion(region: Region, kept: Node[]): void {
    for (const result of region.results) this.#depths.set(result, this.#loops.length);
    if (region.form === 'loop') this.#loops.push({ region, before: kept, hoisted: 0 });
    for (const parameter of region.parameters) this.#depths.set(parameter, this.#loops.length);
    for (const body of region.bodies) this.visit(body);
    if (region.form === 'loop') this.#loops.pop();
    kept.push(region);
  }

  #leastDepth(operation: Operation): number {
    const here = this.#loops.length;
    if (here === 0 || operation.type.kind !== 'scalar') return here;
    let depth = OPS[operation.op].effect === 'none' ? 0 : this.#leastDepthOfEffect(operation);
    for (const operand of operation.operands) depth = Math.max(depth, this.#depths.get(operand) ?? 0);
    return depth;
  }

  #leastDepthOfEffect(operation: Operation): number {
    const memory = memoryOf(operation);
    if (!memory || !isAlwaysInBounds(operation)) return this.#loops.length;
    if (!memory.writable) return 0;
    const changing = this.#loops.findLastIndex((loop) => {
      const changes = changesIn(loop);
      return changes.has('everything') || changes.has(aliasClassOf(memory));
    });
    return changing + 1;
  }
}

function changesIn(loop: OpenLoop): NonNullable<OpenLoop['changes']> {
  if (loop.changes) return loop.changes;
  const changes = (loop.changes = new Set());
  walkOperations(loop.region.bodies[0], (operation) => changes.add(changedBy(operation)));
  return loop.changes;
}
