/** Time and turns of the event loop. They bypass the globals, which a test runner's fake timers replace. */
import { builtin } from './system.ts';

const { hrtime } = builtin('node:process');
const { setImmediate, setInterval, clearInterval } = builtin('node:timers');

/** Milliseconds from some fixed moment. */
export function now(): number {
  const time = hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}

/** Calls back once the event loop has had a turn. */
export function afterTurn(callback: () => void): void {
  setImmediate(callback);
}

/** Calls back again and again, until the function that it returns is called. */
export function repeatEvery(
  milliseconds: number,
  callback: () => void,
  { keepAlive }: { keepAlive: boolean },
): () => void {
  const timer = setInterval(callback, milliseconds);
  if (!keepAlive) timer.unref();
  return () => {
    clearInterval(timer);
  };
}
