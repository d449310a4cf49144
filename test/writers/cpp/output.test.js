import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { translate } from '../../../src/api/index.ts';
import { checkWithGxx, hasGxx } from './gxx.js';

const hasNvcc = !spawnSync('nvcc', ['--version']).error;
const ARRAY_RESULTS = readFileSync(new URL('../../cases/lanes/array-results.wgsl', import.meta.url), 'utf8');

const kernel = (body, before = '') => `${before}
  @group(0) @binding(0) var<storage, read_write> data: array<i32>;
  @compute @workgroup_size(64) fn run(@builtin(local_invocation_index) lane: u32) {
    ${body}
  }`;

const HALVES_AND_WARPS = kernel(
  `let h = vec3h(f16(data[0])) * 1.5h + sqrt(vec3h(2));
   data[lane] = subgroupAdd(i32(h[lane % 3])) + bitcast<i32>(h.xy) + atomicCompareExchangeWeak(&count, 1, 2).old_value;`,
  'enable f16; enable subgroups; var<workgroup> count: atomic<i32>;',
);

const DRAWING = `
  struct Varyings { @builtin(position) position: vec4f, @location(3) @interpolate(linear, centroid) uv: vec2f }
  @id(7) override gain = 0.5;
  @group(1) @binding(4) var picture: texture_2d_array<f32>;
  @group(0) @binding(9) var shadows: texture_depth_2d;
  @group(1) @binding(0) var linear: sampler;
  @group(1) @binding(1) var compare: sampler_comparison;
  fn lit(uv: vec2f) -> f32 { return textureSampleCompareLevel(shadows, compare, uv, gain); }
  @vertex fn place(@location(2) at: vec2f) -> Varyings { return Varyings(vec4f(at, 0, 1), at); }
  @fragment fn shade(v: Varyings) -> @location(0) vec4f { return textureGather(1, picture, linear, v.uv, 2) * lit(v.uv); }`;

describe.each(['msl', 'cuda'])('%s', (to) => {
  test('has no function that returns an array', async () => {
    const returnsArray = /^(__device__ )?array<.*> \w+\(/m;
    expect(ARRAY_RESULTS).toMatch(/-> array</);
    const code = await translate(ARRAY_RESULTS, { to });
    expect(code).toMatch(/^(__device__ )?void \w+\([^)]*array<.*>& result/m);
    expect(code).not.toMatch(returnsArray);
  });

  test.each([
    ['i < data[0]; i++', 'i++'],
    ['i <= 10; i += 3', 'i += 3'],
    ['i > data[0]; i--', 'i--'],
    ['i <= data[0]; i++', 'i = wrapping_add(i, 1)'],
    ['i < data[0]; i += 2', 'i = wrapping_add(i, 2)'],
    ['i < data[0]; i--', 'i = wrapping_sub(i, 1)'],
  ])('steps the loop `%s` by `%s`', async (head, step) => {
    expect(await translate(kernel(`for (var i = 0; ${head}) { data[1] = i; }`), { to })).toContain(`; ${step}) {`);
  });

  test('tells whose sizes an arrayLength needs', async () => {
    let told;
    await translate(kernel('data[0] = i32(arrayLength(&data));'), { to, onBindings: (bindings) => (told = bindings) });
    expect(told).toMatchObject([
      { name: 'data', to: { binding: 0 } },
      { from: 'added', to: { binding: 1 }, sizesOf: ['data'] },
    ]);
  });

  test.skipIf(!hasGxx)('compiles with halves, subgroups and keywords for names (needs g++)', async () => {
    const keywords = kernel(
      'let device = data[0]; var float3 = device; let threadIdx = min(float3, 1); data[1] = threadIdx;',
    );
    const sources = await Promise.all([HALVES_AND_WARPS, keywords].map((source) => translate(source, { to })));
    expect(checkWithGxx(to, sources)).toEqual([undefined, undefined]);
  });
});

describe('msl', () => {
  test('numbers each table by group and binding, and keeps an override', async () => {
    const code = await translate(DRAWING, { to: 'msl' });
    for (const text of [
      'depth2d<float> shadows [[texture(0)]]',
      'texture2d_array<float> picture [[texture(1)]]',
      'sampler compare [[sampler(1)]]',
      '[[function_constant(7)]]',
      'float2 at [[attribute(2)]]',
      '[[user(locn3), centroid_no_perspective]]',
      '2u, int2(0), component::y)',
      'gain, level(0))',
    ])
      expect(code).toContain(text);
  });

  test.skipIf(!hasGxx)('is checked by a header that refuses what Metal refuses (needs g++)', async () => {
    const wrong = [
      'float3 f(int3 a) { return a; }',
      'float f(float3 a, float3 b) { return dot(a, b.xy); }',
      'void f(texture2d<float> t) { t.write(float4(0), uint2(0)); }',
      'void f(uint i [[thread_id]]) {}',
    ].map((text) => `using namespace metal;\n${text}\n`);
    const [accepted, ...refused] = checkWithGxx('msl', [await translate(DRAWING, { to: 'msl' }), ...wrong]);
    expect(accepted).toBeUndefined();
    expect(refused).toEqual(wrong.map(() => expect.stringContaining('error')));
  });
});

describe('cuda', () => {
  test('declares only the helpers that it uses', async () => {
    const code = await translate(kernel('let v = vec2f(f32(lane), 1) * f32(data[0]); data[1] = i32(v.x > v.y);'), {
      to: 'cuda',
    });
    expect(code.match(/^(__device__|struct|template).*/gm)).toEqual([
      '__device__ unsigned thread_index() {',
      '__device__ float2 operator*(float2 a, float b) {',
    ]);
  });

  test.each([
    ['a vertex stage', DRAWING, /no vertex stage/],
    [
      'a subgroup operation under a condition',
      kernel(
        'if (data[0] > 0) { data[1] = subgroupAdd(1); }',
        'enable subgroups; diagnostic(off, subgroup_uniformity);',
      ),
      /under a condition/,
    ],
  ])('refuses %s at its line', async (_, source, message) => {
    const error = await translate(source, { to: 'cuda' }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'unsupported', message: expect.stringMatching(message) });
    expect(error.diagnostics[0].line).toBeGreaterThan(1);
  });

  test.skipIf(!hasNvcc)('is accepted by nvcc (needs nvcc)', async ({ onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), 'heddle-nvcc-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'kernel.cu'), await translate(HALVES_AND_WARPS, { to: 'cuda' }));
    const { status, stderr } = spawnSync('nvcc', ['-ptx', 'kernel.cu'], { cwd: folder, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    expect(readFileSync(join(folder, 'kernel.ptx'), 'utf8')).toContain('.entry run(');
  });
});
