import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { createCanvas, requestAnimationFrame } from '../../src/webgpu/index.ts';
import {
  encode,
  encodeDispatch,
  errorOf,
  gpu,
  openDevice,
  pipelineOf,
  readWords,
  SLOW,
  storageBuffer,
} from '../webgpu/support.js';

async function openCanvas(configuration, [width, height] = [1, 1]) {
  const device = await openDevice();
  const canvas = createCanvas(width, height);
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: gpu.getPreferredCanvasFormat(), ...configuration });
  const fill = (clearValue, view = context.getCurrentTexture()) => {
    const colorAttachments = [{ view, clearValue, loadOp: 'clear', storeOp: 'store' }];
    device.queue.submit([encode(device, (encoder) => encoder.beginRenderPass({ colorAttachments }).end())]);
  };
  return { device, canvas, context, fill, read: async () => [...(await canvas.pixels())] };
}

describe.each(['rgba8unorm', 'bgra8unorm', 'rgba16float'])('a canvas in %s', (format) => {
  test.each([
    ['opaque', [0.2, 0.4, 0, 0.4], [51, 102, 0, 255]],
    ['premultiplied', [0.4, 0.4, 0, 0.4], [255, 255, 0, 102]],
    ['premultiplied', [0.2, 0, 0.4, 0.6], [85, 0, 170, 153]],
  ])('that is %s shows %j as %j', async (alphaMode, drawn, shown) => {
    const { fill, read } = await openCanvas({ format, alphaMode });
    fill(drawn);
    expect(await read()).toEqual(shown);
  });

  test('in display-p3 is converted to sRGB', async () => {
    const { fill, read } = await openCanvas({ format, colorSpace: 'display-p3' });
    // CSS Color 4 gives this for sRGB's yellow.
    fill([1, 1, 0.331, 1]);
    expect(await read()).toEqual([255, 255, 0, 255]);
  });
});

test('an sRGB view encodes what is drawn', async () => {
  const { context, fill, read } = await openCanvas({ viewFormats: ['rgba8unorm-srgb'] });
  fill([0.5, 1, 0, 1], context.getCurrentTexture().createView({ format: 'rgba8unorm-srgb' }));
  expect(await read()).toEqual([188, 255, 0, 255]);
});

test('pixels and the PNG have the rows from the top', async () => {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
  const { device, canvas, context, read } = await openCanvas({ usage }, [3, 5]);
  const texels = Uint8Array.from({ length: 60 }, (_, at) => (at % 4 === 3 ? 255 : at));
  device.queue.writeTexture({ texture: context.getCurrentTexture() }, texels, { bytesPerRow: 12 }, [3, 5]);
  expect(await read()).toEqual([...texels]);
  const { width, height, data } = PNG.sync.read(await canvas.png());
  expect([width, height, [...data]]).toEqual([3, 5, [...texels]]);
});

describe('the current texture', () => {
  test('lasts until the canvas is read, and the next starts blank', async () => {
    const { device, context, fill, read } = await openCanvas();
    const texture = context.getCurrentTexture();
    fill([1, 0, 0, 1]);
    await new Promise(requestAnimationFrame);
    expect(context.getCurrentTexture()).toBe(texture);
    expect(await read()).toEqual([255, 0, 0, 255]);
    expect(await errorOf(device, () => fill([0, 1, 0, 1], texture))).toMatch('has expired');
    expect(await read()).toEqual([255, 0, 0, 255]);
    expect(context.getCurrentTexture()).not.toBe(texture);
    expect(await read()).toEqual([0, 0, 0, 255]);
  });

  test('is another in each animation frame', async () => {
    const { context } = await openCanvas();
    const inFrame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(context.getCurrentTexture())));
    expect(await inFrame()).not.toBe(await inFrame());
  });

  test('leaves its picture when it is destroyed', async () => {
    const { device, context, fill, read } = await openCanvas();
    fill([0, 0, 1, 1]);
    context.getCurrentTexture().destroy();
    expect(await errorOf(device, () => fill([1, 1, 1, 1]))).toMatch('is destroyed');
    expect(await read()).toEqual([0, 0, 255, 255]);
  });

  test('is a plain GPUTexture, whose destroy() leaves the memory to the canvas', async () => {
    const { device, context, fill, read } = await openCanvas();
    fill([0, 0, 1, 1]);
    expect(context.getCurrentTexture().constructor).toBe(GPUTexture);
    GPUTexture.prototype.destroy.call(context.getCurrentTexture());
    for (let count = 0; count < 100; count++) storageBuffer(device, [7]);
    expect(await read()).toEqual([0, 0, 255, 255]);
  });

  test('is read as it was at the call', async () => {
    const { fill, read } = await openCanvas();
    const frames = [0, 1].map((red) => (fill([red, 1, 0, 1]), read()));
    expect((await Promise.all(frames)).flat()).toEqual([0, 255, 0, 255, 255, 255, 0, 255]);
  });

  test('follows the size, whose setting clears the picture', async () => {
    const { device, canvas, context, fill, read } = await openCanvas({ alphaMode: 'premultiplied' });
    fill([1, 1, 1, 1]);
    canvas.height = 2;
    expect(await read()).toEqual([0, 0, 0, 0, 0, 0, 0, 0]);
    expect(context.getCurrentTexture()).toMatchObject({ width: 1, height: 2 });
    canvas.width = 0;
    expect(await errorOf(device, () => context.getCurrentTexture())).toMatch('is empty');
    await expect(canvas.png()).rejects.toThrow('0×2');
  });
});

test('an animation frame waits for the work of the one before', async () => {
  const device = await openDevice();
  const events = [];
  await new Promise(requestAnimationFrame);
  device.queue.submit([encodeDispatch(device, pipelineOf(device, SLOW), [storageBuffer(device, [0, 1e8, 1])], 1)]);
  device.queue.onSubmittedWorkDone().then(() => events.push('work'));
  await new Promise(requestAnimationFrame).then(() => events.push('frame'));
  expect(events).toEqual(['work', 'frame']);
});

test('the configuration is copied, with its defaults, until it is removed', async () => {
  const { device, canvas, context, fill, read } = await openCanvas();
  expect([context.canvas, canvas.getContext('2d')]).toEqual([canvas, null]);
  context.getConfiguration().viewFormats.push('bgra8unorm');
  expect(context.getConfiguration()).toEqual({
    device,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
    viewFormats: [],
    colorSpace: 'srgb',
    toneMapping: { mode: 'standard' },
    alphaMode: 'opaque',
  });
  fill([1, 1, 1, 1]);
  context.unconfigure();
  expect([context.getConfiguration(), await read()]).toEqual([null, [0, 0, 0, 0]]);
  expect(() => context.getCurrentTexture()).toThrow(expect.objectContaining({ name: 'InvalidStateError' }));
});

test('a bad configuration is refused', async () => {
  const { device, context } = await openCanvas();
  expect(() => context.configure({ device, format: 'rgba8unorm-srgb' })).toThrow(TypeError);
  expect(() => context.configure({ device: {}, format: 'rgba8unorm' })).toThrow(TypeError);
  const configure = () => context.configure({ device, format: 'rgba8unorm', viewFormats: ['bgra8unorm'] });
  expect(await errorOf(device, configure)).toMatch('cannot be viewed as bgra8unorm');
});

test('a canvas whose device is lost cannot be read', async () => {
  const { device, fill, read } = await openCanvas();
  fill([1, 1, 1, 1]);
  device.destroy();
  await expect(read()).rejects.toThrow('the device was destroyed');
});

describe('copyExternalImageToTexture', () => {
  async function copied(device, source, format, destination) {
    const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    const texture = device.createTexture({ size: [1, 1], format, usage: COPY_SRC | COPY_DST | RENDER_ATTACHMENT });
    device.queue.copyExternalImageToTexture(source, { texture, ...destination }, [1, 1]);
    const buffer = storageBuffer(device, [0, 0]);
    device.queue.submit([encode(device, (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]))]);
    return readWords(device, buffer);
  }

  test("takes a canvas, even another device's, as it is at the call", async () => {
    const { device, canvas, fill } = await openCanvas({ format: 'bgra8unorm', alphaMode: 'premultiplied' });
    const other = await openDevice();
    fill([0.2, 0, 0.4, 0.6]);
    const copies = [
      copied(device, { source: canvas }, 'rgba8unorm', { premultipliedAlpha: true }),
      copied(other, { source: canvas }, 'rgba8unorm-srgb'),
    ];
    fill([1, 1, 1, 1]);
    expect((await Promise.all(copies)).map(([word]) => word)).toEqual([0x99660033, 0x99aa0055]);
  });

  test('takes transparent black from a canvas whose device is lost', async () => {
    const { device, canvas, fill } = await openCanvas();
    fill([1, 1, 1, 1]);
    device.destroy();
    expect(await copied(await openDevice(), { source: canvas }, 'rgba8unorm')).toEqual([0, 0]);
  });

  test.each([
    ['bgra8unorm', [0xffff0033, 0]],
    ['r8unorm', [0xff, 0]],
    ['rgb10a2unorm', [3 * 2 ** 30 + (205 << 20) + 1023, 0]],
    ['rgba16float', [0x00003c00, 0x3c003266]],
    ['rg32float', [0x3f800000, 0]],
  ])('converts bytes to %s', async (format, words) => {
    const source = { width: 2, height: 1, data: Uint8ClampedArray.of(9, 9, 9, 9, 255, 0, 51, 255) };
    expect(await copied(await openDevice(), { source, origin: [1, 0] }, format)).toEqual(words);
  });
});
