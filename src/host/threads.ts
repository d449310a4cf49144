/** Threads that share memory with this one and never keep the process alive. */
import { builtin } from './system.ts';

/** What the host gives to the code in a thread. */
export interface ThreadScope<Data, Message> {
  readonly data: Data;
  /** The next message, if one is waiting. */
  readonly receive: () => Message | undefined;
  /**
   * Whether the first `count` messages can be received. A browser delivers them only through the event loop, so if
   * not, the thread's function should return. It is called again when the next one arrives.
   */
  readonly haveArrived: (count: number) => boolean;
  /** Wakes whoever waits for the word. */
  readonly notify: (words: Int32Array, index: number) => void;
  readonly now: () => number;
  readonly require: (path: string) => unknown;
}

export interface Thread<Message> {
  post(message: Message): void;
  stop(): void;
}

export interface ThreadEvents {
  /** It has been told to end. Any code in the process can do that, through the event `worker`. */
  readonly onStopping?: (cause: unknown) => void;
  readonly onEnd?: (cause: unknown) => void;
}

const SCOPE = `(({ workerData, parentPort, receiveMessageOnPort }) => ({
  data: workerData,
  receive: () => receiveMessageOnPort(parentPort)?.message,
  haveArrived: () => true,
  notify: Atomics.notify,
  now() { const time = process.hrtime(); return time[0] * 1e3 + time[1] / 1e6; },
  require,
}))(require('node:worker_threads'))`;

/** Whether the host has threads at all. The system may still refuse one. */
export function hasThreads(): boolean {
  return true;
}

/** Zeros that threads can share. */
export function sharedWords(count: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(count * 4));
}

/** `source` is the text of a function that takes a {@link ThreadScope}. */
export function startThread<Message>(source: string, data: unknown, events: ThreadEvents = {}): Thread<Message> {
  const { Worker } = builtin('node:worker_threads');
  // Without its own flags and environment, the thread would run the program's preloads and loaders again. Without
  // its own streams, it would set up the process's.
  const worker = new Worker(`(${source})(${SCOPE})`, {
    eval: true,
    workerData: data,
    execArgv: [],
    env: {},
    stdout: true,
    stderr: true,
    name: 'heddle',
  });
  let failure: unknown;
  worker.on('error', (error) => (failure = error));
  worker.on('exit', (status) => {
    events.onEnd?.(failure ?? new Error(`the thread ended with status ${status}`));
  });
  const terminate = worker.terminate.bind(worker);
  worker.terminate = () => {
    const ended = terminate();
    events.onStopping?.(new Error('the thread was terminated'));
    return ended;
  };
  worker.unref();
  return {
    post(message) {
      worker.postMessage(message);
    },
    stop() {
      void worker.terminate();
    },
  };
}

/** Calls back if the process exits, just before it waits for its threads, unless the result is called first. */
export function beforeThreadsAreJoined(callback: () => void): () => void {
  const host = builtin('node:process');
  host.on('exit', callback);
  return () => host.off('exit', callback);
}

/** TypeScript's library for ES2023 lacks it. */
export interface WaitingAtomics {
  waitAsync(words: Int32Array, index: number, value: number): { value: Promise<string> | string };
}

/** Resolves once the word differs from `value` or is notified. */
export async function whenNotified(words: Int32Array, index: number, value: number): Promise<void> {
  await (Atomics as unknown as WaitingAtomics).waitAsync(words, index, value).value;
}
