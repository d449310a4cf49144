import { expect, onTestFinished } from 'vitest';
import { createPipeline, findComputeEntryPoint, readShader } from '../../../src/compiler/shader.ts';
import { texelFormat, texelIndex } from '../../../src/ir/textures.ts';
import { heap, Plane, resolveSettings, RunnableKernel } from '../../../src/runtime/index.ts';
import { hasLlvm } from '../../support/llvm.js';

/** The interpreter throws at any access outside a binding. */
export const ENGINES = [
  { backend: 'interpreter' },
  { backend: 'wasm', effort: 'quick' },
  { backend: 'wasm', effort: 'full' },
];
export const EVERY_ENGINE = hasLlvm ? [...ENGINES, { backend: 'llvm', effort: 'full' }] : ENGINES;

export function randomFrom(seed) {
  let state = seed;
  return (low = 0, high = 1) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.fround(low + (state / 2 ** 32) * (high - low));
  };
}

const fromSrgb = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);

function decode({ encoding, bits, swapped, srgb }, stored) {
  const values = [...stored].map((x, i) => {
    if (encoding !== 'unorm') return x;
    const fraction = x / (2 ** bits[i] - 1);
    return srgb && i < 3 ? fromSrgb(fraction) : fraction;
  });
  if (swapped) [values[0], values[2]] = [values[2], values[0]];
  return [0, 0, 0, 1].map((missing, i) => values[i] ?? missing);
}

/** A texture of random texels, of a format whose channels are unsigned integers or `f32`. */
export function randomTexture({
  format: name = 'rgba8unorm',
  dimension = '2d',
  size,
  levels = 1,
  samples = 1,
  order = 'quads',
  range,
}) {
  const format = texelFormat(name);
  const [width, height = 1, depth = 1] = size;
  const plane = new Plane({ format, order, width, height, depth, volume: dimension === '3d', levels, samples });
  onTestFinished(() => plane.free());
  const isFloat = format.encoding === 'float';
  const Channels = isFloat ? Float32Array : { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array }[format.bits[0]];
  const all = new Channels(heap.bytes.buffer, plane.address, plane.byteLength / Channels.BYTES_PER_ELEMENT);
  const random = randomFrom(plane.byteLength);
  all.forEach((_, index) => (all[index] = isFloat ? random() : random(0, 2 ** format.bits[0])));
  const view = plane.view(range);
  const { baseLevel, baseLayer, levelCount, layerCount } = view.range;
  return {
    view,
    dimension,
    levels: levelCount,
    sizeOf(level) {
      const [x, y, z] = [width, height, depth].map((extent) => Math.max(1, extent >> (baseLevel + level)));
      return [x, y, dimension === '3d' ? z : layerCount];
    },
    texel(level, x, y, z, sample = 0) {
      const { address, pitch, imageBytes } = plane.surface(baseLevel + level, baseLayer + z);
      const start = address + sample * imageBytes + texelIndex(order, pitch, x, y) * format.bytes;
      return decode(format, new Channels(heap.bytes.buffer, start, format.bits.length));
    },
  };
}

export function samplerWith({ mode = 'clamp-to-edge', filter = 'linear', ...rest } = {}) {
  const filters = { magFilter: filter, minFilter: filter, mipmapFilter: filter };
  return { addressModes: [mode, mode, mode], ...filters, lodMinClamp: 0, lodMaxClamp: 32, maxAnisotropy: 1, ...rest };
}

export function kernelOf(module, engine = { backend: 'wasm' }) {
  const settings = resolveSettings({ threads: 1, cache: false, ...engine });
  return new RunnableKernel(createPipeline(module, findComputeEntryPoint(module)), settings);
}

export async function dispatch(kernel, byName, workgroups = 1) {
  const bytesOf = (value) => (ArrayBuffer.isView(value) ? new Uint8Array(value.buffer) : value);
  const bindings = kernel.pipeline.bindings.map(({ name }) => bytesOf(byName[name]));
  await kernel.dispatch({ bindings, workgroups: [workgroups, 1, 1] });
}

const CALL_WORDS = 16;

/** Works out `expression` for each call. It sees the texture `t`, the sampler `s` and the call `c`. */
export async function evaluate({ type, expression, texture, sampler, calls, declarations = '' }, engine) {
  const { module } = readShader(`
    struct Call { coords: vec3f, level: f32, ddx: vec3f, reference: f32, ddy: vec3f, layer: f32, spare: vec4f }
    @group(0) @binding(0) var t: ${type};
    @group(0) @binding(1) var s: ${sampler?.compare ? 'sampler_comparison' : 'sampler'};
    @group(0) @binding(2) var<storage> calls: array<Call>;
    @group(0) @binding(3) var<storage, read_write> results: array<vec4f>;
    ${declarations}
    @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
      let c = calls[id.x];
      results[id.x] = vec4f(${expression});
    }`);
  const words = new Float32Array(calls.length * CALL_WORDS);
  calls.forEach(({ coords = [], level = 0, ddx = [], reference = 0, ddy = [], layer = 0 }, index) =>
    [coords, [level], ddx, [reference], ddy, [layer]].forEach((part, i) =>
      words.set(part, index * CALL_WORDS + [0, 3, 4, 7, 8, 11][i]),
    ),
  );
  const results = new Float32Array(calls.length * 4);
  const bindings = { t: texture.view, s: sampler, calls: words, results };
  await dispatch(kernelOf(module, engine), bindings, Math.ceil(calls.length / 16));
  return calls.map((_, index) => [...results.subarray(4 * index, 4 * index + 4)]);
}

/** `expected` gives as many channels as matter. */
export async function check(job, expected, { tolerance = 2e-5, engines = ENGINES } = {}) {
  for (const engine of engines) {
    const results = await evaluate(job, engine);
    const outcomes = job.calls.map((call, index) => ({ engine, call, got: results[index], wanted: expected(call) }));
    const wrong = outcomes.find(({ got, wanted }) => !wanted.every((x, i) => Math.abs(x - got[i]) <= tolerance));
    expect(wrong).toBeUndefined();
  }
}
