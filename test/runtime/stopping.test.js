import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { alloc, compile, free } from '../../src/api/index.ts';
import { heap } from '../../src/runtime/index.ts';
import { create } from '../../src/webgpu/index.ts';
import { COMPILING, EVERY, onBackends } from '../api/support.js';
import { hasClang } from '../support/clang.js';
import {
  bufferOf,
  cleared,
  encodeRenderPass,
  picture,
  renderPipeline,
  targetTexture,
} from '../webgpu/render/support.js';
import { bindGroupOf, encodeDispatch, pipelineOf, stagingBuffer, storageBuffer } from '../webgpu/support.js';
import { ENDLESS_SHADERS, renderShader, SPIN } from './endless.js';

/** The promise is one second. The rest is for a busy machine. */
const MOST_MILLISECONDS = 5000;
const RUNNING_MILLISECONDS = 30;
const MOST = 2 ** 32 - 1;
const [SPINNING] = ENDLESS_SHADERS['a spin on an atomic'];

const workers = new Set();
process.on('worker', (worker) => workers.add(worker.on('exit', () => workers.delete(worker))));
const killWorkers = () => Promise.all([...workers].map((worker) => worker.terminate()));

const outcomeOf = (promise) => promise.catch((error) => error);
const promptly = (promise) => Promise.race([promise, sleep(MOST_MILLISECONDS, 'still running', { ref: false })]);

async function expectStopped(start) {
  const controller = new AbortController();
  const outcome = outcomeOf(start(controller.signal));
  await sleep(RUNNING_MILLISECONDS);
  controller.abort('enough');
  expect(await promptly(outcome)).toMatchObject({ code: 'aborted', cause: 'enough' });
}

async function expectWorking(kernel) {
  const data = Uint32Array.of(1, 0, 0);
  await kernel.run({ data }, { workgroups: 2 });
  expect(data[1]).toBe(7);
}

const runLong = (kernel, options) => kernel.run({ data: new Uint32Array(3) }, { workgroups: 8, ...options });

async function deviceOn(backend, threads = 2) {
  const gpu = create([`backend=${backend}`, `threads=${threads}`, 'cache=false']);
  const device = await (await gpu.requestAdapter()).requestDevice();
  onTestFinished(() => device.destroy());
  return device;
}

function drawing(device, code, flag, draw = (pass) => pass.draw(3)) {
  const pipeline = renderPipeline(device, { code });
  return (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [storageBuffer(device, [flag])]));
    draw(pass, device);
  };
}

function submitEndlessDraw(device, code, draw) {
  const colorAttachments = [cleared(targetTexture(device, { size: [256, 256] }))];
  device.queue.submit([encodeRenderPass(device, { colorAttachments }, drawing(device, code, 0, draw))]);
}

async function expectDrawing(backend, code) {
  const device = await deviceOn(backend);
  expect(await picture(device, drawing(device, code, 1))).toEqual(Array(4).fill('YYYY'));
}

function drawIndirectly(pass, device) {
  pass.drawIndirect(bufferOf(device, Uint32Array.of(MOST, MOST, 0, 0), GPUBufferUsage.INDIRECT), 0);
}

onBackends(EVERY, (kernelOf, backend) => {
  describe('a signal', () => {
    const efforts = backend === 'interpreter' ? ['quick'] : ['quick', 'full'];

    test.each(Object.entries(ENDLESS_SHADERS))('stops %s', async (_, [source, workgroups]) => {
      for (const [index, effort] of efforts.entries()) {
        const kernel = await kernelOf(source, { effort, threads: index + 1 });
        await expectStopped((signal) => runLong(kernel, { workgroups, signal }));
        await expectWorking(kernel);
      }
    });

    test('that has aborted already runs nothing', async () => {
      const data = Uint32Array.of(1, 0, 0);
      const run = (await kernelOf(SPINNING)).run({ data }, { workgroups: 1, signal: AbortSignal.abort() });
      expect([(await outcomeOf(run)).code, data[1]]).toEqual(['aborted', 0]);
    });

    test('from AbortSignal.timeout stops many runs, waiting ones too, through one listener', async () => {
      const kernel = await kernelOf(SPINNING);
      const signal = AbortSignal.timeout(RUNNING_MILLISECONDS);
      const arrays = Array.from({ length: 12 }, () => new Uint32Array(3));
      const runs = [...arrays, ...arrays].map((data) => outcomeOf(kernel.run({ data }, { workgroups: 8, signal })));
      expect(getEventListeners(signal, 'abort')).toHaveLength(1);
      const errors = await promptly(Promise.all(runs));
      expect(errors.map(({ cause }) => cause.name)).toEqual(Array(24).fill('TimeoutError'));
      expect(getEventListeners(signal, 'abort')).toHaveLength(0);
      await expectWorking(kernel);
    });

    test.skipIf(!hasClang)('stops OpenCL that loops by goto, round a barrier (needs clang)', async () => {
      const source = `kernel void spin(global uint* data) {
        if (data[0] == 0) { again: barrier(CLK_LOCAL_MEM_FENCE); if (get_local_id(0) < 99) goto again; }
        data[1] = 7;
      }`;
      const kernel = await kernelOf(source, { language: 'opencl' });
      await expectStopped((signal) => kernel.run([new Uint32Array(2)], { global: 64, local: 16, signal }));
      const data = Uint32Array.of(1, 0);
      await kernel.run([data], { global: 64, local: 16 });
      expect(data[1]).toBe(7);
    });

    test('stops map', async () => {
      const source = 'fn odd(x: u32) -> u32 { var y = x; while (y % 2 == 0) { y += 2; } return y; }';
      const odd = (await compile(source, { backend, cache: false })).function('odd');
      await expectStopped((signal) => odd.map({ x: new Uint32Array(10_000) }, { signal }));
      expect(await odd.map({ x: Uint32Array.of(3, 5) })).toEqual(Uint32Array.of(3, 5));
    });
  });

  describe('destroy', () => {
    test('settles what waits behind an endless dispatch, and gives its memory back', async () => {
      const device = await deviceOn(backend, 1);
      const data = device.createBuffer({ size: 8 << 20, usage: GPUBufferUsage.STORAGE });
      const pipeline = pipelineOf(device, SPINNING);
      device.queue.submit([1, 2].map(() => encodeDispatch(device, pipeline, [data], 8)));
      const mapped = outcomeOf(stagingBuffer(device, 4).mapAsync(GPUMapMode.READ));
      const waits = Promise.all([mapped, device.queue.onSubmittedWorkDone(), device.lost]);
      await sleep(RUNNING_MILLISECONDS);
      const before = heap.allocatedBytes;
      device.destroy();
      expect(await promptly(waits)).toMatchObject([{ name: 'AbortError' }, undefined, { reason: 'destroyed' }]);
      await device.queue.onSubmittedWorkDone();
      expect(before - heap.allocatedBytes).toBeGreaterThanOrEqual(8 << 20);
    });

    test.each([
      ['an endless vertex shader', renderShader(SPIN, ''), undefined],
      ['an endless fragment shader', renderShader('', SPIN), undefined],
      ['a huge draw', renderShader('', ''), (pass) => pass.draw(MOST, MOST)],
      ['a huge indirect draw', renderShader('', ''), drawIndirectly],
    ])('stops %s, before it starts or while it runs', async (_, code, draw) => {
      for (const milliseconds of [0, RUNNING_MILLISECONDS]) {
        const device = await deviceOn(backend);
        submitEndlessDraw(device, code, draw);
        if (milliseconds > 0) await sleep(milliseconds);
        device.destroy();
        expect(await promptly(device.queue.onSubmittedWorkDone())).toBeUndefined();
      }
      await expectDrawing(backend, code);
    });
  });
});

onBackends(COMPILING, (kernelOf, backend) => {
  describe('a worker that dies', () => {
    const flagged = SPINNING.replace('while', 'atomicStore(&data[2], 1); while');

    test('while idle is replaced', async () => {
      const kernel = await kernelOf(SPINNING);
      await expectStopped((signal) => runLong(kernel, { signal }));
      await killWorkers();
      await expectWorking(kernel);
    });

    test('while it starts rejects the run', async () => {
      const kernel = await kernelOf(SPINNING);
      await killWorkers();
      const kill = (worker) => worker.terminate();
      process.on('worker', kill);
      const outcome = await promptly(outcomeOf(runLong(kernel)));
      process.off('worker', kill);
      expect(outcome).toMatchObject({ code: 'worker-failed' });
      await killWorkers();
      await expectWorking(kernel);
    });

    test('in an endless loop rejects the run', async () => {
      const kernel = await kernelOf(flagged);
      await killWorkers();
      const data = alloc(Uint32Array, 1 << 21);
      const outcome = outcomeOf(kernel.run({ data }, { workgroups: 1 }));
      while (Atomics.load(data, 2) === 0) await sleep(5);
      const killing = killWorkers();
      expect(await promptly(outcome)).toMatchObject({ code: 'worker-failed' });
      await killing;
      free(data);
      await expectWorking(kernel);
    });

    test('in a draw loses the device', async () => {
      const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined);
      onTestFinished(() => logged.mockRestore());
      const [device, code] = [await deviceOn(backend), renderShader('', SPIN)];
      submitEndlessDraw(device, code);
      const killing = setInterval(killWorkers, 10 * RUNNING_MILLISECONDS);
      const loss = await promptly(device.lost);
      clearInterval(killing);
      expect([loss.reason, loss.message]).toEqual(['unknown', expect.stringContaining('worker thread')]);
      await killWorkers();
      await device.queue.onSubmittedWorkDone();
      await expectDrawing(backend, code);
    });
  });
});
