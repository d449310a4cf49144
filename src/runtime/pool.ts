/**
 * The process's worker threads, and the jobs that have outlived the calls that started them.
 *
 * A job is handed over through a worker's mailbox, and never waits for a worker that has not accepted it. Workers ring
 * one bell when they leave a job. They never keep the process alive; a timer does, while any job is pending.
 */
import { HeddleError } from '../base/diagnostics.ts';
import { now, repeatEvery } from '../host/clock.ts';
import { beforeThreadsAreJoined, hasThreads, sharedWords, whenNotified } from '../host/threads.ts';
import type { Code } from './code.ts';
import type { Job } from './job.ts';
import { PoolWorker, workerFailure } from './worker.ts';

/** Dispatches often come in a row, and waking a sleeping thread takes a tenth of this. */
const SPIN_MICROSECONDS = 300;
const TICK_MILLISECONDS = 50;
/** After this many ticks in which no worker came free, a job without any gets one of its own. */
const STALLED_TICKS = 4;
const MOST_EXTRA_WORKERS = 8;
/** No short chunk takes this long. Its worker has died, which only a turn of the event loop can show. */
const LONGEST_PAUSE_MILLISECONDS = 2000;
/** Starting a worker takes the calling thread about 2 ms. */
const MOST_STARTS_AT_ONCE = 4;
/** Workers hold on to the heap, so a test runner that loads Heddle anew for each file would pile both up. */
const RETIREMENT_MILLISECONDS = 30_000;

class Pool {
  #workers: PoolWorker[] = [];
  /** Oldest first. */
  readonly #pending = new Set<Job>();
  #runWithoutWorkers: ((job: Job) => void) | undefined;
  #bellWord: Int32Array | undefined;
  #listening = false;
  #stopWatching: (() => void) | undefined;
  #stopRetiring: (() => void) | undefined;
  #usedLately = false;
  #stalledTicks = 0;
  /** Why a thread last could not be started. */
  #startFailure: unknown;

  get size(): number {
    return this.#workers.length;
  }

  get hasReadyWorker(): boolean {
    return this.#workers.some((worker) => worker.ready);
  }

  /** Whether it has no workers and never will, as in a page that is not isolated or whose policy forbids them. */
  get isBarred(): boolean {
    return this.size === 0 && !hasThreads();
  }

  get hasPendingJobs(): boolean {
    return this.#pending.size > 0;
  }

  /** Moves towards having `count` workers. Where the system refuses threads, it stays smaller. */
  grow(count: number): void {
    const size = Math.min(count, this.size + MOST_STARTS_AT_ONCE);
    if (size <= this.size || !hasThreads()) return;
    this.#stopRetiring ??= repeatEvery(RETIREMENT_MILLISECONDS, this.#retireIfIdle, { keepAlive: false });
    try {
      while (this.size < size) this.#workers.push(new PoolWorker(this.#bell, this.#onWorkerEnd));
    } catch (error) {
      this.#startFailure = error;
    }
  }

  /** Offers the job to those of the first `count` workers that are free, so jobs together use no more threads. */
  recruit(job: Job, count: number): void {
    for (let index = 0; index < count && index < this.size; index++) {
      const worker = this.#workers[index];
      this.#usedLately = true;
      // With as many workers as threads, one sleeps at once to leave a core to the calling thread.
      const spins = index === 0 || index < job.plan.threads - 1;
      if (!worker.job) worker.offer(job, spins ? SPIN_MICROSECONDS : 0);
    }
  }

  /** Frees the workers that are done with the job, and says whether it has none left. */
  release(job: Job): boolean {
    if (job.workers === 0) return true;
    for (const worker of this.#workers) if (worker.job === job && worker.release()) this.#stalledTicks = 0;
    return job.workers === 0;
  }

  /** Blocks until no worker is in the job's code, or will enter it. Its chunks must be short. */
  pause(job: Job): void {
    job.setPaused(true);
    let deadline: number | undefined;
    for (;;) {
      const rings = Atomics.load(this.#bell, 0);
      if (this.release(job) || !this.#workers.some((worker) => worker.job === job && worker.working)) break;
      if (now() > (deadline ??= now() + LONGEST_PAUSE_MILLISECONDS)) break;
      Atomics.wait(this.#bell, 0, rings, TICK_MILLISECONDS);
    }
    this.release(job);
  }

  /**
   * Takes over a job that is not finished, and ends it in time. The calling thread's slices are not its business: it
   * hands the job to `runWithoutWorkers` if it turns out to be barred.
   */
  adopt(job: Job, runWithoutWorkers: (job: Job) => void): void {
    this.#runWithoutWorkers = runWithoutWorkers;
    this.#pending.add(job);
    job.listenForAbort(this.review);
    this.#stopWatching ??= this.#watch();
    this.review();
  }

  /** Ends the jobs that are over, and gives free workers to those that depend on them. */
  readonly review = (): void => {
    const rings = Atomics.load(this.#bell, 0);
    for (const worker of this.#workers) if (worker.job && this.#pending.has(worker.job)) this.release(worker.job);
    for (const job of this.#pending) {
      if (!job.callerRuns && !job.exhausted) this.#staff(job, job.plan.threads);
      if (!job.exhausted || !this.release(job)) continue;
      this.#pending.delete(job);
      job.end();
    }
    if (this.hasPendingJobs) this.#listen(rings);
    else {
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    }
  };

  forget(code: Code): void {
    for (const worker of this.#workers) worker.forget(code);
  }

  get #bell(): Int32Array {
    return (this.#bellWord ??= sharedWords(1));
  }

  /** Nothing can interrupt a thread in native code, so an exit would wait for ever unless the jobs were cancelled. */
  #watch(): () => void {
    const stopTicking = repeatEvery(TICK_MILLISECONDS, this.#tick, { keepAlive: true });
    const stopGuarding = beforeThreadsAreJoined(() => {
      for (const job of this.#pending) job.fail(new HeddleError('aborted', 'the process is exiting'));
    });
    return () => {
      stopTicking();
      stopGuarding();
    };
  }

  #listen(rings: number): void {
    if (this.#listening || this.size === 0) return;
    this.#listening = true;
    void whenNotified(this.#bell, 0, rings).then(() => {
      this.#listening = false;
      this.review();
    });
  }

  #staff(job: Job, count: number): void {
    try {
      this.grow(count);
      if (this.isBarred) this.#runWithoutWorkers?.(job);
      else if (this.size === 0) throw workerFailure('no worker thread could be started', this.#startFailure);
      else this.recruit(job, count);
    } catch (error) {
      job.fail(error);
    }
  }

  readonly #tick = (): void => {
    for (const job of this.#pending) if (!job.callerRuns) job.reportProgress();
    if (++this.#stalledTicks >= STALLED_TICKS) this.#relieveStall();
    this.review();
  };

  /** One program's endless loop must not hold up another's work. */
  #relieveStall(): void {
    for (const job of this.#pending) {
      if (job.callerRuns || job.workers > 0 || job.exhausted) continue;
      const free = this.#workers.findIndex((worker) => !worker.job);
      this.#staff(job, Math.min((free < 0 ? this.size : free) + 1, job.plan.threads + MOST_EXTRA_WORKERS));
      this.#stalledTicks = 0;
      return;
    }
  }

  readonly #retireIfIdle = (): void => {
    const needed = this.#usedLately || this.hasPendingJobs;
    this.#usedLately = false;
    if (needed) return;
    for (const worker of this.#workers.splice(0)) worker.stop();
    this.#stopRetiring?.();
    this.#stopRetiring = undefined;
  };

  /** A job survives a worker that owed it nothing, unless it depends on workers and they cannot start. */
  readonly #onWorkerEnd = (ended: PoolWorker, cause: unknown): void => {
    this.#workers = this.#workers.filter((worker) => worker !== ended);
    const { job } = ended;
    if (!job) return;
    job.workers--;
    if (ended.owesWork) job.fail(workerFailure('a worker thread ended while it had work', cause));
    else if (!ended.ready && !job.callerRuns && hasThreads())
      job.fail(workerFailure('a worker thread did not start', cause));
    this.review();
  };
}

export const pool = new Pool();
