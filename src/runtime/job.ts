/** One dispatch of compiled code: its record in the heap, which the threads share, and how it ends. */
import { ARGUMENTS } from '../backends/abi.ts';
import { onAbort } from '../base/aborting.ts';
import { now } from '../host/clock.ts';
import { argumentBytes, writeArguments } from './argument-block.ts';
import type { ChunkContext, Entry } from './chunks.ts';
import { CHUNK_MILLISECONDS, JOB, runChunks } from './chunks.ts';
import type { Code } from './code.ts';
import { Completion } from './completion.ts';
import { heap } from './heap.ts';
import type { PlacedBindings } from './placement.ts';
import type { Plan } from './plan.ts';
import type { DispatchRequest } from './request.ts';
import { abortError, workgroupTotal } from './request.ts';
import { Scratch } from './scratch.ts';
import { UnaidedRun } from './unaided.ts';

const CHUNK_CONTEXT: ChunkContext = { JOB, chunkMilliseconds: CHUNK_MILLISECONDS, now };
const callerScratch = new Scratch();

/** What a job's code calls, and the argument blocks that it passes. */
export interface Callees {
  readonly codes: readonly Code[];
  readonly blocks: readonly number[];
}

const NO_CALLEES: Callees = { codes: [], blocks: [] };

export class Job {
  readonly callees: Callees;
  readonly scratchBytes: number;
  readonly code: Code;
  readonly plan: Plan;
  readonly bindings: PlacedBindings;
  readonly address: number;
  readonly completion = new Completion();
  /** How many workers have it or have been offered it. */
  workers = 0;
  /** How long all threads together have computed for it. */
  busyMilliseconds = 0;
  readonly #request: DispatchRequest;
  readonly #record: number;
  readonly #onSuccess: (busyMilliseconds: number) => void;
  #failure: { error: unknown } | undefined;
  #ended = false;
  #unaided: UnaidedRun | undefined;
  #stopListening: (() => void) | undefined;

  /** The job takes over the bindings, and frees them. */
  constructor(
    code: Code,
    plan: Plan,
    bindings: PlacedBindings,
    request: DispatchRequest,
    onSuccess: (busyMilliseconds: number) => void,
    callees = NO_CALLEES,
  ) {
    this.callees = callees;
    this.scratchBytes = code.compiled.scratchBytes;
    for (const { compiled } of callees.codes) this.scratchBytes = Math.max(this.scratchBytes, compiled.scratchBytes);
    this.code = code;
    this.plan = plan;
    this.bindings = bindings;
    this.#request = request;
    this.#onSuccess = onSuccess;
    try {
      this.address = heap.allocateUncleared(JOB.argumentBlock * 4 + argumentBytes(bindings));
    } catch (error) {
      bindings.free();
      throw error;
    }
    this.#record = this.address >>> 2;
    this.#writeSchedule();
    writeArguments(this.address + JOB.argumentBlock * 4, code, bindings, request.workgroups);
  }

  /** Whether the calling thread takes part: as planned, or because there turned out to be no other. */
  get callerRuns(): boolean {
    return this.plan.callerRuns || this.#unaided !== undefined;
  }

  /** Whether a thread that looked now could claim a chunk. */
  get claimable(): boolean {
    return this.#load(JOB.paused) === 0 && !this.exhausted;
  }

  /** Whether no chunk will ever be claimed again. Some may still be running. */
  get exhausted(): boolean {
    return this.#ended || this.#failure !== undefined || this.#load(JOB.nextUnit) >= this.plan.units;
  }

  /** The calling thread's part, which gives the milliseconds that it took. It is safe to stop it anywhere. */
  callerWork(): (deadline: number) => number {
    const entry = this.code.link();
    for (const callee of this.callees.codes) callee.link();
    const scratch = callerScratch.reserve(this.scratchBytes);
    return (deadline) => {
      const milliseconds = this.#unaided
        ? this.#advanceUnaided(this.#unaided, entry, scratch, deadline)
        : runChunks(CHUNK_CONTEXT, heap.words, this.address, entry, scratch, deadline);
      this.busyMilliseconds += milliseconds;
      return milliseconds;
    };
  }

  /** Leaves all of it to the calling thread. No worker may have had any part of it, or be offered one. */
  doWithoutWorkers(): void {
    this.#unaided = new UnaidedRun(this.plan, this.#request.workgroups);
  }

  /** Makes every chunk unclaimed again. No thread may be running one. */
  rewind(): void {
    this.#writeSchedule();
  }

  setPaused(paused: boolean): void {
    Atomics.store(heap.words, this.#record + JOB.paused, paused || this.#failure ? 1 : 0);
  }

  /** Tells every thread to stop. The first reason is the one that is reported. */
  fail(error: unknown): void {
    if (this.#ended) return;
    this.#failure ??= { error };
    this.setPaused(true);
    Atomics.store(heap.words, this.#record + JOB.cancelled, 1);
    for (const block of this.callees.blocks) Atomics.store(heap.words, (block + ARGUMENTS.cancelled) >>> 2, 1);
  }

  /** For a job that outlives the call that started it. */
  listenForAbort(afterAbort: () => void): void {
    const { signal } = this.#request;
    if (!signal) return;
    if (signal.aborted) return this.fail(abortError(signal));
    this.#stopListening = onAbort(signal, () => {
      this.fail(abortError(signal));
      afterAbort();
    });
  }

  /** The last report is left to {@link end}. */
  reportProgress(): void {
    const { onProgress, workgroups } = this.#request;
    const units = this.#load(JOB.finishedUnits);
    if (!onProgress || this.#failure || units >= this.plan.units) return;
    try {
      onProgress(units * this.plan.grain, workgroupTotal(workgroups));
    } catch (error) {
      this.fail(error);
    }
  }

  /** Call once it is exhausted and has no workers. */
  end(): void {
    this.#ended = true;
    this.#stopListening?.();
    heap.free(this.address);
    callerScratch.trim();
    try {
      if (this.#failure) throw this.#failure.error;
      this.bindings.copyBack();
      this.#onSuccess(this.busyMilliseconds);
      const total = workgroupTotal(this.#request.workgroups);
      this.#request.onProgress?.(total, total);
      this.completion.succeed();
    } catch (error) {
      this.completion.fail(error);
    } finally {
      this.bindings.free();
    }
  }

  #advanceUnaided(run: UnaidedRun, entry: Entry, scratch: number, deadline: number): number {
    const milliseconds = run.advance(entry, this.address + JOB.argumentBlock * 4, scratch, deadline);
    heap.words[this.#record + JOB.nextUnit] = heap.words[this.#record + JOB.finishedUnits] = run.finishedUnits;
    return milliseconds;
  }

  #load(field: number): number {
    return Atomics.load(heap.words, this.#record + field);
  }

  #writeSchedule(): void {
    const { words } = heap;
    const { plan } = this;
    const record = this.#record;
    words[record + JOB.nextUnit] = words[record + JOB.finishedUnits] = 0;
    words[record + JOB.paused] = words[record + JOB.cancelled] = 0;
    words[record + JOB.grain] = plan.grain;
    words[record + JOB.units] = plan.units;
    words[record + JOB.firstChunk] = plan.firstChunk;
    words[record + JOB.largestChunk] = plan.largestChunk;
    words[record + JOB.largestCall] = plan.largestCall;
    words[record + JOB.shares] = plan.threads === 1 || (plan.brief && plan.callerRuns) ? 1 : 2 * plan.threads;
  }
}
