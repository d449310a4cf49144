/** The conditions under which each place in a function runs. */
import type { Block, Func, Jump, Node, Region } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';

/**
 * One step on the way from the start of a function to a place in it. A place runs exactly when all its steps are
 * taken. So if one place comes before another, and its guard is the other's or an ancestor of it, it has always run
 * when the other runs.
 *
 * - `then` and `else`: that arm of the `if` was taken. The guard lasts beyond the region if the other arm left.
 * - `iteration`: an iteration of the loop began.
 * - `unknown`: some way through the region was taken that no single condition describes.
 */
export interface Guard {
  readonly kind: 'start' | 'then' | 'else' | 'iteration' | 'unknown';
  readonly region?: Region;
  readonly parent?: Guard;
  readonly depth: number;
}

/** Comparing more ways out of one region than this would not be linear. */
const MOST_JUMPS = 16;

export function commonGuard(a: Guard, b: Guard): Guard {
  while (a !== b) {
    if (a.depth >= b.depth && a.parent) a = a.parent;
    else if (b.parent) b = b.parent;
    else break;
  }
  return a;
}

export function isAncestor(ancestor: Guard, guard: Guard): boolean {
  return commonGuard(ancestor, guard) === ancestor;
}

/** The steps after `ancestor`, up to and including `guard`. */
export function stepsBetween(ancestor: Guard, guard: Guard): Guard[] {
  const steps: Guard[] = [];
  for (let step = guard; step !== ancestor && step.parent; step = step.parent) steps.push(step);
  return steps.reverse();
}

function after(parent: Guard, kind: Guard['kind'], region: Region): Guard {
  return { kind, region, parent, depth: parent.depth + 1 };
}

/** The guard of each region, jump and instruction with an effect, and that at the start of each loop's body. */
export class Guards {
  private readonly guards = new Map<Node | Jump | Block, Guard>();

  constructor(functions: readonly Func[]) {
    for (const func of functions) this.walkBlock(func.body, { kind: 'start', depth: 0 }, []);
  }

  of(place: Node | Jump | Block): Guard {
    const guard = this.guards.get(place);
    if (!guard) throw new Error('the place has no guard');
    return guard;
  }

  /** Adds to `jumps` those that leave the block. */
  private walkBlock(block: Block, guard: Guard, jumps: Jump[]): void {
    for (const node of block.nodes) {
      if (node.kind === 'region' || OPS[node.op].effect !== 'none') this.guards.set(node, guard);
      if (node.kind === 'region') guard = this.walkRegion(node, guard, jumps);
    }
    this.guards.set(block.end, guard);
    if (block.end.form !== 'unreachable') jumps.push(block.end);
  }

  /** Gives the guard of what follows the region. */
  private walkRegion(region: Region, before: Guard, outerJumps: Jump[]): Guard {
    const jumps: Jump[] = [];
    const [first, second] = region.bodies;
    if (region.form === 'if') {
      this.walkBlock(first, after(before, 'then', region), jumps);
      this.walkBlock(second, after(before, 'else', region), jumps);
    } else if (region.form === 'loop') {
      this.guards.set(first, after(before, 'iteration', region));
      this.walkBlock(first, this.of(first), jumps);
    } else {
      this.walkBlock(first, before, jumps);
    }
    const escapes = jumps.filter((jump) => jump.target !== region);
    if (escapes.length === 0) return before;
    for (const jump of escapes) outerJumps.push(jump);

    const exits = jumps.filter((jump) => jump.target === region).map((jump) => this.of(jump));
    if (region.form !== 'loop' && exits.length === 1) return exits[0];
    if (region.form === 'loop' || exits.length === 0 || jumps.length > MOST_JUMPS)
      return after(before, 'unknown', region);
    const common = exits.reduce(commonGuard);
    return escapes.some((jump) => isAncestor(common, this.of(jump))) ? after(common, 'unknown', region) : common;
  }
}
