import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loopsOf, memoriesOf } from '../../src/ir/walk.ts';
import { inlineUniforms } from '../../src/passes/inline-uniforms.ts';
import { unrollLoops } from '../../src/passes/unroll-loops.ts';
import { unrollPartly } from '../../src/passes/unroll-partly.ts';
import { floatBits, kernelOf, lowered, operationsOf, run, shaderOf, tidy } from '../analysis/kernels.js';

const hashing = (loops) => `var h = id.x; ${loops} out[id.x] = h;`;
const MIX = 'h = h * 31u + u32(i);';

function unrolled(kernel) {
  while (unrollLoops(kernel.entry)) tidy(kernel);
  return kernel;
}

function inlined(kernel, values) {
  const uniforms = values.map((value, index) => ({ source: { kind: 'word', slot: 0, offset: 4 * index }, value }));
  inlineUniforms(kernel, uniforms);
  return tidy(kernel);
}

describe('unrollLoops', () => {
  test.each([
    [`for (var i = 0u; i < 7u; i++) { ${MIX} }`, 0],
    [`for (var i = 3; i < 3; i++) { ${MIX} }`, 0],
    [`for (var i = 0u; i < lid.x % 5u; i++) { ${MIX} }`, 0],
    [`for (var i = id.x; i < id.x + 3u; i++) { ${MIX} }`, 0],
    [`for (var i = 0u; i < 6u; i++) { if (h % 3u == 0u) { h++; continue; } ${MIX} if (h % 5u == 0u) { return; } }`, 0],
    [`var i = 0u; loop { ${MIX} continuing { i++; break if i == 4u; } }`, 0],
    [`var old = 5u; for (var i = 0u; i < 4u; i++) { let now = h; h = old * 3u + i; old = now; }`, 0],
    [`for (var j = 0u; j < 5u; j++) { for (var i = 0u; i < j * j; i++) { ${MIX} } }`, 0],
    [`for (var x = 0f; x < 1f; x += 0.1) { h = h * 31u + bitcast<u32>(x); }`, 0],
    [`for (var j = 0u; j < 3u; j++) { for (var i = 0u; i < p.a; i++) { ${MIX} } }`, 2],
    [`for (var i = 0u; i < 1000u; i++) { ${MIX} }`, 1],
    [`for (var i = 0u; i < 8u; i++) { ${MIX} workgroupBarrier(); }`, 1],
  ])('%s leaves %i loops', (loops, expected) => {
    const source = shaderOf(hashing(loops), { size: 20 });
    const kernel = unrolled(tidy(lowered(source)));
    expect(loopsOf(kernel.entry.body)).toHaveLength(expected);
    expect(run(kernel, [5])).toEqual(run(lowered(source), [5]));
  });

  test('a longer loop is unrolled if that frees an array from memory', () => {
    const body = (index) => `var w: array<u32, 60>; w[0] = id.x;
      for (var i = 1u; i < 60u; i++) { w[i] = w[i - 1u] * 31u + i; }
      out[id.x] = w[${index}];`;
    const kernel = unrolled(kernelOf(body('59'), { size: 4 }));
    expect([...memoriesOf([kernel.entry])].map(({ name }) => name)).toEqual(['out']);
    expect(run(kernel)).toEqual(run(lowered(shaderOf(body('59'), { size: 4 }))));
    expect(loopsOf(unrolled(kernelOf(body('p.a'))).entry.body)).toHaveLength(1);
  });
});

describe('inlineUniforms', () => {
  test('a loop of uniforms unrolls and gives the same results', () => {
    const source = shaderOf(hashing(`for (var i = p.a; i < p.b; i += p.c) { ${MIX} }`), { type: 'i32', size: 4 });
    const check = (...values) => {
      const kernel = unrolled(
        inlined(
          tidy(lowered(source)),
          values.map((value) => value >>> 0),
        ),
      );
      expect(loopsOf(kernel.entry.body)).toEqual([]);
      expect(run(kernel)).toEqual(run(lowered(source), values));
    };
    const small = fc.integer({ min: -9, max: 9 });
    fc.assert(fc.property(small, small, fc.integer({ min: 1, max: 5 }), check), { numRuns: 30 });
  });

  test('floats keep their bits, and other uniforms are still read', () => {
    const body = 'out[0] = bitcast<u32>(p.a); out[1] = bitcast<u32>(p.b); out[2] = bitcast<u32>(p.c);';
    const kernel = inlined(kernelOf(body, { type: 'f32' }), [0x7f801234, floatBits(-0)]);
    expect(operationsOf(kernel.entry.body, 'read')).toHaveLength(1);
    expect(run(kernel, [0, 0, 7]).slice(0, 3)).toEqual([0x7f801234, 0x80000000, 7]);
  });

  test('each half of a word goes to its own f16', () => {
    const source = `enable f16; ${shaderOf('out[0] = u32(p.a); out[1] = u32(p.b);', { type: 'f16' })}`;
    const [two, three] = [0x4000, 0x4200];
    expect(run(inlined(tidy(lowered(source)), [(three << 16) | two])).slice(0, 2)).toEqual([2, 3]);
  });
});

describe('unrollPartly', () => {
  const forms = ['u32', 'i32'].flatMap((type) =>
    ['i < p.b; i++', 'i <= p.b; i += 3', 'i > p.b; i -= 2', 'i >= p.b; i--', 'p.b > 2 * i + 1; i++'].map((form) => [
      type,
      form,
    ]),
  );

  test.each(forms)('%s, %s: any remainder, and bounds at the ends of the type', (type, form) => {
    const source = shaderOf(hashing(`for (var i = p.a; ${form}) { ${MIX} }`), { type });
    const [reference, kernel] = [lowered(source), tidy(lowered(source))];
    expect(unrollPartly(kernel.entry)).toBe(true);
    expect(loopsOf(tidy(kernel).entry.body)).toHaveLength(2);

    const [least, greatest] = type === 'u32' ? [0, 2 ** 32 - 1] : [-(2 ** 31), 2 ** 31 - 1];
    const scale = form.includes('2 * i') ? 2 : 1;
    const descends = form.includes('-');
    for (let near = 0; near < 14; near++) {
      for (let far = 4; far < 18; far++) {
        // The loop runs towards one end of the type and stops short of it, or starts at the end that it leaves.
        const pairs = descends
          ? [
              [least + near + 10, least + far],
              [greatest - near, greatest - far + 4],
            ]
          : [
              [Math.trunc((greatest - near - 10) / scale), greatest - far],
              [(least + scale * near) / scale, least + far - 4],
            ];
        for (const uniforms of pairs)
          expect(run(kernel, uniforms, { words: 1 })).toEqual(run(reference, uniforms, { words: 1 }));
      }
    }
  });

  test('a loop that is named as divergent is left alone', () => {
    const { entry } = kernelOf(hashing(`for (var i = lid.x; i < p.a; i++) { ${MIX} }`), { size: 4 });
    expect(unrollPartly(entry, new Set(loopsOf(entry.body)))).toBe(false);
    expect(unrollPartly(entry)).toBe(true);
  });

  test('a test at the end of the body, and a start that varies', () => {
    const source = shaderOf(hashing(`var i = lid.x; loop { ${MIX} continuing { i++; break if i >= p.a; } }`), {
      size: 12,
    });
    const kernel = tidy(lowered(source));
    expect(unrollPartly(kernel.entry)).toBe(true);
    for (const bound of [0, 5, 14]) expect(run(tidy(kernel), [bound])).toEqual(run(lowered(source), [bound]));
  });

  test.each([
    `for (var i = 0u; i < p.a; i++) { ${MIX} if (h == 9u) { break; } }`,
    `for (var i = 0u; i < p.a; i += p.b) { ${MIX} }`,
    `for (var i = 0u; i < p.a; i++) { ${MIX} workgroupBarrier(); }`,
  ])('leaves %s', (loops) => {
    expect(unrollPartly(kernelOf(hashing(loops)).entry)).toBe(false);
  });
});
