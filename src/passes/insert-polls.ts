import { LoopNest } from '../analysis/loops.ts';
import { Valuation } from '../analysis/valuation.ts';
import { Work } from '../analysis/work.ts';
import type { Kernel } from '../ir/module.ts';
import { Operation } from '../ir/nodes.ts';
import { voidType } from '../ir/types.ts';
import { functionsOf } from '../ir/walk.ts';

/** Instructions of one invocation. A whole workgroup runs this many in a few milliseconds. */
const MOST_WORK_UNPOLLED = 1 << 16;

/**
 * Lets a dispatch be cancelled: a `poll` ends each iteration of a loop that is not proved short, and starts each such
 * function that calls others, since calls alone can take exponential time.
 */
export function insertPolls(kernel: Kernel): void {
  const nest = new LoopNest(functionsOf(kernel));
  const work = new Work(nest, new Valuation(nest));
  const poll = () => new Operation('poll', voidType, [], undefined, undefined);
  for (const callee of kernel.callees) {
    const isLong = work.ofCall(callee) > MOST_WORK_UNPOLLED;
    if (isLong && nest.bodyOf(callee).calls.length > 0) callee.body.nodes.unshift(poll());
  }
  for (const loop of nest.loops)
    if (loop.repeats && work.ofLoop(loop) > MOST_WORK_UNPOLLED) loop.block.nodes.push(poll());
}
