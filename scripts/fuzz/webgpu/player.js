/** Makes a script's calls, and throws if anything comes out that the specification does not allow. */
import { setImmediate, setTimeout } from 'node:timers/promises';
import { create, globals } from '../../../src/webgpu/index.ts';
import { secondsOf } from '../sandbox.js';
import { Canaries } from './canaries.js';
import { ODD_VALUES, randomWords } from './values.js';

/** Beside the `TypeError` of an argument that cannot be converted. */
const EXCEPTIONS = {
  createBuffer: ['RangeError'],
  createComputePipelineAsync: ['GPUPipelineError'],
  createRenderPipelineAsync: ['GPUPipelineError'],
  getMappedRange: ['OperationError'],
  mapAsync: ['OperationError', 'AbortError'],
  popErrorScope: ['OperationError'],
  setBindGroup: ['RangeError'],
  writeBuffer: ['OperationError'],
};

/** An engine's words for a bug, which may come in a `TypeError` or a `RangeError` too. */
const BUG_WORDING = /Cannot (read|set|destructure)|is not (a function|iterable)|Invalid \w+ (array )?length|call stack/;
/** Of processor time. A valid draw of four billion vertices is then stopped, by destroying its device. */
const MOST_SECONDS_WAITING = 0.5;

class Missing extends Error {}

async function requestDevice(descriptor, flags) {
  return (await create(flags).requestAdapter()).requestDevice(descriptor);
}

export class Player {
  #objects = new Map();
  #devices = [];
  #promises = [];
  #faults = [];
  #canaries;

  async play(calls) {
    this.#canaries = new Canaries(await requestDevice());
    try {
      for (const call of calls) await this.#perform(call);
      await this.#waitFor(this.#allWork());
      await this.#canaries.check();
    } finally {
      await this.#close();
    }
    if (this.#faults.length > 0) throw this.#faults[0];
  }

  async #open({ gives, given }) {
    const device = await requestDevice(...given);
    device.onuncapturederror = (event) => {
      event.preventDefault();
      this.#judgeResult(event.error);
    };
    this.#objects.set(gives, device).set(`${gives}.queue`, device.queue);
    this.#devices.push(device);
  }

  #object(name) {
    if (!this.#objects.has(name)) throw new Missing();
    return this.#objects.get(name);
  }

  #value(value) {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#value(item));
    if ('object' in value) return this.#object(value.object);
    if ('odd' in value) return ODD_VALUES[value.odd]();
    if ('words' in value) return randomWords(value.words, value.seed);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, this.#value(member)]));
  }

  /** A call is left out if it needs an object whose making threw, or was reduced away. */
  async #perform(call) {
    const { on, method, given, gives } = call;
    if (on === 'gpu') return this.#open(call);
    try {
      const result = this.#object(on)[method](...this.#value(given));
      if (method === 'createBuffer' || method === 'createTexture') this.#canaries.add();
      if (!(result instanceof Promise)) return void (gives && this.#objects.set(gives, result));
      const settled = result.then(
        (value) => (gives ? this.#objects.set(gives, value) : this.#judgeResult(value)),
        (error) => this.#judgeException(call, error),
      );
      this.#promises.push(settled);
      if (gives) await this.#waitFor(settled);
    } catch (error) {
      if (!(error instanceof Missing)) this.#judgeException(call, error);
    }
  }

  #judgeResult(result) {
    if (result instanceof globals.GPUInternalError) this.#faults.push(new Error(result.message));
  }

  #judgeException({ method, isSpoiled }, error) {
    const isAllowed = error.name === 'TypeError' ? isSpoiled : EXCEPTIONS[method]?.includes(error.name);
    if (!isAllowed || error.reason === 'internal' || BUG_WORDING.test(error.message))
      this.#faults.push(new Error(`${method} threw ${error.stack}`));
  }

  #allWork() {
    return Promise.all([...this.#promises, ...this.#devices.map(({ queue }) => queue.onSubmittedWorkDone())]);
  }

  async #waitFor(promise) {
    const start = process.cpuUsage();
    const settled = promise.then(() => true);
    while (!(await Promise.race([settled, setTimeout(50, false)])))
      if (secondsOf(process.cpuUsage(start)) > MOST_SECONDS_WAITING) for (const each of this.#devices) each.destroy();
  }

  async #close() {
    this.#canaries.destroy();
    for (const device of this.#devices) {
      device.destroy();
      const { reason, message } = await device.lost;
      if (reason !== 'destroyed') this.#faults.push(new Error(`the device was lost: ${message}`));
    }
    await this.#allWork();
    await setImmediate();
  }
}
