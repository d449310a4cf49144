import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readSpirvShader } from '../../../src/compiler/languages.ts';
import { lowerPipeline } from '../../../src/compiler/kernel-compiler.ts';
import { withStates } from '../../../src/compiler/bound-states.ts';
import { readShader } from '../../../src/compiler/shader.ts';
import { hasLlvm } from '../../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../../support/spirv.js';
import { dispatch, ENGINES, kernelOf, randomTexture, samplerWith } from './harness.js';
import { footprint, sampleLevel } from './reference.js';

const COORDS = [1.3, -0.4];
const sampled = (texture, sampler, coords = COORDS) => sampleLevel(texture, sampler, { coords, level: 0 });
const near = (values) => values.flat().map((value) => expect.closeTo(value, 4));

async function resultsOf(kernel, bindings, count) {
  const results = new Float32Array(4 * count);
  await dispatch(kernel, { ...bindings, results });
  return [...results];
}

const DECLARATIONS = `
  @group(0) @binding(0) var t: texture_2d<f32>;
  @group(0) @binding(1) var s: sampler;
  @group(0) @binding(2) var u: texture_2d<f32>;
  @group(0) @binding(3) var r: sampler;
  @group(0) @binding(4) var<storage, read_write> results: array<vec4f>;`;

const ONE_SAMPLE = `${DECLARATIONS}
  @compute @workgroup_size(1) fn main() { results[0] = textureSampleLevel(t, s, vec2(${COORDS}), 0); }`;

function twoOfEach() {
  const textures = [
    randomTexture({ size: [4, 3] }),
    randomTexture({ size: [5, 7], format: 'rg8unorm', order: 'rows' }),
  ];
  return { textures, samplers: [samplerWith({ mode: 'repeat' }), samplerWith({ filter: 'nearest' })] };
}

// A chain of calls that is too deep to inline stays real.
test.each([
  ['inlined', 1],
  ['real', 160],
])('handles pass through %s calls', async (kind, depth) => {
  const signature = (index) => `fn hop${index}(a: texture_2d<f32>, b: sampler) -> vec4f`;
  const chain = Array.from({ length: depth }, (_, index) => `${signature(index + 1)} { return hop${index}(a, b); }`);
  const { module } = readShader(`${DECLARATIONS}
    ${signature(0)} { return textureSampleLevel(a, b, vec2(${COORDS}), 0); }
    ${chain.join('\n')}
    @compute @workgroup_size(1) fn main() {
      results[0] = hop${depth}(t, s); results[1] = hop${depth}(u, s); results[2] = hop${depth}(t, r);
    }`);
  const {
    textures: [t, u],
    samplers: [s, r],
  } = twoOfEach();
  const bindings = { t: t.view, u: u.view, s, r };
  const { pipeline } = kernelOf(module);
  const states = pipeline.bindings.flatMap(({ name }) =>
    bindings[name] ? { texture: bindings[name].state, sampler: s } : [],
  );
  expect(lowerPipeline(withStates(pipeline, states)).callees.length > 0).toBe(kind === 'real');
  for (const engine of ENGINES)
    expect(await resultsOf(kernelOf(module, engine), bindings, 3)).toEqual(
      near([sampled(t, s), sampled(u, s), sampled(t, r)]),
    );
});

describe('code is kept by the states that are bound', () => {
  test('and serves textures of any size', async () => {
    const kernel = kernelOf(readShader(ONE_SAMPLE).module, { effort: 'quick' });
    const { textures, samplers } = twoOfEach();
    for (const texture of [...textures, randomTexture({ size: [9, 2] })])
      for (const sampler of samplers)
        expect(await resultsOf(kernel, { t: texture.view, s: { ...sampler } }, 1)).toEqual(
          near(sampled(texture, sampler)),
        );
    expect(kernel.variants).toHaveLength(4);
  });

  test.skipIf(!hasLlvm)('on disk too (needs libLLVM)', async () => {
    const cache = mkdtempSync(join(tmpdir(), 'heddle-states-'));
    vi.stubGlobal('HEDDLE_SOURCE_HASH', 'test');
    onTestFinished(() => {
      vi.unstubAllGlobals();
      rmSync(cache, { recursive: true });
    });
    const { textures, samplers } = twoOfEach();
    for (const texture of textures)
      for (const sampler of samplers) {
        const kernel = kernelOf(readShader(ONE_SAMPLE).module, { backend: 'llvm', effort: 'full', cache });
        expect(await resultsOf(kernel, { t: texture.view, s: sampler }, 1)).toEqual(near(sampled(texture, sampler)));
      }
  });
});

test('what does not suit a handle is refused by name', async () => {
  const kernel = kernelOf(readShader(ONE_SAMPLE).module);
  const [{ view }, s] = [randomTexture({ size: [2, 2], format: 'r8uint' }), samplerWith()];
  await expect(resultsOf(kernel, { t: view, s }, 1)).rejects.toThrow(
    "'t' is a texture_2d<f32>, which cannot hold r8uint",
  );
  await expect(resultsOf(kernel, { t: s, s }, 1)).rejects.toThrow("'t' is a texture_2d<f32>, and needs a texture");
  await expect(resultsOf(kernel, { t: view, s: view }, 1)).rejects.toThrow("'s' is a sampler, and needs a sampler");
});

describe.skipIf(!hasSpirvTools)('SPIR-V (needs glslang and SPIRV-Tools)', () => {
  async function checkGlsl(declarations, expression, bindings, expected) {
    const { module } = readSpirvShader(
      spirvOf(`#version 450
        layout(local_size_x = ${expected.length}) in;
        layout(binding = 0) buffer Results { vec4 values[]; } results;
        ${declarations}
        void main() { uint i = gl_GlobalInvocationID.x; results.values[i] = ${expression}; }`),
    );
    for (const engine of ENGINES)
      expect(await resultsOf(kernelOf(module, engine), bindings, expected.length)).toEqual(near(expected));
  }

  test('indexes an array of combined samplers, and stays inside it', () => {
    const { textures, samplers } = twoOfEach();
    const pairs = textures.flatMap((texture) => samplers.map((sampler) => [texture, sampler]));
    const t = pairs.map(([{ view }, sampler]) => ({ view, sampler }));
    const expected = [0, 1, 2, 3, 2, 3].map((index) => sampled(...pairs[index]));
    return checkGlsl(
      'layout(binding = 1) uniform sampler2D t[2][2];',
      `textureLod(t[i / 2][i % 2], vec2(${COORDS}), 0)`,
      { t },
      expected,
    );
  });

  test('combines any texture with any sampler', () => {
    const { textures, samplers } = twoOfEach();
    return checkGlsl(
      'layout(binding = 1) uniform texture2D t[2]; layout(binding = 2) uniform sampler s[2];',
      `textureLod(sampler2D(t[i / 2], s[i % 2]), vec2(${COORDS}), 0)`,
      { t: textures.map(({ view }) => view), s: samplers },
      textures.flatMap((texture) => samplers.map((sampler) => sampled(texture, sampler))),
    );
  });

  test('gathers at four offsets', () => {
    const [texture, sampler] = [randomTexture({ size: [6, 5] }), samplerWith({ mode: 'repeat' })];
    const offsets = [
      [0, 0],
      [2, -1],
      [-3, 1],
      [1, 4],
    ];
    return checkGlsl(
      'layout(binding = 1) uniform sampler2D t;',
      `textureGatherOffsets(t, vec2(${COORDS}), ivec2[](${offsets.map((offset) => `ivec2(${offset})`)}), 2)`,
      { t: { view: texture.view, sampler } },
      [offsets.map((offset) => footprint(texture, sampler, { coords: COORDS, offset }, 0, 'linear')[0][0][2])],
    );
  });

  test('counts in texels on a rectangle, and fetches from a combined sampler', () => {
    const [texture, sampler] = [randomTexture({ size: [4, 8] }), samplerWith()];
    return checkGlsl(
      'layout(binding = 1) uniform sampler2DRect t;',
      'i == 0 ? texture(t, vec2(1.25, 3)) : texelFetch(t, ivec2(3, 6))',
      { t: { view: texture.view, sampler } },
      [sampled(texture, sampler, [1.25 / 4, 3 / 8]), texture.texel(0, 3, 6, 0)],
    );
  });
});
