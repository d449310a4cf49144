/** Web Workers. They can share memory only where the page is cross-origin isolated. */
import type * as host from '../threads.ts';

const waitingAtomics = Atomics as Partial<host.WaitingAtomics>;

/** Without `waitAsync`, a worker's notice comes as a message. These wait for the next. */
const listeners: (() => void)[] = [];
let isRefused = false;

/** False too once a worker has failed to start, as it does where the page's security policy forbids it. */
export const hasThreads: typeof host.hasThreads = () =>
  !isRefused && globalThis.crossOriginIsolated && typeof Worker === 'function';

export const sharedWords: typeof host.sharedWords = (count) =>
  globalThis.crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(count * 4)) : new Int32Array(count);

/** The first message is the thread's data, and the worker answers it to show that it has started. */
const program = (source: string) => `'use strict';
const main = ${source};
const inbox = [];
let arrived = 0;
let scope;
onmessage = ({ data }) => {
  if (scope) {
    inbox.push(data);
    arrived++;
  } else {
    scope = {
      data,
      receive: () => inbox.shift(),
      haveArrived: (count) => arrived - count >= 0,
      notify: ${waitingAtomics.waitAsync ? 'Atomics.notify' : '() => postMessage(0)'},
      now: () => performance.now(),
    };
    postMessage(0);
  }
  main(scope);
};
onmessageerror = () => {
  throw new Error('a message could not be read');
};`;

export const startThread: typeof host.startThread = (source, data, { onEnd } = {}) => {
  const worker = startWorker(program(source), data);
  let hasStarted = false;
  const end = (cause: Error): void => {
    worker.onerror = null;
    worker.terminate();
    onEnd?.(cause);
  };
  worker.onmessage = () => {
    hasStarted = true;
    for (const listener of listeners.splice(0)) listener();
  };
  worker.onerror = (event) => {
    event.preventDefault();
    if (!hasStarted) giveUpThreads();
    end(new Error(event.message || 'the browser refused the worker'));
  };
  return {
    post: (message) => worker.postMessage(message),
    stop: () => end(new Error('the thread was terminated')),
  };
};

function startWorker(text: string, data: unknown): Worker {
  // Safari reads the Blob only after the constructor returns, so the address is kept until the worker is heard from.
  const address = URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
  const revoke = () => URL.revokeObjectURL(address);
  try {
    const worker = new Worker(address, { name: 'heddle' });
    for (const type of ['message', 'error']) worker.addEventListener(type, revoke, { once: true });
    worker.postMessage(data);
    return worker;
  } catch (error) {
    revoke();
    giveUpThreads();
    throw error;
  }
}

function giveUpThreads(): void {
  if (isRefused) return;
  isRefused = true;
  console.warn(
    'Heddle could not start a worker, so kernels run on this thread. A Content-Security-Policy needs worker-src blob:',
  );
}

/** A page's workers end with it, and it does not wait for them. */
export const beforeThreadsAreJoined: typeof host.beforeThreadsAreJoined = () => () => undefined;

export const whenNotified: typeof host.whenNotified = async (words, index, value) => {
  if (waitingAtomics.waitAsync) await waitingAtomics.waitAsync(words, index, value).value;
  else if (Atomics.load(words, index) === value) await new Promise<void>((resolve) => listeners.push(resolve));
};
