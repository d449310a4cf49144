import { describe, expect, test } from 'vitest';
import { readSource } from '../../src/api/sources.ts';
import { readUniforms } from '../../src/api/uniforms.ts';
import { Kernel } from '../../src/api/kernel.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { translateModule } from '../../src/compiler/translation.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { loopsOf } from '../../src/ir/walk.ts';
import { resolveSettings } from '../../src/runtime/index.ts';
import { hasSpirvTools } from '../support/spirv.js';

const UNWRITTEN = { name: 'wgsl', passes: [], write: () => ({ code: '', bindings: [], entryPointNames: [] }) };

/** Inlines `given`, and runs what is left with `bound` as the uniform if that is still read. */
async function specialise(source, given, { bound, ...options } = {}) {
  const { module: declared } = await readSource(source, options);
  const { module } = translateModule(declared, UNWRITTEN, { uniforms: readUniforms(declared, { p: given }) });
  verifyModule(module);
  const kernel = new Kernel(createPipeline(module, module.entryPoints[0]), resolveSettings({ backend: 'interpreter' }));
  const data = Int32Array.of(0, 1, 2, 3, 4, 5, 6, 7);
  await kernel.run({ data, ...(bound && { p: bound }) }, { workgroups: 1 });
  return { result: data[0], loops: module.functions.flatMap(({ body }) => loopsOf(body)).length };
}

const wgsl = (body) => `
  struct P { n: i32, step: i32, weights: array<vec4i, 2> }
  @group(0) @binding(0) var<uniform> p: P;
  @group(0) @binding(1) var<storage, read_write> data: array<i32>;
  @compute @workgroup_size(1) fn main() { var sum = 0; ${body} data[0] = sum; }`;

describe('loops that a given uniform counts', () => {
  test.each([
    ['a for loop', 'for (var i = 0; i < p.n; i++) { sum += data[i]; }', 6, 0],
    ['no trips', 'for (var i = 9; i < p.n; i++) { sum += 1; }', 0, 0],
    ['a given step', 'for (var i = -p.n; i <= p.n; i += p.step) { sum += i * i; }', 40, 0],
    ['nested loops', 'for (var i = 0; i < p.n; i++) { for (var j = i; j < p.n; j++) { sum += data[j]; } }', 20, 0],
    ['continue', 'for (var i = 0; i < p.n; i++) { if (data[i] == 2) { continue; } sum += data[i]; }', 4, 0],
    ['break', 'var i = 0; for (; i < p.n; i++) { if (data[i] == 2) { break; } } sum = i;', 2, 0],
    ['return', 'for (var i = 0; i < p.n; i++) { if (data[i] == 2) { data[0] = 9; return; } }', 9, 0],
    ['break if', 'var i = 0; loop { sum += 5; continuing { i++; break if i >= p.n; } }', 20, 0],
    ['a switch', 'for (var i = 0; i < p.n; i++) { switch i { case 1, 2 { sum += 10; } default { sum++; } } }', 22, 0],
    ['a copy of the struct', 'let q = p; for (var i = 0; i < q.n; i++) { sum++; }', 4, 0],
    [
      'a loop that stays inside',
      'for (var i = 0; i < p.n; i++) { for (var j = 0; j < data[i]; j++) { sum++; } }',
      6,
      4,
    ],
    ['a counter that data moves', 'for (var i = 0; i < p.n; i++) { if (data[i] == 1) { i++; } sum += data[i]; }', 5, 1],
    ['a counter behind a pointer', 'var i = 0; let q = &i; while (*q < p.n) { *q += 1; sum += 2; }', 8, 0],
    ['too many trips', 'for (var i = 0; i < p.n * 100; i++) { sum++; }', 400, 1],
    [
      'an outer loop that stays',
      'var i = 0; for (var j = 0; j < data[2]; j++) { for (; i < p.n; i++) { sum++; } }',
      4,
      2,
    ],
    ['a loop that it does not count', 'for (var i = 0; i < 3; i++) { sum += p.n; }', 12, 1],
  ])('%s', async (_, body, result, loops) => {
    expect(await specialise(wgsl(body), { n: 4, step: 2 })).toEqual({ result, loops });
  });

  test('the counter picks among given values', async () => {
    const source = wgsl('for (var i = 0; i < p.n; i++) { sum += p.weights[i].y * data[i + 1]; }');
    const given = Int32Array.of(2, 0, 0, 0, 0, 10, 0, 0, 0, 100, 0, 0);
    expect(await specialise(source, given)).toEqual({ result: 210, loops: 0 });
  });

  test.skipIf(!hasSpirvTools)('GLSL (needs glslang)', async () => {
    const source = `#version 450
      layout(binding = 0) uniform P { int n; } p;
      layout(binding = 1) buffer D { int values[]; } data;
      void main() {
        int sum = 0;
        for (int i = 0; i < p.n; i++) { if (data.values[i] == 2) continue; sum += data.values[i]; }
        data.values[0] = sum;
      }`;
    expect(await specialise(source, { n: 5 }, { language: 'glsl' })).toEqual({ result: 8, loops: 0 });
  });
});

test('a member that is left out is still read from the buffer', async () => {
  const bound = Int32Array.of(99, 3, ...Array(10).fill(0));
  expect(await specialise(wgsl('sum = p.n * p.step;'), { n: 4 }, { bound })).toEqual({ result: 12, loops: 0 });
});

test('a uniform may be given as an ArrayBuffer', async () => {
  const { buffer } = Int32Array.of(4, 3, ...Array(10).fill(0));
  expect((await specialise(wgsl('sum = p.n * p.step;'), buffer)).result).toBe(12);
});
