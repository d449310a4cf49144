import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { LIMITS } from '../../src/base/limits.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { errorOf, openDevice } from '../webgpu/support.js';
import { chain, kernel, NUMERIC, repeat } from './shaders.js';

async function run(source) {
  const program = await compile(source, { backend: 'wasm' });
  await program.kernel().run({ data: new Uint32Array(4) }, { workgroups: [1] });
}

const doubled = (name, count) =>
  `const ${name}0 = 1u; ${repeat(count, (i) => `const ${name}${i + 1} = array(${name}${i}, ${name}${i});`)}`;
const spirvHeader = (bound) => [0x07230203, 0x10000, 0, bound, 0];
const POINTERS = Array.from({ length: 12 }, (_, i) => `p${i}`);

const IN_SOURCE = {
  'length of a source in characters': () => ' '.repeat(2 ** 24 + 1),
  'number of tokens': () => ';'.repeat(2 ** 21 + 1),
  'number of entry points': () => repeat(4097, (i) => `@fragment fn e${i}() {}`),
  'size of a constant in bytes': () => doubled('c', 30),
  'number of members in a whole type': () =>
    `struct S0 { a: u32 } ${repeat(30, (i) => `struct S${i + 1} { a: S${i}, b: S${i} }`)}`,
  'number of elements in a constructed array': () => 'const c = array<f32, 1000000000>();',
  'number of elements in all zero values': () => repeat(300, (i) => `const c${i} = array<f32, ${65535 - i}>();`),
  'size of a SPIR-V module in bytes': () => new Uint32Array(2 ** 24 + 1),
  'bound on SPIR-V ids': () => Uint32Array.of(...spirvHeader(2 ** 32 - 1), 0x10000),
  'number of nodes in a graph': () => ({ version: 1, nodes: { ...Array(250_001).fill({ type: 'add' }) } }),
};

const IN_PIPELINE = {
  'size of a private variable in bytes': () => kernel('var big: array<u32, 300000>; data[i] = big[x];'),
  'size of all private variables in bytes': () =>
    kernel(repeat(40, (i) => `var a${i}: array<u32, 250000>; data[i] += a${i}[x];`)),
  'number of instructions after inlining': () =>
    kernel(
      'data[i] = x; f30();',
      chain(30, '()', 'workgroupBarrier();', (f) => `${f}(); ${f}();`),
    ),
  'depth of nesting after inlining': () =>
    kernel(
      'data[i] = f300(1u);',
      chain(300, NUMERIC, 'workgroupBarrier(); return a;', (f) => `if a > 0 { return ${f}(a); } return 0;`),
    ),
  'depth of calls that are not inlined': () =>
    kernel(
      'data[i] = f5000(x);',
      chain(5000, NUMERIC, 'return a;', (f) => `return ${f}(${f}(${f}(a)));`),
    ),
};

const IN_CODE = {
  'number of invocations in a workgroup': () => kernel('data[i] = x;').replace('size(4)', 'size(1000, 1000, 1000)'),
  'size of all workgroup variables in bytes': () =>
    kernel('data[i] = w[x];', 'var<workgroup> w: array<u32, 100000000>;'),
  "size of a workgroup's private variables in bytes": () =>
    kernel('var a: array<u32, 250000>; a[x] = 1; workgroupBarrier(); data[i] = a[i];').replace('size(4)', 'size(4096)'),
  'number of instructions in copies of functions': () =>
    kernel(
      `data[i] = x; f30(${POINTERS.map((name) => `&${name}`)});`,
      POINTERS.map((name) => `var<private> ${name}: u32;`).join('') +
        chain(
          30,
          `(${POINTERS.map((name) => `${name}: ptr<private, u32>`)})`,
          '*p0 += 1;',
          (f) => `${f}(${POINTERS.slice(1)}, p0); ${f}(p1, p0, ${POINTERS.slice(2)});`,
        ),
    ),
};

const refusalOf = (limit) => `the ${limit} is limited to ${LIMITS[limit]}`;

test.each(Object.entries({ ...IN_SOURCE, ...IN_PIPELINE, ...IN_CODE }))(
  'the library states the %s',
  async (limit, source) => {
    await expect(run(source())).rejects.toMatchObject({
      code: 'limit-exceeded',
      message: expect.stringContaining(refusalOf(limit)),
    });
  },
);

test('a translation stops copying functions at the limit', async () => {
  const limit = 'number of instructions in copies of functions';
  await expect(translate(IN_CODE[limit](), { to: 'spirv' })).rejects.toThrow(refusalOf(limit));
});

test('a refusal names the variable and its line', async () => {
  const { diagnostics } = await run(IN_PIPELINE['size of a private variable in bytes']()).catch((error) => error);
  expect(diagnostics).toMatchObject([{ line: 3, message: expect.stringContaining("'big'") }]);
});

test.each(Object.entries(IN_PIPELINE))('WebGPU refuses a pipeline over the %s', async (limit, source) => {
  const device = await openDevice();
  const compute = { module: device.createShaderModule({ code: source() }) };
  const create = () => device.createComputePipeline({ layout: 'auto', compute });
  expect(await errorOf(device, create, 'internal')).toContain(refusalOf(limit));
});

test('a caller who has used up the stack gets a refusal', () => {
  const source = kernel(`data[i] = ${'abs('.repeat(380)}x${')'.repeat(380)};`);
  const codes = new Set();
  /** Reads on the way back from the end of the stack, until that works. */
  function descend(depth) {
    try {
      if (descend(depth + 1)) return true;
    } catch (error) {
      codes.add(error.code);
    }
    return depth % 200 === 0 && readShader(source);
  }
  expect(descend(0)).toBeTruthy();
  expect(codes).toContain('limit-exceeded');
});

test('the manual states every limit', () => {
  const manual = readFileSync(new URL('../../docs/numerics.md', import.meta.url), 'utf8');
  const rows = manual.slice(manual.indexOf('\n## Limits')).matchAll(/^\|[^|]*\| (.*?) +\| +([\d,]+) \|/gm);
  const stated = Array.from(rows, ([, name, value]) => [name, Number(value.replaceAll(',', ''))]);
  expect(Object.fromEntries(stated)).toEqual(LIMITS);
});
