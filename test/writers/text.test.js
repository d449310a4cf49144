/** The printer that the text writers share, seen through WGSL. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { f16, f32 } from '../../src/ir/types.ts';
import { constant, constantFromBits } from '../../src/ir/values.ts';
import { atom, binary, call, unary } from '../../src/writers/text/expression.ts';
import { floatDigits } from '../../src/ir/digits.ts';
import { Names } from '../../src/writers/text/names.ts';
import { wrap } from '../../src/writers/text/wrapping.ts';
import { hasSpirvTools } from '../support/spirv.js';

const write = (source) => translate(source, { to: 'wgsl' });

describe('names', () => {
  test('any text becomes a word', () => {
    const names = new Names({ isReserved: () => false });
    fc.assert(fc.property(fc.string({ unit: 'binary' }), (hint) => /^[a-z](_?[a-z\d])*_?$/i.test(names.global(hint))));
  });

  test("each function's locals take the first numbers that no global has", () => {
    const names = new Names({ isReserved: () => false });
    const locals = () => names.scoped(() => [names.local('v'), names.local('v')]);
    for (const hint of ['v', 'v_1', 'v_3']) names.global(hint);
    expect([locals(), locals()]).toEqual([
      ['v_2', 'v_4'],
      ['v_2', 'v_4'],
    ]);
    names.global('v_2');
    expect(locals()).toEqual(['v_4', 'v_5']);
  });

  test('keywords, reserved prefixes and repeats are changed, and the rest kept', () => {
    const names = new Names({ isReserved: (name) => name === 'float' || name.startsWith('gl_') });
    const hints = ['speed', 'float', 'speed', 'speed_1', 'gl_Position', 'blend(vf3;f1;', '0:1'];
    const given = hints.map((hint) => names.global(hint));
    expect(given).toEqual(['speed', 'float_1', 'speed_1', 'speed_1_1', 'my_gl_Position_1', 'blend', 'v0_1']);
  });

  test('a local name is free again after its scope', () => {
    const names = new Names({ isReserved: () => false });
    expect([0, 1].map(() => names.scoped(() => names.local('i')))).toEqual(['i', 'i']);
  });
});

describe('literals', () => {
  test.each([
    [0.1, '0.1'],
    [-0, '-0.0'],
    [16777216, '16777216.0'],
    [1e20, '1e20'],
    [2 ** -149, '1e-45'],
    [3.4028234663852886e38, '3.402823466e38'],
  ])('%d is %s', (value, digits) => expect(floatDigits(constant(f32, value))).toBe(digits));

  test.each([
    ['f32', f32, 0x7f7fffff],
    ['f16', f16, 0x7bff],
  ])('an %s reads back to its bits', (_, type, max) => {
    const readsBack = (bits) => constant(type, Number(floatDigits(constantFromBits(type, bits)))).bits === bits;
    fc.assert(fc.property(fc.integer({ min: 0, max }), readsBack), { numRuns: 2000 });
  });
});

test('parentheses stand only where some target needs them', () => {
  const [a, b, c] = ['a', 'b', 'c'].map(atom);
  expect(binary(binary(a, '-', b), '-', binary(b, '*', c)).text).toBe('a - b - b * c');
  expect(binary(a, '+', binary(b, '+', c)).text).toBe('a + (b + c)');
  expect(binary(binary(a, '&', b), '==', c).text).toBe('(a & b) == c');
  expect(binary(binary(a, '&&', b), '||', c).text).toBe('(a && b) || c');
  expect(unary('-', unary('-', a)).text).toBe('-(-a)');
  expect(call('f', [binary(a, '<', b), binary(b, '>', c)]).text).toBe('f((a < b), b > c)');
});

test('code comes back as its author wrote it', async () => {
  const source = `fn shade(v: vec4f, n: i32, total: ptr<function, f32>) -> vec4f {
  var sum = 0.0;
  for (var i = 0; i < n; i++) {
    if i == 3 || (i > 7 && v.x < 0.5) {
      continue;
    } else if i == 9 {
      break;
    }
    sum += v[i & 3] * 2.0;
  }
  for (var i = n; i != 0; i /= 2) {
    *total *= sum;
  }
  while sum > 1.0 {
    sum -= 1.0;
  }
  loop {
    let next = sum + 1.0;
    if next == 4.0 {
      continue;
    }
    *total += next;
    continuing {
      sum = next;
      break if next > 8.0;
    }
  }
  switch n {
    case 1, 2: {
      return v.wzyx;
    }
    default: {}
  }
  return vec4f(v.xyz * sum, 1.0);
}
`;
  expect(await write(source)).toBe(source);
});

test('no expression holds a write beside a read that could see it', async () => {
  const code = await write(`var<private> n: i32;
    fn next() -> i32 { n++; return n; }
    fn twice(x: i32) -> i32 { return x * 2; }
    fn f() -> i32 { var a: array<i32, 4>; a[n] = next(); n += next(); return next() - next() + twice(n); }`);
  const lines = code.slice(code.indexOf('fn f(')).split('\n');
  expect(lines.filter((line) => line.includes('next()'))).toHaveLength(4);
  expect(lines.filter((line) => /next\(\).*\bn\b|\[n\].*next|n \+= next/.test(line))).toEqual([]);
});

test('a long line is broken between the outermost arguments', () => {
  const argument = `g(${'x'.repeat(50)}, array<f32, 4>())`;
  expect(wrap(`  f(${argument}, ${argument});`)).toBe(`  f(${argument},\n      ${argument});`);
});

test.skipIf(!hasSpirvTools)(
  'a continuing part that no `for` can hold keeps its meaning in C (needs glslang)',
  async () => {
    const source = `@group(0) @binding(0) var<storage, read_write> out: array<i32>;
    @compute @workgroup_size(1) fn main() {
      var i = 0;
      loop {
        let next = i + 1;
        switch i { case 1: { continue; } default: {} }
        if i == 3 { break; }
        out[i] = 10;
        continuing { out[i] += next; i = next; break if i > 8; }
      }
    }`;
    const program = await compile(await translate(source, { to: 'glsl' }), { language: 'glsl' });
    const out = new Int32Array(5);
    await program.kernel().run({ '0:0': out }, { workgroups: [1] });
    expect([...out]).toEqual([11, 2, 13, 0, 0]);
  },
);

test('a very long expression is cut into statements', async () => {
  const code = await write(`fn f(x: u32) -> u32 { return ${new Array(2000).fill('x').join(' + ')}; }`);
  expect(Math.max(...code.split('\n').map((line) => line.length))).toBeLessThan(200);
  expect((await compile(code, { backend: 'interpreter' })).function('f').call({ x: 3 })).toBe(6000);
});
