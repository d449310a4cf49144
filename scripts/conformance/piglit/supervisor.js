import { fork } from 'node:child_process';

/** Hands files to a child process, and replaces it when it crashes or hangs. */
export class Supervisor {
  #child;
  #options;

  constructor(options) {
    this.#options = options;
  }

  /** The outcome of each of the file's `count` tests: `{ failure, isLenient }`. */
  async run(path, count) {
    const outcomes = [];
    while (outcomes.length < count) await this.#resume(path, count, outcomes);
    return outcomes;
  }

  stop() {
    this.#child?.removeAllListeners().kill('SIGKILL');
    this.#child = undefined;
  }

  /** Goes on until the file is finished or a test has cost the child. */
  #resume(path, count, outcomes) {
    const { root, settings, seconds } = this.#options;
    // Build options name folders from piglit's root.
    const child = (this.#child ??= fork(process.argv[1], ['--child'], { cwd: root }));
    return new Promise((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        child.removeAllListeners();
        resolve();
      };
      const lose = (failure) => {
        outcomes.push({ failure });
        this.stop();
        finish();
      };
      const timer = setTimeout(() => lose({ cause: `took over ${seconds} s` }), seconds * 1000);
      child.on('exit', (status, signal) => lose({ cause: 'crashed', detail: `ended with ${signal ?? status}` }));
      child.on('message', (outcome) => (outcomes.push(outcome) < count ? timer.refresh() : finish()));
      child.send({ path, first: outcomes.length, settings });
    });
  }
}
