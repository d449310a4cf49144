/**
 * The program of a worker. It is made from the text of the functions below, so that it survives bundlers and test
 * runners. They use nothing from outside and define no functions, for which a bundler might call helpers of its own.
 */
import type { ThreadScope } from '../host/threads.ts';
import type { ChunkContext, Entry } from './chunks.ts';
import { CHUNK_MILLISECONDS, JOB, runChunks } from './chunks.ts';
import type { Compiled } from './code.ts';
import { linkNative } from './llvm-engine.ts';
import { linkStrands } from './strands.ts';
import { linkWasm } from './wasm-engine.ts';

/** Word offsets in a worker's mailbox. The pool writes a job's details while the state is `idle`. */
export const MAILBOX = {
  state: 0,
  /** Set by the worker once it has started. */
  ready: 1,
  job: 2,
  code: 3,
  scratch: 4,
  /** The length of the heap in words, which tells the worker that it has grown. */
  heapWords: 5,
  /** How long the worker looks for another job before it sleeps. */
  spinMicroseconds: 6,
  /** Written by the worker: how long it computed for the job. */
  busyMicroseconds: 7,
  /** How many messages have been sent to the worker. */
  messages: 8,
  /** A cache line, so that two mailboxes never share one. */
  size: 16,
} as const;

/** The pool offers a job, and may take the offer back. The worker accepts it, and is idle when it can claim no more. */
export const STATE = { idle: 0, offered: 1, working: 2, failed: 3 } as const;

export interface WorkerData {
  readonly memory: WebAssembly.Memory;
  readonly mailbox: Int32Array;
  /** One word for all workers, which each increments and notifies when it leaves a job. */
  readonly bell: Int32Array;
}

/** Code to keep under an id, or without a linker, code to forget. */
export interface WorkerMessage {
  readonly id: number;
  readonly linker?: Compiled['linker'];
  readonly shipment?: unknown;
}

type Scope = ThreadScope<WorkerData, WorkerMessage>;
type Linker = (
  shipment: unknown,
  memory: WebAssembly.Memory,
  require: Scope['require'],
  entries: Map<number, Entry>,
) => Entry;

interface Parts extends Omit<ChunkContext, 'now'>, Record<Compiled['linker'], Linker> {
  /** By id, the code that the worker has linked. */
  readonly entries: Map<number, Entry>;
  readonly MAILBOX: typeof MAILBOX;
  readonly STATE: typeof STATE;
  readonly runChunks: typeof runChunks;
  readonly readMessages: typeof readMessages;
  readonly acceptJob: typeof acceptJob;
}

function readMessages(scope: Scope, parts: Parts): void {
  const entries = parts.entries;
  for (let message = scope.receive(); message; message = scope.receive()) {
    if (message.linker === undefined) entries.delete(message.id);
    else {
      const link = parts[message.linker];
      entries.set(message.id, link(message.shipment, scope.data.memory, scope.require, entries));
    }
  }
}

/** Spins for a while and then sleeps. Gives false if it is woken without a job. */
function acceptJob(scope: Scope, parts: Parts): boolean {
  const mailbox = scope.data.mailbox;
  const state = parts.MAILBOX.state;
  const until = scope.now() + mailbox[parts.MAILBOX.spinMicroseconds] / 1000;
  for (let spins = 0; Atomics.load(mailbox, state) === parts.STATE.idle; spins++) {
    if (spins % 64 !== 0 || scope.now() < until) continue;
    Atomics.wait(mailbox, state, parts.STATE.idle);
    break;
  }
  return Atomics.compareExchange(mailbox, state, parts.STATE.offered, parts.STATE.working) === parts.STATE.offered;
}

/** Returns only to let a message in, and then goes on from there when it is called again. */
function serve(scope: Scope, parts: Parts): void {
  const fields = parts.MAILBOX;
  const mailbox = scope.data.mailbox;
  const context = { JOB: parts.JOB, chunkMilliseconds: parts.chunkMilliseconds, now: scope.now };
  let messagesRead = 0;
  let words = new Int32Array(0);
  Atomics.store(mailbox, fields.ready, 1);
  for (;;) {
    const hasJob = Atomics.load(mailbox, fields.state) === parts.STATE.working || parts.acceptJob(scope, parts);
    const messages = Atomics.load(mailbox, fields.messages);
    if (!scope.haveArrived(messages)) return;
    if (!hasJob) {
      parts.readMessages(scope, parts);
      continue;
    }
    let outcome: number = parts.STATE.failed;
    try {
      if (messages !== messagesRead) parts.readMessages(scope, parts);
      messagesRead = messages;
      if (words.length < mailbox[fields.heapWords]) {
        // Growing by nothing brings this thread's idea of the size up to date at once.
        scope.data.memory.grow(0);
        words = new Int32Array(scope.data.memory.buffer);
      }
      const entry = parts.entries.get(mailbox[fields.code]) as Entry;
      const job = mailbox[fields.job] >>> 0;
      const busy = parts.runChunks(context, words, job, entry, mailbox[fields.scratch] >>> 0, Infinity);
      mailbox[fields.busyMicroseconds] = Math.min(busy * 1000, 0x7fffffff);
      outcome = parts.STATE.idle;
    } finally {
      Atomics.store(mailbox, fields.state, outcome);
      Atomics.add(scope.data.bell, 0, 1);
      scope.notify(scope.data.bell, 0);
    }
  }
}

export function workerSource(): string {
  const data = JSON.stringify({ JOB, MAILBOX, STATE, chunkMilliseconds: CHUNK_MILLISECONDS });
  const linkers = { wasm: linkWasm, native: linkNative, strands: linkStrands };
  const functions = Object.entries({ ...linkers, runChunks, readMessages, acceptJob }).map(
    ([name, part]) => `${name}: ${part.toString()}`,
  );
  const parts = `{ ...${data}, ${functions.join(', ')}, entries: new Map() }`;
  return `((parts) => (scope) => (${serve.toString()})(scope, parts))(${parts})`;
}
