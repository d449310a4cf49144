/** Time and turns of the event loop. They bypass the globals, which a test runner's fake timers replace. */
import { builtin } from './system.ts';

const { hrtime } = builtin('node:process');
const timers = builtin('node:timers');
const { setImmediate, setTimeout, clearTimeout } = timers;

/** Milliseconds from some fixed moment. Self-contained but for `hrtime`, so that workers can share its text. */
export function now(): number {
  const time = hrtime();
  return time[0] * 1e3 + time[1] / 1e6;
}

/** Calls back once the event loop has had a turn. */
export function afterTurn(callback: () => void): void {
  setImmediate(callback);
}

/** Calls back after a delay, unless the function that it returns is called first. Never keeps the process alive. */
export function afterDelay(milliseconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, milliseconds).unref();
  return () => clearTimeout(timer);
}
