/** Long shaders, all the way to a result. */
import { expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { chain, kernel, NUMERIC, repeat } from './shaders.js';

const LARGE = {
  'a sum of 20,000 terms': [() => kernel(`data[i] = ${repeat(20_000, () => 'x', '+')};`), (x) => 20_000 * x],
  'a chain of 5,000 functions that ends in a barrier': [
    () =>
      kernel(
        'data[i] = f5000(x);',
        chain(5000, NUMERIC, 'workgroupBarrier(); return a;', (f) => `return ${f}(a) + 2;`),
      ),
    (x) => x + 10_000,
  ],
  'a chain of 2,000 functions that return early': [
    () =>
      kernel(
        'data[i] = f2000(x);',
        chain(2000, NUMERIC, 'return a;', (f) => `if a == 1 { return 7; } return ${f}(a) + 2;`),
      ),
    (x) => (x === 1 ? 7 : x + 4000),
  ],
  'a chain of 200 functions that return a large array': [
    () =>
      kernel(
        'let first = f200(x); let second = f200(9); data[i] = first[99] * second[99];',
        chain(
          200,
          '(a: u32) -> array<u32, 100>',
          'var r: array<u32, 100>; r[99] = a; return r;',
          (f) => `return ${f}(a + 1);`,
        ),
      ),
    (x) => (x + 200) * 209,
  ],
  '30 functions that each call the one before twice': [
    () =>
      kernel(
        'data[i] = f10(x); if x == 9 { data[i] = f30(x); }',
        chain(30, NUMERIC, 'return a + 1;', (f) => `return ${f}(${f}(a));`),
      ),
    (x) => x + 1024,
  ],
  '2,000 uses of an abstract table of 20,000': [
    () =>
      kernel(
        `data[i] = u32(${repeat(2000, () => 'table[x]', '+')});`,
        `const table = array(${repeat(20_000, (i) => 3 * i, ',')});`,
      ),
    (x) => 6000 * x,
  ],
};

for (const backend of ['wasm', 'interpreter']) {
  test.each(Object.entries(LARGE))(`%s runs on ${backend}`, async (_, [source, expected]) => {
    const inputs = [0, 1, 2, 3];
    const data = Uint32Array.from(inputs);
    await (await compile(source(), { backend })).kernel().run({ data }, { workgroups: [1] });
    expect([...data]).toEqual(inputs.map(expected));
  });
}

test('a chain of 3,000 functions with a pointer parameter is translated', async () => {
  const functions = chain(3000, '(p: ptr<function, u32>)', '*p += 5;', (f) => `${f}(p); *p += 1;`);
  const spirv = await translate(kernel('var v = x; f3000(&v); data[i] = v;', functions), { to: 'spirv' });
  const data = Uint32Array.of(0, 1, 2, 3);
  await (await compile(spirv, { backend: 'interpreter' })).kernel().run({ data }, { workgroups: [1] });
  expect([...data]).toEqual([3005, 3006, 3007, 3008]);
});

test('uniformity follows each of 3,000 variables through 3,000 breaks', () => {
  const source = (tested) =>
    kernel(`${repeat(3000, (k) => `var v${k} = 0u;`)}
      loop { ${repeat(3000, (k) => `v${k} = ${k === 1500 ? 'x' : 1}; if v0 == 2 { break; } v${k} = 0;`)} break; }
      if ${tested} == 0 { workgroupBarrier(); }`);
  expect(readShader(source('v1499')).warnings).toEqual([]);
  expect(() => readShader(source('v1500'))).toThrow('must be called in uniform control flow');
});

test('aliasing is found through a chain of 3,000 functions that pass as many variables', () => {
  const source = (passed) => `var<private> spare: u32;
    fn bump(p: ptr<private, u32>) { *p += 1; }
    fn f0() {}
    ${repeat(3000, (k) => `var<private> v${k}: u32; fn f${k + 1}() { f${k}(); bump(&v${k}); }`)}
    fn both(p: ptr<private, u32>) -> u32 { f3000(); return *p; }
    fn start() { _ = both(&${passed}); }`;
  expect(readShader(source('spare')).warnings).toEqual([]);
  expect(() => readShader(source('v0'))).toThrow("uses 'v0' both by name and through this pointer");
});

test('a long run of zeros is a malformed number', () => {
  expect(() => readShader(`const c = ${'0'.repeat(1_000_000)};`)).toThrow('malformed number');
});
