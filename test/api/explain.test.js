import { describe, expect, test } from 'vitest';
import { explain } from '../../src/api/explain.ts';

const HEAD = `struct Params { first: i32, step: i32, count: i32, gain: f32, size: vec2u, modes: array<vec4u, 2> }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> data: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {`;
const FIRST_LINE = 5;

async function explained(lines, params, rest = '') {
  const { entryPoints } = await explain([HEAD, ...lines, '}', rest].join('\n'), { uniforms: { params } });
  return entryPoints[0];
}

const WORK = '{ data[id.x] += params.gain; }';

describe('loops', () => {
  const loop = `for (var i = params.first; i < params.count; i += params.step) ${WORK}`;

  test('a loop of uniforms is counted and unrolled once they are all given', async () => {
    const report = await explained([loop], { first: 1, step: 3, count: 11 });
    const inductionVariables = [{ name: 'i', init: 'params.first', operation: '+', step: 'params.step' }];
    expect(report.loops).toMatchObject([{ line: FIRST_LINE, inductionVariables, tripCount: 4, unrolled: true }]);
    expect(report.inlinedUniforms.sort()).toEqual(['params.count', 'params.first', 'params.step']);
    for (const params of [undefined, { first: 1, count: 11 }])
      expect((await explained([loop], params)).loops).toMatchObject([{ tripCount: null, unrolled: false }]);
    const long = await explained([loop], { first: 0, step: 1, count: 5000 });
    expect(long.loops).toMatchObject([{ tripCount: 5000, unrolled: false }]);
  });

  test('without specialisation the trips are known, but nothing is inlined', async () => {
    const bytes = new Uint8Array(Int32Array.of(1, 3, 11).buffer);
    const { entryPoints } = await explain(`${HEAD} ${loop} }`, { uniforms: { '0:0': bytes }, specialize: false });
    expect(entryPoints).toMatchObject([
      { name: 'main', inlinedUniforms: [], loops: [{ tripCount: 4, unrolled: false }] },
    ]);
  });

  test.each([
    ['var i = 10; i > 0; i--', '10', '+', '-1', 10],
    ['var i = -params.count; i <= params.count; i++', '-params.count', '+', '1', 7],
    ['var i = 2 * (params.count - 1); i > 0; i -= params.step', 'params.count * 2 - 2', '+', '-params.step', 2],
    ['var i = 1u; i < 100u; i *= 4u', '1', '*', '4', 4],
    ['var i = 64u; i > 0u; i >>= 1u', '64', '>>', '1', 7],
    ['var i = 64u; i > 0u; i /= params.modes[1].z', '64', '/', 'params.modes[1].z', null],
    ['var i = arrayLength(&data); i != 0u; i--', 'arrayLength(&data)', '+', '-1', null],
    ['var i = 0.5; i < 0.95; i += 0.1', '0.5', '+', '0.1', 5],
  ])('for (%s)', async (header, init, operation, step, tripCount) => {
    const { loops } = await explained([`for (${header}) ${WORK}`], { count: 3, step: 2 });
    expect(loops[0].tripCount).toBe(tripCount);
    expect(loops[0].inductionVariables).toEqual([{ name: 'i', init, operation, step }]);
  });

  test.each([
    [`var i = 0; loop { ${WORK} continuing { i++; break if i == 4; } }`, 4, 4],
    [`for (var i = 0; i < 9; i++) { if (i == 3) { break; } ${WORK} }`, 3, 3],
    [`for (var i = 0; i < 9; i++) { ${WORK} if (i == 3) { break; } }`, 4, 4],
    [`for (var i = 0u; i < 0u; i++) ${WORK}`, 0, 0],
    [`for (var i = 0; i < 9; i++) { if (data[i] > 0) { break; } ${WORK} }`, null, 9],
    [`for (var i = 0u; i < params.modes[id.x].x; i++) ${WORK}`, null, null],
    [`for (var i = 0; i != 5; i += 2) ${WORK}`, null, null],
  ])('%s has %s trips, and at most %s', async (line, tripCount, maxTripCount) => {
    expect((await explained([line])).loops).toMatchObject([{ tripCount, maxTripCount }]);
  });

  test('only a start and a step of constants and uniforms make an induction variable', async () => {
    const { loops } = await explained([
      `for (var i = 0; i < 9; i = params.count - i) ${WORK}`,
      `for (var i = id.x; i < 999u; i += 64u) ${WORK}`,
    ]);
    expect(loops.map((each) => each.inductionVariables)).toEqual([[], []]);
    expect(loops[1].varyingInductionVariables).toMatchObject([{ init: 'global_invocation_id.x', step: '64' }]);
  });

  test('each loop of the source appears once, in order', async () => {
    const helpers = `fn twice(n: i32) { for (var i = 0; i < n; i++) { data[i] += 1; } }
      fn unused() { loop { break; } }`;
    const lines = [
      'twice(2); twice(3);',
      'if (params.count > 0) { for (var i = 0; i < 2; i++) {',
      `for (var j = 0; j < 3; j++) ${WORK} } }`,
    ];
    const { loops } = await explained(lines, { count: 0 }, helpers);
    expect(loops.map(({ line, tripCount }) => [line - FIRST_LINE, tripCount])).toEqual([
      [1, 2],
      [2, 3],
      [4, null],
    ]);
  });
});

test('accesses are told apart by how neighbouring invocations lie', async () => {
  const lines = [
    'let a = data[7];',
    'let b = data[id.x + 1u];',
    'let c = data[3u * id.x];',
    'data[id.x * id.x] = a + b + c;',
  ];
  const { accesses } = await explained(lines);
  expect(accesses).toEqual(
    ['uniform', 'contiguous', 'strided', 'scattered'].map((kind, index) => {
      return { line: FIRST_LINE + index, variable: 'data', kind, operation: index === 3 ? 'write' : 'read' };
    }),
  );
});

test('a stride that is inlined shows in the access', async () => {
  const { accesses, inlinedUniforms } = await explained(['data[id.x * params.size.y] = 1;'], { size: [0, 1] });
  expect(inlinedUniforms).toEqual(['params.size.y']);
  expect(accesses.map(({ variable, kind }) => [variable, kind])).toEqual([
    ['data', 'contiguous'],
    ['params', 'uniform'],
  ]);
});

const detached = new Uint8Array(16);
structuredClone(detached, { transfer: [detached.buffer] });

test.each([
  [{ uniforms: { params: detached } }, 'invalid-binding', /'params' is detached/],
  [{ uniforms: { data: [1] } }, 'invalid-binding', /no uniform buffer 'data'; it has 'params'/],
  [{ uniforms: { params: { cuont: 1 } } }, 'invalid-data', /cuont/],
  [{ uniforms: 3 }, 'invalid-argument', /'uniforms' must be an object/],
  [{ entry: 'other' }, 'invalid-argument', /no compute entry point 'other'/],
  [{ uniform: {} }, 'invalid-argument', /no option 'uniform'/],
])('%j is refused', async (options, code, message) => {
  await expect(explain(`${HEAD} }`, options)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("printing and asserting add no accesses to the author's", async () => {
  const lines = ['heddle_print(id.x); heddle_assert(id.x < 9);', 'data[id.x] = 1;'];
  const { accesses } = await explained(lines, undefined, 'fn heddle_print(x: u32) {} fn heddle_assert(ok: bool) {}');
  expect(accesses.map(({ variable, operation }) => [variable, operation])).toEqual([['data', 'write']]);
});
