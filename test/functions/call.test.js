import { expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { onEveryBackend, refusalOf } from './support.js';

const SOURCE = `
  enable f16;
  struct Ray { origin: vec3f, direction: vec3f, alive: bool }
  override scale: f32 = 2;
  override unset: u32;
  var<private> calls = scale * 5;
  @group(0) @binding(0) var<storage, read> table: array<f32>;
  @group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
  fn scaled(x: f32) -> f32 { calls += 1; return x * scale + calls; }
  fn needy() -> u32 { return unset; }
  fn advance(ray: Ray, t: f32) -> Ray { return Ray(ray.origin + t * ray.direction, ray.direction, !ray.alive); }
  fn flip(m: mat2x3f) -> mat3x2f { return transpose(m); }
  fn halve(x: vec3h, n: i32) -> vec3h { return x / f16(n); }
  fn reversed(a: array<u32, 100>) -> array<u32, 100> {
    var b: array<u32, 100>;
    for (var i = 0; i < 100; i++) { b[i] = a[99 - i]; }
    return b;
  }
  fn bump(n: ptr<function, u32>) { *n += 1; }
  fn divide(a: u32, b: ptr<function, u32>, rest: ptr<function, u32>, uses: ptr<function, u32>) -> u32 {
    *rest = a % *b;
    bump(uses);
    return a / *b;
  }
  fn lookUp(i: u32) -> f32 { return table[i]; }
  fn tally(n: u32) { atomicAdd(&total, n); }
  fn last(list: ptr<storage, array<u32>, read>) -> u32 { return list[arrayLength(list) - 1]; }
  fn answer() -> i32 { return -42; }`;

onEveryBackend((functionOf) => {
  const call = async (name, ...rest) => (await functionOf(SOURCE, name)).call(...rest);

  test('takes and gives values of every kind', async () => {
    const ray = { origin: [1, 2, 3], direction: Float32Array.of(0, 1, -2), alive: true };
    expect(await call('advance', { ray, t: 2 })).toEqual({ origin: [1, 4, -1], direction: [0, 1, -2], alive: false });
    expect(await call('flip', { m: [1, 2, 3, 4, 5, 6] })).toEqual([
      [1, 4],
      [2, 5],
      [3, 6],
    ]);
    expect(await call('halve', { x: [1, 3, -5], n: 2 })).toEqual([0.5, 1.5, -2.5]);
    const a = Array.from({ length: 100 }, (_, index) => index * index);
    expect(await call('reversed', { a })).toEqual(a.toReversed());
    expect(await call('answer')).toBe(-42);
  });

  test('gives the pointers that are written as further outputs', async () => {
    expect(await call('divide', { a: 17, b: 5, uses: 3 })).toEqual({ result: 3, rest: 2, uses: 4 });
    expect(await call('bump')).toEqual({ n: 1 });
  });

  test("takes an entry point's inputs and gives its outputs", async () => {
    const source = `
      struct Vertex { @builtin(position) position: vec4f, @location(0) shade: f32 }
      @vertex fn place(@builtin(vertex_index) index: u32, @location(0) at: vec2f) -> Vertex {
        return Vertex(vec4f(at, 0, 1), f32(index));
      }
      @fragment fn paint(vertex: Vertex) -> @location(0) vec2f { return vertex.position.xy * vertex.shade; }`;
    const vertex = (await functionOf(source, 'place')).call({ index: 3, at: [1, 2] });
    expect(vertex).toEqual({ position: [1, 2, 0, 1], shade: 3 });
    const paint = await functionOf(source, 'paint');
    expect(paint.call(vertex)).toEqual([3, 6]);
    expect(await paint.map({ ...vertex, shade: Float32Array.of(1, 2) })).toEqual(Float32Array.of(1, 2, 2, 4));
  });

  test('sees overrides, and starts private variables afresh', async () => {
    const scaled = await functionOf(SOURCE, 'scaled', { constants: { scale: 3 } });
    expect([scaled.call({ x: 1 }), scaled.call({ x: 2 })]).toEqual([19, 22]);
  });

  test('reads and writes bindings', async () => {
    const lookUp = await functionOf(SOURCE, 'lookUp');
    const bindings = { table: [5, 6, 7] };
    expect([1, 3].map((i) => lookUp.call({ i }, { bindings }))).toEqual([6, 0]);
    const total = Uint32Array.of(10);
    expect(await call('tally', { n: 5 }, { bindings: { total } })).toBeUndefined();
    expect(total[0]).toBe(15);
    expect(await call('last', { list: Uint32Array.of(4, 5, 6) })).toBe(6);
  });
});

test('optimised code gives the same results', async () => {
  const advance = (await compile(SOURCE, { effort: 'full' })).function('advance');
  const ray = { origin: [1, 2, 3], direction: [1, 1, 1], alive: false };
  expect(advance.call({ ray, t: 1 })).toEqual({ origin: [2, 3, 4], direction: [1, 1, 1], alive: true });
});

test.each([
  ['scaled', [{}], "invalid-argument: 'scaled' needs a value for 'x', of type f32"],
  ['scaled', [{ x: 1, y: 2 }], "invalid-argument: 'scaled' has no parameter 'y'; it has x"],
  ['scaled', [[1]], 'invalid-argument: the inputs must be an object'],
  ['scaled', [{ x: 1 }, { out: 1 }], "invalid-argument: call has no option 'out'"],
  ['halve', [{ x: [1, 2], n: 1 }], "invalid-data: 'x', of type vec3<f16>, needs 3 elements, not 2"],
  [
    'lookUp',
    [{ i: 0 }],
    "invalid-binding: the binding 'table' (0:0), of type array<f32>, is missing; 'lookUp' uses it",
  ],
  [
    'tally',
    [{ n: 1 }, { bindings: { total: 0 } }],
    "invalid-binding: 'tally' writes 'total', so that must be a typed array",
  ],
  ['needy', [], "the override 'unset' has no default"],
  ['absent', [], "invalid-argument: there is no function 'absent'; the shader has 'scaled', 'needy'"],
  [undefined, [], 'invalid-argument: name the function'],
])('refuses %s with %j', async (name, rest, message) => {
  const program = await compile(SOURCE);
  expect(await refusalOf(() => program.function(name).call(...rest))).toContain(message);
});

test.each([
  ['fn inner() { workgroupBarrier(); } fn f() { inner(); }', "'barrier' needs a workgroup"],
  ['var<workgroup> tile: u32; fn f() -> u32 { return tile; }', "'tile' needs a workgroup"],
  ['fn f(p: ptr<workgroup, u32>) {}', "'p' needs a workgroup"],
  ['enable subgroups; fn f(x: u32) -> u32 { return subgroupAdd(x); }', "'subgroupAdd' needs a workgroup"],
  ['fn f(x: f32) -> f32 { return dpdx(x); }', "'dpdx' needs a vertex or fragment stage"],
  ['fn f() { discard; }', "'discard' needs a vertex or fragment stage"],
  ['fn f(t: texture_2d<f32>) {}', "'t' is a texture_2d<f32>"],
  [
    'struct A { @location(0) x: f32 } @fragment fn f(a: A, @location(1) x: f32) {}',
    "two of its inputs, or two of its outputs, are called 'x'",
  ],
])('refuses a function that cannot run alone: %s', async (source, message) => {
  const program = await compile(source);
  const refusal = await refusalOf(() => program.function('f'));
  expect(refusal).toMatch(/^unsupported: shader:1:\d+: error: 'f' /);
  expect(refusal).toContain(message);
});
