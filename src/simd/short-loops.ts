import { countsOf } from '../analysis/induction.ts';
import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import { constantOf } from '../analysis/polynomials.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { LoopEntry } from '../passes/loop-entry.ts';
import { rebuild } from '../passes/rebuild.ts';

/** A few milliseconds of a small loop. */
const MOST_TRIPS = 1 << 20;
/** Of a large one, in instructions. */
const MOST_WORK = 1 << 28;

/**
 * Guesses that each innermost loop which counts up by one is short, and polls once before it and not in every
 * iteration. For scalar code only: its loops are tiny, and its general code is hardly slower for a long one.
 */
export function assumeShortLoops(func: Func, restartable: ReadonlySet<Node>): void {
  rebuild(func, (builder) => new PollHoister(builder, new LoopNest([func]), restartable));
}

class PollHoister extends Copier {
  readonly #nest: LoopNest;
  readonly #restartable: ReadonlySet<Node>;
  readonly #hoisted = new Set<Node>();

  constructor(builder: Builder, nest: LoopNest, restartable: ReadonlySet<Node>) {
    super(builder);
    this.#nest = nest;
    this.#restartable = restartable;
  }

  protected override copyRegion(region: Region): Value[] {
    const loop = this.#restartable.has(region) ? this.#nest.loopOf(region) : undefined;
    const poll = loop?.block.nodes.find((node) => isOp(node, 'poll'));
    if (loop && poll && this.#assumeShort(loop)) {
      this.builder.perform('poll', []);
      this.#hoisted.add(poll);
    }
    return super.copyRegion(region);
  }

  protected override copyOperation(operation: Operation): Value {
    return this.#hoisted.has(operation) ? operation : super.copyOperation(operation);
  }

  #assumeShort(loop: Loop): boolean {
    const { builder } = this;
    const count = countsOf(this.#nest, loop)?.find(({ op, slope }) => op === 'lt' && constantOf(slope) === 1);
    if (!count || loop.loops.length > 0 || !LoopEntry.canCompute(this.#nest, loop, [count.counter, count.bound]))
      return false;
    const first = new LoopEntry(this, this.#nest, loop, this.valuesOf(loop.region.operands));
    const trips = builder.bitcast(builder.sub(first.value(count.bound), first.value(count.counter)), u32);
    builder.perform('assume', [builder.compare('le', trips, Math.min(MOST_TRIPS, Math.floor(MOST_WORK / loop.cost)))]);
    return true;
  }
}
