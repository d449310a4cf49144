import { describe, expect, test } from 'vitest';
import { heap } from '../../src/runtime/index.ts';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { encode, readWords } from '../webgpu/support.js';
import {
  BACKENDS,
  clipPosition,
  countHits,
  draw,
  openDevice,
  PASS_THROUGH,
  randomFrom,
  rowsOf,
  submit,
  upload,
} from './support.js';

/** Each primitive shows 1 more than the index of the vertex that provokes it. */
const PROVOKING = `
  struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat) id: u32 }
  @vertex fn vertex(@location(0) at: vec4f, @builtin(vertex_index) index: u32) -> Out { return Out(at, index + 1); }
  @fragment fn fragment(in: Out) -> @location(0) u32 { return in.id; }`;

/** Point number `instance * perInstance + vertex` lands on that pixel of one row, and shows `value`. */
const pointRow = (width, perInstance, inputs, value, type = 'vec4u') => `
  struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: ${type} }
  @vertex fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32, ${inputs}) -> Out {
    let x = f32((instance * ${perInstance} + vertex) % ${width}) + 0.5;
    return Out(vec4f(2 * x / ${width} - 1, 0, 0, 1), ${value});
  }
  @fragment fn fragment(in: Out) -> @location(0) ${type} { return in.value; }`;

const POINTS = { primitive: { topology: 'point-list' } };
const attribute = (shaderLocation, offset, format) => ({ shaderLocation, offset, format });

for (const { name, flags, available } of BACKENDS) {
  describe.skipIf(!available)(`on ${name}`, () => {
    test('attributes come by vertex, by instance or from one place, and are zero past their buffer', async () => {
      const device = await openDevice(flags);
      const inputs = '@location(0) a: u32, @location(1) b: vec4u, @location(2) c: i32';
      const words = await draw(device, {
        ...POINTS,
        size: [6, 1],
        format: 'rgba32uint',
        code: pointRow(6, 3, inputs, 'vec4u(a, b.y, b.w, u32(-c))'),
        buffers: [
          { arrayStride: 8, attributes: [attribute(0, 2, 'uint16')] },
          undefined,
          { arrayStride: 4, stepMode: 'instance', attributes: [attribute(1, 2, 'uint8x2')] },
          { arrayStride: 0, attributes: [attribute(2, 5, 'sint8')] },
        ],
        record(pass) {
          pass.setVertexBuffer(0, upload(device, Uint16Array.of(0, 10, 0, 0, 0, 11, 0, 0, 0, 12)), 0, 19);
          pass.setVertexBuffer(2, upload(device, Uint8Array.of(0, 0, 0, 20, 0, 0, 0, 21)));
          pass.setVertexBuffer(3, upload(device, Int8Array.of(0, 0, 0, 0, 0, -30)));
          pass.setIndexBuffer(upload(device, Uint16Array.of(9, 3, 1, 2)), 'uint16');
          pass.drawIndexed(3, 2, 1, -1);
        },
      });
      expect(words).toEqual([20, 21].flatMap((b) => [10, 11, 0].flatMap((a) => [a, b, 1, 30])));
    });

    test('a clipped triangle is interpolated with perspective', async () => {
      const code = `
        struct Out { @builtin(position) at: vec4f, @location(0) own: vec4f }
        @vertex fn vertex(@location(0) at: vec4f) -> Out { return Out(at, at); }
        @fragment fn fragment(in: Out) -> @location(0) vec4f {
          return vec4f(in.own.xy / in.own.w, in.own.z / in.own.w - in.at.z, in.own.w * in.at.w);
        }`;
      const positions = [
        [-30, -20, 1, 3],
        [30, -20, 4, 6],
        [0, 20, -0.5, -0.25],
      ];
      const values = await draw(await openDevice(flags), { size: [8, 8], format: 'rgba32float', code, positions });
      const expected = Array.from({ length: 64 }, (_, at) => [
        ...clipPosition([8, 8], [(at % 8) + 0.5, (at >> 3) + 0.5]).slice(0, 2),
        0,
        1,
      ]);
      expect(values).toEqual(expected.flat().map((value) => expect.closeTo(value, 2)));
    });
  });
}

test.each([Uint16Array, Uint32Array])(
  'a strip restarts, keeps its winding and provokes with its first',
  async (Indices) => {
    const [device, size] = [await openDevice(), [8, 1]];
    const stripIndexFormat = `uint${8 * Indices.BYTES_PER_ELEMENT}`;
    const positions = [0, 2, 4, 6, 8].flatMap((x) => [0, 1].map((y) => clipPosition(size, [x, y])));
    const indices = [0, 1, 2, 3, 4, -1, -1, 4, 5, -1, 6, 7, 8, 9];
    const record = (pass) => {
      pass.setIndexBuffer(upload(device, Indices.from(indices)), stripIndexFormat);
      pass.drawIndexed(indices.length);
    };
    const primitive = { topology: 'triangle-strip', stripIndexFormat, cullMode: 'back' };
    expect(rowsOf(await draw(device, { size, code: PROVOKING, positions, primitive, record }), 8)).toEqual([
      '123...78',
    ]);
  },
);

test('a strip that is longer than a batch has no seam', async () => {
  const size = [256, 2];
  const columns = 2 ** 15;
  const positions = Array.from({ length: 2 * columns + 2 }, (_, at) => [
    (2 * (at >> 1)) / columns - 1,
    at & 1 ? -1 : 1,
    0,
    1,
  ]);
  const primitive = { topology: 'triangle-strip', cullMode: 'back' };
  expect(new Set(await countHits(await openDevice(), { size, samples: 4, positions, primitive }))).toEqual(
    new Set([1]),
  );
});

test('instances are drawn in order and once each, across batches', async () => {
  const [device, instances] = [await openDevice(), 50_000];
  const code = pointRow(100, 2, '', 'instance', 'u32');
  const scene = { ...POINTS, size: [100, 1], buffers: [], record: (pass) => pass.draw(2, instances, 0, 50) };
  const last = await draw(device, { ...scene, code });
  expect(last).toEqual(Array.from({ length: 100 }, (_, x) => instances + (x >> 1)));
  const hits = await countHits(device, { ...scene, code: code.slice(0, code.indexOf('@fragment')) });
  expect(new Set(hits)).toEqual(new Set([instances / 50]));
});

test('an occlusion query counts samples across batches', async () => {
  const device = await openDevice();
  const occlusionQuerySet = device.createQuerySet({ type: 'occlusion', count: 2 });
  const record = (pass) => {
    for (const [query, instances] of [60_000, 7].entries()) {
      pass.beginOcclusionQuery(query);
      pass.draw(1, instances);
      pass.endOcclusionQuery();
    }
  };
  submit(device, {
    ...POINTS,
    size: [100, 1],
    buffers: [],
    code: pointRow(100, 1, '', '1', 'u32'),
    occlusionQuerySet,
    record,
  });
  const counts = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  device.queue.submit([encode(device, (encoder) => encoder.resolveQuerySet(occlusionQuerySet, 0, 2, counts, 0))]);
  expect(await readWords(device, counts)).toEqual([60_000, 0, 7, 0]);
});

test('an indirect draw reads its numbers, and one past its indices draws nothing', async () => {
  const device = await openDevice();
  const record = (pass) => {
    const numbers = upload(
      device,
      Int32Array.of(2, 1, 1, 0, /**/ 1, 1, 1, -2, 1, /**/ 2, 1, 1, 0, 0, /**/ 0, -1, 0, 0),
    );
    pass.setIndexBuffer(upload(device, Uint32Array.of(0, 4)), 'uint32');
    pass.drawIndirect(numbers, 0);
    pass.drawIndexedIndirect(numbers, 16);
    pass.drawIndexedIndirect(numbers, 36);
    pass.drawIndirect(numbers, 56);
  };
  const code = pointRow(8, 4, '', 'vertex + 8 * instance', 'u32');
  expect(await draw(device, { ...POINTS, size: [8, 1], code, buffers: [], record })).toEqual([0, 1, 2, 0, 0, 0, 10, 0]);
});

test('the picture is the same on any number of threads, and whether draws are many or one', async () => {
  const [random, size] = [randomFrom(2), [300, 200]];
  const positions = Array.from({ length: 3000 }, () => [4 * random() - 2, 4 * random() - 2, random(), 0.5 + random()]);
  const inPieces = (pass) => {
    for (let first = 0; first < positions.length; first += 6) {
      pass.setStencilReference(first);
      pass.draw(6, 1, first);
    }
  };
  const depthStencil = { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' };
  const scene = { size, code: PROVOKING, positions, depthStencil };
  const alone = await draw(await openDevice(['threads=1']), scene);
  expect(new Set(alone).size).toBeGreaterThan(20);
  expect((await draw(await openDevice(['threads=3']), { ...scene, record: inPieces })).join()).toBe(alone.join());
});

test.each(BACKENDS.filter(({ flags, available }) => available && flags.includes('effort=full')))(
  'the set-up kernel of $name changes no bit',
  async ({ flags }) => {
    const [random, size] = [randomFrom(4), [200, 130]];
    const positions = Array.from({ length: 700 }, () => {
      const [x, y, reach] = [220 * random() - 10, 150 * random() - 10, 80 * random() ** 3];
      const near = (at) => at + reach * (random() - 0.5);
      return [0, 1, 2].map(() => clipPosition(size, [near(x), near(y)], 1.2 * random() - 0.1, 0.5 + random()));
    }).flat();
    const code = `enable primitive_index;
      struct Out { @builtin(position) at: vec4f, @location(0) own: f32 }
      @vertex fn vertex(@location(0) at: vec4f, @builtin(instance_index) instance: u32) -> Out {
        return Out(at + vec4f(f32(instance) / 8, 0, 0, 0), at.x);
      }
      @fragment fn fragment(in: Out, @builtin(front_facing) front: bool, @builtin(primitive_index) index: u32)
          -> @location(0) vec4f {
        return vec4f(in.at.zw, in.own, f32(2 * index + u32(front)));
      }`;
    const record = (pass) => {
      pass.setScissorRect(3, 5, 190, 121);
      pass.draw(positions.length, 3);
    };
    const picture = async (effort) =>
      draw(await openDevice(['math=strict', ...effort]), { size, format: 'rgba32float', code, positions, record });
    const expected = await picture(['backend=wasm', 'effort=quick']);
    expect(new Set(expected).size).toBeGreaterThan(5000);
    expect((await picture(flags)).join()).toBe(expected.join());
  },
);

test('more primitives than the bins hold are all drawn', async () => {
  const size = [4096, 2];
  const positions = Array.from({ length: 1000 }, () => [
    [-1, 1, 0, 1],
    [3, 1, 0, 1],
    [-1, -0.75, 0, 1],
  ]).flat();
  const hits = await countHits(await openDevice(), { size, positions });
  expect(new Set(hits.slice(0, 4096))).toEqual(new Set([1000]));
});

test.each([
  [{ depthBias: 2 ** 20 }, 2 ** -4],
  [{ depthBiasSlopeScale: -2 }, -(2 ** -3)],
  [{ depthBias: 2 ** 20, depthBiasSlopeScale: 1, depthBiasClamp: 0.1 }, 0.1],
  [{ depthBiasSlopeScale: -2, depthBiasClamp: -0.1 }, -0.1],
])('the bias %o moves depth by %f', async (bias, change) => {
  const code = `${PASS_THROUGH} @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) f32 { return at.z; }`;
  const positions = [
    [-1, -1, 0.25, 1],
    [3, -1, 0.75, 1],
    [-1, 3, 0.25, 1],
  ];
  const depthStencil = { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'always', ...bias };
  const [depth] = await draw(await openDevice(), { size: [4, 4], format: 'r32float', code, positions, depthStencil });
  expect(depth).toBeCloseTo(0.25 + 1 / 32 + change, 6);
});

const ENDLESS = 'var turns = 0u; while (turns != 1) { turns += 2; }';

test.each([
  ['a draw of 2^64 vertices', '', '', [2 ** 32 - 1, 2 ** 32 - 1]],
  ['a vertex shader', ENDLESS, '', [3]],
  ['a fragment shader', '', ENDLESS, [3]],
])('%s leaves the event loop running, and ends with its device', async (_, inVertex, inFragment, counts) => {
  const device = await openDevice(['threads=2']);
  const code = `
    @vertex fn vertex() -> @builtin(position) vec4f { ${inVertex} return vec4f(0, 0, 0, 1); }
    @fragment fn fragment() -> @location(0) u32 { ${inFragment} return 1; }`;
  const before = heap.allocatedBytes;
  submit(device, { ...POINTS, size: [1, 1], code, buffers: [], record: (pass) => pass.draw(...counts) });
  const done = device.queue.onSubmittedWorkDone().then(() => 'done');
  expect(await Promise.race([done, new Promise((resolve) => setTimeout(resolve, 150, 'running'))])).toBe('running');
  device.destroy();
  await done;
  await expect.poll(() => heap.allocatedBytes - before).toBeLessThan(1 << 20);
});

test.skipIf(!hasSpirvTools)('SPIR-V has matrices, components and base indices (needs glslang)', async () => {
  const vertex = `#version 460
    layout(location = 0) in mat2 turn;
    layout(location = 2, component = 1) in float shift;
    layout(binding = 0, row_major) uniform Camera { mat4 transform; };
    layout(location = 3, component = 2) flat out vec2 turned;
    layout(location = 3, component = 0) flat out vec2 bases;
    void main() {
      gl_PointSize = 1.0;
      gl_Position = transform * vec4(0, 0, 0, 1);
      turned = turn * vec2(1, 10) + shift;
      bases = vec2(gl_BaseVertex, gl_BaseInstance);
    }`;
  const fragment = `#version 460
    layout(location = 3, component = 2) flat in vec2 turned;
    layout(location = 3, component = 0) flat in vec2 bases;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(turned, bases); }`;
  const device = await openDevice();
  const attributes = [0, 1, 2].map((location) => attribute(location, 8 * location, 'float32x2'));
  const values = await draw(device, {
    ...POINTS,
    size: [2, 1],
    format: 'rgba32float',
    vertex: spirvOf(vertex, 'vulkan1.1', 'vert'),
    fragment: spirvOf(fragment, 'vulkan1.1', 'frag'),
    buffers: [{ arrayStride: 0, attributes }],
    positions: [1, 2, 3, 4, 0, 100],
    resources: [{ buffer: upload(device, Float32Array.of(1, 0, 0, 0.5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)) }],
    record: (pass) => pass.draw(1, 1, 5, 6),
  });
  expect(values).toEqual([0, 0, 0, 0, 131, 142, 5, 6]);
});
