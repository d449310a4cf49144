import { expect, test } from 'vitest';
import { hasSpirvTools } from '../support/spirv.js';
import { eachPixel, glsl, onEachBackEnd, SAMPLES, wholeScreen } from './fragment-support.js';

const EMPTY = [-1, -1, -1, -1];

/** No sample lies on an edge. It crosses the border between two tiles. */
const SIZE = [70, 7];
const TRIANGLE = [
  { x: 2 + 5 / 256, y: 0.25 + 3 / 256, z: 0.25, w: 1, values: [1, 0, 0, 3] },
  { x: 57 + 11 / 256, y: 6.75 + 1 / 256, z: 0.5, w: 4, values: [0, 1, 0, 3] },
  { x: 69 + 7 / 256, y: 1 + 9 / 256, z: 0.75, w: 2, values: [0, 0, 1, 3] },
];

function weightsAt(x, y) {
  const area = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  return [0, 1, 2].map((i) => area({ x, y }, TRIANGLE[(i + 1) % 3], TRIANGLE[(i + 2) % 3]) / area(...TRIANGLE));
}

const covers = (x, y) => weightsAt(x, y).every((weight) => weight > 0);
const blend = (x, y, pick) => weightsAt(x, y).reduce((sum, weight, i) => sum + weight * pick(TRIANGLE[i]), 0);
const inverseW = (x, y) => blend(x, y, ({ w }) => 1 / w);
const linear = (x, y) => [0, 1, 2, 3].map((i) => blend(x, y, ({ values }) => values[i]));
const perspective = (x, y) => [0, 1, 2, 3].map((i) => blend(x, y, ({ values, w }) => values[i] / w) / inverseW(x, y));

/** `valueAt` takes the pixel and the sample's index, for the samples that the triangle covers. */
function expectInTriangle({ colors }, count, valueAt) {
  const positions = count === 1 ? [[0.5, 0.5]] : SAMPLES;
  const wanted = eachPixel(SIZE, (x, y) =>
    positions.map(([i, j], sample) => (covers(x + i, y + j) ? valueAt(x, y, sample) : EMPTY)),
  ).flat(2);
  const tolerance = count === 1 ? 1e-5 : 2e-3;
  const isWrong = (value, index) => !(Math.abs(value - wanted[index]) <= tolerance * Math.max(1, wanted[index]));
  expect(colors.flat(2).findIndex(isWrong)).toBe(-1);
}

const shader = (parameters, result) => `@fragment fn main(${parameters}) -> @location(0) vec4f { return ${result}; }`;

onEachBackEnd((draw) => {
  const drawTriangle = (fragment, more) => draw({ size: SIZE, vertices: TRIANGLE, fragment, ...more });
  const drawVarying = (interpolation, count) =>
    drawTriangle(shader(`@location(0) @interpolate(${interpolation}) v: vec4f`, 'v'), { interpolation, count });

  test.each([
    ['perspective', perspective],
    ['linear', linear],
    ['flat', () => TRIANGLE[0].values],
  ])('%s interpolation', async (interpolation, valueAt) => {
    expectInTriangle(await drawVarying(interpolation, 1), 1, (x, y) => valueAt(x + 0.5, y + 0.5));
  });

  test('sample interpolation shades each sample', async () => {
    const valueAt = (x, y, sample) => perspective(x + SAMPLES[sample][0], y + SAMPLES[sample][1]);
    expectInTriangle(await drawVarying('perspective, sample', 4), 4, valueAt);
  });

  test('the centroid is the centre of a whole pixel, and otherwise a covered sample', async () => {
    expectInTriangle(await drawVarying('linear, centroid', 4), 4, (x, y) => {
      const covered = SAMPLES.filter(([i, j]) => covers(x + i, y + j));
      const [i, j] = covered.length === 4 ? [0.5, 0.5] : covered[0];
      return linear(x + i, y + j);
    });
  });

  test('position has the centre, the depth and 1/w', async () => {
    const valueAt = (x, y) => [x, y, blend(x, y, ({ z }) => z), inverseW(x, y)];
    const drawn = await drawTriangle(shader('@builtin(position) p: vec4f', 'p'));
    expectInTriangle(drawn, 1, (x, y) => valueAt(x + 0.5, y + 0.5));
  });

  test('sample_mask has the covered samples', async () => {
    const drawn = await drawTriangle(shader('@builtin(sample_mask) mask: u32', 'vec4f(f32(mask))'), { count: 4 });
    const maskAt = (x, y) => SAMPLES.reduce((mask, [i, j], sample) => mask | (covers(x + i, y + j) << sample), 0);
    expectInTriangle(drawn, 4, (x, y) => new Array(4).fill(maskAt(x, y)));
  });

  test('sample_index, front_facing and primitive_index', async () => {
    const inputs = '@builtin(sample_index) s: u32, @builtin(front_facing) f: bool, @builtin(primitive_index) p: u32';
    const fragment = `enable primitive_index; ${shader(inputs, 'vec4f(f32(s), f32(f), f32(p), 0)')}`;
    const clockwise = [
      { x: 1, y: -4 },
      { x: 9, y: 0 },
      { x: 1, y: 4 },
    ];
    const vertices = [...wholeScreen([2, 1]), ...clockwise];
    const { colors } = await draw({ size: [2, 1], vertices, fragment, count: 4, features: ['primitive-index'] });
    expect(colors).toEqual([0, 1].map((index) => SAMPLES.map((_, sample) => [sample, 1 - index, index, 0])));
  });

  test('derivatives at the edges see the pixels outside', async () => {
    const fragment = shader(
      '@builtin(position) p: vec4f',
      'vec4f(dpdxFine(p.x * p.y), dpdyFine(p.x * p.y), dpdxCoarse(p.x * p.x), fwidth(p.x - 2 * p.y))',
    );
    expectInTriangle(await drawTriangle(fragment), 1, (x, y) => [y + 0.5, x + 0.5, 2 * (x & ~1) + 2, 3]);
  });

  test('quads swap and broadcast', async () => {
    const result = 'vec4f(quadSwapX(p.x), quadSwapY(p.y), quadSwapDiagonal(p.x + p.y), quadBroadcast(p.x + p.y, 2))';
    const fragment = `enable subgroups; ${shader('@builtin(position) p: vec4f', result)}`;
    const valueAt = (x, y) => [(x ^ 1) + 0.5, (y ^ 1) + 0.5, (x ^ 1) + (y ^ 1) + 1, (x & ~1) + (y | 1) + 1];
    expectInTriangle(await drawTriangle(fragment, { features: ['subgroups'] }), 1, valueAt);
  });

  test.skipIf(!hasSpirvTools)('SPIR-V interpolates at a sample and at an offset (needs glslang)', async () => {
    const fragment = glsl(`layout(location = 0) in vec4 v;
      void main() { color = vec4(interpolateAtSample(v, 2).xy, interpolateAtOffset(v, vec2(0.25, -0.125)).xy); }`);
    const valueAt = (x, y) => [perspective(x + 0.125, y + 0.625), perspective(x + 0.75, y + 0.375)];
    const drawn = await drawTriangle(fragment, { count: 4 });
    expectInTriangle(drawn, 4, (x, y) => valueAt(x, y).flatMap((values) => values.slice(0, 2)));
  });

  test.skipIf(!hasSpirvTools)("SPIR-V has the sample's position and mask (needs glslang)", async () => {
    const fragment = glsl('void main() { color = vec4(gl_SamplePosition, gl_SampleID, gl_SampleMaskIn[0]); }');
    const drawn = await drawTriangle(fragment, { count: 4 });
    expectInTriangle(drawn, 4, (x, y, sample) => [...SAMPLES[sample], sample, 1 << sample]);
  });
});
