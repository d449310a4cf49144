/**
 * Uses the library and the WebGPU API of an installed package. scripts/check-package.js runs it.
 *
 *     node use.mjs BACKEND
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compile, translate } from 'heddle';
import { graph } from 'heddle/graph';
import { create, createCanvas, globals } from 'heddle/webgpu';
import { EXPECTED, sum } from './sum.cjs';

const backend = process.argv[2];
let workerCount = 0;
process.on('worker', () => workerCount++);

assert.equal(createRequire(import.meta.url)('heddle').compile, compile);

const source = readFileSync('double.wgsl', 'utf8');
const values = Uint32Array.of(1, 2, 21);
await (await compile(source, { backend, cache: false })).kernel().run({ values }, { invocations: [3] });
assert.deepEqual([...values], [2, 4, 42]);
assert.match(await translate(source, { to: 'hlsl' }), /\[numthreads\(1, 1, 1\)\]/);

const double = graph({ inputs: { x: 'float' } }, (n, { x }) => n.add({ a: x, b: x }));
assert.equal((await compile(double, { backend, cache: false })).function().call({ x: 21 }), 42);

const gpu = create([`backend=${backend}`, 'threads=2', 'cache=false']);
assert.equal(await sum({ create: () => gpu, globals }), EXPECTED);
assert.ok(workerCount > 0, 'no worker thread was started');

const canvas = createCanvas(1, 1);
canvas
  .getContext('webgpu')
  .configure({ device: await (await gpu.requestAdapter()).requestDevice(), format: 'rgba8unorm' });
assert.equal(String.fromCharCode(...(await canvas.png()).subarray(1, 4)), 'PNG');
