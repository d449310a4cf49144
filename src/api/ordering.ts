/**
 * Runs that share memory take place in the order of their calls, unless all of them only read it. Without that, the
 * outcome of two runs that are not awaited in turn would depend on which arrays the back end copies.
 */
import { onAbort } from '../base/aborting.ts';

export interface Use {
  /** A buffer, or an allocation in the heap. */
  readonly store: object;
  readonly writes: boolean;
}

/** Its promises never reject. */
interface Queue {
  lastWrite: Promise<unknown> | undefined;
  everything: Promise<unknown> | undefined;
  runs: number;
  onIdle?: () => void;
}

const queues = new WeakMap<object, Queue>();

/** Calls `start` at once if nothing stands in its way. An abort ends the wait, and `start` must then throw. */
export function inOrder(
  uses: readonly Use[],
  signal: AbortSignal | undefined,
  start: () => Promise<void> | undefined,
): Promise<void> | undefined {
  const earlier = uses.flatMap(({ store, writes }) => queues.get(store)?.[writes ? 'everything' : 'lastWrite'] ?? []);
  const turn = earlier.length > 0 ? Promise.all(earlier) : undefined;
  const run = turn ? untilAborted(turn, signal).then(start) : start();
  if (!run) return undefined;
  const left = run.finally(() => {
    for (const { store } of uses) leave(store);
  });
  const ended = Promise.allSettled([turn, left]).then(() => undefined);
  for (const use of uses) enter(use, ended);
  return left;
}

/** Calls back, at once if it can, when no run uses the store. */
export function whenUnused(store: object, callback: () => void): void {
  const queue = queues.get(store);
  if (queue) queue.onIdle = callback;
  else callback();
}

function enter({ store, writes }: Use, ended: Promise<void>): void {
  let queue = queues.get(store);
  if (!queue) queues.set(store, (queue = { lastWrite: undefined, everything: undefined, runs: 0 }));
  queue.runs++;
  queue.everything = writes ? ended : Promise.all([queue.everything, ended]).then(() => undefined);
  if (writes) queue.lastWrite = ended;
}

function leave(store: object): void {
  const queue = queues.get(store);
  if (!queue || --queue.runs > 0) return;
  queues.delete(store);
  queue.onIdle?.();
}

function untilAborted(promise: Promise<unknown>, signal: AbortSignal | undefined): Promise<unknown> {
  if (!signal) return promise;
  if (signal.aborted) return Promise.resolve();
  return new Promise<void>((resolve) => {
    const stop = (): void => {
      stopListening();
      resolve();
    };
    const stopListening = onAbort(signal, stop);
    void promise.then(stop);
  });
}
