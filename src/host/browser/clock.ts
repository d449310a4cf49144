/** Time and turns of the event loop, in a page or a worker. */
import type * as host from '../clock.ts';

/** A browser's clock moves in steps of up to a millisecond, and the runtime divides by the times that it measures. */
const LEAST_STEP_MILLISECONDS = 1e-4;

// A test runner's fake timers replace the globals later.
const { setInterval, clearInterval } = globalThis;
const readClock = performance.now.bind(performance);

let latest = 0;

export const now: typeof host.now = () => (latest = Math.max(readClock(), latest + LEAST_STEP_MILLISECONDS));

const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** By a message, because timers that follow each other wait 4 ms, and a second in a hidden tab. */
export const afterTurn: typeof host.afterTurn = (callback) => {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  waiting.push(callback);
  channel.port2.postMessage(undefined);
};

export const repeatEvery: typeof host.repeatEvery = (milliseconds, callback) => {
  const timer = setInterval(callback, milliseconds);
  return () => {
    clearInterval(timer);
  };
};
