import { describe, expect, test } from 'vitest';
import { BACKENDS, clipPosition, countHits, openDevice, randomFrom, rowsOf, upload } from './support.js';

/** WebGPU's standard patterns. */
const SAMPLES = {
  1: [[0.5, 0.5]],
  4: [
    [0.375, 0.125],
    [0.875, 0.375],
    [0.125, 0.625],
    [0.625, 0.875],
  ],
};

/** Moving a sample right by a hair, and down by far less, is the top-left rule. All the products are exact. */
function sideOf(from, to, x, y) {
  const [alongX, alongY] = [to[0] - from[0], to[1] - from[1]];
  return Math.sign(alongX * (y - from[1]) - alongY * (x - from[0]) || -alongY || alongX);
}

function referenceHits(triangles, [width, height], samples) {
  const hits = new Uint32Array(width * height * samples);
  for (const [a, b, c] of triangles) {
    for (let at = 0; at < hits.length; at++) {
      const pixel = Math.floor(at / samples);
      const x = (pixel % width) + SAMPLES[samples][at % samples][0];
      const y = Math.floor(pixel / width) + SAMPLES[samples][at % samples][1];
      if (Math.abs(sideOf(a, b, x, y) + sideOf(b, c, x, y) + sideOf(c, a, x, y)) === 3) hits[at]++;
    }
  }
  return hits;
}

/** On a coarse grid many edges pass through samples, and on the finest none is spared any bit. */
function randomTriangles(random, [width, height], count, reaches) {
  return Array.from({ length: count }, (_, index) => {
    const [steps, reach] = [[2, 8, 256][index % 3], reaches[Math.floor(random() * reaches.length)]];
    const centre = [random() * width, random() * height];
    const corner = () => centre.map((at) => Math.round((at + (2 * random() - 1) * reach) * steps) / steps);
    return [corner(), corner(), corner()];
  });
}

/** A jittered grid that reaches `reach` times as far as the screen, with a different w at each vertex. */
function randomMesh(random, cells, reach) {
  const positions = Array.from({ length: (cells + 1) ** 2 }, (_, at) => {
    const place = (cell) => ((2 * (cell + 0.4 * (random() - 0.5))) / cells - 1) * reach;
    const w = 0.1 + 10 * random();
    return [place(at % (cells + 1)) * w, place(Math.floor(at / (cells + 1))) * w, 0.5 * w, w];
  });
  const indices = Array.from({ length: cells ** 2 }, (_, cell) => {
    const [a, b, c, d] = [0, 1, cells + 1, cells + 2].map((step) => cell + Math.floor(cell / cells) + step);
    return random() < 0.5 ? [a, b, c, b, d, c] : [a, d, c, d, a, b];
  }).flat();
  return { positions, indices };
}

function drawMesh(device, { positions, indices }, scene) {
  const record = (pass) => {
    pass.setIndexBuffer(upload(device, Uint32Array.from(indices)), 'uint32');
    pass.drawIndexed(indices.length);
  };
  return countHits(device, { ...scene, positions, record });
}

for (const { name, flags, available } of BACKENDS) {
  const isSlow = name === 'the interpreter';
  describe.skipIf(!available)(`on ${name}`, () => {
    test.each([1, 4])('triangles cover just the samples that the top-left rule gives them (%i)', async (samples) => {
      const size = isSlow ? [128, 4] : samples === 1 ? [128, 128] : [128, 32];
      const triangles = randomTriangles(randomFrom(samples), size, isSlow ? 20 : 70, [1, 4, 40, 7000]);
      const positions = triangles.flat().map((corner) => clipPosition(size, corner));
      const hits = await countHits(await openDevice(flags), { size, samples, positions });
      expect(hits.join()).toBe(referenceHits(triangles, size, samples).join());
    });

    test('a mesh covers each sample once', async () => {
      const scene = { size: isSlow ? [67, 5] : [150, 67], samples: 4 };
      const hits = await drawMesh(await openDevice(flags), randomMesh(randomFrom(7), isSlow ? 6 : 60, 1.3), scene);
      expect(new Set(hits)).toEqual(new Set([1]));
    });
  });
}

test('edges are exact across the widest framebuffer', async () => {
  const size = [8192, 4];
  const triangles = randomTriangles(randomFrom(3), size, 30, [7000]).map((corners) =>
    corners.map(([x, y], corner) => [x, corner < 2 ? Math.round(y / 8) / 256 : y]),
  );
  const positions = triangles.flat().map((corner) => clipPosition(size, corner));
  const hits = await countHits(await openDevice(), { size, positions });
  expect(hits.join()).toBe(referenceHits(triangles, size, 1).join());
});

test('a fan that the guard band cuts covers each sample once', async () => {
  const [device, random] = [await openDevice(), randomFrom(5)];
  for (const radius of [1e3, 1e9, 1e30]) {
    const rim = Array.from({ length: 40 }, (_, at) => (2 * Math.PI * (at + random())) / 40);
    const positions = [
      [0.1, 0.2, 0, 1],
      ...rim.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle), 0, 1]),
    ];
    const indices = rim.flatMap((_, at) => [0, 1 + at, 1 + ((at + 1) % 40)]);
    expect(new Set(await drawMesh(device, { positions, indices }, { size: [100, 70] }))).toEqual(new Set([1]));
  }
});

test('a box round the eye covers each sample once, however it is turned', async () => {
  const [device, random] = [await openDevice(), randomFrom(9)];
  const faces = ['0132', '4576', '0154', '2376', '0264', '1375'];
  const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number));
  const turn = (u, v, angle) => [u * Math.cos(angle) - v * Math.sin(angle), u * Math.sin(angle) + v * Math.cos(angle)];
  for (let round = 0; round < 8; round++) {
    const [yaw, pitch] = [7 * random(), 7 * random()];
    const positions = Array.from({ length: 8 }, (_, corner) => {
      const [x, ahead] = turn(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, yaw);
      const [y, w] = turn(corner & 4 ? 1 : -1, ahead, pitch);
      return [x / 2, y / 2, w - 0.1, w];
    });
    const scene = { size: [80, 70], primitive: { unclippedDepth: round % 2 === 1 } };
    expect(new Set(await drawMesh(device, { positions, indices }, scene))).toEqual(new Set([1]));
  }
});

describe('clipping', () => {
  const size = [8, 2];
  const slope = (left, right) =>
    [-1, 1].flatMap((y) => [
      [-1, y, left, 1],
      [1, y, right, 1],
    ]);
  const picture = async (scene) => {
    const primitive = { topology: 'triangle-strip', ...scene.primitive };
    return rowsOf(await countHits(await openDevice(), { size, ...scene, primitive }), size[0]);
  };

  test('cuts at the near and the far plane, unless depth is unclipped', async () => {
    const positions = slope(-0.25, 1.75);
    expect(await picture({ positions })).toEqual(['.1111...', '.1111...']);
    expect(await picture({ positions, primitive: { unclippedDepth: true } })).toEqual(['11111111', '11111111']);
  });

  test('cuts where any clip distance is negative', async () => {
    const code = `enable clip_distances;
      struct Out { @builtin(position) at: vec4f, @builtin(clip_distances) distances: array<f32, 3> }
      @vertex fn vertex(@location(0) at: vec4f) -> Out { return Out(at, array(at.x + 0.5, at.y, 0.75 - at.x)); }`;
    expect(await picture({ code, positions: slope(0, 0) })).toEqual(['..11111.', '........']);
  });

  test('keeps to the viewport and the scissor', async () => {
    const record = (pass) => {
      pass.setViewport(1.75, 0, 5, 2, 0, 1);
      pass.setScissorRect(0, 1, 6, 1);
      pass.draw(3);
    };
    const positions = [
      [-9, -9, 0, 1],
      [90, -9, 0, 1],
      [-9, 90, 0, 1],
    ];
    expect(await picture({ positions, record })).toEqual(['........', '..1111..']);
  });

  test('drops what is not finite, has no area or lies behind the eye, and draws the rest', async () => {
    const [a, b, c, d] = slope(0, 0);
    const spoilt = [NaN, Infinity, -Infinity].flatMap((bad) =>
      [0, 1, 2, 3].flatMap((axis) => [a.with(axis, bad), b, c]),
    );
    const behind = [a, b, c].map((position) => position.map((value) => -value));
    const positions = [...spoilt, a, a, b, ...behind, [0, 0, 0, 0], a, b, a, b, c, b, c, d];
    expect(await picture({ positions, primitive: { topology: 'triangle-list' } })).toEqual(['11111111', '11111111']);
  });

  test.each(['triangle-strip', 'line-strip', 'point-list'])('survives any bits as a %s', async (topology) => {
    const random = randomFrom(11);
    const extremes = [0, 1, -1, 1e-45, -1e-38, 3e38, -3e38, 1e20, 0.5];
    const value = () => extremes[Math.floor(random() * extremes.length)];
    const positions = Array.from({ length: 3000 }, () => [value(), value(), value(), value()]);
    const hits = await countHits(await openDevice(), { size: [9, 9], positions, primitive: { topology } });
    expect(Math.max(...hits)).toBeGreaterThan(0);
    expect(Math.max(...hits)).toBeLessThan(positions.length);
  });
});

test('a point is a square of one pixel, and a line a rectangle as wide', async () => {
  const [device, size] = [await openDevice(), [8, 4]];
  const picture = async (topology, points, samples) => {
    const positions = points.map(([x, y, z]) => clipPosition(size, [x, y], z));
    return countHits(device, { size, positions, samples, primitive: { topology, cullMode: 'front' } });
  };
  const points = [
    [0.5, 0.5],
    [3, 2],
    [6.9, 3.1],
    [5.5, 0.5, 2],
  ];
  expect(rowsOf(await picture('point-list', points), 8)).toEqual(['1.......', '..1.....', '........', '......1.']);
  const lines = [
    [0, 0.5],
    [4, 0.5],
    [7.5, 4],
    [7.5, 1],
    [0, 3.5, -1],
    [6, 3.5, 1],
    [3, 1],
    [5, 3],
  ];
  expect(rowsOf(await picture('line-list', lines), 8)).toEqual(['1111....', '...1...1', '....1..1', '...111.1']);
  const halves = await picture('point-list', [[1, 0.5]], 4);
  expect(halves.slice(0, 8)).toEqual([0, 1, 0, 1, 1, 0, 1, 0]);
});

test.each([
  ['ccw', 'back', '1.'],
  ['ccw', 'front', '.1'],
  ['cw', 'back', '.1'],
  ['cw', 'none', '11'],
])('with front faces %s, culling %s leaves %s', async (frontFace, cullMode, row) => {
  const counterClockwise = [
    [-1, -1, 0, 1],
    [0, -1, 0, 1],
    [-0.5, 1, 0, 1],
  ];
  const clippedClockwise = [
    [1, -1, 0, 1],
    [0, -1, 0, 1],
    [0.5, 1, 1.5, 1],
  ];
  const scene = { size: [2, 1], positions: [...counterClockwise, ...clippedClockwise] };
  expect(rowsOf(await countHits(await openDevice(), { ...scene, primitive: { frontFace, cullMode } }), 2)).toEqual([
    row,
  ]);
});
