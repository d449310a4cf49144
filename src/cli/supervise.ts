/** Shows a run's progress, and stops the command on Ctrl-C or when its time is up. */
import type { RunOptions } from '../api/index.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { guardBlockingWork } from '../host/blocking.ts';
import { now } from '../host/clock.ts';
import { scheduleEnding } from '../host/llvm/deadline.ts';
import { stopToolsOn } from '../host/tools.ts';
import { finishesWithin } from '../host/watchdog.ts';
import type { Settings } from '../runtime/index.ts';
import { ProgressBar } from './progress.ts';

/** Ctrl-C stopped the run. */
export class Interruption extends Error {}

interface TimeLimit {
  readonly error: HeddleError;
  /** When whatever has not heard the signal is ended by force. */
  readonly end: number;
}

const GRACE_MILLISECONDS = 500;

const controller = new AbortController();
const { signal } = controller;
const interrupt = (): void => controller.abort(new Interruption());
let timeLimit: TimeLimit | undefined;

/** The time counts from here, so it covers outside tools and compiling. */
export function limitTime(seconds: number | undefined): void {
  if (seconds === undefined) return;
  const error = new HeddleError('aborted', `the run timed out after ${seconds} s`);
  timeLimit = { error, end: now() + seconds * 1000 + GRACE_MILLISECONDS };
  setTimeout(() => controller.abort(error), seconds * 1000).unref();
  stopToolsOn(signal);
}

export async function supervise<Outcome>(
  { backend }: Settings,
  start: (controls: Pick<RunOptions, 'onProgress'> & { signal: AbortSignal }) => Outcome,
): Promise<Awaited<Outcome>> {
  const bar = new ProgressBar();
  const nativeLimit = backend === 'llvm' ? timeLimit : undefined;
  const callOffEnding = nativeLimit && endProcessAt(nativeLimit);
  guardBlockingWork((work) => withoutListener(() => (timeLimit && !nativeLimit ? within(timeLimit, work) : work())));
  try {
    const outcome = start({ signal, onProgress: bar.update.bind(bar) });
    process.once('SIGINT', interrupt);
    return await outcome;
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    process.off('SIGINT', interrupt);
    guardBlockingWork(undefined);
    callOffEnding?.();
    bar.stop();
  }
}

/** A listener would not be called until the work was over. Without one, Ctrl-C ends the process at once. */
function withoutListener<Result>(work: () => Result): Result {
  if (!process.listeners('SIGINT').includes(interrupt)) return work();
  process.off('SIGINT', interrupt);
  try {
    return work();
  } finally {
    process.once('SIGINT', interrupt);
  }
}

function within<Result>({ error, end }: TimeLimit, work: () => Result): Result {
  let result: Result | undefined;
  const milliseconds = Math.ceil(end - now());
  if (milliseconds <= 0 || !finishesWithin(milliseconds, () => (result = work()))) throw error;
  return result as Result;
}

function endProcessAt({ error, end }: TimeLimit): () => void {
  return scheduleEnding({ time: end, message: `error: ${error.message}\n`, status: 1 });
}
