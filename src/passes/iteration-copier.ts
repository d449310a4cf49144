import type { Guard } from '../analysis/guards.ts';
import type { Loop } from '../analysis/loops.ts';
import { Copier } from '../ir/copier.ts';
import type { Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import { FALSE, TRUE } from '../ir/values.ts';

/** A branch of a loop whose outcome in one iteration has been proved. */
export interface KnownBranch {
  readonly guard: Guard;
  readonly stays: boolean;
}

/** A copier that can lay out the iterations of a loop one after another. */
export class IterationCopier extends Copier {
  private readonly outcomes = new Map<Region, Value>();

  /** Gives the next iteration's parameters. They mean nothing if the builder is no longer reachable. */
  protected copyIteration(loop: Loop, parameters: readonly Value[], known?: KnownBranch): Value[] {
    const branch = known?.guard.region;
    if (branch) this.outcomes.set(branch, known.stays === (known.guard.kind === 'then') ? TRUE : FALSE);
    this.bind(loop.region.parameters, parameters);
    this.copyNodes(loop.block.nodes);
    if (branch) this.outcomes.delete(branch);
    if (this.builder.reachable && !loop.repeats) this.copyJump(loop.block.end);
    return this.valuesOf(loop.block.end.operands);
  }

  protected override copyRegion(region: Region): Value[] {
    const outcome = this.outcomes.get(region);
    if (!outcome) return super.copyRegion(region);
    const taken = region.bodies[outcome === TRUE ? 0 : 1];
    const types = typesOf(region.results);
    return this.builder.block(types, (copy) => this.copyBody(region, taken, copy));
  }
}
