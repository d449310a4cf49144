// One fresh process: opens a back end, and sends its times and outputs to the parent.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { napUntil } from '../lib/driver-webgpu.mjs';
import { createNet } from './net.mjs';

const require = createRequire(import.meta.url);
const { backend, module, flags, napWhileWaiting, ms } = JSON.parse(process.argv[2]);
const tf = require('@tensorflow/tfjs-core');
tf.env().set('PROD', true);

const opening = performance.now();
if (backend === 'webgpu') {
  const { create, globals } = await import(pathToFileURL(module));
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { userAgent: 'Node.js', gpu: create(flags) } });
}
require(`@tensorflow/tfjs-backend-${backend}`);
if (!(await tf.setBackend(backend))) throw new Error(`the ${backend} back end did not start`);
const startup = performance.now() - opening;

const infer = createNet(tf);
const runs = [];
let end;
do {
  // The images take turns, so an output that was left over from the run before is wrong.
  const image = runs.length % 2;
  const start = performance.now();
  const pending = infer(image);
  if (napWhileWaiting) await napUntil(pending);
  const output = await pending;
  runs.push({ image, output: [...output], wall: performance.now() - start });
  end ??= performance.now() + ms;
} while (runs.length < 2 || performance.now() < end);

// Dawn would keep the process alive.
process.send({ startup, runs }, () => process.exit());
