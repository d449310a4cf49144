/** Waiting for an `AbortSignal`. Its waiters share one listener, since Node warns of a leak when a signal has many. */

const waiters = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls back when the signal aborts, unless the result is called first. It must not have aborted already. */
export function onAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = waiters.get(signal) ?? new Set();
  if (callbacks.size === 0) signal.addEventListener('abort', tellWaiters);
  waiters.set(signal, callbacks.add(callback));
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', tellWaiters);
  };
}

function tellWaiters(this: AbortSignal): void {
  for (const callback of waiters.get(this) ?? []) callback();
}
