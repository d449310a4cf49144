import { describe, expect, test } from 'vitest';
import { readShader } from '../../../src/compiler/shader.ts';
import { check, dispatch, EVERY_ENGINE, kernelOf, randomTexture } from './harness.js';

const NOTHING = [0, 0, 0, 0];
const OUTSIDE = [-1, -(2 ** 31), 2 ** 30];

/** Every combination of the numbers up to each limit, the limit included, and of some that are far outside. */
function combinations(limits) {
  const choices = limits.map((limit) => [...Array(limit + 1).keys(), ...OUTSIDE]);
  return choices.reduce((all, next) => all.flatMap((start) => next.map((each) => [...start, each])), [[]]);
}

function expectedLoad(texture, [x, y, z], level) {
  const isInside =
    level >= 0 && level < texture.levels && [x, y, z].every((i, axis) => i >= 0 && i < texture.sizeOf(level)[axis]);
  return isInside ? texture.texel(level, x, y, z) : NOTHING;
}

describe('textureLoad gives the texel, or zeros outside', () => {
  const calls = combinations([3, 3, 2, 2]).map(([x, y, z, level]) => ({ coords: [x, y, z], level }));

  test.each([
    ['2d-array', 'quads', 2, 'vec2i(c.coords.xy), i32(c.coords.z)'],
    ['2d-array', 'rows', 1, 'vec2i(c.coords.xy), i32(c.coords.z)'],
    ['3d', 'rows', 2, 'vec3i(c.coords)'],
  ])('in %s, in %s, with %d levels', (dimension, order, levels, position) => {
    const texture = randomTexture({ dimension, order, size: [3, 3, 2], levels });
    const type = `texture_${dimension.replace('-', '_')}<f32>`;
    const job = { type, expression: `textureLoad(t, ${position}, i32(c.level))`, texture, calls };
    return check(job, ({ coords, level }) => expectedLoad(texture, coords, level));
  });

  test('for each sample', () => {
    const texture = randomTexture({ size: [3, 3], samples: 4, format: 'rgba8uint' });
    const expression = 'textureLoad(t, vec2i(c.coords.xy), i32(c.coords.z))';
    const job = {
      type: 'texture_multisampled_2d<u32>',
      expression,
      texture,
      calls: combinations([3, 3, 4]).map((coords) => ({ coords })),
    };
    return check(job, ({ coords }) =>
      coords.every((i, axis) => i >= 0 && i < [3, 3, 4][axis])
        ? texture.texel(0, coords[0], coords[1], 0, coords[2])
        : NOTHING,
    );
  });
});

test.each([
  [
    'texture_3d<f32>',
    'textureDimensions(t, 1)',
    'textureNumLevels(t)',
    { dimension: '3d', size: [9, 1, 4], levels: 3 },
    [4, 1, 2, 3],
  ],
  [
    'texture_cube_array<f32>',
    'textureDimensions(t), textureNumLayers(t)',
    'textureNumLevels(t)',
    { size: [8, 8, 18], levels: 3, range: { baseLevel: 1, baseLayer: 6 } },
    [4, 4, 2, 2],
  ],
  [
    'texture_multisampled_2d<f32>',
    'textureDimensions(t), 0',
    'textureNumSamples(t)',
    { size: [5, 3], samples: 4 },
    [5, 3, 0, 4],
  ],
])('a %s knows its sizes', (type, first, last, shape, sizes) =>
  check({ type, expression: `vec4u(${first}, ${last})`, texture: randomTexture(shape), calls: [{}] }, () => sizes),
);

test.each(['rows', 'quads'])('textureStore changes only texels of the view, in %s', async (order) => {
  const { module } = readShader(`
    @group(0) @binding(0) var t: texture_storage_2d_array<r32uint, read_write>;
    @compute @workgroup_size(16, 8, 3) fn main(@builtin(global_invocation_id) id: vec3u) {
      let at = vec3i(id) - 1;
      textureStore(t, at.xy, at.z, textureLoad(t, at.xy, at.z) ^ vec4(id.x + 16 * id.y));
    }`);
  for (const engine of EVERY_ENGINE) {
    const whole = randomTexture({ format: 'r32uint', order, size: [11, 5, 3] });
    const places = combinations([10, 4, 2]).filter((place) => !place.some((i) => OUTSIDE.includes(i)));
    const contents = () => places.map((place) => whole.texel(0, ...place)[0]);
    const expected = contents().map((old, i) => {
      const [x, y, layer] = places[i];
      return layer === 1 ? (old ^ (x + 1 + 16 * (y + 1))) >>> 0 : old;
    });
    await dispatch(kernelOf(module, engine), { t: whole.view.plane.view({ baseLayer: 1, layerCount: 1 }) });
    expect(contents()).toEqual(expected);
  }
});
