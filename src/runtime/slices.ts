/**
 * The calling thread's time. However many dispatches there are, and however they follow each other, they compute for
 * only one slice before the event loop gets a turn.
 */
import { afterTurn, now } from '../host/clock.ts';

/** Works until about the deadline, and says whether it is finished. It must not throw. */
export type Task = (deadline: number) => boolean;

const SLICE_MILLISECONDS = 4;
/** Stands for the work around a task, which would otherwise let a stream of tiny ones hold the thread. */
const LEAST_CHARGE = 0.005;

let remaining = SLICE_MILLISECONDS;
const waiting = new Set<Task>();

/** Runs a task now as far as the slice allows, and then in later turns until it is finished. */
export function runInSlices(task: Task): void {
  if (remaining > 0 && runCharged(task)) return;
  if (waiting.size === 0) afterTurn(runSlice);
  waiting.add(task);
}

/** For a shortcut that takes the calling thread's time. Without time, the event loop gets its turn instead. */
export function runIfTimeIsLeft(action: () => void): void {
  if (remaining <= 0) runInSlices(() => true);
  else runAtOnce(action);
}

/** For what cannot wait. Its time comes out of the slice all the same. */
export function runAtOnce(action: () => void): void {
  runCharged(() => {
    action();
    return true;
  });
}

function runCharged(task: Task): boolean {
  const start = now();
  const finished = task(start + remaining);
  remaining -= now() - start + LEAST_CHARGE;
  return finished;
}

function runSlice(): void {
  remaining = SLICE_MILLISECONDS;
  for (const task of waiting) {
    const finished = runCharged(task);
    waiting.delete(task);
    if (!finished) waiting.add(task);
    if (remaining <= 0) break;
  }
  if (waiting.size > 0) afterTurn(runSlice);
}
