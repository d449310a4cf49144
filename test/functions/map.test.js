import { expect, test, vi } from 'vitest';
import { alloc, compile, free } from '../../src/api/index.ts';
import { heap } from '../../src/runtime/index.ts';
import { counting, onEveryBackend, refusalOf } from './support.js';

const SOURCE = `
  enable f16;
  struct Body { position: vec2f, hits: u32, awake: bool }
  @group(0) @binding(0) var<storage, read> table: array<f32>;
  @group(0) @binding(1) var<storage, read_write> calls: atomic<u32>;
  fn axpy(a: f32, x: f32, y: f32) -> f32 { return a * x + y; }
  fn lit(normal: vec3f, gain: f32) -> vec3f { return normal * gain; }
  fn nudge(body: Body, by: vec2f) -> Body { return Body(body.position + by, body.hits + 1, !body.awake); }
  fn split(x: f32, whole: ptr<function, i32>) -> f32 { *whole += i32(x); return fract(x); }
  fn lookUp(i: u32) -> f32 { return table[i]; }
  fn tally(x: u32) -> u32 { atomicAdd(&calls, 1); return x + 1; }
  fn twice(x: f16) -> f16 { return x * 2; }
  fn choose(flag: bool, x: f32) -> bool { return flag && x > 1; }
  fn spin(step: u32) -> u32 { var n = 0u; while (n % 2 == 0) { n += step; } return n; }`;

const floats = (...values) => Float32Array.of(...values);
const list = (...values) => Uint32Array.of(...values);

onEveryBackend((functionOf, backend) => {
  const map = async (name, ...rest) => (await functionOf(SOURCE, name)).map(...rest);

  test('takes packed arrays, views and single values', async () => {
    const vertices = floats(9, 1, 2, 3, 9, 4, 5, 6);
    const expected = floats(2, 4, 6, 8, 10, 12);
    expect(await map('lit', { normal: floats(1, 2, 3, 4, 5, 6), gain: 2 })).toEqual(expected);
    expect(await map('lit', { normal: { array: vertices, offset: 1, stride: 4 }, gain: floats(2) })).toEqual(expected);
    expect(await map('lit', { normal: floats(1, 2, 3), gain: floats(1, 2) })).toEqual(floats(1, 2, 3, 2, 4, 6));
  });

  test('takes the number of elements from count, out or a range, and otherwise makes one', async () => {
    const axpy = await functionOf(SOURCE, 'axpy');
    const inputs = { a: 2, x: 3, y: 1 };
    expect(await axpy.map(inputs, { count: 2 })).toEqual(floats(7, 7));
    expect(await axpy.map(inputs, { out: new Float32Array(3) })).toEqual(floats(7, 7, 7));
    expect(await axpy.map(inputs, { indices: { start: 1, end: 3 } })).toEqual(floats(0, 7, 7));
    expect(await axpy.map(inputs)).toEqual(floats(7));
    expect(await axpy.map({ ...inputs, x: floats() })).toEqual(floats());
  });

  test('takes and gives a struct as an array for each member, or as one', async () => {
    const nudge = await functionOf(SOURCE, 'nudge');
    const body = { position: floats(1, 2, 3, 4), hits: 7, awake: list(0, 1) };
    const moved = await nudge.map({ body, by: [10, 20] });
    expect(moved).toEqual({ position: floats(11, 22, 13, 24), hits: list(8, 8), awake: list(1, 0) });
    const out = new Uint32Array(8);
    expect(await nudge.map({ body: moved, by: [-11, -22] }, { out })).toBe(out);
    expect(out).toEqual(list(0, 0, 9, 0, 0x40000000, 0x40000000, 9, 1));
  });

  test('gives pointers as further outputs, and leaves their inputs alone', async () => {
    const whole = Int32Array.of(10, 20);
    const outputs = await map('split', { x: floats(1.5, 2.25), whole });
    expect(outputs).toEqual({ result: floats(0.5, 0.25), whole: Int32Array.of(11, 22) });
    expect(whole).toEqual(Int32Array.of(10, 20));
  });

  test('takes a byte for each bool', async () => {
    const out = Uint8Array.of(9, 9, 9, 9);
    await map('choose', { flag: Uint8Array.of(1, 0, 2, 1), x: floats(2, 2, 2, 0) }, { out, indices: { start: 1 } });
    expect(out).toEqual(Uint8Array.of(9, 0, 1, 0));
  });

  test('works on halves that start between words', async () => {
    const x = Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400, 0x4500);
    await map('twice', { x }, { out: x, indices: { start: 1, end: 4 } });
    expect(x).toEqual(Uint16Array.of(0x3c00, 0x4400, 0x4600, 0x4800, 0x4500));
  });

  test('works on structs of mixed sizes, and on values too large for registers', async () => {
    const source = `enable f16;
      struct Mixed { half: f16, word: u32 }
      fn step(m: Mixed) -> Mixed { return Mixed(m.half * 2, m.word + 1); }
      fn rotate(a: array<u32, 70>, by: u32) -> array<u32, 70> {
        var b: array<u32, 70>;
        for (var i = 0u; i < 70; i++) { b[i] = a[(i + by) % 70]; }
        return b;
      }`;
    const m = counting(Uint16Array, 40).map((index) => [0x3c00, 0xdead, index, 0][index % 4]);
    const expected = m.map((value, index) => (index < 4 || index >= 36 ? value + [0x400, 0, 1, 0][index % 4] : value));
    await (await functionOf(source, 'step')).map({ m }, { out: m, indices: list(0, 9) });
    expect(m).toEqual(expected);
    const a = counting(Uint32Array, 210);
    await (await functionOf(source, 'rotate')).map({ a, by: list(1, 2, 3) }, { out: a, indices: list(2, 0) });
    expect(a).toEqual(
      counting(Uint32Array, 210).map((at) => at - (at % 70) + ((at + [1, 0, 3][Math.floor(at / 70)]) % 70)),
    );
  });

  test('shares a large mask of runs and strays among threads', async () => {
    const length = backend === 'interpreter' ? 5000 : 600_000;
    const isSelected = (index) => index % 1000 < 300 || index % 7 === 0;
    const x = counting(Float32Array, length);
    const expected = x.map((value, index) => (isSelected(index) ? 3 * value : value));
    await map('axpy', { a: 2, x, y: x }, { out: x, indices: counting(Uint32Array, length).filter(isSelected) });
    expect(x.findIndex((value, index) => value !== expected[index])).toBe(-1);
  });

  test('computes a repeated index once, from the original input', async () => {
    const [x, calls] = [list(10, 20, 30, 40), list(0)];
    await map('tally', { x }, { out: x, indices: list(3, 0, 3, 3, 0), bindings: { calls } });
    expect([x, calls]).toEqual([list(11, 20, 30, 41), list(2)]);
  });

  test('sorts a few indices among many elements', async () => {
    const result = await map('axpy', { a: 1, x: 2, y: 3 }, { count: 9000, indices: list(8999, 10, 2, 10) });
    expect([...result.keys()].filter((index) => result[index] === 5)).toEqual([2, 10, 8999]);
  });

  test('keeps the original inputs when out overlaps them at a distance', async () => {
    const data = counting(Float32Array, 201);
    await map('axpy', { a: 2, x: data.subarray(0, 200), y: 0 }, { out: data.subarray(1) });
    expect(data.subarray(1)).toEqual(counting(Float32Array, 200, 2));
  });

  test('keeps the original bindings and indices when out is one of them', async () => {
    const table = counting(Float32Array, 200);
    await map('lookUp', { i: counting(Uint32Array, 200).reverse() }, { out: table, bindings: { table } });
    expect(table).toEqual(counting(Float32Array, 200).reverse());
    const x = list(0, 2, 3, 5, 6, 7, 8, 9);
    await map('tally', { x: 0 }, { out: x, indices: x.subarray(0, 4), bindings: { calls: list(0) } });
    expect(x).toEqual(list(1, 2, 1, 1, 6, 1, 8, 9));
  });

  test('runs maps that share an array in the order of their calls', async () => {
    const tally = await functionOf(SOURCE, 'tally');
    const [indices, out] = [list(0, 2), list(5, 5, 5, 5)];
    await Promise.all([
      tally.map({ x: indices }, { out: indices, bindings: { calls: list(0) } }),
      tally.map({ x: out }, { out, indices, bindings: { calls: list(0) } }),
    ]);
    expect(out).toEqual(list(5, 6, 5, 6));
  });

  test('stops an endless function when its signal aborts', async () => {
    const signal = AbortSignal.timeout(30);
    const refusal = await refusalOf(() => map('spin', { step: 2 }, { count: 99, indices: list(0, 98), signal }));
    expect(refusal).toMatch(/^aborted/);
  });

  test('reports progress in selected elements', async () => {
    const onProgress = vi.fn();
    await map('axpy', { a: 1, x: 1, y: 1 }, { indices: { start: 30, end: 100 }, onProgress });
    expect(onProgress).toHaveBeenLastCalledWith(70, 70);
  });
});

/** The largest piece of the heap that the action asks for. */
async function largestAllocationIn(action) {
  const allocate = vi.spyOn(heap, 'allocateUncleared');
  await action();
  const largest = Math.max(...allocate.mock.calls.flat());
  allocate.mockRestore();
  return largest;
}

test('copies nothing of arrays from alloc, and only the selected elements of others', async () => {
  const axpy = (await compile(SOURCE)).function('axpy');
  const [x, y, indices] = [alloc(Float32Array, 100_000), alloc(Float32Array, 100_000), alloc(Uint32Array, 1000)];
  indices.set(counting(Uint32Array, 1000, 100));
  const largest = (x, y, options) => largestAllocationIn(() => axpy.map({ a: 2, x, y }, { out: y, ...options }));
  expect(await largest(x, y)).toBeLessThan(1000);
  expect(await largest(x, y, { indices })).toBeLessThan(1000);
  expect(await largest(x.slice(), y.slice(), { indices })).toBe(4000);
  expect(await largest(x.slice(), y.slice(), { indices: { start: 500, end: 1500 } })).toBe(4000);
  [x, y, indices].forEach(free);
  expect(await refusalOf(() => axpy.map({ a: 2, x, y: 1 }))).toContain("the array for 'x' has been freed");
});

const three = floats(1, 2, 3);

test.each([
  [{ y: floats(1, 2) }, {}, "invalid-data: 'y' has 2 elements, but 'x' has 3"],
  [{ x: floats(1, 2) }, {}, "invalid-data: 'out' has 3 elements, but 'x' has 2"],
  [{}, { count: 4 }, "invalid-data: 'x' has 3 elements, but the option 'count' is 4"],
  [{}, { indices: list(0, 1, 3) }, "invalid-data: 'indices[2]' is 3, which is out of range for 3 elements"],
  [{}, { indices: list(2, 2 ** 32 - 1, 0) }, "'indices[1]' is 4294967295, which is out of range"],
  [{}, { indices: { end: 4 } }, "'indices.end' is 4, which is out of range for 3 elements"],
  [{}, { indices: { start: 3, end: 2 } }, "'indices.start' is 3, which is past the end, 2"],
  [{}, { indices: { start: -1 } }, "'indices.start' must be a whole number, not -1"],
  [{}, { indices: [0, 1] }, "the option 'indices' must be a Uint32Array or a range"],
  [{}, { signal: AbortSignal.abort() }, 'aborted: '],
  [{}, { mask: list(0) }, "map has no option 'mask'"],
  [{}, { out: [0, 0, 0] }, "'out', of type f32, must be a typed array or a view"],
  [{ x: Float64Array.of(1, 2, 3) }, {}, "'x', of type f32, cannot take the given Float64Array"],
  [{ x: [1, 2, 3] }, {}, "'x', of type f32, cannot hold a list of 3"],
  [{ x: new Uint8Array(7) }, {}, "'x', of type f32, needs a multiple of 4 numbers, not 7"],
  [{ x: { array: three, offset: 3 } }, {}, 'has no room for an element at offset 3 in its 3 numbers'],
  [{ x: { array: three, stride: 0 } }, {}, "'x.stride' must be a whole number above 0, not 0"],
  [{ x: { array: three, step: 1 } }, {}, "the view for 'x' has no option 'step'"],
  [{ x: { array: new Uint8Array(16), stride: 6 } }, {}, 'needs a stride that is a multiple of 4 bytes, not 6'],
])('refuses %j with %j before anything is written', async (inputs, options, message) => {
  const axpy = (await compile(SOURCE)).function('axpy');
  const out = floats(7, 7, 7);
  expect(await refusalOf(() => axpy.map({ a: 2, x: three, y: 1, ...inputs }, { out, ...options }))).toContain(message);
  expect(out).toEqual(floats(7, 7, 7));
});

test('refuses outputs that overlap, and members that do not exist', async () => {
  const nudge = (await compile(SOURCE)).function('nudge');
  const inputs = { body: { position: [0, 0], hits: 0, awake: true }, by: [1, 1] };
  const words = new Uint32Array(4);
  const refusal = (out, body = inputs.body) => refusalOf(() => nudge.map({ ...inputs, body }, { out }));
  expect(await refusal({ hits: words, awake: words })).toContain("'out.hits' and 'out.awake' overlap");
  expect(await refusal({ position: { array: three, stride: 1 } })).toContain('needs a stride of at least 2, not 1');
  expect(await refusal({ speed: words })).toContain("'out' has no member 'speed'; it has position, hits, awake");
  expect(await refusal({}, { hits: words, awake: true })).toContain("'body.position', of type vec2<f32>, needs a list");
});
