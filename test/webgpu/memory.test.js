import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { collectGarbage } from '../../src/host/collector.ts';
import { heap } from '../../src/runtime/index.ts';
import {
  bindGroupOf,
  DOUBLE,
  encode,
  encodeDispatch,
  encodePass,
  errorOf,
  gpu,
  openDevice,
  pipelineOf,
  readWords,
  SLOW,
  storageBuffer,
} from './support.js';
import { readBox, textureOf } from './texture-support.js';

const MEBIBYTE = 2 ** 20;
const { STORAGE, COPY_SRC } = GPUBufferUsage;

async function collect() {
  for (let round = 0; round < 3; round++) {
    await setImmediate();
    collectGarbage();
  }
  await setImmediate();
}

test.each([false, true])('a dropped buffer is given back (mapped: %s)', async (mappedAtCreation) => {
  const device = await openDevice();
  const before = heap.allocatedBytes;
  device.createBuffer({ size: 8 * MEBIBYTE, usage: STORAGE, mappedAtCreation });
  expect(heap.allocatedBytes - before).toBe(8 * MEBIBYTE);
  await collect();
  expect(heap.allocatedBytes).toBeLessThanOrEqual(before);
});

test('the buffers of a dropped device are given back, even those that its listeners hold', async () => {
  const before = heap.allocatedBytes;
  await (async () => {
    const device = await (await gpu.requestAdapter()).requestDevice();
    const buffer = device.createBuffer({ size: 8 * MEBIBYTE, usage: STORAGE });
    device.onuncapturederror = () => buffer.destroy();
  })();
  await collect();
  expect(heap.allocatedBytes).toBeLessThanOrEqual(before);
});

test('destroying a device gives back its buffers at once', async () => {
  const device = await openDevice();
  const before = heap.allocatedBytes;
  const buffer = device.createBuffer({ size: 8 * MEBIBYTE, usage: STORAGE });
  device.destroy();
  expect(heap.allocatedBytes).toBe(before);
  buffer.destroy();
  expect(heap.allocatedBytes).toBe(before);
});

test('a dropped texture is given back, but not while a view of it lasts', async () => {
  const device = await openDevice();
  await collect();
  const before = heap.allocatedBytes;
  const views = [textureOf(device, { size: [1024, 1024], format: 'depth24plus-stencil8' }).createView()];
  await collect();
  expect(heap.allocatedBytes - before).toBe(5 * MEBIBYTE);
  views.pop();
  await collect();
  expect(heap.allocatedBytes).toBeLessThanOrEqual(before);
});

test('a waiting copy keeps its dropped texture', async () => {
  const device = await openDevice();
  const texture = textureOf(device, { size: [1, 1] });
  (() => {
    const source = textureOf(device, { size: [1, 1] });
    device.queue.writeTexture({ texture: source }, Uint8Array.of(1, 2, 3, 4), {}, [1, 1]);
    device.queue.submit([
      encodeDispatch(device, pipelineOf(device, SLOW), [storageBuffer(device, [0, 2e8, 1])], 1),
      encode(device, (encoder) => encoder.copyTextureToTexture({ texture: source }, { texture }, [1, 1])),
    ]);
  })();
  await collect();
  for (let count = 0; count < 100; count++) storageBuffer(device, [7]);
  expect(await readBox(device, { texture }, [1, 1], 4)).toEqual([1, 2, 3, 4]);
});

test('a bind group keeps a dropped buffer', async () => {
  const device = await openDevice();
  const pipeline = pipelineOf(
    device,
    `@group(0) @binding(0) var<storage> source: u32;
     @group(0) @binding(1) var<storage, read_write> copy: u32;
     @compute @workgroup_size(1) fn main() { copy = source; }`,
  );
  const copy = storageBuffer(device, [0]);
  const group = bindGroupOf(device, pipeline.getBindGroupLayout(0), [storageBuffer(device, [42]), copy]);
  await collect();
  for (let count = 0; count < 100; count++) storageBuffer(device, [7]);
  const commands = encodePass(device, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
  });
  device.queue.submit([commands]);
  expect(await readWords(device, copy)).toEqual([42]);
});

test('running and waiting work keep their dropped buffers', async () => {
  const device = await openDevice();
  await collect();
  const before = heap.allocatedBytes;
  (() => {
    const [running, waiting] = [1, 2].map(() => storageBuffer(device, Array(MEBIBYTE).fill(0xffffffff)));
    const endless = pipelineOf(device, SLOW.replace('i++', 'i = (i + 1) & 0xffff'));
    device.queue.submit([
      encodeDispatch(device, endless, [running], 1),
      encode(device, (encoder) => encoder.clearBuffer(waiting)),
    ]);
  })();
  await collect();
  expect(heap.allocatedBytes - before).toBeGreaterThanOrEqual(8 * MEBIBYTE);
});

test.each(['onSubmittedWorkDone', 'popErrorScope'])(
  'dropped buffers never fill the heap in a loop that awaits %s',
  async (wait) => {
    const device = await openDevice();
    const errors = [];
    for (let count = 0; count < 70; count++) {
      device.pushErrorScope('out-of-memory');
      device.createBuffer({ size: 64 * MEBIBYTE, usage: STORAGE });
      errors.push(device.popErrorScope());
      await (wait === 'popErrorScope' ? errors.at(-1) : device.queue.onSubmittedWorkDone());
    }
    expect(await Promise.all(errors)).toEqual(Array(70).fill(null));
  },
);

test('dropped buffers never fill the heap, even if the collector sees no reason to run', async () => {
  const device = await openDevice();
  const tooSmallToCount = new Proxy(ArrayBuffer, { construct: (real, [size]) => new real(Math.min(size, 1024)) });
  vi.stubGlobal('ArrayBuffer', tooSmallToCount);
  onTestFinished(() => vi.unstubAllGlobals());
  for (let count = 0; count < 140; count++) {
    device.pushErrorScope('out-of-memory');
    device.createBuffer({ size: 32 * MEBIBYTE, usage: STORAGE });
    expect(await device.popErrorScope()).toBe(null);
  }
});

test('dropped devices never fill the heap in a loop that awaits only the next one', async () => {
  let peak = 0;
  for (let count = 0; count < 100; count++) {
    const device = await (await gpu.requestAdapter()).requestDevice();
    device.createBuffer({ size: 64 * MEBIBYTE, usage: STORAGE });
    peak = Math.max(peak, heap.allocatedBytes);
  }
  expect(peak).toBeLessThan(3072 * MEBIBYTE);
});

test('a full heap is a GPUOutOfMemoryError, and the device still works', async () => {
  const device = await openDevice();
  const small = storageBuffer(device, [21]);
  device.pushErrorScope('out-of-memory');
  const large = Array.from({ length: 17 }, () => device.createBuffer({ size: 256 * MEBIBYTE, usage: COPY_SRC }));
  expect(await device.popErrorScope()).toBeInstanceOf(GPUOutOfMemoryError);
  device.queue.submit([encodeDispatch(device, pipelineOf(device, DOUBLE), [small], 1)]);
  expect(await readWords(device, small)).toEqual([42]);

  await device.queue.onSubmittedWorkDone();
  for (const buffer of large) buffer.destroy();
  const retry = () => device.createBuffer({ size: 256 * MEBIBYTE, usage: COPY_SRC });
  expect(await errorOf(device, retry, 'out-of-memory')).toBeUndefined();
});
