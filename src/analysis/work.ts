/** Proved upper bounds on the instructions that code runs. */
import type { Kernel } from '../ir/module.ts';
import type { Func } from '../ir/nodes.ts';
import { functionsOf, memoriesOf } from '../ir/walk.ts';
import type { DispatchFacts, UniformSource } from './dispatch-facts.ts';
import { uniformValue } from './dispatch-facts.ts';
import type { Body, Loop } from './loops.ts';
import { LoopNest } from './loops.ts';
import { Valuation } from './valuation.ts';

/** Both arms of every branch count. Infinity where nothing is proved. */
export class Work {
  private readonly nest: LoopNest;
  private readonly valuation: Valuation;
  private readonly known = new Map<Body, number>();

  constructor(nest: LoopNest, valuation: Valuation) {
    this.nest = nest;
    this.valuation = valuation;
  }

  ofCall(func: Func): number {
    return this.ofBody(this.nest.bodyOf(func));
  }

  ofLoop(loop: Loop): number {
    return (this.valuation.trips(loop).greatest + 1) * this.ofBody(loop);
  }

  /** As if each loop down to that depth ran once. */
  ofOnePass(body: Body, depth: number): number {
    if (depth === 0) return this.ofBody(body);
    let work = body.cost;
    for (const loop of body.loops) work += this.ofOnePass(loop, depth - 1);
    for (const callee of body.calls) work += this.ofCall(callee);
    return work;
  }

  private ofBody(body: Body): number {
    let work = this.known.get(body);
    if (work === undefined) {
      work = body.cost;
      for (const loop of body.loops) work += this.ofLoop(loop);
      for (const callee of body.calls) work += this.ofCall(callee);
      this.known.set(body, work);
    }
    return work;
  }
}

/**
 * Bounds the scalar instructions of one invocation of a lowered kernel. It remembers which facts its last answer
 * rested on, so a dispatch that repeats them costs only their comparison. Loops down to `uncountedDepth` count as
 * one pass, for a caller that knows how often they run.
 */
export function workEstimator(kernel: Kernel, uncountedDepth = 0): (dispatch: DispatchFacts) => number {
  const functions = functionsOf(kernel);
  const nest = new LoopNest(functions);
  const { workgroupSize } = kernel;
  const shareOfFills = workgroupWords(kernel) / (workgroupSize[0] * workgroupSize[1] * workgroupSize[2]);
  let last: { work: number; facts: { source: UniformSource; value: number }[] } | undefined;

  return (dispatch) => {
    if (last?.facts.every(({ source, value }) => uniformValue(source, dispatch) === value)) return last.work;
    const facts: { source: UniformSource; value: number }[] = [];
    const uniform = (source: UniformSource) => {
      const value = uniformValue(source, dispatch);
      facts.push({ source, value });
      return value;
    };
    const work = new Work(nest, new Valuation(nest, { workgroupSize, uniform }));
    // Callees first, so that a long chain of calls needs no recursion.
    for (const callee of kernel.callees) work.ofCall(callee);
    last = { work: work.ofOnePass(nest.bodyOf(kernel.entry), uncountedDepth) + Math.ceil(shareOfFills), facts };
    return last.work;
  };
}

function workgroupWords(kernel: Kernel): number {
  let bytes = 0;
  for (const memory of memoriesOf([kernel.entry])) if (memory.space === 'workgroup') bytes += memory.size;
  return bytes / 4;
}
