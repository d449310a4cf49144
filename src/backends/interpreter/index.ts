/**
 * The reference: what a lowered kernel means, said as simply as possible.
 *
 * The invocations of a workgroup go through the code together, one instruction at a time. Where they part, each
 * party runs in program order, and they meet again at the end of the region. So a barrier has nothing left to do
 * and cannot hang, and a subgroup op sees every invocation that could be with it.
 *
 * It also checks the passes, and throws where they broke a promise: a valid access that is outside its memory or
 * misaligned, a read of memory that was never written, and an `assume` that fails.
 */
import type { Kernel } from '../../ir/module.ts';
import { SUBGROUP_SIZE } from '../../ir/module.ts';
import { isOp } from '../../ir/nodes.ts';
import { functionsOf, someNode } from '../../ir/walk.ts';
import { Program } from './control.ts';
import type { Dispatch, Observer } from './state.ts';
import { State } from './state.ts';

/** Without barriers, a large workgroup goes in batches of whole subgroups, which needs less memory. */
const BATCH = 8 * SUBGROUP_SIZE;

/** Yields the number of workgroups that have finished, every few milliseconds and at the end. */
export function* interpret(kernel: Kernel, dispatch: Dispatch, observer?: Observer): Generator<number, void> {
  if (kernel.level !== 'lowered') throw new Error('the interpreter runs lowered kernels');
  const [sizeX, sizeY, sizeZ] = kernel.workgroupSize;
  const [countX, countY, countZ] = dispatch.workgroups;
  const invocations = sizeX * sizeY * sizeZ;
  const width = hasBarrier(kernel) ? invocations : Math.min(invocations, BATCH);
  const state = new State(kernel.workgroupSize, dispatch, width);
  const run = new Program(state, observer).compile(functionsOf(kernel));
  const all: number[] = [];
  while (all.length < width) all.push(all.length);
  for (; state.finished < countX * countY * countZ; state.finished++) {
    for (state.firstIndex = 0; state.firstIndex < invocations; state.firstIndex += width) {
      yield* run(all.slice(0, invocations - state.firstIndex));
    }
  }
  yield state.finished;
}

function hasBarrier(kernel: Kernel): boolean {
  return functionsOf(kernel).some(({ body }) => someNode(body, (node) => isOp(node, 'barrier')));
}
