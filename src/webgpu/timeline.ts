/**
 * The queue's timeline. Commands run in order, and at once while nothing is waiting, so that small work is finished
 * when `submit` returns and costs no turn of the event loop.
 */
import { now } from '../host/clock.ts';
import { spend, takeTurn } from './turns.ts';

/** Gives a promise if its work goes on after it returns. The signal asks it to stop. */
export type Command = (signal: AbortSignal) => Promise<void> | void;

interface Step {
  readonly command: Command;
  /** Whether it runs even after work was stopped. */
  readonly always: boolean;
  next: Step | undefined;
}

export class Timeline {
  readonly #controller = new AbortController();
  readonly #signal = this.#controller.signal;
  readonly #onFailure: (thrown: unknown) => void;
  #stopped = false;
  /** A step stays here until it has ended, which keeps the buffers that it uses from being collected. */
  #first: Step | undefined;
  #last: Step | undefined;

  constructor(onFailure: (thrown: unknown) => void) {
    this.#onFailure = onFailure;
  }

  get idle(): boolean {
    return this.#first === undefined;
  }

  run(commands: readonly Command[]): void {
    const { idle } = this;
    for (const command of commands) this.#append(command, false);
    if (idle) this.#drain();
  }

  /** Calls back once all that was given so far has ended or been dropped, which may be now. */
  afterWork(callback: () => void): void {
    if (this.idle) callback();
    else this.#append(callback, true);
  }

  workDone(): Promise<void> {
    // The turn is a step, so that later waits stay behind this one.
    if (this.idle && spend()) this.run([takeTurn]);
    return this.idle ? Promise.resolve() : new Promise((resolve) => this.#append(() => resolve(), true));
  }

  /** Interrupts the command that is running, and drops all others. */
  stop(): void {
    this.#stopped = true;
    this.#controller.abort();
  }

  #append(command: Command, always: boolean): void {
    const step: Step = { command, always, next: undefined };
    if (this.#last) this.#last.next = step;
    else this.#first = step;
    this.#last = step;
  }

  #drain(): void {
    let time = now();
    for (let step = this.#first; step; step = this.#advance()) {
      const running = this.#start(step);
      const before = time;
      time = now();
      const waiting = running ?? (spend(time - before) ? takeTurn() : undefined);
      if (!waiting) continue;
      void waiting.then(this.#resume, (thrown: unknown) => {
        this.#onFailure(thrown);
        this.#resume();
      });
      return;
    }
  }

  #start({ command, always }: Step): Promise<void> | void {
    if (this.#stopped && !always) return;
    try {
      return command(this.#signal);
    } catch (thrown) {
      this.#onFailure(thrown);
    }
  }

  #advance(): Step | undefined {
    this.#first = this.#first?.next;
    if (!this.#first) this.#last = undefined;
    return this.#first;
  }

  readonly #resume = (): void => {
    this.#advance();
    this.#drain();
  };
}
