// Unit tests of WGSL functions, with no GPU: npx vitest run examples/shade.test.js
import { readFile } from 'node:fs/promises';
import { compile } from 'heddle';
import { expect, test } from 'vitest';

const program = await compile(await readFile(new URL('shade.wgsl', import.meta.url), 'utf8'));
const shade = program.function('shade');
const hitSphere = program.function('hitSphere');

test('a surface that faces the light gets all of it', () => {
  expect(shade.call({ normal: [0, 0, 4], gain: 0.5 })).toBeCloseTo(0.5);
});

test('light falls off with the cosine, and never below zero', async () => {
  const angles = Array.from({ length: 181 }, (_, degrees) => (degrees * Math.PI) / 180);
  const normal = Float32Array.from(angles.flatMap((angle) => [Math.sin(angle), 0, Math.cos(angle)]));
  const lit = await shade.map({ normal, gain: 1 });
  angles.forEach((angle, index) => expect(lit[index]).toBeCloseTo(Math.max(Math.cos(angle), 0), 5));
});

test('a ray hits the near side of the sphere, or misses it', () => {
  expect(hitSphere.call({ origin: [0, 0, -3], direction: [0, 0, 1] })).toEqual({ result: true, distance: 2 });
  expect(hitSphere.call({ origin: [0, 2, -3], direction: [0, 0, 1] }).result).toBe(false);
});
