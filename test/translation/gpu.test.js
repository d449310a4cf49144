/** On Heddle's own device, with no globals installed. `npm run test:dawn` runs the same on Dawn. */
import { create } from '../../src/webgpu/index.ts';
import { testGpuBackEnd } from './gpu-suite.js';

const gpu = create();

testGpuBackEnd(async (descriptor) => (await gpu.requestAdapter()).requestDevice(descriptor));
