/** A process that checks inputs, and is replaced when one of them ends it. */
import { fork } from 'node:child_process';

/** A large nursery saves time, since all that a check allocates dies young. */
const NODE_FLAGS = ['--max-old-space-size=2048', '--min-semi-space-size=32', '--stack-trace-limit=16'];
const KEPT_OUTPUT = 4000;

export const secondsOf = ({ user, system }) => (user + system) / 1e6;

export class Sandbox {
  #script;
  #arguments;
  #child;
  #settle;
  #secondsOfEnded = 0;
  #secondsOfChild = 0;

  /** The script, with these arguments, must call `serve`. */
  constructor(script, args) {
    this.#script = script;
    this.#arguments = args;
  }

  /** The processor time of all checks that were answered. */
  get seconds() {
    return this.#secondsOfEnded + this.#secondsOfChild;
  }

  /**
   * A case is `{ input, choices }`, of which the second seeds the check's own choices. Resolves to `{}` if it is
   * accepted, to `{ refusal }` with the message, or to `{ fault: { signature, description, isFatal } }`.
   */
  check(testCase) {
    return new Promise((resolve) => {
      this.#settle = resolve;
      // If the process has just died, its end is the answer.
      (this.#child ??= this.#start()).send(testCase, () => undefined);
    });
  }

  close() {
    this.#child?.kill('SIGKILL');
  }

  #start() {
    const child = fork(this.#script, this.#arguments, {
      execArgv: NODE_FLAGS,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    let output = '';
    child.stderr.on('data', (text) => (output = (output + text).slice(-KEPT_OUTPUT)));
    child.on('message', ({ outcome, usage }) => {
      this.#secondsOfChild = secondsOf(usage);
      this.#settle(outcome);
    });
    child.on('close', (status, signal) => {
      [this.#child, this.#secondsOfEnded, this.#secondsOfChild] = [undefined, this.seconds, 0];
      const [, signature = `the process ended with ${signal ?? status}`] = /FATAL ERROR: (.*)/.exec(output) ?? [];
      this.#settle({ fault: { signature, description: `${signature}\n${output}`, isFatal: true } });
    });
    return child;
  }
}
