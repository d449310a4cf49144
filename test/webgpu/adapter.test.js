import { describe, expect, test } from 'vitest';
import { create, globals } from '../../src/webgpu/index.ts';
import { errorOf, gpu, openDevice } from './support.js';

describe('adapters', () => {
  test.each([undefined, { forceFallbackAdapter: true }, { featureLevel: 'compatibility' }, { unknown: 1 }])(
    'there is one for the options %o',
    async (options) => expect(await gpu.requestAdapter(options)).toBeInstanceOf(GPUAdapter),
  );

  test.each([true, false])('forceFallbackAdapter: %s shows in its info', async (forceFallbackAdapter) => {
    const device = await (await gpu.requestAdapter({ forceFallbackAdapter })).requestDevice();
    expect(device.adapterInfo.isFallbackAdapter).toBe(forceFallbackAdapter);
  });

  test('there is none for an unknown feature level', async () => {
    expect(await gpu.requestAdapter({ featureLevel: 'future' })).toBeNull();
  });

  test('one gives a single device', async () => {
    const adapter = await gpu.requestAdapter();
    await adapter.requestDevice();
    await expect(adapter.requestDevice()).rejects.toMatchObject({ name: 'OperationError' });
  });

  test('the flags show in its description', async () => {
    const { info } = await create(['backend=interpreter', 'math=strict']).requestAdapter();
    expect(info.description).toMatch(/backend=interpreter.*math=strict/);
  });

  test('a wrong flag is refused by name', () => {
    expect(() => create(['thread=2'])).toThrow(/no flag 'thread'/);
  });
});

describe('limits', () => {
  test('for…in finds them all, and a device can have them all', async () => {
    const { limits } = await gpu.requestAdapter();
    const requiredLimits = {};
    for (const name in limits) requiredLimits[name] = limits[name];
    const device = await openDevice({ requiredLimits });
    expect(device.limits.maxComputeInvocationsPerWorkgroup).toBeGreaterThanOrEqual(1024);
    expect(device.limits.maxStorageBufferBindingSize).toBeGreaterThanOrEqual(2 ** 30);
  });

  test('asking for less than the default, or for undefined, gives the default', async () => {
    const device = await openDevice({
      requiredLimits: { maxBindGroups: 1, maxBufferSize: undefined, other: undefined },
    });
    expect([device.limits.maxBindGroups, device.limits.maxBufferSize]).toEqual([4, 268435456]);
  });

  test.each([{ maxBindGroups: 1000 }, { maxNothing: 1 }, { minUniformBufferOffsetAlignment: 300 }])(
    '%o is refused',
    (requiredLimits) => expect(openDevice({ requiredLimits })).rejects.toMatchObject({ name: 'OperationError' }),
  );

  test('the error for a default limit says that it can be raised', async () => {
    const device = await openDevice();
    const error = await errorOf(device, () => device.createBuffer({ size: 2 ** 29, usage: GPUBufferUsage.STORAGE }));
    expect(error).toMatch(/maxBufferSize.*requiredLimits/);
  });
});

describe('features', () => {
  test('a name is converted to a string, as WebIDL says', async () => {
    const device = await openDevice({ requiredFeatures: [['timestamp-query']] });
    const seen = [];
    device.features.forEach((name) => seen.push(name));
    expect(seen).toContain('timestamp-query');
  });

  test.each(['core', 'compatibility'])(
    'a device of the level %s has the core ones, and no other',
    async (featureLevel) => {
      const device = await (await gpu.requestAdapter({ featureLevel })).requestDevice();
      expect([...device.features]).toEqual(['core-features-and-limits']);
    },
  );

  test('one that the adapter lacks is a TypeError', async () => {
    await expect(openDevice({ requiredFeatures: ['no-such-feature'] })).rejects.toThrow(TypeError);
  });

  test.each([
    ['f16', 'shader-f16'],
    ['subgroups', 'subgroups'],
    ['clip_distances', 'clip-distances'],
    ['dual_source_blending', 'dual-source-blending'],
    ['primitive_index', 'primitive-index'],
  ])('enable %s needs %s, whichever device met the source first', async (extension, feature) => {
    const compile = (device) => errorOf(device, () => device.createShaderModule({ code: `enable ${extension};` }));
    expect(await compile(await openDevice({ requiredFeatures: [feature] }))).toBeUndefined();
    expect(await compile(await openDevice())).toMatch(extension);
  });
});

describe('interfaces', () => {
  test.each(['GPU', 'GPUDevice', 'GPUBuffer', 'GPUQueue', 'GPUSupportedLimits', 'GPUTexture', 'GPUError'])(
    '%s cannot be constructed',
    (name) => expect(() => new globals[name]()).toThrow(TypeError),
  );

  test('an object has a tag, and attributes that for…in finds', async () => {
    const buffer = (await openDevice()).createBuffer({ label: 'a', size: 4, usage: GPUBufferUsage.UNIFORM });
    const names = [];
    for (const name in buffer) names.push(name);
    expect(String(buffer)).toBe('[object GPUBuffer]');
    expect(names).toEqual(expect.arrayContaining(['label', 'size', 'usage', 'mapState']));
  });

  test.each([{ usage: 8 }, { size: -1, usage: 8 }, { size: NaN, usage: 8 }, { size: 4n, usage: 8 }, 4])(
    'the buffer descriptor %o is a TypeError',
    async (descriptor) => {
      const device = await openDevice();
      expect(() => device.createBuffer(descriptor)).toThrow(TypeError);
    },
  );

  test('numbers are converted from text and lose their fractions', async () => {
    expect((await openDevice()).createBuffer({ size: '8.9', usage: 8.5 })).toMatchObject({ size: 8, usage: 8 });
  });
});
