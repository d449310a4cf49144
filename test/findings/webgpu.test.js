import { spawnSync } from 'node:child_process';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createRenderer, createScene } from '../../examples/three/scene.mjs';
import { create, createCanvas, install } from '../../src/webgpu/index.ts';
import { bufferOf, cleared, encodeRenderPass, FILL, renderPipeline, targetTexture } from '../webgpu/render/support.js';
import {
  bindGroupOf,
  encodeDispatch,
  encodePass,
  errorOf,
  pipelineOf,
  readWords,
  SLOW,
  storageBuffer,
} from '../webgpu/support.js';
import { COLUMNS, OVERRUN } from './shaders.js';

async function sanitisingDevice() {
  const device = await (await create(['sanitize']).requestAdapter()).requestDevice();
  onTestFinished(() => device.destroy());
  return device;
}

function submit(device, code, words) {
  const buffer = storageBuffer(device, words);
  device.queue.submit([encodeDispatch(device, pipelineOf(device, code), [{ buffer }], 1)]);
  return buffer;
}

describe('a finding', () => {
  test('is a validation error, and the results are there', async () => {
    const device = await sanitisingDevice();
    let buffer;
    const message = await errorOf(device, () => (buffer = submit(device, OVERRUN, [0, 0, 0])));
    expect(message).toMatch(/^submit: .*compute pipeline.*\nshader:4:\d+: error: out-of-bounds: .*'out'/);
    expect(await readWords(device, buffer)).toEqual([1, 2, 3]);
  });

  test('goes to the scope that was open at its submission, however late the work ends', async () => {
    const device = await sanitisingDevice();
    const popped = [[0, 0, 0, 0], [0], [0, 0, 0, 0]].map((words) => {
      device.pushErrorScope('validation');
      device.pushErrorScope('internal');
      submit(device, SLOW, [0, 20_000, 0]);
      submit(device, OVERRUN, words);
      return [device.popErrorScope(), device.popErrorScope()];
    });
    expect(await errorOf(device, () => device.queue.onSubmittedWorkDone())).toBeUndefined();
    expect(await Promise.all(popped.flat())).toEqual([null, null, null, expect.any(GPUValidationError), null, null]);
  });

  test('is uncaptured if no scope was open, before the work is reported done', async () => {
    const device = await sanitisingDevice();
    device.onuncapturederror = vi.fn(() => false);
    submit(device, SLOW, [0, 20_000, 0]);
    submit(device, OVERRUN, [0]);
    device.pushErrorScope('validation');
    await device.queue.onSubmittedWorkDone();
    expect(device.onuncapturederror.mock.calls).toMatchObject([[{ error: expect.any(GPUValidationError) }]]);
    expect(await device.popErrorScope()).toBeNull();
  });

  test('is folded over direct and indirect dispatches, and names their pipeline', async () => {
    const device = await sanitisingDevice();
    const module = device.createShaderModule({ code: OVERRUN });
    const pipeline = device.createComputePipeline({ label: 'count', layout: 'auto', compute: { module } });
    const buffer = storageBuffer(device, [0, 0, 0]);
    const commands = encodePass(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [{ buffer }]));
      pass.dispatchWorkgroups(1);
      pass.dispatchWorkgroupsIndirect(storageBuffer(device, [2, 1, 1], GPUBufferUsage.INDIRECT), 0);
    });
    expect(await errorOf(device, () => device.queue.submit([commands]))).toMatch(/count.*:\n.* \(6 times\)\n.*\n.*$/);
  });

  test('does not keep a scope waiting once the device is destroyed', async () => {
    const device = await sanitisingDevice();
    device.pushErrorScope('validation');
    submit(device, SLOW, [0, 2 ** 32 - 1, 0]);
    const popped = device.popErrorScope();
    device.destroy();
    expect(await popped).toBeNull();
  });

  test('is shown to an unmodified program that listens for nothing', () => {
    const program = `
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      const module = device.createShaderModule({ code: ${JSON.stringify(OVERRUN)} });
      const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
      const entries = [{ binding: 0, resource: device.createBuffer({ size: 12, usage: GPUBufferUsage.STORAGE }) }];
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.dispatchWorkgroups(1);
      pass.end();
      device.queue.submit([encoder.finish()]);`;
    const words = ['--import', 'heddle/register', '--input-type=module', '--eval', program];
    const env = { ...process.env, HEDDLE_SANITIZE: '1' };
    const { stderr } = spawnSync(process.execPath, words, { env, encoding: 'utf8' });
    expect(stderr).toMatch(/^Uncaptured GPUValidationError: submit: .*\nshader:4:/);
  });
});

describe('drawing', () => {
  const VERTEX = FILL.slice(0, FILL.indexOf('@fragment'));

  /** The error of a triangle on a target of 3×3, whose quads hang over two of its edges. */
  async function errorOfDraw(code, floats) {
    const device = await sanitisingDevice();
    return errorOf(device, () => {
      const pipeline = renderPipeline(device, { code });
      const buffer = bufferOf(device, new Float32Array(floats), GPUBufferUsage.STORAGE);
      const colorAttachments = [cleared(targetTexture(device, { size: [3, 3] }))];
      const commands = encodeRenderPass(device, { label: 'main', colorAttachments }, (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [{ buffer }]));
        pass.draw(3);
      });
      device.queue.submit([commands]);
    });
  }

  test('checks a vertex shader', async () => {
    const code = `@group(0) @binding(0) var<storage> corners: array<vec4f>;
      @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return corners[index]; }
      @fragment fn fragment() -> @location(0) vec4f { return vec4f(1); }`;
    expect(await errorOfDraw(code, 12)).toBeUndefined();
    expect(await errorOfDraw(code, 8)).toMatch(/render pass.*main.*\nshader:2:\d+: error: out-of-bounds: .*'corners'/);
  });

  test('checks a fragment shader, but not its helper invocations', async () => {
    expect(await errorOfDraw(COLUMNS + VERTEX, 3)).toBeUndefined();
    expect(await errorOfDraw(COLUMNS + VERTEX, 2)).toMatch(
      /shader:3:\d+: error: out-of-bounds: .*'shades'.*\(3 times\)/,
    );
  });

  test('finds a race between pixels', async () => {
    const writing = (index) => `@group(0) @binding(0) var<storage, read_write> seen: array<f32>;
      @fragment fn fragment(@builtin(position) p: vec4f) -> @location(0) vec4f { seen[${index}] = p.y; return p; }`;
    expect(await errorOfDraw(writing('u32(p.y) * 3 + u32(p.x)') + VERTEX, 9)).toBeUndefined();
    expect(await errorOfDraw(writing('u32(p.x)') + VERTEX, 9)).toMatch(
      /shader:2:\d+: error: race: .*'seen\[0]'.*\n.*\n.*$/,
    );
  });

  test("finds nothing in three.js's scene", async () => {
    const gpu = install({ flags: ['sanitize'] });
    const device = await (await gpu.requestAdapter()).requestDevice();
    device.pushErrorScope('validation');
    const canvas = createCanvas(31, 17);
    const renderer = await createRenderer({ canvas, device });
    const { scene, camera } = createScene(canvas.width / canvas.height);
    scene.traverse(({ shadow }) => shadow?.mapSize.set(32, 32));
    renderer.render(scene, camera);
    expect(await device.popErrorScope()).toBeNull();
    expect(new Set(await canvas.pixels()).size).toBeGreaterThan(50);
    renderer.dispose();
  });
});
