/** Vertex and fragment stages, written and read back, must draw what the original draws. */
import { describe, expect, test } from 'vitest';
import { translate } from '../../../src/api/index.ts';
import { hasSpirvTools } from '../../support/spirv.js';
import { bufferOf, cleared, encodeRenderPass, targetTexture } from '../../webgpu/render/support.js';
import { bindGroupOf, encode, openDevice, readWords, storageBuffer } from '../../webgpu/support.js';
import { spirvOf } from './doors.js';
import { SAMPLERS, SCENES, SIZE, TEXTURES } from './scenes.js';

const STAGES = { vertex: 'vert', fragment: 'frag' };
/** A triangle over the whole target. The third number is its w. */
const CORNERS = Float32Array.of(-1, -1, 1, 3, -1, 2, -1, 3, 1.5);
const UNIFORMS = Float32Array.from({ length: 44 }, (_, index) => ((index * 7 + 3) % 11) / 16 - 0.1);

/** glslang would number the locations in their order, where Direct3D goes by the semantics. */
const withLocations = (hlsl) => hlsl.replace(/(\w+ )+: TEXCOORD(\d+)/g, '[[vk::location($2)]] $&');

/** It comes back as WGSL, since SPIR-V's types do not tell a pipeline which samplers compare. */
async function writtenStage(source, to, entry) {
  let code = await translate(source, { to, entry });
  if (to === 'glsl') code = await spirvOf(code, STAGES[entry]);
  if (to === 'hlsl') code = await spirvOf(withLocations(code), STAGES[entry], entry);
  return to === 'wgsl' ? code : translate(code, { to: 'wgsl' });
}

function noisyView(device, [, type, descriptor, dimension]) {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST } = GPUTextureUsage;
  const usage = COPY_DST | (type.includes('storage') ? STORAGE_BINDING : TEXTURE_BINDING);
  const texture = device.createTexture({ format: 'rgba8unorm', mipLevelCount: 3, usage, ...descriptor });
  const noise = Uint8Array.from({ length: 8192 }, (_, index) => Math.imul(index * index + 1, 2654435761) >>> 24);
  for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
    const size = descriptor.size.map((side, axis) =>
      axis < 2 || texture.dimension === '3d' ? side >> mipLevel : side,
    );
    device.queue.writeTexture(
      { texture, mipLevel },
      noise,
      { offset: 4 * mipLevel, bytesPerRow: 64, rowsPerImage: 8 },
      size,
    );
  }
  return texture.createView({ dimension });
}

const SAMPLE_TYPES = { rgba8uint: 'uint', rgba8sint: 'sint', depth16unorm: 'depth' };

/** GLSL and HLSL have no depth textures, so one that is never compared comes back as a texture of floats. */
function layoutOf(device, fragment) {
  const sampleType = (name, format) =>
    format === 'depth16unorm' && fragment.includes(`${name}: texture_2d`) ? 'unfilterable-float' : SAMPLE_TYPES[format];
  const textures = TEXTURES.map(([name, type, { format, dimension }, viewDimension = dimension]) =>
    type.includes('storage')
      ? { storageTexture: { format, viewDimension, access: 'read-write' } }
      : { texture: { viewDimension, sampleType: sampleType(name, format) } },
  );
  const samplers = SAMPLERS.map(([, , { compare, magFilter }]) => ({
    sampler: { type: compare ? 'comparison' : magFilter ? 'filtering' : 'non-filtering' },
  }));
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const buffers = [{ buffer: {}, visibility: VERTEX | FRAGMENT }, { buffer: { type: 'storage' } }];
  const bindGroupLayouts = [buffers, [...textures, ...samplers]].map((entries) =>
    device.createBindGroupLayout({
      entries: entries.map((entry, binding) => ({ binding, visibility: FRAGMENT, ...entry })),
    }),
  );
  return device.createPipelineLayout({ bindGroupLayouts });
}

function pipelineOf(device, [vertex, fragment], writesIds) {
  const attributes = [{ shaderLocation: 3, offset: 0, format: 'float32x3' }];
  return device.createRenderPipeline({
    layout: layoutOf(device, fragment),
    vertex: { module: device.createShaderModule({ code: vertex }), buffers: [{ arrayStride: 12, attributes }] },
    fragment: {
      module: device.createShaderModule({ code: fragment }),
      targets: [{ format: 'rgba32float' }, { format: 'rgba32sint', writeMask: writesIds ? GPUColorWrite.ALL : 0 }],
    },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'always' },
  });
}

async function readTexels(device, texture) {
  const buffer = storageBuffer(device, new Uint32Array(64 * SIZE));
  const copy = (encoder) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, [SIZE, SIZE]);
  device.queue.submit([encode(device, copy)]);
  return readWords(device, buffer);
}

const floatsOf = (words) => [...new Float32Array(Uint32Array.from(words).buffer)];

/** Gives the numbers in each target and those of each probe, by name. */
async function draw({ code, probes }, stages) {
  const device = await openDevice();
  const results = storageBuffer(device, new Uint32Array(4 * SIZE * SIZE * probes.length));
  const pipeline = pipelineOf(device, stages, code.includes('ids: vec4i'));
  const groups = [
    [bufferOf(device, UNIFORMS, GPUBufferUsage.UNIFORM), results],
    [...TEXTURES.map((each) => noisyView(device, each)), ...SAMPLERS.map(([, , each]) => device.createSampler(each))],
  ];
  const [colour, ids, depth] = ['rgba32float', 'rgba32sint', 'depth32float'].map((format) =>
    targetTexture(device, { format, size: [SIZE, SIZE] }),
  );
  const attachments = {
    colorAttachments: [cleared(colour), cleared(ids)],
    depthStencilAttachment: { view: depth, depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 },
  };
  const commands = encodeRenderPass(device, attachments, (pass) => {
    pass.setPipeline(pipeline);
    groups.forEach((resources, group) =>
      pass.setBindGroup(group, bindGroupOf(device, pipeline.getBindGroupLayout(group), resources)),
    );
    pass.setVertexBuffer(0, bufferOf(device, CORNERS, GPUBufferUsage.VERTEX));
    pass.draw(3, 2);
  });
  device.queue.submit([commands]);
  const stored = floatsOf(await readWords(device, results));
  const valuesOf = (probe) => stored.filter((_, index) => (index >> 2) % probes.length === probe);
  return {
    colour: floatsOf(await readTexels(device, colour)),
    ids: await readTexels(device, ids),
    depth: floatsOf(await readTexels(device, depth)),
    ...Object.fromEntries(probes.map((probe, index) => [probe, valuesOf(index)])),
  };
}

describe.skipIf(!hasSpirvTools).each(Object.entries(SCENES))('%s (needs glslang)', (_, scene) => {
  test.each(['wgsl', 'spirv', 'glsl', 'hlsl'])('written to %s', async (to) => {
    const stages = await Promise.all(Object.keys(STAGES).map((entry) => writtenStage(scene.code, to, entry)));
    const [wanted, got] = [await draw(scene, [scene.code, scene.code]), await draw(scene, stages)];
    const differs = (name) => wanted[name].some((number, index) => !(Math.abs(number - got[name][index]) < 1e-4));
    expect(scene.probes.filter((probe) => !wanted[probe].some(Boolean))).toEqual([]);
    expect(Object.keys(wanted).filter(differs)).toEqual([]);
  });
});
