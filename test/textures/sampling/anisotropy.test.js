import { describe, test } from 'vitest';
import { check, EVERY_ENGINE, randomFrom, randomTexture, samplerWith } from './harness.js';
import { sampleLevel } from './reference.js';

const SIZE = 32;

/** Footprints as their length and width in texels. */
// prettier-ignore
const FOOTPRINTS = [[2, 2], [4, 1], [5, 2], [12, 4], [24, 1], [8, 0], [0.5, 0.125], [0, 0]];

/** Evenly spaced samples, as many as the footprint is times longer than wide, but no more than it has texels. */
function sampleAlong(texture, sampler, { coords, axis, length, width }) {
  const ratio = Math.min(length / width || 1, sampler.maxAnisotropy, 16);
  const count = Math.ceil(Math.min(ratio, length)) || 1;
  const samples = Array.from({ length: count }, (_, index) => {
    const moved = coords.map((centre, i) => centre + axis[i] * ((index + 0.5) / count - 0.5));
    return sampleLevel(texture, sampler, { coords: moved, level: Math.log2(length / ratio) });
  });
  return [0, 1, 2, 3].map((channel) => samples.reduce((sum, texel) => sum + texel[channel] / count, 0));
}

describe('anisotropic filtering', () => {
  test.each([4, 255])('covers a slanted footprint with finer samples, up to %i', (maxAnisotropy) => {
    const random = randomFrom(maxAnisotropy);
    const calls = [...FOOTPRINTS, ...FOOTPRINTS].map(([length, width], index) => {
      const angle = random(0, 2 * Math.PI);
      const step = (texels, turn) => [Math.cos, Math.sin].map((part) => (part(angle + turn) * texels) / SIZE);
      const [axis, across] = [step(length, 0), step(width, Math.PI / 2)];
      const [ddx, ddy] = index < FOOTPRINTS.length ? [axis, across] : [across, axis];
      return { coords: [random(), random()], ddx, ddy, axis, length, width };
    });
    const texture = randomTexture({ size: [SIZE, SIZE], levels: 6 });
    const sampler = samplerWith({ mode: 'repeat', maxAnisotropy });
    const expression = 'textureSampleGrad(t, s, c.coords.xy, c.ddx.xy, c.ddy.xy)';
    const job = { type: 'texture_2d<f32>', expression, texture, sampler, calls };
    return check(job, (call) => sampleAlong(texture, sampler, call), { tolerance: 0.003, engines: EVERY_ENGINE });
  });
});
