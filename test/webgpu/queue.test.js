import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  bindGroupOf,
  DOUBLE,
  encode,
  encodeDispatch,
  encodePass,
  errorOf,
  openDevice,
  pipelineOf,
  readWords,
  SLOW,
  stagingBuffer,
  storageBuffer,
} from './support.js';

const STEPS = 20_000_000;

describe('encoders', () => {
  test.each([
    ['a pass that has not ended', (encoder) => encoder.beginComputePass()],
    ['a debug group that is still open', (encoder) => encoder.pushDebugGroup('a')],
    [
      'a command during a pass',
      (encoder) => {
        const pass = encoder.beginComputePass();
        encoder.insertDebugMarker('a');
        pass.end();
      },
    ],
    [
      'a dispatch without a pipeline',
      (encoder) => {
        const pass = encoder.beginComputePass();
        pass.dispatchWorkgroups(1);
        pass.end();
      },
    ],
  ])('finish reports %s', async (_, steps) => {
    const device = await openDevice();
    const encoder = device.createCommandEncoder();
    steps(encoder);
    expect(await errorOf(device, () => encoder.finish())).toBeDefined();
  });

  test('a command after finish is reported at once, and does not run', async () => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [1]);
    const encoder = device.createCommandEncoder();
    const commands = encoder.finish();
    expect(await errorOf(device, () => encoder.clearBuffer(buffer))).toBeDefined();
    device.queue.submit([commands]);
    expect(await readWords(device, buffer)).toEqual([1]);
  });
});

describe('submit', () => {
  test('a command buffer runs once', async () => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [1]);
    const commands = encodeDispatch(device, pipelineOf(device, DOUBLE), [buffer], 1);
    device.queue.submit([commands]);
    expect(await errorOf(device, () => device.queue.submit([commands]))).toBeDefined();
    expect(await readWords(device, buffer)).toEqual([2]);
  });

  test('nothing runs if any of it uses a destroyed buffer', async () => {
    const device = await openDevice();
    const buffers = [storageBuffer(device, [1]), storageBuffer(device, [1])];
    const commands = buffers.map((buffer) => encodeDispatch(device, pipelineOf(device, DOUBLE), [buffer], 1));
    buffers[1].destroy();
    expect(await errorOf(device, () => device.queue.submit(commands))).toMatch('destroyed');
    expect(await readWords(device, buffers[0])).toEqual([1]);
  });

  test('a mapped buffer cannot be used', async () => {
    const device = await openDevice();
    const buffer = stagingBuffer(device, 4);
    const commands = encode(device, (encoder) => encoder.clearBuffer(buffer));
    await buffer.mapAsync(GPUMapMode.READ);
    expect(await errorOf(device, () => device.queue.submit([commands]))).toMatch('mapped');
  });

  test('a write behind long work waits its turn, with the data as it was', async () => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [0, STEPS, 1]);
    const pipeline = pipelineOf(device, SLOW);
    const data = Uint32Array.of(100);
    device.queue.submit([encodeDispatch(device, pipeline, [buffer], 1)]);
    device.queue.writeBuffer(buffer, 0, data);
    data[0] = 200;
    device.queue.submit([encodeDispatch(device, pipeline, [buffer], 1)]);
    expect((await readWords(device, buffer))[0]).toBe(101);
  });

  test('a buffer that is destroyed after submit lasts until the work is done', async () => {
    const device = await openDevice();
    const doomed = storageBuffer(device, [41, STEPS, 1]);
    const kept = storageBuffer(device, [0]);
    device.queue.submit([
      encodeDispatch(device, pipelineOf(device, SLOW), [doomed], 1),
      encode(device, (encoder) => encoder.copyBufferToBuffer(doomed, kept, 4)),
    ]);
    doomed.destroy();
    const fresh = storageBuffer(device, [0, 0, 0]);
    expect([await readWords(device, kept), await readWords(device, fresh)]).toEqual([[42], [0, 0, 0]]);
  });
});

describe('indirect dispatch', () => {
  test.each([
    [2, [2, 2, 1]],
    [0, [1, 1, 1]],
    [65536, [1, 1, 1]],
  ])('reads a count of %i when it runs', async (count, expected) => {
    const device = await openDevice();
    const counts = storageBuffer(device, [0, 3, 1, 1], GPUBufferUsage.INDIRECT);
    const buffer = storageBuffer(device, [1, 1, 1]);
    const pipeline = pipelineOf(device, DOUBLE);
    const commands = encodePass(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [buffer]));
      pass.dispatchWorkgroupsIndirect(counts, 4);
    });
    device.queue.writeBuffer(counts, 4, Uint32Array.of(count));
    device.queue.submit([commands]);
    expect(await readWords(device, buffer)).toEqual(expected);
  });
});

test('timestamps measure a pass in nanoseconds', async () => {
  const device = await openDevice({ requiredFeatures: ['timestamp-query'] });
  const querySet = device.createQuerySet({ type: 'timestamp', count: 3 });
  const times = storageBuffer(device, Array(6).fill(9), GPUBufferUsage.QUERY_RESOLVE);
  const pipeline = pipelineOf(device, SLOW);
  const steps = (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [storageBuffer(device, [0, STEPS, 1])]));
    pass.dispatchWorkgroups(1);
  };
  const before = performance.now();
  device.queue.submit([
    encodePass(device, steps, { timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 2 } }),
    encode(device, (encoder) => encoder.resolveQuerySet(querySet, 0, 3, times, 0)),
  ]);
  const [beginning, unwritten, end] = new BigUint64Array(Uint32Array.from(await readWords(device, times)).buffer);
  expect(unwritten).toBe(0n);
  // Each step waits for a multiplication, so no processor does one in a tenth of a nanosecond.
  expect(Number(end - beginning)).toBeGreaterThan(STEPS / 10);
  expect(Number(end - beginning) / 1e6).toBeLessThan(performance.now() - before);
});

describe('the event loop', () => {
  test.each([1, 0])('gets a turn during a loop that awaits %i small dispatches', async (dispatches) => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [1]);
    const pipeline = pipelineOf(device, DOUBLE);
    const deadline = performance.now() + 30_000;
    let turns = 0;
    const timer = setInterval(() => turns++, 1);
    while (turns < 5 && performance.now() < deadline) {
      if (dispatches > 0) device.queue.submit([encodeDispatch(device, pipeline, [buffer], 1)]);
      await device.queue.onSubmittedWorkDone();
    }
    clearInterval(timer);
    expect(turns).toBeGreaterThanOrEqual(5);
  });

  test("is not needed from a test runner's fake timers", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const device = await openDevice();
    const buffer = storageBuffer(device, [0, STEPS, 1]);
    device.queue.submit([encodeDispatch(device, pipelineOf(device, SLOW), [buffer], 1)]);
    expect((await readWords(device, buffer))[0]).toBe(1);
  });
});

test('destroy stops a shader that never ends, and other devices go on', async () => {
  const endless = `
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(1) fn main() { while (data[0] != 1) { data[0] += 2; } }`;
  const device = await openDevice();
  device.queue.submit([encodeDispatch(device, pipelineOf(device, endless), [storageBuffer(device, [0])], 1)]);
  const mapping = stagingBuffer(device, 4).mapAsync(GPUMapMode.READ);
  setTimeout(() => device.destroy(), 300);
  await expect(mapping).rejects.toMatchObject({ name: 'AbortError' });
  await device.queue.onSubmittedWorkDone();

  const other = await openDevice();
  const buffer = storageBuffer(other, [0, STEPS, 1]);
  other.queue.submit([encodeDispatch(other, pipelineOf(other, SLOW), [buffer], 1)]);
  expect((await readWords(other, buffer))[0]).toBe(1);
});
