import { describe, expect, test } from 'vitest';
import {
  bindGroupOf,
  encode,
  encodeDispatch,
  encodePass,
  errorOf,
  openDevice,
  pipelineOf,
  readWords,
  storageBuffer,
} from './support.js';
import {
  COPY_DST,
  COPY_SRC,
  readBox,
  RENDER_ATTACHMENT,
  STORAGE_BINDING,
  TEXTURE_BINDING,
  textureOf,
} from './texture-support.js';

const { COMPUTE, FRAGMENT } = GPUShaderStage;

const layoutOf = (device, ...entries) =>
  device.createBindGroupLayout({
    entries: entries.map((entry, binding) => ({ binding, visibility: COMPUTE | FRAGMENT, ...entry })),
  });

describe('createTexture', () => {
  test.each([
    [{ size: [4, 0] }, 'is empty'],
    [{ size: [8193, 1] }, 'maxTextureDimension2D'],
    [{ size: [1, 1, 257] }, 'maxTextureArrayLayers'],
    [{ size: [4, 2], dimension: '1d' }, "'1d' texture cannot have the size"],
    [{ size: [7, 2, 64], mipLevelCount: 4 }, 'between 1 and 3'],
    [{ size: [7, 2, 64], mipLevelCount: 8, dimension: '3d' }, 'between 1 and 7'],
    [{ format: 'depth32float', dimension: '3d' }, "must be '2d'"],
    [{ format: 'rgba8snorm', usage: RENDER_ATTACHMENT }, 'cannot have the usage RENDER_ATTACHMENT'],
    [{ format: 'rgba8unorm-srgb', usage: STORAGE_BINDING }, 'cannot have the usage STORAGE_BINDING'],
    [{ sampleCount: 2, usage: RENDER_ATTACHMENT }, 'neither 1 nor 4'],
    [{ sampleCount: 4 }, 'must have the usage RENDER_ATTACHMENT'],
    [{ sampleCount: 4, format: 'rgba32float', usage: RENDER_ATTACHMENT }, 'cannot be multisampled'],
    [{ viewFormats: ['bgra8unorm'] }, 'cannot be viewed as'],
  ])('refuses %j', async (descriptor, message) => {
    const device = await openDevice();
    expect(await errorOf(device, () => textureOf(device, descriptor))).toContain(message);
  });

  test.each([
    [{ format: 'bc7-rgba-unorm' }, 'texture-compression-bc'],
    [{ format: 'depth32float-stencil8' }, 'without the feature'],
    [{ format: 'rgb8unorm' }, 'not a texture format'],
    [{ size: [] }, 'must have a width'],
    [{ size: [1, 1, 1, 1] }, 'more than 3'],
  ])('throws a TypeError for %j', async (descriptor, message) => {
    const device = await openDevice();
    expect(() => textureOf(device, descriptor)).toThrow(
      expect.objectContaining({ name: 'TypeError', message: expect.stringContaining(message) }),
    );
  });

  test.each([
    ['rg11b10ufloat-renderable', { format: 'rg11b10ufloat', usage: RENDER_ATTACHMENT }],
    ['bgra8unorm-storage', { format: 'bgra8unorm', usage: STORAGE_BINDING }],
  ])('allows more with %s', async (feature, descriptor) => {
    const [plain, able] = [await openDevice(), await openDevice({ requiredFeatures: [feature] })];
    expect(await errorOf(plain, () => textureOf(plain, descriptor))).toContain('cannot have the usage');
    expect(await errorOf(able, () => textureOf(able, descriptor))).toBeUndefined();
  });

  test('is out of memory for a texture of 2 GiB, which still tells its size', async () => {
    const device = await openDevice();
    let texture;
    const create = () => (texture = textureOf(device, { size: { width: 8192, height: 8192, depthOrArrayLayers: 8 } }));
    expect(await errorOf(device, create, 'out-of-memory')).toContain('less than 2 GiB');
    expect([texture.width, texture.depthOrArrayLayers, texture.dimension]).toEqual([8192, 8, '2d']);
    expect(await errorOf(device, () => texture.createView())).toContain('is invalid');
  });

  test('gives zeros in memory that another texture has used', async () => {
    const device = await openDevice();
    const used = textureOf(device);
    device.queue.writeTexture({ texture: used }, new Uint8Array(64).fill(255), { bytesPerRow: 16 }, [4, 4]);
    used.destroy();
    expect(await readBox(device, { texture: textureOf(device) }, [4, 4], 4)).toEqual(Array(64).fill(0));
  });
});

test.each([
  [{}, { baseMipLevel: 1 }, '1 mip levels'],
  [{ size: [4, 4, 2] }, { baseArrayLayer: 1, arrayLayerCount: 2 }, '2 layers'],
  [{ size: [4, 4, 8] }, { dimension: 'cube-array' }, 'cannot have 8 layers'],
  [{ size: [4, 2, 6] }, { dimension: 'cube' }, 'must be square'],
  [{}, { dimension: '3d' }, "cannot be viewed as '3d'"],
  [{}, { format: 'rgba8unorm-srgb' }, 'viewFormats'],
  [{}, { aspect: 'depth-only' }, 'selects nothing'],
  [{}, { usage: RENDER_ATTACHMENT }, 'has flags'],
  [{ usage: STORAGE_BINDING, viewFormats: ['rgba8unorm-srgb'] }, { format: 'rgba8unorm-srgb' }, 'STORAGE_BINDING'],
])('a texture with %j has no view with %j', async (descriptor, view, message) => {
  const device = await openDevice();
  const texture = textureOf(device, descriptor);
  expect(await errorOf(device, () => texture.createView(view))).toContain(message);
});

test.each([
  [{ texture: {} }, { format: 'r32float' }, "sampleType 'float'"],
  [{ texture: {} }, { size: [4, 4, 2] }, "is '2d-array'"],
  [{ texture: {} }, { usage: COPY_DST }, 'usage TEXTURE_BINDING'],
  [{ texture: { sampleType: 'depth' } }, { format: 'depth24plus-stencil8' }, 'one aspect'],
  [{ texture: { sampleType: 'uint', multisampled: true } }, { format: 'r8uint' }, 'several samples'],
  [{ storageTexture: { format: 'r32uint' } }, { usage: STORAGE_BINDING }, 'takes r32uint'],
  [{ storageTexture: { format: 'rgba8unorm' } }, { usage: STORAGE_BINDING, mipLevelCount: 2 }, 'one mip level'],
  [{ externalTexture: {} }, { format: 'r8unorm' }, 'is r8unorm'],
  [{ sampler: {} }, {}, 'is given a texture'],
])('the entry %j refuses a texture with %j', async (entry, descriptor, message) => {
  const device = await openDevice();
  const bind = () => bindGroupOf(device, layoutOf(device, entry), [textureOf(device, descriptor)]);
  expect(await errorOf(device, bind)).toContain(message);
});

describe('a compute pass', () => {
  const SUM_OF_FOUR = `
    @group(0) @binding(0) var fine: texture_2d<u32>;
    @group(0) @binding(1) var coarse: texture_storage_2d<r32uint, write>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      var sum = vec4u();
      for (var i = 0u; i < 4; i++) { sum += textureLoad(fine, id.xy * 2 + vec2(i % 2, i / 2), 0); }
      textureStore(coarse, id.xy, sum);
    }`;
  const usage = COPY_SRC | COPY_DST | TEXTURE_BINDING | STORAGE_BINDING;

  test.each([0, RENDER_ATTACHMENT])('makes one level of a layer from another (extra usage %i)', async (extra) => {
    const device = await openDevice();
    const texture = textureOf(device, { size: [4, 2, 2], format: 'r32uint', mipLevelCount: 2, usage: usage | extra });
    device.queue.writeTexture(
      { texture, origin: [0, 0, 1] },
      Uint32Array.of(1, 2, 4, 8, 16, 32, 64, 128),
      { bytesPerRow: 16 },
      [4, 2],
    );
    const views = [0, 1].map((baseMipLevel) =>
      texture.createView({ dimension: '2d', baseArrayLayer: 1, baseMipLevel, mipLevelCount: 1 }),
    );
    device.queue.submit([encodeDispatch(device, pipelineOf(device, SUM_OF_FOUR), views, 2)]);
    const bytes = Uint8Array.from(await readBox(device, { texture, mipLevel: 1 }, [2, 1, 2], 4));
    expect([...new Uint32Array(bytes.buffer)]).toEqual([0, 0, 51, 204]);
  });

  test('cannot read the level that it writes', async () => {
    const device = await openDevice();
    const texture = textureOf(device, { format: 'r32uint', mipLevelCount: 2, usage });
    const dispatch = () =>
      encodeDispatch(device, pipelineOf(device, SUM_OF_FOUR), [texture, texture.createView({ baseMipLevel: 1 })], 1);
    expect(await errorOf(device, dispatch)).toContain('both for write-only storage and for reading');
  });

  test('cannot write one level through two bindings', async () => {
    const device = await openDevice();
    const texture = textureOf(device, { usage });
    const layout = layoutOf(device, ...Array(2).fill({ storageTexture: { format: 'rgba8unorm' } }));
    const pipeline = pipelineOf(device, '@compute @workgroup_size(1) fn main() {}', {
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    });
    const dispatch = () =>
      encodePass(device, (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroupOf(device, layout, [texture, texture]));
        pass.dispatchWorkgroups(1);
      });
    expect(await errorOf(device, dispatch)).toContain('two writable bindings overlap');
  });

  test('reads a texture as its view says: through the sRGB curve, or as an external texture', async () => {
    const device = await openDevice();
    const texture = textureOf(device, { size: [1, 1], viewFormats: ['rgba8unorm-srgb'] });
    device.queue.writeTexture({ texture }, Uint8Array.of(128, 0, 0, 0), {}, [1, 1]);
    const pipeline = pipelineOf(
      device,
      `@group(0) @binding(0) var curved: texture_2d<f32>;
       @group(0) @binding(1) var nearest: sampler;
       @group(0) @binding(2) var video: texture_external;
       @group(0) @binding(3) var<storage, read_write> reds: vec2u;
       @compute @workgroup_size(1) fn main() {
         reds = vec2u(round(255 * vec2(textureSampleLevel(curved, nearest, vec2(0.5), 0).r, textureLoad(video, vec2(0)).r)));
       }`,
    );
    const reds = storageBuffer(device, [0, 0]);
    const resources = [texture.createView({ format: 'rgba8unorm-srgb' }), device.createSampler(), texture, reds];
    device.queue.submit([encodeDispatch(device, pipeline, resources, 1)]);
    expect(await readWords(device, reds)).toEqual([55, 128]);
  });
});

describe('within a render pass', () => {
  const SAMPLED = { texture: { sampleType: 'uint' } };
  const stored = (access) => ({ storageTexture: { format: 'r32uint', access } });

  /** Draws to level 0, and sets a bind group for each pair of an entry and a level. */
  async function errorWith(...bindings) {
    const device = await openDevice();
    const usage = TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT;
    const texture = textureOf(device, { format: 'r32uint', mipLevelCount: 3, usage });
    const level = (baseMipLevel) => texture.createView({ baseMipLevel, mipLevelCount: 1 });
    return errorOf(device, () =>
      encode(device, (encoder) => {
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view: level(0), loadOp: 'load', storeOp: 'store' }],
        });
        for (const [entry, index] of bindings)
          pass.setBindGroup(0, bindGroupOf(device, layoutOf(device, entry), [level(index)]));
        pass.end();
      }),
    );
  }

  test('a level may be read in several ways, or written in one', async () => {
    const writing = [stored('write-only'), 2];
    expect(await errorWith([SAMPLED, 1], [stored('read-only'), 1], writing, writing)).toBeUndefined();
  });

  test('an attachment cannot be bound', async () => {
    expect(await errorWith([SAMPLED, 0])).toContain('both for an attachment and for reading');
  });

  test('write-only and read-write storage do not mix, though one group replaces the other', async () => {
    expect(await errorWith([stored('write-only'), 1], [stored('read-write'), 1])).toContain('both for write-only');
  });
});
