import type { Answer, Question, Services } from '../protocol.ts';

type Result<Service extends keyof Services> = Awaited<ReturnType<Services[Service]>>;

interface Pending {
  readonly since: number;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: Error) => void;
}

/** A worker that starts when it is first asked something, and again after it has been stopped. */
export class Remote {
  readonly #pending = new Map<number, Pending>();
  #worker: Worker | undefined;
  #lastId = 0;

  /** For how many milliseconds the oldest open question has waited, if there is one. */
  get busyFor(): number | undefined {
    for (const { since } of this.#pending.values()) return performance.now() - since;
    return undefined;
  }

  /** Gives `undefined` if the worker is stopped first. */
  ask<Service extends keyof Services>(service: Service, ...parameters: Parameters<Services[Service]>) {
    const question: Question = { id: ++this.#lastId, service, parameters };
    return new Promise<unknown>((resolve, reject) => {
      this.#pending.set(question.id, { since: performance.now(), resolve, reject });
      (this.#worker ??= this.#start()).postMessage(question);
    }) as Promise<Result<Service> | undefined>;
  }

  /** Ends it whatever it is doing, and with it the threads that it started. */
  stop(failure?: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { resolve, reject } of this.#pending.values()) {
      if (failure) reject(failure);
      else resolve(undefined);
    }
    this.#pending.clear();
  }

  #start(): Worker {
    const worker = new Worker(new URL('worker.js', document.baseURI));
    worker.onerror = ({ message }) => this.stop(new Error(`the worker failed: ${message || 'it could not be loaded'}`));
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      const pending = this.#pending.get(data.id);
      this.#pending.delete(data.id);
      if ('failure' in data) pending?.reject(new Error(data.failure));
      else pending?.resolve(data.result);
    };
    return worker;
  }
}
