/** One run of one target. It goes on after a fault, and keeps the first input of each kind. */
import { join } from 'node:path';
import { Random } from '../../test/random/generator/random.js';
import { reduceCase, saveCase } from './faults.js';
import { secondsOf } from './sandbox.js';

const SECONDS_BETWEEN_REPORTS = 10;

export class Campaign {
  #name;
  #target;
  #sandbox;
  #options;
  #started = process.cpuUsage();
  #inputs = 0;
  #accepted = 0;
  #faults = 0;
  #signatures = new Set();

  constructor(name, target, sandbox, options) {
    this.#name = name;
    this.#target = target;
    this.#sandbox = sandbox;
    this.#options = options;
  }

  get #seconds() {
    return this.#sandbox.seconds + secondsOf(process.cpuUsage(this.#started));
  }

  /** Resolves to whether there was a fault. */
  async run() {
    const { seed, count, seconds, corpus } = this.#options;
    const random = new Random(seed);
    const inputs = this.#target.inputs(random, corpus);
    let [wasAccepted, reported] = [false, 0];
    while (this.#inputs < count && this.#seconds < seconds) {
      const { value: input } = await inputs.next(wasAccepted);
      wasAccepted = await this.#try({ input, choices: random.word() });
      if (this.#seconds < reported + SECONDS_BETWEEN_REPORTS) continue;
      reported = this.#seconds;
      this.#report('so far');
    }
    this.#report('in all');
    return this.#faults > 0;
  }

  async #try(testCase) {
    const { fault, refusal } = await this.#sandbox.check(testCase);
    this.#inputs++;
    if (fault) await this.#record(testCase, fault);
    else if (refusal === undefined) this.#accepted++;
    return !fault && refusal === undefined;
  }

  async #record(testCase, fault) {
    const { seed, out, reduces } = this.#options;
    this.#faults++;
    // Nothing tells one hang from another, so each is kept.
    if (this.#signatures.has(fault.signature) && !fault.isFatal) return;
    this.#signatures.add(fault.signature);
    const path = saveCase(join(out, `${this.#name}-${seed}-${this.#inputs}`), this.#target.extension, testCase, fault);
    console.log(`fault: ${fault.signature}\n  ${path}`);
    if (reduces && !fault.isFatal) console.log(`  ${await reduceCase(path, fault, this.#target, this.#sandbox)}`);
  }

  #report(extent) {
    const share = Math.round((100 * this.#accepted) / Math.max(1, this.#inputs));
    const work = `${Math.round(this.#seconds)} s, ${this.#inputs} inputs, ${share}% accepted`;
    const faults = `${this.#faults} faults of ${this.#signatures.size} kinds`;
    console.log(`${this.#name}, seed ${this.#options.seed}, ${extent}: ${work}, ${faults}`);
  }
}
