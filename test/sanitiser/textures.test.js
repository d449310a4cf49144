import { expect, onTestFinished, test } from 'vitest';
import { create } from '../../src/webgpu/index.ts';
import { encodeDispatch, errorOf, pipelineOf } from '../webgpu/support.js';

/** Runs four invocations, `i`, on a texture of 3 × 2 texels and one level. */
async function errorWith(type, body) {
  const device = await (await create(['sanitize']).requestAdapter()).requestDevice();
  onTestFinished(() => device.destroy());
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
  const view = device.createTexture({ size: [3, 2], format: 'r32uint', usage }).createView();
  const code = `@group(0) @binding(0) var image: ${type};
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { ${body} }`;
  return errorOf(device, () => device.queue.submit([encodeDispatch(device, pipelineOf(device, code), [view], 1)]));
}

const STORAGE = 'texture_storage_2d<r32uint, read_write>';
const exchange = (barrier) =>
  `textureStore(image, vec2(i % 2, i / 2), vec4(i)); ${barrier}(); _ = textureLoad(image, vec2(0));`;

test.each([
  [
    'texture_2d<u32>',
    '_ = textureLoad(image, vec2(i32(i) - 1, 1), 0);',
    "reads texel (-1, 1) of 'image', whose size is 3 × 2",
  ],
  ['texture_2d<u32>', '_ = textureLoad(image, vec2(0), i);', "(1, 0, 0) reads level 1 of 'image', which has 1 level"],
  [STORAGE, 'textureStore(image, vec2(i, 0), vec4(i));', "(3, 0, 0) writes texel (3, 0) of 'image'"],
  [STORAGE, exchange('storageBarrier'), 'no barrier between them orders their texture memory'],
])('%s: %s', async (type, body, message) => {
  expect(await errorWith(type, body)).toContain(message);
});

test('textureBarrier orders texels', async () => {
  expect(await errorWith(STORAGE, exchange('textureBarrier'))).toBeUndefined();
});
