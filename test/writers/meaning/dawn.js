/** The written WGSL and the `gpu` back end, on Dawn with lavapipe. */
import { pathToFileURL } from 'node:url';
import { afterAll, describe } from 'vitest';
import { peerEngine } from '../../../bench/lib/engines.mjs';
import { DOORS, onDevice } from '../../cases/doors.js';
import { testGpuBackEnd } from '../../translation/gpu-suite.js';
import { written } from './doors.js';
import { testMeaning } from './suite.js';

const { module, flags } = peerEngine('lavapipe').settings;
const { create, globals } = await import(pathToFileURL(module));
Object.assign(globalThis, globals);
// Dawn shuts down if this object is collected.
globalThis.dawn = create(flags);
const device = await (await globalThis.dawn.requestAdapter()).requestDevice();
afterAll(() => device.destroy());

describe('the written WGSL', () => {
  testMeaning(async (testCase) => {
    const { code, entry, placed } = await written('wgsl', testCase);
    const dispatch = await onDevice(device, { source: code, entry });
    return (buffers, run) => dispatch(placed(buffers, run), run);
  });
});

describe('the gpu back end', () => {
  testMeaning((testCase) => DOORS.library(testCase, { backend: 'gpu', device }));
  testGpuBackEnd(async (descriptor) => (await globalThis.dawn.requestAdapter()).requestDevice(descriptor));
});
