import { describe, expect, test } from 'vitest';
import { encode, encodeDispatch, errorOf, openDevice, pipelineOf, SLOW, storageBuffer } from './support.js';
import { COPY_DST, COPY_SRC, readBox, RENDER_ATTACHMENT, textureOf } from './texture-support.js';

const PLAIN = COPY_SRC | COPY_DST;
const TARGET = PLAIN | RENDER_ATTACHMENT;
const SIZE = [11, 5, 3];

const pattern = (length) => Uint8Array.from({ length }, (_, index) => 1 + ((index * 7) % 251));

/** What a texture of `SIZE` holds once a box of it has been set, byte by byte, and the rest is still zero. */
function withBox(origin, size, texelBytes, byteAt) {
  const bytes = [];
  for (let z = 0; z < SIZE[2]; z++)
    for (let y = 0; y < SIZE[1]; y++)
      for (let x = 0; x < SIZE[0]; x++) {
        const within = [x, y, z].map((coordinate, axis) => coordinate - origin[axis]);
        const inside = within.every((coordinate, axis) => coordinate >= 0 && coordinate < size[axis]);
        for (let byte = 0; byte < texelBytes; byte++) bytes.push(inside ? byteAt(within, byte) : 0);
      }
  return bytes;
}

describe.each([
  ['r8uint', 1],
  ['rg8uint', 2],
  ['r32float', 4],
  ['rgba16float', 8],
  ['rgba32float', 16],
])('%s', (format, texelBytes) => {
  test.each([PLAIN, TARGET])('writeTexture takes unaligned data to any box (usage %i)', async (usage) => {
    const device = await openDevice();
    for (const [origin, size] of [
      [[0, 0, 0], SIZE],
      [
        [1, 1, 1],
        [9, 3, 2],
      ],
      [
        [3, 4, 0],
        [1, 1, 1],
      ],
      [
        [2, 0, 2],
        [8, 4, 1],
      ],
      [
        [11, 5, 3],
        [0, 0, 0],
      ],
    ]) {
      const texture = textureOf(device, { size: SIZE, format, usage });
      const layout = { offset: 3, bytesPerRow: 181, rowsPerImage: 6 };
      const data = pattern(4000);
      device.queue.writeTexture({ texture, origin }, data, layout, size);
      const byteAt = ([x, y, z], byte) => data[3 + (z * 6 + y) * 181 + x * texelBytes + byte];
      expect(await readBox(device, { texture }, SIZE, texelBytes)).toEqual(withBox(origin, size, texelBytes, byteAt));
    }
  });

  test.each([
    [PLAIN, PLAIN],
    [PLAIN, TARGET],
    [TARGET, PLAIN],
    [TARGET, TARGET],
  ])('a box moves from a volume to an array (usages %i and %i)', async (fromUsage, toUsage) => {
    const device = await openDevice();
    const source = textureOf(device, { size: SIZE, dimension: '3d', format, usage: fromUsage });
    const data = pattern(11 * 5 * 3 * texelBytes);
    device.queue.writeTexture({ texture: source }, data, { bytesPerRow: 11 * texelBytes, rowsPerImage: 5 }, SIZE);
    const size = [7, 3, 2];
    const byteAt = ([x, y, z], byte) => data[(((z + 1) * 5 + y + 2) * 11 + x + 1) * texelBytes + byte];
    for (const origin of [
      [2, 1, 0],
      [3, 0, 1],
    ]) {
      const texture = textureOf(device, { size: SIZE, format, usage: toUsage });
      const from = { texture: source, origin: [1, 2, 1] };
      device.queue.submit([encode(device, (encoder) => encoder.copyTextureToTexture(from, { texture, origin }, size))]);
      expect(await readBox(device, { texture }, SIZE, texelBytes)).toEqual(withBox(origin, size, texelBytes, byteAt));
    }
  });
});

test('a buffer fills one mip level and leaves the others zero', async () => {
  const device = await openDevice();
  const texture = textureOf(device, { size: [5, 3], mipLevelCount: 3, format: 'r32uint', usage: TARGET });
  const buffer = storageBuffer(device, [9, 1, 2]);
  device.queue.submit([
    encode(device, (encoder) => encoder.copyBufferToTexture({ buffer, offset: 4 }, { texture, mipLevel: 1 }, [2, 1])),
  ]);
  expect(await readBox(device, { texture }, [5, 3], 4)).toEqual(Array(60).fill(0));
  expect(await readBox(device, { texture, mipLevel: 1 }, [2, 1], 4)).toEqual([1, 0, 0, 0, 2, 0, 0, 0]);
  expect(await readBox(device, { texture, mipLevel: 2 }, [1, 1], 4)).toEqual([0, 0, 0, 0]);
});

test('stencil is copied apart from depth', async () => {
  const device = await openDevice({ requiredFeatures: ['depth32float-stencil8'] });
  const [first, second] = [1, 2].map(() => textureOf(device, { size: [2, 1], format: 'depth32float-stencil8' }));
  device.queue.writeTexture({ texture: first, aspect: 'stencil-only' }, Uint8Array.of(5, 6), {}, [2, 1]);
  device.queue.submit([
    encode(device, (encoder) => encoder.copyTextureToTexture({ texture: first }, { texture: second }, [2, 1])),
  ]);
  expect(await readBox(device, { texture: second, aspect: 'stencil-only' }, [2, 1], 1)).toEqual([5, 6]);
  expect(await readBox(device, { texture: second, aspect: 'depth-only' }, [2, 1], 4)).toEqual(Array(8).fill(0));
});

test('writeTexture takes its data at the call, even behind running work', async () => {
  const device = await openDevice();
  const texture = textureOf(device, { size: [1, 1] });
  device.queue.submit([encodeDispatch(device, pipelineOf(device, SLOW), [storageBuffer(device, [0, 3e7, 1])], 1)]);
  const data = Buffer.from([1, 2, 3, 4]);
  device.queue.writeTexture({ texture }, data, {}, [1, 1]);
  data.fill(0);
  expect(await readBox(device, { texture }, [1, 1], 4)).toEqual([1, 2, 3, 4]);
});

test.each([
  [
    'a box outside the level',
    { size: [4, 4], mipLevelCount: 2 },
    { mipLevel: 1, origin: [1, 0] },
    {},
    'do not fit in level 1',
  ],
  ['a level that is not there', {}, { mipLevel: 1 }, {}, 'no mip level 1'],
  ['a texture without the usage', { usage: COPY_SRC }, {}, {}, 'usage COPY_DST'],
  ['rows without a stride', {}, {}, { bytesPerRow: undefined }, 'needs bytesPerRow'],
  ['rows that are not aligned', {}, {}, { bytesPerRow: 128 }, 'not a multiple of 256'],
  ['an offset within a texel', {}, {}, { offset: 2 }, 'not a multiple of 4'],
  ['a buffer that ends too soon', {}, {}, { offset: 252 }, '264 bytes at offset 252'],
  ['part of a depth image', { format: 'depth16unorm' }, {}, {}, 'whole images'],
  ['depth as floats', { size: [2, 2], format: 'depth32float' }, {}, {}, 'cannot be written'],
  ['two aspects at once', { size: [2, 2], format: 'depth24plus-stencil8' }, {}, {}, 'exactly one aspect'],
  ['several samples', { size: [2, 2], sampleCount: 4, usage: TARGET }, {}, {}, 'is multisampled'],
])('a copy from a buffer refuses %s', async (_, descriptor, place, layout, message) => {
  const device = await openDevice();
  const source = { buffer: storageBuffer(device, Array(128).fill(0)), bytesPerRow: 256, ...layout };
  const destination = { texture: textureOf(device, descriptor), ...place };
  const copy = () => encode(device, (encoder) => encoder.copyBufferToTexture(source, destination, [2, 2]));
  expect(await errorOf(device, copy)).toContain(message);
});

test('a copy between textures needs like formats and separate subresources', async () => {
  const device = await openDevice();
  const texture = textureOf(device, { size: [4, 4, 3] });
  const copyTo = (destination) =>
    errorOf(device, () => encode(device, (encoder) => encoder.copyTextureToTexture({ texture }, destination, [1, 1])));
  expect(await copyTo({ texture: textureOf(device, { format: 'rgba8unorm-srgb' }) })).toBeUndefined();
  expect(await copyTo({ texture: textureOf(device, { format: 'bgra8unorm' }) })).toContain('cannot be copied to');
  expect(await copyTo({ texture, origin: [0, 0, 1] })).toBeUndefined();
  expect(await copyTo({ texture, origin: [2, 2, 0] })).toContain('share a level and a layer');
});

test('a destroyed texture can be recorded, but neither submitted nor written', async () => {
  const device = await openDevice();
  const texture = textureOf(device);
  texture.destroy();
  const buffer = storageBuffer(device, [0]);
  const commands = encode(device, (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]));
  expect(await errorOf(device, () => device.queue.submit([commands]))).toContain('is destroyed');
  const write = () => device.queue.writeTexture({ texture }, new Uint8Array(4), {}, [1, 1]);
  expect(await errorOf(device, write)).toContain('is destroyed');
});
