/** Draws triangles with a given fragment shader, and reads back every sample. */
import { describe, onTestFinished } from 'vitest';
import { create } from '../../src/webgpu/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { spirvOf } from '../support/spirv.js';
import { bindGroupOf, encode, encodeDispatch, pipelineOf, readWords, storageBuffer } from '../webgpu/support.js';

/** The standard positions of four samples. */
// prettier-ignore
export const SAMPLES = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

/** `suite` takes a function that draws a scene. */
export function onEachBackEnd(suite) {
  const on =
    (...flags) =>
    () =>
      suite((scene) => draw(create(flags), scene));
  describe('on the interpreter', on('backend=interpreter'));
  describe('on quick WebAssembly', on('backend=wasm', 'effort=quick'));
  describe('on optimised WebAssembly', on('backend=wasm', 'effort=full'));
  describe.skipIf(!hasLlvm)('on LLVM (needs libLLVM)', on('backend=llvm', 'effort=full', 'cache=false'));
}

/** One triangle that covers everything. Its values are the pixel's coordinates. */
export function wholeScreen([width, height], z = 0.5) {
  // prettier-ignore
  return [[0, 0], [0, 2 * height], [2 * width, 0]].map(([x, y]) => ({ x, y, z, values: [x, y, 0, 0] }));
}

export function eachPixel([width, height], valueAt) {
  return Array.from({ length: width * height }, (_, index) => valueAt(index % width, Math.floor(index / width)));
}

function vertexShader([width, height], vertices, interpolation) {
  const clip = ({ x, y, z = 0.5, w = 1 }) => [((2 * x) / width - 1) * w, (1 - (2 * y) / height) * w, z * w, w];
  const list = (pick) => `array(${vertices.map((vertex) => `vec4f(${pick(vertex)})`)})`;
  return `
    struct Vertex { @builtin(position) position: vec4f, @location(0) @interpolate(${interpolation}) values: vec4f }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Vertex {
      return Vertex(${list(clip)}[index], ${list(({ values = [0] }) => values)}[index]);
    }`;
}

/**
 * Vertices are in pixels. The target starts as -1, and the depth as `depthClear`. Gives `colors[pixel][sample]`, each
 * of four numbers, and the words of the storage buffer, if the scene has one.
 */
async function draw(gpu, scene) {
  const { size, vertices = wholeScreen(size), fragment, interpolation = 'perspective', count = 1, words } = scene;
  const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures: scene.features ?? [] });
  onTestFinished(() => device.destroy());
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
  const attachment = (format) =>
    device.createTexture({ size, format, sampleCount: count, usage: RENDER_ATTACHMENT | TEXTURE_BINDING }).createView();
  const [format, depthStencil] = [count > 1 ? 'rgba16float' : 'rgba32float', scene.depthStencil];
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: device.createShaderModule({ code: vertexShader(size, vertices, interpolation) }) },
    fragment: { module: device.createShaderModule({ code: fragment }), targets: [{ format }] },
    multisample: { count },
    depthStencil: depthStencil && { format: 'depth32float', depthWriteEnabled: true, ...depthStencil },
  });
  const [view, buffer] = [attachment(format), words && storageBuffer(device, words)];
  const commands = encode(device, (encoder) => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store', clearValue: [-1, -1, -1, -1] }],
      depthStencilAttachment: depthStencil && {
        view: attachment('depth32float'),
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
        depthClearValue: scene.depthClear ?? 1,
      },
    });
    pass.setPipeline(pipeline);
    if (buffer) pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), [{ buffer }]));
    pass.draw(vertices.length);
    pass.end();
  });
  device.queue.submit([commands]);
  const colors = await readSamples(device, view, size, count);
  const result = { colors, words: buffer && (await readWords(device, buffer)) };
  const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
  if (error) throw new Error(error.message);
  return result;
}

async function readSamples(device, view, [width, height], count) {
  const reader = `
    @group(0) @binding(0) var image: ${count > 1 ? 'texture_multisampled_2d' : 'texture_2d'}<f32>;
    @group(0) @binding(1) var<storage, read_write> samples: array<vec4f>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      samples[(id.y * ${width} + id.x) * ${count} + id.z] = textureLoad(image, id.xy, id.z);
    }`;
  const buffer = storageBuffer(device, new Array(width * height * count * 4));
  device.queue.submit([encodeDispatch(device, pipelineOf(device, reader), [view, { buffer }], width, height, count)]);
  const numbers = [...new Float32Array(Uint32Array.from(await readWords(device, buffer)).buffer)];
  const group = (list, size) =>
    Array.from({ length: list.length / size }, (_, i) => list.slice(i * size, (i + 1) * size));
  return group(group(numbers, 4), count);
}

export const glsl = (text) => spirvOf(`#version 450\nlayout(location = 0) out vec4 color;\n${text}`, undefined, 'frag');
