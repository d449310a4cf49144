/** Gets a job run: by the calling thread, by workers or by both. */
import { now } from '../host/clock.ts';
import { finishesWithin } from '../host/watchdog.ts';
import type { Job } from './job.ts';
import { pool } from './pool.ts';
import { runAtOnce, runIfTimeIsLeft, runInSlices } from './slices.ts';

/** How long the calling thread looks for workers to finish before it leaves that to the event loop. */
const WAIT_MILLISECONDS = 0.25;
/**
 * A worker takes some 40 ms of a core to start, which slows a cold compile and is wasted on a program with little to
 * compute. So none starts until the calling thread has spent this many milliseconds on work that was meant for them.
 */
const WORK_THAT_EARNS_WORKERS = 8;
const TRIAL_MILLISECONDS = 20;
const MOST_TRIAL_BYTES = 4 << 20;

let unsharedMilliseconds = 0;

/** An `interruptible` job may be tried under a watchdog. */
export function execute(job: Job, interruptible: boolean): Promise<void> | undefined {
  try {
    if (job.plan.callerRuns) runWithCaller(job, job.plan.threads - 1);
    else if (pool.isBarred) runWithoutWorkers(job);
    else if (!interruptible || !tryOnCaller(job)) tryOneWorker(job);
  } catch (error) {
    job.fail(error);
  }
  if (job.exhausted && pool.release(job)) job.end();
  else pool.adopt(job, runWithoutWorkers);
  return job.completion.result();
}

/** Has the workers that are free start on the job, while the calling thread does other work. `execute` must follow. */
export function giveHeadStart(job: Job, otherWork: () => void): void {
  try {
    pool.recruit(job, job.plan.threads - 1);
    runAtOnce(otherWork);
  } catch (error) {
    job.fail(error);
  }
}

function runWithoutWorkers(job: Job): void {
  job.doWithoutWorkers();
  runWithCaller(job, 0);
}

function runWithCaller(job: Job, workers: number): void {
  let adopted = false;
  runInSlices((deadline) => {
    if (!job.exhausted) takeSlice(job, deadline, job.plan.brief && !adopted ? 0 : workers);
    if (adopted && !job.exhausted) job.reportProgress();
    if (adopted && job.exhausted) pool.review();
    return job.exhausted;
  });
  adopted = true;
}

/**
 * Arrays that are used in place could be detached, and their memory freed, by any code that runs in a later turn. So
 * workers touch them only during a slice, which begins by checking that they are still there.
 */
function takeSlice(job: Job, deadline: number, workers: number): void {
  try {
    if (job.bindings.borrowed) {
      job.bindings.checkAttached();
      job.setPaused(false);
    }
    if (unsharedMilliseconds >= WORK_THAT_EARNS_WORKERS) pool.grow(workers);
    pool.recruit(job, workers);
    const milliseconds = job.callerWork()(deadline);
    if (workers > 0) unsharedMilliseconds += milliseconds;
  } catch (error) {
    job.fail(error);
  }
  if (job.bindings.borrowed) pool.pause(job);
  else if (job.exhausted) waitBriefly(job);
}

function waitBriefly(job: Job): void {
  if (pool.release(job)) return;
  const until = now() + WAIT_MILLISECONDS;
  while (!pool.release(job) && now() < until);
}

/** A brief job is over sooner than the event loop could say so. */
function tryOneWorker(job: Job): void {
  if (!job.plan.brief || !pool.hasReadyWorker || pool.hasPendingJobs) return;
  runIfTimeIsLeft(() => {
    pool.recruit(job, 1);
    waitBriefly(job);
  });
}

/**
 * Until a worker is ready, a job that is not proved short is tried on the calling thread under a watchdog. If it does
 * not end in time, what it wrote is undone and it starts again on workers. No other job may be using that memory.
 */
function tryOnCaller(job: Job): boolean {
  if (pool.hasReadyWorker || pool.hasPendingJobs || job.bindings.writableBytes > MOST_TRIAL_BYTES) return false;
  runIfTimeIsLeft(() => {
    if (unsharedMilliseconds >= WORK_THAT_EARNS_WORKERS) pool.grow(job.plan.threads);
    const work = job.callerWork();
    const restore = job.bindings.snapshot();
    const start = now();
    const finished = finishesWithin(TRIAL_MILLISECONDS, () => work(Infinity));
    unsharedMilliseconds += now() - start;
    if (finished) return;
    restore();
    job.rewind();
  });
  return job.exhausted;
}
