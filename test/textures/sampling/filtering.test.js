import { describe, expect, test } from 'vitest';
import { check, evaluate, EVERY_ENGINE, randomFrom, randomTexture, samplerWith } from './harness.js';
import { COMPARE, footprint, levelOfGradients, sampleLevel } from './reference.js';

const MODES = ['clamp-to-edge', 'repeat', 'mirror-repeat'];

const SHAPES = {
  '1d': { size: [7], levels: 1, position: 'c.coords.x', axes: 1 },
  '2d': { size: [13, 6], levels: 4, position: 'c.coords.xy', axes: 2 },
  '2d-array': { size: [6, 9, 3], levels: 3, position: 'c.coords.xy, i32(c.layer)', axes: 2 },
  '3d': { size: [5, 8, 6], levels: 3, position: 'c.coords', axes: 3 },
  cube: { size: [5, 5, 6], levels: 3, position: 'c.coords', axes: 3 },
  'cube-array': { size: [4, 4, 12], levels: 3, position: 'c.coords, i32(c.layer)', axes: 3 },
};

/** `rest` is the builtin's arguments after the position. */
function jobFor(dimension, builtin, rest, sampler, { count = 64, offset, before = '', ...options } = {}) {
  const { size, levels, position, axes } = SHAPES[dimension];
  const random = randomFrom(axes + rest.length);
  const vector = (limit) => Array.from({ length: axes }, () => random(-limit, limit));
  const calls = Array.from({ length: count }, () => ({
    coords: vector(2.2),
    ddx: vector(random(0, 0.8)),
    ddy: vector(random(0, 0.8)),
    level: random(-1, levels),
    layer: Math.floor(random(-1, 4)),
    reference: random(),
    offset,
  }));
  const shape = dimension.replace('-', '_');
  const trailing = offset ? [...rest, `vec${axes}(${offset})`] : rest;
  return {
    type: options.format?.startsWith('depth') ? `texture_depth_${shape}` : `texture_${shape}<f32>`,
    expression: `${builtin}(${before}${['t', 's', position, ...trailing].join()})`,
    texture: randomTexture({ dimension, size, levels, ...options }),
    sampler: samplerWith(sampler),
    calls,
  };
}

function checkLevels(dimension, sampler, options, checking) {
  const job = jobFor(dimension, 'textureSampleLevel', ['c.level'], sampler, options);
  return check(job, (call) => sampleLevel(job.texture, job.sampler, call), checking);
}

describe('textureSampleLevel', () => {
  for (const filter of ['nearest', 'linear']) {
    test.each(Object.keys(SHAPES))(`${filter} in %s`, (dimension) =>
      checkLevels(
        dimension,
        { filter, addressModes: MODES.toReversed() },
        { count: dimension.startsWith('cube') ? 400 : 64 },
      ),
    );
    test.each(MODES)(`${filter} with %s and an offset`, (mode) =>
      checkLevels('2d', { filter, mode }, { offset: [-8, 7], order: 'rows' }),
    );
  }

  test.each(MODES)('chooses between the filters for shrinking and magnifying, with %s', async (mode) => {
    await checkLevels('2d', { mode, magFilter: 'nearest' });
    await checkLevels('2d', { mode, minFilter: 'nearest' }, { levels: 1 });
  });

  test('does so on a cube', () => checkLevels('cube', { minFilter: 'nearest' }));

  test('blends levels whose texels are not blended, and the reverse', async () => {
    await checkLevels('2d', { filter: 'nearest', mipmapFilter: 'linear' });
    await checkLevels('2d', { mipmapFilter: 'nearest' });
  });

  test("keeps to the sampler's levels", async () => {
    await checkLevels('2d', { lodMinClamp: 0.75, lodMaxClamp: 2.25, magFilter: 'nearest' });
    await checkLevels('2d', { lodMaxClamp: 0, minFilter: 'nearest' });
  });

  test.each([0, 1, 1.5, 9])('takes the constant level %d', (level) => {
    const job = jobFor('2d', 'textureSampleLevel', [level], {});
    return check(job, (call) => sampleLevel(job.texture, job.sampler, { ...call, level }));
  });

  test("keeps to a view's levels and layers", () =>
    checkLevels('2d-array', {}, { range: { baseLevel: 1, levelCount: 2, baseLayer: 1, layerCount: 2 } }));

  test.each(['r8unorm', 'rg8unorm', 'bgra8unorm', 'rgba16unorm', 'rgba32float'])('filters %s', (format) =>
    checkLevels('2d', { mode: 'repeat' }, { format }, { engines: EVERY_ENGINE }),
  );

  test.each(MODES)(
    "gives a float target's own texels at their centres, and blends between them, with %s",
    async (mode) => {
      const job = jobFor('2d', 'textureSampleLevel', ['0'], { mode }, { format: 'rgba32float' });
      const [width, height] = job.texture.sizeOf(0);
      const centres = Array.from({ length: width * height }, (_, index) => [index % width, Math.floor(index / width)]);
      const calls = centres.map(([x, y]) => ({ x, y, coords: [(x + 0.5) / width, (y + 0.5) / height] }));
      await check({ ...job, calls }, ({ x, y }) => job.texture.texel(0, x, y, 0), { tolerance: 0 });
      const beside = calls.map(({ coords: [u, v] }, index) => ({
        coords: index % 3 ? [u, v] : [u, v + 0.01 / height],
      }));
      await check({ ...job, calls: [...job.calls, ...beside] }, (call) =>
        sampleLevel(job.texture, job.sampler, { ...call, level: 0 }),
      );
    },
  );

  test('filters sRGB as light', () => checkLevels('2d', {}, { format: 'rgba8unorm-srgb' }, { tolerance: 5e-4 }));
});

test.each(['2d', '3d', 'cube'])('textureSampleGrad finds the level in %s', (dimension) => {
  const gradients = dimension === '2d' ? ['c.ddx.xy', 'c.ddy.xy'] : ['c.ddx', 'c.ddy'];
  const job = jobFor(dimension, 'textureSampleGrad', gradients, {});
  const expected = (call) =>
    sampleLevel(job.texture, job.sampler, { ...call, level: levelOfGradients(job.texture, call) });
  return check(job, expected, { tolerance: 0.004 });
});

test.each(['texture_2d<f32>', 'texture_external'])('textureSampleBaseClampToEdge never wraps a %s', (type) => {
  const job = { ...jobFor('2d', 'textureSampleBaseClampToEdge', [], { mode: 'repeat' }), type };
  return check(job, (call) => sampleLevel(job.texture, samplerWith(), { ...call, level: 0 }));
});

describe('comparisons', () => {
  function checkCompare(dimension, compare, format) {
    const job = jobFor(dimension, 'textureSampleCompareLevel', ['c.reference'], { compare }, { format });
    if (format === 'depth32float') job.calls[0] = { coords: [0, 0], reference: job.texture.texel(0, 0, 0, 0)[0] };
    const engines = compare === 'less' ? EVERY_ENGINE : [{ backend: 'wasm' }];
    return check(job, (call) => sampleLevel(job.texture, job.sampler, { ...call, level: 0 }), { engines });
  }
  test.each(Object.keys(COMPARE))('%s comes before filtering', (compare) =>
    checkCompare('2d', compare, 'depth32float'),
  );
  test.each(['2d-array', 'cube'])('in %s', (dimension) => checkCompare(dimension, 'less', 'depth16unorm'));
});

describe('gathers', () => {
  const gathered = ({ texture, sampler }, call, channel) => {
    const texels = footprint(texture, sampler, call, 0, 'linear');
    return [2, 3, 1, 0].map((corner) => texels[corner][0][channel]);
  };

  test.each([0, 1, 2, 3])('channel %d', (channel) => {
    const sampler = { filter: 'nearest', mode: MODES[channel % 3] };
    const job = jobFor('2d', 'textureGather', [], sampler, { before: `${channel}, `, offset: [1, -2] });
    return check(job, (call) => gathered(job, call, channel));
  });

  test('integers', () => {
    const options = { before: '1, ', format: 'rg16uint' };
    const job = { ...jobFor('2d-array', 'textureGather', [], {}, options), type: 'texture_2d_array<u32>' };
    return check(job, (call) => gathered(job, call, 1));
  });

  test("comparisons, over a cube's edges", () => {
    const job = jobFor(
      'cube',
      'textureGatherCompare',
      ['c.reference'],
      { compare: 'greater' },
      { format: 'depth32float' },
    );
    job.calls = job.calls.filter(
      ({ coords }) => Math.min(...coords.map(Math.abs)) < 0.7 * Math.max(...coords.map(Math.abs)),
    );
    return check(job, (call) => gathered(job, call, 0));
  });
});

describe('no operand leads outside the texture', () => {
  const EXTREMES = [NaN, -NaN, Infinity, -Infinity, 3e38, -3e38, 2 ** 31, -(2 ** 31), -1e-30, 1e-45, 0, -0, 1, -1];
  const random = randomFrom(1);
  const extreme = () => EXTREMES[Math.floor(random(0, EXTREMES.length))];
  const triple = () => [extreme(), extreme(), extreme()];
  const calls = Array.from({ length: 300 }, () => ({
    coords: triple(),
    ddx: triple(),
    ddy: triple(),
    level: extreme(),
    layer: extreme(),
  }));
  const SAMPLERS = [{ filter: 'nearest' }, {}, { minFilter: 'nearest' }, { magFilter: 'nearest' }];

  test.each(['2d-array', '3d', 'cube-array'])('in %s', async (dimension) => {
    const gradients = dimension === '2d-array' ? ['c.ddx.xy', 'c.ddy.xy'] : ['c.ddx', 'c.ddy'];
    for (const [index, sampler] of SAMPLERS.entries())
      for (const mode of MODES) {
        const [builtin, rest] = index % 2 ? ['textureSampleGrad', gradients] : ['textureSampleLevel', ['c.level']];
        // In rows there is no padding to hide a stray read, and the last level has one texel.
        const job = jobFor(
          dimension,
          builtin,
          rest,
          { ...sampler, mode },
          { order: 'rows', format: 'rgba32float', levels: 4 },
        );
        const results = await evaluate({ ...job, calls }, { backend: 'interpreter' });
        expect(results.flat().filter((x) => !(x >= 0 && x <= 1))).toEqual([]);
      }
  });
});
