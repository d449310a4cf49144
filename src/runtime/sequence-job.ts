/** A sequence in the heap: the heads of its strands, its calls, and the dispatches' arguments. */
import { roundUp } from '../ir/layout.ts';
import { argumentBytes, writeArguments } from './argument-block.ts';
import type { Code } from './code.ts';
import type { PreparedDispatch } from './compiled-kernel.ts';
import { execute, giveHeadStart } from './execution.ts';
import { heap } from './heap.ts';
import { Job } from './job.ts';
import type { RunnableKernel } from './kernel.ts';
import { PlacedBindings } from './placement.ts';
import { planDispatch } from './plan.ts';
import type { ResourceRequest } from './resources.ts';
import type { Steps } from './steps.ts';
import { CALL, strandCode } from './strands.ts';

export interface Dispatch extends ResourceRequest {
  readonly kernel: RunnableKernel;
  readonly isApart: boolean;
  /** The workgroups that have been assigned, and their passes. */
  assigned: number;
  passes: number;
}

/** What `Sequence.assign` notes, in order. */
const ASSIGNMENT = { dispatch: 0, strand: 1, first: 2, count: 3, passes: 4, size: 5 } as const;
const HEAP_SPACE = { heapBase: 0 };

export class SequenceJob {
  readonly #dispatches: readonly Dispatch[];
  readonly #assignments: readonly number[];
  readonly #strands: number;
  readonly #prepared: PreparedDispatch[] = [];
  readonly #blocks: number[] = [];
  #address = 0;

  constructor(dispatches: readonly Dispatch[], assignments: readonly number[], strands: number) {
    this.#dispatches = dispatches;
    this.#assignments = assignments;
    this.#strands = strands;
  }

  *steps(threads: number, signal: AbortSignal, meanwhile?: () => void): Steps {
    try {
      for (const dispatch of this.#dispatches)
        this.#prepared.push(dispatch.kernel.prepare(dispatch, dispatch.passes, dispatch.isApart));
      this.#writeArguments();
      const job = this.#job(threads, signal);
      if (meanwhile) giveHeadStart(job, meanwhile);
      yield execute(job, false);
    } finally {
      if (this.#address !== 0) heap.free(this.#address);
      for (const { bindings } of this.#prepared) bindings.free();
    }
  }

  #writeArguments(): void {
    const prepared = this.#prepared;
    const calls = this.#assignments.length / ASSIGNMENT.size;
    const listBytes = roundUp(4 * (this.#strands + calls * CALL.size), 16);
    const bytes = prepared.reduce((sum, { bindings }) => sum + argumentBytes(bindings), listBytes);
    let block = (this.#address = heap.allocateUncleared(bytes)) + listBytes;
    prepared.forEach(({ code, bindings }, number) => {
      writeArguments(block, code, bindings, this.#dispatches[number].workgroups);
      this.#blocks.push(block);
      block += argumentBytes(bindings);
    });
  }

  /** Backwards, so that each goes in front of those that follow it. Gives a bound on each strand's instructions. */
  #writeCalls(): Float64Array {
    const { words } = heap;
    const assignments = this.#assignments;
    const heads = this.#address >>> 2;
    const bounds = new Float64Array(this.#strands);
    words.fill(0, heads, heads + this.#strands);
    let call = heads + this.#strands;
    for (let at = assignments.length - ASSIGNMENT.size; at >= 0; at -= ASSIGNMENT.size, call += CALL.size) {
      const [number, strand] = [assignments[at + ASSIGNMENT.dispatch], assignments[at + ASSIGNMENT.strand]];
      const first = assignments[at + ASSIGNMENT.first];
      const width = this.#dispatches[number].workgroups[0];
      words[call + CALL.next] = words[heads + strand];
      words[call + CALL.code] = this.#prepared[number].code.id;
      words[call + CALL.block] = this.#blocks[number];
      words[call + CALL.x] = first % width;
      words[call + CALL.y] = first / width;
      words[call + CALL.count] = assignments[at + ASSIGNMENT.count];
      words[heads + strand] = call;
      bounds[strand] += assignments[at + ASSIGNMENT.passes] * this.#prepared[number].passBound;
    }
    return bounds;
  }

  /**
   * Leaves out the empty strands, and puts the longest first. A thread judges its next chunk by its last, so after
   * short strands it would claim all the long ones at once. Gives the strands' bounds, in their new order.
   */
  #orderStrands(bounds: Float64Array): number[] {
    const { words } = heap;
    const start = this.#address >>> 2;
    const strands: { head: number; bound: number }[] = [];
    bounds.forEach((bound, strand) => bound > 0 && strands.push({ head: words[start + strand], bound }));
    strands.sort((a, b) => (a.bound < b.bound ? 1 : a.bound > b.bound ? -1 : 0));
    strands.forEach(({ head }, strand) => (words[start + strand] = head));
    return strands.map(({ bound }) => bound);
  }

  #job(threads: number, signal: AbortSignal): Job {
    const prepared = this.#prepared;
    const codes = new Set<Code>();
    for (const { code } of prepared) codes.add(code);
    const bounds = this.#orderStrands(this.#writeCalls());
    const [workgroups, workgroupBound] = [bounds.length, bounds[0]];
    const milliseconds = prepared.reduce((sum, dispatch) => sum + dispatch.milliseconds, 0);
    const plan = planDispatch({ workgroups, workgroupWidth: Infinity, workgroupBound, milliseconds, threads });
    const bindings = [{ address: this.#address, byteLength: 4 * workgroups }];
    // Timing each call would cost more than some calls do, so the time is shared out as it was expected to be.
    const onSuccess = (busy: number): void => {
      for (const dispatch of prepared) dispatch.record((busy * dispatch.milliseconds) / milliseconds, plan);
    };
    return new Job(
      strandCode(),
      plan,
      new PlacedBindings([], bindings, HEAP_SPACE, false),
      { bindings, workgroups: [workgroups, 1, 1], signal },
      onSuccess,
      { codes: [...codes], blocks: this.#blocks },
    );
  }
}
