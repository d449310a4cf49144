import { describe, expect, test } from 'vitest';
import {
  bindGroupOf,
  DOUBLE,
  encodeDispatch,
  encodePass,
  errorOf,
  openDevice,
  pipelineOf,
  readWords,
  storageBuffer,
} from './support.js';

const visibility = GPUShaderStage.COMPUTE;

/** A layout with the resources at 0, 1, 2 and so on. */
function layoutOf(device, ...resources) {
  return device.createBindGroupLayout({
    entries: resources.map((resource, binding) => ({ binding, visibility, ...resource })),
  });
}

const withGroups = (device, ...bindGroupLayouts) => ({ layout: device.createPipelineLayout({ bindGroupLayouts }) });

describe('overrides', () => {
  const code = `
    @id(7) override count: u32;
    override scale = 1.0;
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(count) fn main(@builtin(local_invocation_index) i: u32) { data[i] = bitcast<u32>(scale); }`;

  test('each set of values gives its own pipeline', async () => {
    const device = await openDevice();
    const run = (constants) => {
      const buffer = storageBuffer(device, [9, 9, 9]);
      device.queue.submit([encodeDispatch(device, pipelineOf(device, code, { constants }), [buffer], 1)]);
      return readWords(device, buffer);
    };
    expect(await run({ 7: 2.9 })).toEqual([0x3f800000, 0x3f800000, 9]);
    expect(await run({ 7: 1, scale: 0 })).toEqual([0, 9, 9]);
    expect(await run({ 7: 1, scale: -0 })).toEqual([0x80000000, 9, 9]);
  });

  test.each([
    ['a missing value', {}],
    ['a name where there is an id', { count: 1 }],
    ['a value out of range', { 7: -1 }],
    ['a workgroup over the limit', { 7: 257 }],
  ])('%s is refused', async (_, constants) => {
    const device = await openDevice();
    expect(await errorOf(device, () => pipelineOf(device, code, { constants }))).toBeDefined();
  });
});

describe('explicit layouts', () => {
  test('equal layouts are interchangeable, and unused groups may be null', async () => {
    const device = await openDevice();
    const makeLayout = () => layoutOf(device, { buffer: { type: 'storage' } });
    const pipeline = pipelineOf(device, DOUBLE.replace('group(0)', 'group(1)'), withGroups(device, null, makeLayout()));
    const buffer = storageBuffer(device, [1, 2]);
    const commands = encodePass(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, bindGroupOf(device, makeLayout(), [buffer]));
      pass.dispatchWorkgroups(2);
    });
    device.queue.submit([commands]);
    expect(await readWords(device, buffer)).toEqual([2, 4]);
  });

  test.each([
    ['no entry', []],
    ['another type', [{ buffer: { type: 'read-only-storage' } }]],
    ['another stage', [{ visibility: GPUShaderStage.FRAGMENT, buffer: { type: 'storage' } }]],
    ['too small a size', [{ buffer: { type: 'storage', minBindingSize: 2 } }]],
  ])('a layout with %s does not suit', async (_, resources) => {
    const device = await openDevice();
    const options = withGroups(device, layoutOf(device, ...resources));
    expect(await errorOf(device, () => pipelineOf(device, DOUBLE, options))).toBeDefined();
  });

  test.each([
    ['float', undefined],
    ['unfilterable-float', expect.any(String)],
  ])("a filtering sampler meets a '%s' texture through a function's parameters", async (sampleType, error) => {
    const device = await openDevice();
    const code = `
      @group(0) @binding(0) var picture: texture_2d<f32>;
      @group(0) @binding(1) var smoothly: sampler;
      fn sample(s: sampler, t: texture_2d<f32>) -> vec4f { return textureSampleLevel(t, s, vec2f(), 0); }
      @compute @workgroup_size(1) fn main() { _ = sample(smoothly, picture); }`;
    const options = withGroups(device, layoutOf(device, { texture: { sampleType } }, { sampler: {} }));
    expect(await errorOf(device, () => pipelineOf(device, code, options))).toEqual(error);
  });

  test('dynamic offsets go in order of binding, not of the entries', async () => {
    const device = await openDevice();
    const entries = [1, 0].map((binding) => ({
      binding,
      visibility,
      buffer: { type: 'storage', hasDynamicOffset: true },
    }));
    const layout = device.createBindGroupLayout({ entries });
    const code = `
      @group(0) @binding(0) var<storage, read_write> first: u32;
      @group(0) @binding(1) var<storage, read_write> second: u32;
      @compute @workgroup_size(1) fn main() { first += 1; second += 10; }`;
    const buffer = storageBuffer(device, Array(129).fill(0));
    const group = bindGroupOf(device, layout, Array(2).fill({ buffer, size: 4 }));
    const commands = encodePass(device, (pass) => {
      pass.setPipeline(pipelineOf(device, code, withGroups(device, layout)));
      pass.setBindGroup(0, group, [0, 256]);
      pass.dispatchWorkgroups(1);
      pass.setBindGroup(0, group, Uint32Array.of(4, 256, 512), 1, 2);
      pass.dispatchWorkgroups(1);
    });
    device.queue.submit([commands]);
    const words = await readWords(device, buffer);
    expect([words[0], words[64], words[128]]).toEqual([1, 11, 10]);
    for (const offsets of [[0], [0, 128], [0, 768]])
      expect(
        await errorOf(device, () => encodePass(device, (pass) => pass.setBindGroup(0, group, offsets))),
      ).toBeDefined();
  });

  test('a binding too small for its variable is refused at the dispatch', async () => {
    const device = await openDevice();
    const code = DOUBLE.replace('array<u32>', 'array<u32, 4>');
    const pipeline = pipelineOf(device, code, withGroups(device, layoutOf(device, { buffer: { type: 'storage' } })));
    expect(
      await errorOf(device, () => encodeDispatch(device, pipeline, [storageBuffer(device, [1])], 1)),
    ).toBeDefined();
  });
});

describe('automatic layouts', () => {
  const code = `
    @group(0) @binding(0) var<storage, read_write> a: u32;
    @group(1) @binding(0) var<storage, read_write> b: u32;
    @group(1) @binding(1) var<storage, read_write> unused: u32;
    @compute @workgroup_size(1) fn main() { a = b; }`;

  const dispatchWith = (device, pipeline, layouts) =>
    encodePass(device, (pass) => {
      pass.setPipeline(pipeline);
      layouts.forEach((layout, index) =>
        pass.setBindGroup(index, bindGroupOf(device, layout, [storageBuffer(device, [0])])),
      );
      pass.dispatchWorkgroups(1);
    });

  test("a pipeline's equal groups suit each other, but not those of its twin", async () => {
    const device = await openDevice();
    const [pipeline, twin] = [pipelineOf(device, code), pipelineOf(device, code)];
    const layouts = [pipeline.getBindGroupLayout(1), pipeline.getBindGroupLayout(0)];
    expect(await errorOf(device, () => dispatchWith(device, pipeline, layouts))).toBeUndefined();
    expect(await errorOf(device, () => dispatchWith(device, twin, layouts))).toBeDefined();
  });

  test('an unused variable has no entry, and the message says so', async () => {
    const device = await openDevice();
    const buffers = [storageBuffer(device, [0]), storageBuffer(device, [0])];
    const layout = pipelineOf(device, code).getBindGroupLayout(1);
    expect(await errorOf(device, () => bindGroupOf(device, layout, buffers))).toMatch(/'auto'/);
  });
});

describe('one buffer bound twice', () => {
  test.each([
    ['read_write', 256, true],
    ['read_write', 0, false],
    ['read', 256, false],
  ])('for writing, and for %s at offset %i, is allowed: %s', async (access, offset, allowed) => {
    const device = await openDevice();
    const code = `
      @group(0) @binding(0) var<storage, read_write> a: u32;
      @group(0) @binding(1) var<storage, ${access}> b: u32;
      @compute @workgroup_size(1) fn main() { a = b; }`;
    const buffer = storageBuffer(device, Array(65).fill(0));
    const resources = [0, offset].map((start) => ({ buffer, offset: start, size: 4 }));
    const error = await errorOf(device, () => encodeDispatch(device, pipelineOf(device, code), resources, 1));
    expect(error === undefined).toBe(allowed);
  });
});
