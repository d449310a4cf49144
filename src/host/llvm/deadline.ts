/** Nothing interrupts LLVM while it compiles, so only another thread can keep a deadline, by ending the process. */
import type * as FileSystem from 'node:fs';
import type { ThreadScope } from '../threads.ts';
import { startThread } from '../threads.ts';
import type { Koffi } from './koffi.ts';
import { loadKoffi } from './koffi.ts';

export interface Ending {
  /** On the clock of `now`. */
  readonly time: number;
  /** For standard error. */
  readonly message: string;
  readonly status: number;
}

/** A thread runs this function's text. There, `process.exit` would end only the thread. */
function awaitEnding(scope: ThreadScope<Ending & { koffiPath: string }, never>): void {
  const { time, message, status, koffiPath } = scope.data;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time - scope.now());
  const exit = (scope.require(koffiPath) as Koffi).load(null).func('void _exit(int)');
  (scope.require('node:fs') as typeof FileSystem).writeSync(2, message);
  exit(status);
}

/** The result calls it off. */
export function scheduleEnding(ending: Ending): () => void {
  const thread = startThread(awaitEnding.toString(), { ...ending, koffiPath: loadKoffi().path });
  return () => thread.stop();
}
