/**
 * Many dispatches as one job. Each workgroup is assigned to a strand. One thread runs a strand, in order, and strands
 * run side by side. So small dispatches share the cost of waking threads, and none waits for the end of another.
 */
import type { Triple } from '../ir/module.ts';
import type { RunnableKernel } from './kernel.ts';
import type { Listeners } from './request.ts';
import { workgroupTotal } from './request.ts';
import type { Resource } from './resources.ts';
import type { Dispatch } from './sequence-job.ts';
import { SequenceJob } from './sequence-job.ts';
import type { Settings } from './settings.ts';
import type { Steps } from './steps.ts';
import { inTurn, runSteps } from './steps.ts';

export class Sequence {
  readonly #settings: Settings;
  readonly #listeners: Listeners | undefined;
  #dispatches: Dispatch[] = [];
  #assignments: number[] = [];
  #strands = 0;

  constructor(settings: Settings, listeners?: Listeners) {
    this.#settings = settings;
    this.#listeners = listeners;
  }

  /** Adds a dispatch with one layer of workgroups. `isApart` promises that none of its writes reaches another binding. */
  begin(kernel: RunnableKernel, bindings: readonly Resource[], workgroups: Triple, isApart: boolean): void {
    this.#dispatches.push({ kernel, bindings, workgroups, isApart, assigned: 0, passes: 0 });
  }

  /**
   * Assigns the next `count` workgroups of the last dispatch. Strands have small numbers. `passes` bounds how
   * often these workgroups together run the innermost loop of their kernel's frame, or the kernel if that has none.
   */
  assign(strand: number, count: number, passes: number): void {
    const number = this.#dispatches.length - 1;
    const dispatch = this.#dispatches[number];
    this.#assignments.push(number, strand, dispatch.assigned, count, passes);
    this.#strands = Math.max(this.#strands, strand + 1);
    dispatch.assigned += count;
    dispatch.passes += passes;
  }

  /**
   * Assigns all of the last dispatch, whose workgroups are independent, about `share` of them to a strand. `before` have
   * been spread so far, and it gives the new total.
   */
  spread(before: number, share: number): number {
    const total = workgroupTotal(this.#dispatches[this.#dispatches.length - 1].workgroups);
    for (let done = 0; done < total; done += share) {
      const count = Math.min(share, total - done);
      this.assign(Math.floor((before + done) / share), count, count);
    }
    return before + total;
  }

  /**
   * Runs what has been added, and forgets it. It ends as a dispatch does. `meanwhile` is other work of a few
   * milliseconds, which the calling thread does before it joins the workers.
   */
  run(signal: AbortSignal, meanwhile?: () => void): Promise<void> | undefined {
    const [dispatches, assignments, strands] = [this.#dispatches, this.#assignments, this.#strands];
    if (dispatches.length === 0) return meanwhile && inTurn(meanwhile);
    this.#dispatches = [];
    this.#assignments = [];
    this.#strands = 0;
    const { backend, threads } = this.#settings;
    // What prints has a buffer of its own, which is read when its dispatch ends.
    const prints = dispatches.some(({ kernel }) => kernel.pipeline.printing);
    if (prints || backend === 'interpreter' || backend === 'gpu')
      return runSteps(this.#oneByOne(dispatches, signal, meanwhile));
    return runSteps(new SequenceJob(dispatches, assignments, strands).steps(threads, signal, meanwhile));
  }

  *#oneByOne(dispatches: readonly Dispatch[], signal: AbortSignal, meanwhile?: () => void): Steps {
    if (meanwhile) yield inTurn(meanwhile);
    for (const { kernel, bindings, workgroups } of dispatches)
      yield kernel.dispatch({ bindings, workgroups, signal, ...this.#listeners });
  }
}
