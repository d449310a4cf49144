import { expect, test, vi } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { describeOnEachBackend, failureOf, main, printedBy } from './support.js';

describeOnEachBackend('printing from WGSL', (settings) => {
  test('shows every kind of value, through helpers and pointers', async () => {
    const source = `enable f16;
      struct Pair { at: vec2i, flags: array<bool, 2> }
      @group(0) @binding(0) var<storage> list: array<u32>;
      fn heddle_print(a: f32, größe: f16, m: mat2x3f, pair: ptr<function, Pair>) {}
      fn heddle_print_more(long: array<u32, 70>, list: ptr<storage, array<u32>>) {}
      fn heddle_print_done() {}
      fn helper(zero: f32) {
        var pair = Pair(vec2(-1, 2), array(true, false));
        heddle_print(0.1, 0.1, mat2x3(1, -zero, 1e30, 1 / zero, zero / zero, 1.0 / 3), &pair);
      }
      ${main(`helper(f32(list[0]));
        var long: array<u32, 70>;
        for (var i = 0u; i < 70; i++) { long[i] = ~i; }
        heddle_print_more(long, &list);
        heddle_print_done();`)}`;
    const long = Array.from({ length: 70 }, (_, at) => 2 ** 32 - 1 - at).join(', ');
    expect((await printedBy(source, settings, { workgroups: 1 }, { list: [0] })).split('\n')).toEqual([
      'a = 0.1, größe = 0.1, m = ((1.0, -0.0, 1e30), (Infinity, NaN, 0.33333334)), pair = {at: (-1, 2), flags: [true, false]}',
      `more: long = [${long}], list = array<u32>`,
      'done',
      '',
    ]);
  });

  test('is in the order of ids, across barriers and divergent loops', async () => {
    const body = `heddle_print(id.xy, 9); workgroupBarrier();
      for (var turn = 0u; turn < id.x % 3; turn++) { heddle_print(id.xy, turn); }`;
    const source = `fn heddle_print(id: vec2u, turn: u32) {}\n${main(body, '5, 2')}`;
    const expected = Array.from({ length: 20 * 6 }, (_, at) =>
      [9, 0, 1]
        .slice(0, 1 + ((at % 20) % 3))
        .map((turn) => `id = (${at % 20}, ${Math.floor(at / 20)}), turn = ${turn}\n`),
    );
    expect(await printedBy(source, settings, { workgroups: [4, 3] })).toBe(expected.flat().join(''));
  });

  test('fails at the first failure of the first invocation, whichever ran first', async () => {
    const body = `for (var turn = 0u; turn < 20; turn++) {
      heddle_assert_early(id.y == 0 || id.x < 9 || turn + id.x < 20, turn);\n}`;
    const source = `fn heddle_assert_early(ok: bool, turn: u32) {}\n${main(body, '4, 4')}`;
    expect(await failureOf(printedBy(source, settings, { workgroups: [40, 3] }))).toMatchObject({
      code: 'assertion-failed',
      diagnostics: [{ line: 4, message: 'assertion failed in invocation (9, 1, 0): early: turn = 11' }],
    });
  });

  test('works in map and call, by element', async () => {
    const source = `fn heddle_print(x: i32) {} fn heddle_assert(ok: bool) {}
      fn half(x: i32) -> i32 { heddle_print(x); heddle_assert(x % 2 == 0); return x / 2; }`;
    const [half, onPrint] = [(await compile(source, settings)).function(), vi.fn()];
    const x = Int32Array.of(2, 3, 4, 5);
    expect(half.call({ x: 8 }, { onPrint })).toBe(4);
    expect([...(await half.map({ x }, { indices: Uint32Array.of(2, 0), onPrint }))]).toEqual([1, 0, 2, 0]);
    await expect(half.map({ x }, { indices: { start: 2, end: 4 }, onPrint })).rejects.toThrow(/failed at element 3/);
    expect(() => half.call({ x: 1 }, { onPrint })).toThrow(/2:\d+: error: assertion failed\n/);
    expect(onPrint.mock.calls.map(([text]) => text)).toEqual([
      'x = 8\n',
      'x = 2\nx = 4\n',
      'x = 4\nx = 5\n',
      'x = 1\n',
    ]);
  });
});

test("a listener's own call leaves the result alone", async () => {
  const same = (await compile('fn heddle_print() {} fn same(x: u32) -> u32 { heddle_print(); return x; }')).function();
  expect(same.call({ x: 1 }, { onPrint: () => same.call({ x: 2 }, { onPrint() {} }) })).toBe(1);
});

test('an assertion is not lost when more is printed than is kept', async () => {
  const source = `fn heddle_print(wide: array<vec4u, 200>) {} fn heddle_assert(ok: bool) {}
    ${main('heddle_print(array<vec4u, 200>()); heddle_assert(id.x != 1999);')}`;
  const onPrint = vi.fn();
  const running = (await compile(source)).kernel().run({}, { workgroups: 2000, onPrint });
  await expect(running).rejects.toThrow('in invocation (1999, 0, 0)');
  expect(onPrint.mock.calls[0][1]).toBe(true);
});

test.each([
  ['fn heddle_assert(ok: vec2<bool>) {}', 'heddle_assert(id.xy < vec2(1))', '(1, 0, 0): ok = (false, true)'],
  [
    'fn heddle_assert_unreached(x: u32) {}',
    'if id.x > 1 { heddle_assert_unreached(7); }',
    '(2, 0, 0): unreached: x = 7',
  ],
])('%s fails', async (declaration, call, message) => {
  await expect(printedBy(`${declaration} ${main(`${call};`, '4')}`)).rejects.toThrow(message);
});

test.each(['return;', 'let unused = ok;', 'const unused = 1;'])(
  'a function with the body %s is ordinary',
  async (body) => {
    const source = `fn heddle_assert(ok: bool) { ${body} } fn heddle_print(ok: bool) { ${body} }
    ${main('heddle_print(true); heddle_assert(false);')}`;
    expect(await printedBy(source)).toBe('');
  },
);

test.each(['wgsl', 'glsl', 'hlsl', 'msl', 'cuda'])('%s is written as for any empty function', async (to) => {
  const sourceWith = (name) => `fn ${name}(ok: bool) {} ${main(`${name}(id.x < 2);`)}`;
  const [probing, plain] = await Promise.all(
    ['heddle_assert', 'peddle_assert'].map((name) => translate(sourceWith(name), { to })),
  );
  expect(probing).toBe(plain.replaceAll('peddle', 'heddle'));
});
