import { describe, expect, test } from 'vitest';
import { BACKENDS, countHits, draw, openDevice, randomFrom, upload } from './support.js';

/** Point `n` lands on pixel `n` modulo 8, and shows its two attributes and its two indices. */
const FETCH = `
  struct Out { @builtin(position) at: vec4f, @location(0) @interpolate(flat) seen: vec4u }
  @vertex fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32,
      @location(0) a: u32, @location(1) b: u32) -> Out {
    return Out(vec4f((f32(vertex % 4 + instance % 2 * 4) + 0.5) / 4 - 1, 0, 0, 1), vec4u(a, b, vertex, instance));
  }
  @fragment fn fragment(in: Out) -> @location(0) vec4u { return in.seen; }`;

for (const { name, flags, available } of BACKENDS) {
  describe.skipIf(!available)(`on ${name}`, () => {
    test('indices, base vertices and instances wrap, and fetch zeros outside their buffers', async () => {
      const device = await openDevice(flags);
      const buffers = ['vertex', 'instance'].map((stepMode, shaderLocation) => ({
        arrayStride: 4,
        stepMode,
        attributes: [{ shaderLocation, offset: 0, format: 'uint32' }],
      }));
      // Times the stride, the second and the third would wrap back into the buffer.
      const vertices = [0, 2 ** 30 + 1, 2 ** 31 + 2, 2 ** 32 - 1];
      const record = (pass) => {
        const words = upload(device, Uint32Array.of(1, 2, 3, 4, 5, 6, 7, 8));
        for (const slot of [0, 1]) pass.setVertexBuffer(slot, words, 8, 16);
        pass.setIndexBuffer(
          upload(
            device,
            Uint32Array.from(vertices, (vertex) => vertex + 2 ** 31),
          ),
          'uint32',
        );
        pass.drawIndexedIndirect(upload(device, Int32Array.of(4, 2, 0, -(2 ** 31), -1)), 0);
        pass.drawIndexedIndirect(upload(device, Int32Array.of(2, 1, -1, 0, 2)), 0);
        pass.drawIndexedIndirect(upload(device, Int32Array.of(-1, -1, 1, 0, 2)), 0);
      };
      const primitive = { topology: 'point-list' };
      const words = await draw(device, { size: [8, 1], format: 'rgba32uint', code: FETCH, buffers, primitive, record });
      const expected = [0, 2 ** 32 - 1].flatMap((instance) =>
        vertices.flatMap((vertex) => [vertex === 0 ? 3 : 0, instance === 0 ? 3 : 0, vertex, instance]),
      );
      expect(words).toEqual(expected);
    });
  });
}

test('strips that restart across batches draw what their triangles do', async () => {
  const [device, random, size] = [await openDevice(), randomFrom(5), [9, 7]];
  const positions = Array.from({ length: 300 }, () => [2 * random() - 1, 2 * random() - 1, 0, 1]);
  const strips = Array.from({ length: 12_000 }, () =>
    Array.from({ length: Math.floor(8 * random()) }, () => Math.floor(300 * random())),
  );
  const triangles = strips.flatMap((strip) =>
    strip
      .slice(2)
      .flatMap((last, at) => (at % 2 ? [strip[at + 1], strip[at], last] : [strip[at], strip[at + 1], last])),
  );
  const hitsOf = (indices, primitive) => {
    const record = (pass) => {
      pass.setIndexBuffer(upload(device, Uint16Array.from(indices)), 'uint16');
      pass.drawIndexed(indices.length, 2);
    };
    return countHits(device, { size, positions, record, primitive: { cullMode: 'back', ...primitive } });
  };
  const restarted = strips.flatMap((strip) => [...strip, 0xffff]);
  const expected = await hitsOf(triangles);
  expect(Math.max(...expected)).toBeGreaterThan(1000);
  expect(await hitsOf(restarted, { topology: 'triangle-strip', stripIndexFormat: 'uint16' })).toEqual(expected);
});
