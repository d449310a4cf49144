/** What the runtime needs to know of the browser and the machine. */
import type * as host from '../system.ts';
import { hasThreads } from './threads.ts';

export const environmentVariable: typeof host.environmentVariable = () => undefined;

export const userCacheFolder: typeof host.userCacheFolder = () => undefined;

export const processorCount: typeof host.processorCount = () => (hasThreads() && navigator.hardwareConcurrency) || 1;

/** No browser has to name its processor, but only x86 sets the sign of a NaN that it makes. */
export const vectorRegisterCount: typeof host.vectorRegisterCount = () => {
  const number = Float32Array.of(Infinity);
  number[0] -= number[0];
  return new Int32Array(number.buffer)[0] < 0 ? 16 : 32;
};

export const printText: typeof host.printText = (text, isCut, stream = 'stdout') => {
  // The console ends each message with a line break of its own, and would read a first argument as a format.
  if (text) console[stream === 'stdout' ? 'log' : 'warn']('%s', text.replace(/\n$/, ''));
  if (isCut) console.warn('the kernel printed more than is kept');
};
