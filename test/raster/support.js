import { onTestFinished } from 'vitest';
import { create } from '../../src/webgpu/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { bindGroupOf, encode, readWords } from '../webgpu/support.js';

export const BACKENDS = [
  { name: 'wasm', flags: ['backend=wasm', 'effort=quick'], available: true },
  { name: 'optimised wasm', flags: ['backend=wasm', 'effort=full'], available: true },
  { name: 'the interpreter', flags: ['backend=interpreter'], available: true },
  { name: 'llvm (needs libLLVM)', flags: ['backend=llvm', 'effort=full', 'cache=false'], available: hasLlvm },
];

/** A device with every feature, for one test, which fails if there is an error. */
export async function openDevice(flags = []) {
  const adapter = await create(flags).requestAdapter();
  const requiredLimits = { maxTextureDimension2D: adapter.limits.maxTextureDimension2D };
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
  const errors = [];
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  void device.lost.then(({ reason, message }) => reason === 'destroyed' || errors.push(message));
  onTestFinished(() => {
    device.destroy();
    if (errors.length > 0) throw new Error(errors[0]);
  });
  return device;
}

export function upload(device, data) {
  const { VERTEX, INDEX, INDIRECT, STORAGE, UNIFORM, COPY_SRC } = GPUBufferUsage;
  const usage = VERTEX | INDEX | INDIRECT | STORAGE | UNIFORM | COPY_SRC;
  const buffer = device.createBuffer({ size: Math.ceil(data.byteLength / 4) * 4, usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(data.buffer));
  buffer.unmap();
  return buffer;
}

export const POSITIONS = [{ arrayStride: 16, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x4' }] }];

export const PASS_THROUGH = `
  @vertex fn vertex(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }`;

/** The clip position of a point of the framebuffer. It is exact if the sizes are powers of two. */
export function clipPosition([width, height], [x, y], z = 0.5, w = 1) {
  return [((2 * x) / width - 1) * w, (1 - (2 * y) / height) * w, z * w, w];
}

function target(device, size, format, sampleCount = 1) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  return device.createTexture({ size, format, usage, sampleCount });
}

export function pipelineOf(device, { code, vertex, fragment, format = 'r32uint', buffers = POSITIONS, ...state }) {
  const [first, second] = [vertex ?? code, fragment ?? code].map((code) => device.createShaderModule({ code }));
  return device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: first, buffers },
    fragment: { module: second, targets: [{ format }] },
    ...state,
  });
}

/** Submits a pass into a new texture, which it gives. */
export function submit(device, { size, positions, resources, record, occlusionQuerySet, ...state }) {
  const pipeline = pipelineOf(device, state);
  const texture = target(device, size, state.format ?? 'r32uint', state.multisample?.count);
  const depth = state.depthStencil && target(device, size, state.depthStencil.format).createView();
  const commands = encode(device, (encoder) => {
    const pass = encoder.beginRenderPass({
      occlusionQuerySet,
      colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: depth && { view: depth, depthLoadOp: 'clear', depthClearValue: 1, depthStoreOp: 'store' },
    });
    pass.setPipeline(pipeline);
    if (resources) pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), resources));
    if (positions) pass.setVertexBuffer(0, upload(device, Float32Array.from(positions.flat())));
    if (record) record(pass, pipeline);
    else pass.draw(positions.length);
    pass.end();
  });
  device.queue.submit([commands]);
  return texture;
}

/** The words of the picture, row by row. Its format is `r32uint`, `r32float` or their like with four channels. */
export async function draw(device, scene) {
  const texture = submit(device, scene);
  const [width, height] = scene.size;
  const row = width * (texture.format.startsWith('rgba') ? 4 : 1);
  const pitch = Math.ceil(row / 64) * 64;
  const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ size: 4 * pitch * height, usage });
  const copy = (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * pitch }, scene.size);
  device.queue.submit([encode(device, copy)]);
  const words = Uint32Array.from(await readWords(device, buffer)).filter((_, at) => at % pitch < row);
  return [...(texture.format.endsWith('float') ? new Float32Array(words.buffer) : words)];
}

/** How often each sample is covered, by row, then column, then sample. */
export async function countHits(device, { samples = 1, code = PASS_THROUGH, ...scene }) {
  const [width, height] = scene.size;
  const hits = upload(device, new Uint32Array(width * height * samples));
  const counter = `
    @group(0) @binding(0) var<storage, read_write> hits: array<u32>;
    @fragment fn fragment(@builtin(position) at: vec4f, @builtin(sample_mask) mask: u32) -> @location(0) vec4f {
      for (var sample = 0u; sample < ${samples}; sample++) {
        hits[(u32(at.y) * ${width} + u32(at.x)) * ${samples} + sample] += (mask >> sample) & 1;
      }
      return vec4f(0);
    }`;
  const state = { code: code + counter, format: 'r8unorm', multisample: { count: samples } };
  submit(device, { ...scene, ...state, resources: [{ buffer: hits }] });
  return readWords(device, hits);
}

/** One string for each row. */
export function rowsOf(values, width) {
  const digits = values.map((value) => (value === 0 ? '.' : value.toString(36))).join('');
  return digits.match(new RegExp(`.{${width}}`, 'g'));
}

/** Numbers from 0 up to 1, the same on every run. */
export function randomFrom(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
