import { describe, expect, onTestFinished, test } from 'vitest';
import { texelFormat, texelIndex } from '../../src/ir/textures.ts';
import { jobsAfterDraws, jobsBeforeDraws } from '../../src/raster/attachments.ts';
import { heap, resolveSettings } from '../../src/runtime/index.ts';
import { Plane } from '../../src/runtime/textures.ts';
import { hasLlvm } from '../support/llvm.js';
import { colorAt, randomNumbers, randomTexels, stepsApart } from './output-reference.js';

/** Two tiles, the second partly used, and an odd number of rows. */
const SIZE = { width: 70, height: 3 };

/** The middle one of three slices or layers, all full of noise. */
function createSurface(name, samples) {
  const format = texelFormat(name);
  const plane = new Plane({ ...SIZE, format, order: 'quads', depth: 3, volume: samples === 1, levels: 1, samples });
  onTestFinished(() => plane.free());
  const bytes = heap.view(plane.address, plane.byteLength);
  bytes.set(randomTexels(format, bytes.length / format.bytes, randomNumbers(samples)));
  return plane.surface(0, 1);
}

const imageOf = ({ address, imageBytes }, sample) => heap.view(address + sample * imageBytes, imageBytes);
const neighboursOf = (surface) => [-1, surface.samples].map((sample) => imageOf(surface, sample).join());

function colorsOf(surface, sample) {
  return Array.from({ length: SIZE.width * SIZE.height }, (_, pixel) => {
    const index = texelIndex('quads', surface.pitch, pixel % SIZE.width, Math.floor(pixel / SIZE.width));
    return colorAt(surface.format, imageOf(surface, sample), index);
  });
}

function expectColors(surface, sample, expectedAt) {
  const { format } = surface;
  const errors = colorsOf(surface, sample).flatMap((color, pixel) =>
    format.bits.map((_, channel) => stepsApart(format, channel, color[channel], expectedAt(pixel)[channel])),
  );
  expect(Math.max(...errors)).toBeLessThanOrEqual(0.6);
}

for (const backend of ['interpreter', 'wasm', 'llvm']) {
  describe.skipIf(backend === 'llvm' && !hasLlvm)(backend === 'llvm' ? 'llvm (needs libLLVM)' : backend, () => {
    async function runPass(attachment) {
      const settings = resolveSettings({ backend, cache: false });
      const attachments = { ...SIZE, colors: [undefined, attachment] };
      for (const jobsOf of [jobsBeforeDraws, jobsAfterDraws])
        for (const { kernel, bindings } of jobsOf(attachments, settings))
          await kernel.dispatch({ bindings, workgroups: [2, 1, 1] });
    }

    test.each([
      ['stencil8', 4, [0xa5]],
      ['depth16unorm', 1, [0.3]],
      ['bgra8unorm-srgb', 1, [0.1, 0.5, 2, 0.5]],
      ['rgba16float', 4, [-1.5, 0.1, 300, 1]],
      ['rg8sint', 1, [5, -3, 0, 0]],
      ['rg11b10ufloat', 1, [0.3, 100, -1, 0]],
      ['rgba8snorm', 4, [-0.3, 1, -2, 0]],
      ['rg16sint', 1, [-32768, 77, 0, 0]],
      ['rgba32uint', 1, [2 ** 32 - 1, 2 ** 24 + 1, 0, 5]],
    ])('clears %s with %i samples, and nothing beside it', async (name, samples, clearValue) => {
      const surface = createSurface(name, samples);
      const neighbours = neighboursOf(surface);
      await runPass({ surface, clearValue, discards: false });
      for (let sample = 0; sample < samples; sample++) expectColors(surface, sample, () => clearValue);
      expect(neighboursOf(surface)).toEqual(neighbours);
    });

    test.each(['r8unorm', 'bgra8unorm', 'rgba8unorm-srgb', 'rgb10a2unorm', 'rgba16float', 'rg11b10ufloat'])(
      'resolves %s, and then discards the samples',
      async (name) => {
        const [surface, resolveTarget] = [4, 1].map((samples) => createSurface(name, samples));
        // The first pixels are away from any edge.
        for (const sample of [1, 2, 3]) imageOf(surface, sample).set(imageOf(surface, 0).subarray(0, 104));
        const samples = [0, 1, 2, 3].map((sample) => colorsOf(surface, sample));
        const neighbours = neighboursOf(resolveTarget);
        await runPass({ surface, resolveTarget, discards: true });
        expectColors(resolveTarget, 0, (pixel) =>
          [0, 1, 2, 3].map((channel) => samples.reduce((sum, colors) => sum + colors[pixel][channel] / 4, 0)),
        );
        expect(neighboursOf(resolveTarget)).toEqual(neighbours);
        expect(heap.view(surface.address, 4 * surface.imageBytes).some(Boolean)).toBe(false);
      },
    );
  });
}
