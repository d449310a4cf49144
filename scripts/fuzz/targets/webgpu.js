/** Sequences of WebGPU calls, with one call to a line. */
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { heap } from '../../../src/runtime/index.ts';
import { removeRuns } from '../reduction.js';
import { Player } from '../webgpu/player.js';
import { randomSequence } from '../webgpu/sequence.js';
import { spoil } from '../webgpu/spoiling.js';

/** The runtime keeps some memory for the next kernel, so only a sequence that takes more every time has a leak. */
const PLAYS_TO_PROVE_A_LEAK = 4;
/** Compiling costs most, and these share their shaders. */
const SPOILINGS = 20;

export const extension = 'jsonl';
export const patience = 30;

const encode = (calls) => Buffer.from(calls.map((call) => `${JSON.stringify(call)}\n`).join(''));
const decode = (input) => (Buffer.from(input).toString().match(/.+/g) ?? []).map((line) => JSON.parse(line));

export function* inputs(random) {
  for (;;) {
    const valid = encode(randomSequence(random));
    yield valid;
    for (let turn = 0; turn < SPOILINGS; turn++) yield encode(spoil(random, decode(valid)));
  }
}

/** A kernel's constants stay in the heap until it is collected. */
async function collect() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  await setImmediate();
}

export async function check(input) {
  const calls = decode(input);
  for (let play = 0; play < PLAYS_TO_PROVE_A_LEAK; play++) {
    const level = heap.allocatedBytes;
    await new Player().play(calls);
    if (heap.allocatedBytes > level) await collect();
    if (heap.allocatedBytes <= level) return;
  }
  throw new Error('the heap grows each time the calls are made');
}

export async function reduce(input, stillFails) {
  return encode(await removeRuns(decode(input), (calls) => stillFails(encode(calls))));
}
