import { encode, stagingBuffer } from '../support.js';

/** Fills the target with a triangle, in the colour that the overrides give. */
export const FILL = `
  override red = 1.0;
  override green = 0.0;
  @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[index], 0.5, 1);
  }
  @fragment fn fragment() -> @location(0) vec4f { return vec4f(red, green, 0, 1); }`;

export const DEPTH = { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' };

export function pipelineDescriptor(device, { code = FILL, vertex, fragment, target, ...rest } = {}) {
  const module = device.createShaderModule({ code });
  return {
    layout: 'auto',
    vertex: { module, ...vertex },
    fragment: { module, targets: [{ format: 'rgba8unorm', ...target }], ...fragment },
    ...rest,
  };
}

export function renderPipeline(device, options) {
  return device.createRenderPipeline(pipelineDescriptor(device, options));
}

export function targetTexture(device, descriptor) {
  const { RENDER_ATTACHMENT, COPY_SRC, TEXTURE_BINDING } = GPUTextureUsage;
  const usage = RENDER_ATTACHMENT | COPY_SRC | TEXTURE_BINDING;
  return device.createTexture({ size: [4, 4], format: 'rgba8unorm', usage, ...descriptor });
}

export function cleared(view, rest) {
  return { view, loadOp: 'clear', storeOp: 'store', ...rest };
}

export function bufferOf(device, data, usage) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

export function encodeRenderPass(device, descriptor, steps = () => {}) {
  return encode(device, (encoder) => {
    const pass = encoder.beginRenderPass(descriptor);
    steps(pass);
    pass.end();
  });
}

export function bundleOf(device, steps, descriptor) {
  const encoder = device.createRenderBundleEncoder({ colorFormats: ['rgba8unorm'], ...descriptor });
  steps(encoder);
  return encoder.finish();
}

const LETTERS = { '0,0,0': '.', '255,0,0': 'R', '0,255,0': 'G', '0,0,255': 'B', '255,255,0': 'Y' };

/** The rows of an `rgba8unorm` image, with a letter for each pixel. */
export async function readPicture(device, texture, slice = 0) {
  const { width, height } = texture;
  const buffer = stagingBuffer(device, 256 * height);
  const copy = (encoder) =>
    encoder.copyTextureToBuffer({ texture, origin: [0, 0, slice] }, { buffer, bytesPerRow: 256 }, [width, height]);
  device.queue.submit([encode(device, copy)]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = new Uint8Array(buffer.getMappedRange());
  const letter = (start) => LETTERS[bytes.subarray(start, start + 3).join()] ?? '?';
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => letter(256 * y + 4 * x)).join(''),
  );
}

/** What the steps draw on a black target of 4×4. */
export function picture(device, steps, descriptor) {
  const texture = targetTexture(device);
  device.queue.submit([encodeRenderPass(device, { colorAttachments: [cleared(texture)], ...descriptor }, steps)]);
  return readPicture(device, texture);
}
