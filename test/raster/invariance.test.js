import { describe, expect, test } from 'vitest';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { encode, readWords } from '../webgpu/support.js';
import { BACKENDS, openDevice, POSITIONS, randomFrom, upload } from './support.js';

const VERTEX = `
  struct Out { @builtin(position) @invariant at: vec4f, @location(0) own: f32 }
  @vertex fn vertex(@location(0) at: vec4f) -> Out { return Out(at, at.x); }`;

const wgsl = (inputs, body) => `@fragment fn fragment(${inputs}) -> @location(0) f32 { ${body} }`;

const FRAGMENTS = {
  'runs for each sample': wgsl('@builtin(sample_index) index: u32', 'return f32(index);'),
  'loops on its depth': wgsl(
    '@builtin(position) at: vec4f',
    'var x = 9 * at.z; while (abs(x) > 1) { x /= 2; } return x;',
  ),
};

const PRECISE = `#version 450
  layout(location = 0) in float own;
  layout(location = 0) out float colour;
  void main() { precise float x = own * own + own; colour = x; }`;

/** Lays down depth with no fragment stage, and counts the samples that are equal to it without one and with `code`. */
async function countEqualSamples(device, code, sampleCount) {
  const random = randomFrom(3);
  const corner = () => [4 * random() - 2, 4 * random() - 2, random(), 1];
  const positions = Float32Array.from(Array.from({ length: 30 }, corner).flat());
  const [vertex, fragment] = [VERTEX, code].map((code) => device.createShaderModule({ code }));
  const pipelineOf = (depthCompare, module) =>
    device.createRenderPipeline({
      layout: 'auto',
      vertex: { module: vertex, buffers: POSITIONS },
      fragment: module && { module, targets: [{ format: 'r8unorm' }] },
      depthStencil: { format: 'depth32float', depthWriteEnabled: depthCompare === 'less', depthCompare },
      multisample: { count: sampleCount },
    });
  const [colour, depth] = ['r8unorm', 'depth32float'].map((format) =>
    device.createTexture({ size: [70, 70], format, sampleCount, usage: GPUTextureUsage.RENDER_ATTACHMENT }),
  );
  const occlusionQuerySet = device.createQuerySet({ type: 'occlusion', count: 3 });
  const counts = device.createBuffer({ size: 24, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const commands = encode(device, (encoder) => {
    [pipelineOf('less'), pipelineOf('equal'), pipelineOf('equal', fragment)].forEach((pipeline, step) => {
      const pass = encoder.beginRenderPass({
        occlusionQuerySet,
        colorAttachments: step === 2 ? [{ view: colour, loadOp: 'clear', storeOp: 'store' }] : [],
        depthStencilAttachment: {
          view: depth,
          depthLoadOp: step ? 'load' : 'clear',
          depthClearValue: 1,
          depthStoreOp: 'store',
        },
      });
      pass.setPipeline(pipeline);
      pass.setVertexBuffer(0, upload(device, positions));
      pass.beginOcclusionQuery(step);
      pass.draw(positions.length / 4);
      pass.endOcclusionQuery();
      pass.end();
    });
    encoder.resolveQuerySet(occlusionQuerySet, 0, 3, counts, 0);
  });
  device.queue.submit([commands]);
  const [, , bare, , shaded] = await readWords(device, counts);
  return { bare, shaded };
}

for (const { name, flags, available } of BACKENDS.filter(({ flags }) => flags.includes('effort=full'))) {
  describe.skipIf(!available).each([1, 4])(`on ${name}, with %i samples, depth is the same`, (samples) => {
    async function check(code) {
      const { bare, shaded } = await countEqualSamples(await openDevice(flags), code, samples);
      expect(bare).toBeGreaterThan(2000 * samples);
      expect(shaded).toBe(bare);
    }

    test.each(Object.keys(FRAGMENTS))('under a shader that %s', (kind) => check(FRAGMENTS[kind]));

    test.skipIf(!hasSpirvTools)('under a shader that forbids fusing (needs glslang)', () =>
      check(spirvOf(PRECISE, 'vulkan1.1', 'frag')),
    );
  });
}
