import { afterEach, expect, test, vi } from 'vitest';
import { globals, install } from '../../src/webgpu/index.ts';

afterEach(() => {
  vi.unstubAllGlobals();
  for (const name of Object.keys(globals)) delete globalThis[name];
});

const vendor = async () => (await navigator.gpu.requestAdapter()).info.vendor;
const gpuWith = (adapter) => ({ requestAdapter: () => Promise.resolve(adapter) });
const realAdapter = { info: { vendor: 'other' } };

test.each([undefined, { userAgent: 'Node.js' }])('it sets navigator.gpu and the globals over %o', async (before) => {
  vi.stubGlobal('navigator', before);
  expect(install()).toBe(navigator.gpu);
  expect(await vendor()).toBe('heddle');
  expect(GPUBufferUsage.STORAGE).toBe(128);
});

test('it leaves alone a GPU that has an adapter', async () => {
  vi.stubGlobal('navigator', { gpu: gpuWith(realAdapter) });
  install();
  expect(await vendor()).toBe('other');
  expect(globalThis.GPUAdapter).toBeUndefined();
});

test('it steps in for a GPU that has none', async () => {
  vi.stubGlobal('navigator', { gpu: gpuWith(null) });
  install();
  expect(await navigator.gpu.requestAdapter()).toBeInstanceOf(globalThis.GPUAdapter);
});

test('force replaces a GPU that has an adapter, even behind a getter', async () => {
  const gpu = gpuWith(realAdapter);
  vi.stubGlobal('navigator', Object.create(Object.defineProperty({}, 'gpu', { get: () => gpu })));
  install({ force: true });
  expect(await vendor()).toBe('heddle');
});

test.each([
  ['GPUBuffer', 'label'],
  ['GPURenderPassEncoder', 'label'],
  ['GPURenderBundleEncoder', 'setBindGroup'],
  ['GPUSupportedFeatures', 'size'],
])('the prototype of %s has its own %s, for a shim to replace', (name, member) => {
  expect(Object.keys(globals[name].prototype)).toContain(member);
});
