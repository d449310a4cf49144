import { describe, expect, test } from 'vitest';
import { BACKENDS, draw, openDevice, PASS_THROUGH } from '../../raster/support.js';
import { hasSpirvTools, spirvOf } from '../../support/spirv.js';

const SIZE = 64;
const LEVELS = 7;
const WHOLE_TARGET = [
  [-1, -1, 0, 1],
  [3, -1, 0, 1],
  [-1, 3, 0, 1],
];

/** Every texel holds the number of its level, so a trilinear sample is its level of detail. */
function numberedLevels(device) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [SIZE, SIZE], format: 'r32float', mipLevelCount: LEVELS, usage });
  for (let mipLevel = 0; mipLevel < LEVELS; mipLevel++) {
    const size = SIZE >> mipLevel;
    const texels = new Float32Array(size * size).fill(mipLevel);
    device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: 4 * size }, [size, size]);
  }
  return texture.createView();
}

/** `expected` is for every pixel. */
async function checkFragment(flags, fragment, expected) {
  const device = await openDevice(flags);
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' });
  const resources = [numberedLevels(device), sampler];
  const scene = { size: [3, 3], format: 'rgba32float', positions: WHOLE_TARGET, vertex: PASS_THROUGH, fragment };
  const pixel = expected.map((level) => expect.closeTo(level, 2));
  expect(await draw(device, { ...scene, resources })).toEqual(Array(9).fill(pixel).flat());
}

for (const { name, flags, available } of BACKENDS) {
  test.skipIf(!available)(`the longer step between pixels chooses the level, on ${name}`, () => {
    const fragment = `
      @group(0) @binding(0) var t: texture_2d<f32>;
      @group(0) @binding(1) var s: sampler;
      @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let texel = at.xy / ${SIZE};
        return vec4(
          textureSample(t, s, texel * vec2(3, 1)).r,
          textureSample(t, s, texel.x + texel.y * vec2(3, 4)).r,
          textureSampleBias(t, s, texel / 2, 2.25).r,
          textureSample(t, s, texel * 1000).r,
        );
      }`;
    return checkFragment(flags, fragment, [Math.log2(3), Math.log2(5), 1.25, LEVELS - 1]);
  });
}

describe.skipIf(!hasSpirvTools)('SPIR-V (needs glslang and SPIRV-Tools)', () => {
  test('asks for the level, and sets a least one', () => {
    const glsl = `#version 450
      #extension GL_ARB_sparse_texture_clamp : require
      layout(binding = 0) uniform texture2D t;
      layout(binding = 1) uniform sampler s;
      layout(location = 0) out vec4 colour;
      void main() {
        vec2 texel = gl_FragCoord.xy / ${SIZE};
        colour.xy = textureQueryLod(sampler2D(t, s), texel * 256);
        colour.z = textureClampARB(sampler2D(t, s), texel * 2, 2.5).r;
        colour.w = textureClampARB(sampler2D(t, s), texel * 8, 2.5).r;
      }`;
    return checkFragment([], spirvOf(glsl, 'vulkan1.1', 'frag'), [LEVELS - 1, 8, 2.5, 3]);
  });
});
