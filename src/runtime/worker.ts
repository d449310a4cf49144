/** The pool's handle on one worker thread. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Thread } from '../host/threads.ts';
import { sharedWords, startThread } from '../host/threads.ts';
import type { Code } from './code.ts';
import { heap } from './heap.ts';
import type { Job } from './job.ts';
import { Scratch } from './scratch.ts';
import type { WorkerData, WorkerMessage } from './worker-source.ts';
import { MAILBOX, STATE, workerSource } from './worker-source.ts';

export function workerFailure(problem: string, cause: unknown): HeddleError {
  return new HeddleError('worker-failed', `${problem}: ${String(cause)}`, { cause });
}

export class PoolWorker {
  /** The job that it has been offered, until it is released from it. */
  job: Job | undefined;
  readonly #mailbox = sharedWords(MAILBOX.size);
  readonly #thread: Thread<WorkerMessage>;
  readonly #scratch = new Scratch();
  readonly #codeIds = new Set<number>();

  constructor(bell: Int32Array, onEnd: (worker: PoolWorker, cause: unknown) => void) {
    const data: WorkerData = { memory: heap.memory, mailbox: this.#mailbox, bell };
    this.#thread = startThread(workerSource(), data, {
      // It cannot end while it is in native code, so that code has to be cancelled.
      onStopping: (cause) => {
        if (this.working) this.job?.fail(workerFailure('a worker thread ended while it had work', cause));
      },
      onEnd: (cause) => {
        this.#scratch.free();
        onEnd(this, cause);
      },
    });
  }

  get ready(): boolean {
    return Atomics.load(this.#mailbox, MAILBOX.ready) !== 0;
  }

  /** Whether it may be inside its job's code. */
  get working(): boolean {
    return Atomics.load(this.#mailbox, MAILBOX.state) === STATE.working;
  }

  /** Whether it has accepted its job and not finished its share. */
  get owesWork(): boolean {
    return this.working || Atomics.load(this.#mailbox, MAILBOX.state) === STATE.failed;
  }

  offer(job: Job, spinMicroseconds: number): void {
    const mailbox = this.#mailbox;
    mailbox[MAILBOX.scratch] = this.#scratch.reserve(job.scratchBytes);
    this.#ship(job.code);
    for (const callee of job.callees.codes) this.#ship(callee);
    mailbox[MAILBOX.job] = job.address;
    mailbox[MAILBOX.code] = job.code.id;
    mailbox[MAILBOX.heapWords] = heap.words.length;
    mailbox[MAILBOX.spinMicroseconds] = spinMicroseconds;
    mailbox[MAILBOX.busyMicroseconds] = 0;
    this.job = job;
    job.workers++;
    Atomics.store(mailbox, MAILBOX.state, STATE.offered);
    Atomics.notify(mailbox, MAILBOX.state);
  }

  #ship({ id, compiled }: Code): void {
    if (this.#codeIds.has(id)) return;
    this.#post({ id, linker: compiled.linker, shipment: compiled.shipment });
    this.#codeIds.add(id);
  }

  #post(message: WorkerMessage): void {
    this.#thread.post(message);
    Atomics.add(this.#mailbox, MAILBOX.messages, 1);
  }

  /**
   * Frees the worker if it has left its job, or has not yet accepted one that needs it no more, and says whether
   * it did. One that has failed stays with its job until its thread's end tells why.
   */
  release(): boolean {
    const { job } = this;
    if (!job) return false;
    const mailbox = this.#mailbox;
    if (!job.claimable) Atomics.compareExchange(mailbox, MAILBOX.state, STATE.offered, STATE.idle);
    if (Atomics.load(mailbox, MAILBOX.state) !== STATE.idle) return false;
    job.busyMilliseconds += mailbox[MAILBOX.busyMicroseconds] / 1000;
    job.workers--;
    this.job = undefined;
    this.#scratch.trim();
    return true;
  }

  stop(): void {
    this.#thread.stop();
  }

  forget({ id }: Code): void {
    if (!this.#codeIds.delete(id)) return;
    this.#post({ id });
    Atomics.notify(this.#mailbox, MAILBOX.state);
  }
}
