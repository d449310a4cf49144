import { Presets, SingleBar } from 'cli-progress';

/** A run that ends sooner shows no bar. */
const QUIET_MILLISECONDS = 250;

/** A bar on standard error, if that is a terminal. It leaves nothing behind. */
export class ProgressBar {
  readonly #start = performance.now();
  #bar: SingleBar | undefined;

  update(done: number, total: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#start < QUIET_MILLISECONDS) return;
    if (!this.#bar) {
      const format = '{bar} {percentage}% of {total} workgroups';
      this.#bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
      this.#bar.start(total, done);
    }
    this.#bar.update(done);
  }

  stop(): void {
    this.#bar?.stop();
  }
}
