// Functions over arrays: a graph against JavaScript and against its nodes one by one, masks, `call`, and copies.
//
//     npm run bench:functions [-- backend...]
import assert from 'node:assert/strict';
import { alloc, compile, describeEnvironment, free } from '../dist/index.js';
import { nodeByNode } from './functions/node-by-node.mjs';
import { terrain, terrainByHand } from './functions/terrain.mjs';
import { leastTimes } from './lib/turns.mjs';

const COUNT = 1_000_000;
/** Every side is timed in the code that it settles on, which a short map would take longer than this run to earn. */
const EFFORT = 'full';
const CALLS = 10_000;
const WIDTHS = { height: 1, color: 4 };
/** JavaScript computes in double precision. */
const TOLERANCE = 1e-3;

let state = 1;
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;

const outputsFrom = (make) => ({ height: make(COUNT * WIDTHS.height), color: make(COUNT * WIDTHS.color) });
const floats = (length) => alloc(Float32Array, length);
const everyIndex = () => Uint32Array.from({ length: COUNT }, (_, index) => index);

function allocated(values) {
  const array = alloc(values.constructor, values.length);
  array.set(values);
  return array;
}

const plainInputs = { position: new Float32Array(3 * COUNT).map(() => random() * 16 - 8), time: 1.5 };
const inputs = { ...plainInputs, position: allocated(plainInputs.position) };
const indices = allocated(everyIndex().filter(() => random() < 0.01));
const expected = outputsFrom((length) => new Float32Array(length));

/** Elements that are not selected must still be zero. */
function verify(what, outputs, selected = everyIndex()) {
  const isSelected = new Uint8Array(COUNT);
  for (const index of selected) isSelected[index] = 1;
  for (const [name, width] of Object.entries(WIDTHS)) {
    const wanted = (at) => (isSelected[Math.floor(at / width)] ? expected[name][at] : 0);
    const at = outputs[name].findIndex((value, at) => !(Math.abs(value - wanted(at)) <= TOLERANCE));
    assert(at < 0, `${what}: ${name}[${at}] is ${outputs[name][at]}, not ${wanted(at)}`);
  }
}

/** The bytes that pass through `set`, which is how arrays get into Heddle's memory and out of it. */
async function bytesCopied(action) {
  const prototype = Object.getPrototypeOf(Uint8Array.prototype);
  const { set } = prototype;
  let bytes = 0;
  prototype.set = function (source, offset) {
    bytes += source.length * this.BYTES_PER_ELEMENT;
    set.call(this, source, offset);
  };
  try {
    await action();
  } finally {
    prototype.set = set;
  }
  return bytes;
}

const report = (title, figure, remark = '') => console.log(`  ${title.padEnd(30)}${figure.padStart(12)}  ${remark}`);
const milliseconds = (time) => `${time.toFixed(2)} ms`;

async function measureMaps(shade, backend) {
  const [out, maskedOut] = [outputsFrom(floats), outputsFrom(floats)];
  const separate = await nodeByNode(terrain, inputs, COUNT, { backend, effort: EFFORT });
  const whole = () => shade.map(inputs, { out });
  const [byHand] = await leastTimes(() => terrainByHand(plainInputs, expected));
  // Apart from the JavaScript loop, which is so slow that the others would get few turns.
  const [oneByOne, fused, masked] = await leastTimes(separate.run, whole, () =>
    shade.map(inputs, { out: maskedOut, indices }),
  );
  verify('the graph', out);
  verify('node by node', separate.outputs);
  verify('the mask', maskedOut, indices);
  report('the graph', milliseconds(fused));
  report('a JavaScript loop', milliseconds(byHand), `${(byHand / fused).toFixed(1)}× as long`);
  report('node by node', milliseconds(oneByOne), `${(oneByOne / fused).toFixed(1)}× as long`);
  report('a scattered 1% mask', milliseconds(masked), `${((masked / fused) * 100).toFixed(1)}% of the full run`);
  separate.free();
  for (const array of [out, maskedOut].flatMap(Object.values)) free(array);
}

async function measureCall(shade) {
  const one = { position: [...plainInputs.position.subarray(0, 3)], time: plainInputs.time };
  let result;
  const [time] = await leastTimes(() => {
    for (let count = 0; count < CALLS; count++) result = shade.call(one);
  });
  verify('call', { height: [result.height], color: result.color }, [0]);
  report('a warm call', `${((time / CALLS) * 1000).toFixed(2)} µs`);
}

async function measureCopies(shade) {
  const out = outputsFrom(floats);
  const withPlain = await bytesCopied(() => shade.map(plainInputs));
  const withAlloc = await bytesCopied(() => shade.map(inputs, { out }));
  verify('alloc arrays', out);
  assert(withAlloc < 1024, `${withAlloc} bytes were copied, which is more than the single values`);
  report('copied, with plain arrays', `${withPlain} B`);
  report('copied, with alloc arrays', `${withAlloc} B`, 'the single values');
  for (const array of Object.values(out)) free(array);
}

const installed = describeEnvironment().backends.filter(({ name, available }) => available && name !== 'interpreter');
for (const backend of process.argv.length > 2 ? process.argv.slice(2) : installed.map(({ name }) => name)) {
  console.log(`\nFunctions on ${backend}: ${Object.keys(terrain.nodes).length} nodes, ${COUNT} elements, least times`);
  const shade = (await compile(terrain, { backend, effort: EFFORT })).function();
  await measureMaps(shade, backend);
  await measureCall(shade);
  await measureCopies(shade);
}
