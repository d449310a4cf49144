/**
 * How the calling thread runs a dispatch that is not proved short, where the host has no workers. It cannot leave a call
 * early, so it starts from the least that fills the lanes. It counts workgroups, because in a huge dispatch even one of
 * the units that threads share could take hours.
 */
import { now } from '../host/clock.ts';
import type { Triple } from '../ir/module.ts';
import type { Entry } from './chunks.ts';
import { CHUNK_MILLISECONDS } from './chunks.ts';
import type { Plan } from './plan.ts';
import { workgroupTotal } from './request.ts';

/** From one call to the next. */
const MOST_GROWTH = 4;

export class UnaidedRun {
  readonly #plan: Plan;
  readonly #workgroups: Triple;
  #finished = 0;
  /** Of the next call, in workgroups. */
  #wanted = 1;

  constructor(plan: Plan, workgroups: Triple) {
    this.#plan = plan;
    this.#workgroups = workgroups;
  }

  get finishedUnits(): number {
    const { units, grain } = this.#plan;
    return this.#finished === workgroupTotal(this.#workgroups) ? units : Math.floor(this.#finished / grain);
  }

  /** Makes calls until none is left or the deadline has passed, and gives the milliseconds that it took. */
  advance(entry: Entry, block: number, scratch: number, deadline: number): number {
    const { leastCall, largestCall } = this.#plan;
    const [width, height] = this.#workgroups;
    const total = workgroupTotal(this.#workgroups);
    const start = now();
    let time = start;
    do {
      const first = this.#finished;
      const count = Math.min(Math.ceil(this.#wanted / leastCall) * leastCall, largestCall, total - first);
      const x = first % width;
      const row = (first - x) / width;
      const y = row % height;
      entry(block, scratch, x, y, (row - y) / height, count);
      this.#finished += count;
      const before = time;
      time = now();
      this.#wanted = count * Math.min(MOST_GROWTH, CHUNK_MILLISECONDS / (time - before));
    } while (this.#finished < total && time < deadline);
    return time - start;
  }
}
