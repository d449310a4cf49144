import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile, explain } from '../../src/api/index.ts';
import { create } from '../../src/webgpu/index.ts';
import { workspace } from '../cli/command.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { compileOpenCl, describeOnEachBackend, describeOpenCl, runOpenCl } from './support.js';

const SUMS = readFileSync(new URL('../../examples/sums.cl', import.meta.url), 'utf8');
const sumsArguments = (changes) => ({
  ...{ values: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8), factor: 2, partial: { localBytes: 32 }, totals: [0, 0] },
  ...changes,
});

describeOnEachBackend('an OpenCL kernel', (settings) => {
  test('takes arguments by name or in order, in each shape', async () => {
    const kernel = (await compileOpenCl(SUMS, settings)).kernel('sums');
    const { outputs } = await kernel.run(sumsArguments({ values: [1, 2, 3, 4, 5, 6, 7, 8] }), { global: 8, local: 4 });
    expect(outputs).toEqual({ totals: [20, 52] });
    const totals = new Float32Array(4);
    await kernel.run(Object.values(sumsArguments({ totals })), { global: [8], local: [2] });
    expect([...totals]).toEqual([6, 14, 22, 30]);
    // With room for one value, the others read as zero.
    await kernel.run(sumsArguments({ totals, partial: { localBytes: 4 } }), { global: 8, local: 2 });
    expect([...totals]).toEqual([2, 6, 10, 14]);
  });

  test('takes numbers, bigints, arrays, objects and bytes by value', async () => {
    const source = `
      typedef struct { char tag; int2 pair; long big; } Record;
      typedef union { float real; int bits; } Either;
      kernel void k(global long *out, char c, ulong u, float3 v, short3 w, Record r, Either e, ushort raw) {
        long all[] = { c, u >> 1, v.z, w.z, r.tag, r.pair.y, r.big, e.bits, raw };
        for (int i = 0; i < 9; i++) out[i] = all[i];
      }`;
    const out = new BigInt64Array(9);
    const record = { tag: -4, pair: [0, -5], big: -(2n ** 60n) };
    const values = [-1, 2n ** 64n - 1n, [1, 2, 3], Int16Array.of(0, 0, -7), record, { real: 1 }, Uint8Array.of(1, 2)];
    await runOpenCl(source, [out, ...values], settings);
    expect([...out]).toEqual([-1n, 2n ** 63n - 1n, 3n, -7n, -4n, -5n, -(2n ** 60n), 0x3f800000n, 513n]);
  });

  test('sees one array that is bound twice as one memory', async () => {
    const data = Int32Array.of(1, 0);
    const source = 'kernel void k(global int *a, global const int *b) { int x = *b; *a = 5; a[1] = x + *b; }';
    await runOpenCl(source, [data, data], settings);
    expect([...data]).toEqual([5, 6]);
  });

  test('gives back what it writes through a pointer that was const', async () => {
    const data = Int32Array.of(1, 2);
    await runOpenCl('kernel void k(global const int *a) { ((global int *)a)[1] += *a; }', [data], settings);
    expect([...data]).toEqual([1, 3]);
  });

  test('runs each work-item once, from the offset, in groups that divide', async () => {
    const source = `kernel void k(global uint *visits, global uint *facts) {
      visits[(get_global_id(1) - get_global_offset(1)) * get_global_size(0) + get_global_id(0) - 10] += 1;
      facts[0] = get_work_dim();
      facts[1] = get_num_groups(0) * get_local_size(0) * get_num_groups(1) * get_local_size(1);
    }`;
    const [visits, facts] = [new Uint32Array(70 * 3 + 1), new Uint32Array(2)];
    await runOpenCl(source, [visits, facts], { ...settings, global: [70, 3], offset: [10, 2 ** 40] });
    expect([...visits]).toEqual([...Array(210).fill(1), 0]);
    expect([...facts]).toEqual([2, 210]);
  });
});

describeOpenCl('the library', () => {
  test.each([
    [[[1], 2], {}, 'invalid-binding', /sums\(float\* values, float factor, .*\) takes 4 arguments, not 2/],
    [sumsArguments({ factor: undefined }), {}, 'invalid-binding', /missing its argument 'factor'/],
    [sumsArguments({ other: 1 }), {}, 'invalid-binding', /no argument 'other'/],
    [sumsArguments({ values: new Int32Array(8) }), {}, 'invalid-binding', /'values'.*Int32Array/],
    [sumsArguments({ values: 3 }), {}, 'invalid-binding', /'values', of type __global float\*, needs a typed array/],
    [sumsArguments({ values: { localBytes: 4 } }), {}, 'invalid-binding', /'values'.*needs a typed array/],
    [sumsArguments({ values: new Uint8Array(3) }), {}, 'invalid-binding', /'values' has 3 bytes/],
    [sumsArguments({ factor: new Float32Array(2) }), {}, 'invalid-binding', /'factor'.*needs 4 bytes, not 8/],
    [sumsArguments({ factor: [1, 2] }), {}, 'invalid-data', /'factor'/],
    [sumsArguments({ partial: new Float32Array(4) }), {}, 'invalid-binding', /'partial'.*needs \{ localBytes \}/],
    [sumsArguments({ partial: { localBytes: 0 } }), {}, 'invalid-binding', /'partial'.*from 1 to/],
    [
      sumsArguments(),
      { local: 3 },
      'invalid-argument',
      /local size 3 does not divide the global size 8 in dimension 0/,
    ],
    [sumsArguments(), { local: [1, 2] }, 'invalid-argument', /local size 2 does not divide .* 1 in dimension 1/],
    [sumsArguments(), { local: 0 }, 'invalid-argument', /'local' must be at least 1/],
    [sumsArguments(), { global: 8192, local: 8192 }, 'limit-exceeded', /local size 8192/],
    [sumsArguments(), { offset: [0, 1] }, 'invalid-argument', /'offset'/],
    [sumsArguments(), { global: undefined }, 'invalid-argument', /needs the option 'global'/],
    [sumsArguments(), { workgroups: 1 }, 'invalid-argument', /no option 'workgroups'; it has global/],
    [sumsArguments(), { onPrint: 1 }, 'invalid-argument', /'onPrint'/],
  ])('names what is wrong with run %#', async (args, options, code, message) => {
    const run = (await compileOpenCl(SUMS)).kernel().run(args, { global: 8, ...options });
    await expect(run).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('keeps to reqd_work_group_size', async () => {
    const source = `kernel __attribute__((reqd_work_group_size(3, 1, 1)))
      void k(global int *out) { out[get_global_id(0)] = get_local_id(0); }`;
    const kernel = (await compileOpenCl(source)).kernel();
    const out = new Int32Array(6);
    await kernel.run([out], { global: 6 });
    expect([...out]).toEqual([0, 1, 2, 0, 1, 2]);
    await expect(kernel.run([out], { global: 6, local: 2 })).rejects.toThrow(/reqd_work_group_size\(3, 1, 1\)/);
    await expect(kernel.run([out], { global: 4 })).rejects.toThrow(/that 'k' requires, 3, does not divide/);
  });

  test('compiles each shape once, and keeps only so many', async () => {
    const source = 'kernel void k(global int *out) { *out = get_local_size(0); }';
    const kernel = (await compileOpenCl(source, { backend: 'wasm', effort: 'quick' })).kernel();
    const sizeSeen = async (local) => (await kernel.run([[0]], { global: local, local })).outputs.out[0];
    for (const local of [1, 2, 1, 2]) expect(await sizeSeen(local)).toBe(local);
    expect(kernel.statistics.variants).toBe(2);
    for (let local = 1; local <= 20; local++) expect(await sizeSeen(local)).toBe(local);
    expect(kernel.statistics.variants).toBe(16);
    expect(await kernel.run([[7]], { global: 0 })).toEqual({ outputs: { out: [7] } });
  });

  test('reflects arguments, and refuses to call functions', async () => {
    const program = await compileOpenCl(SUMS);
    expect(program.reflection.entryPoints[0].arguments).toMatchObject([
      { name: 'values', kind: 'global', type: 'float*', layout: { stride: 4 } },
      { name: 'factor', kind: 'value', type: 'float', layout: { size: 4 } },
      { name: 'partial', kind: 'local', type: 'float*' },
      { name: 'totals', kind: 'global', type: 'float*' },
    ]);
    expect(program.reflection.bindings.map(({ name }) => name)).toEqual(['values', 'factor', 'totals']);
    expect(() => program.function('sums')).toThrow(/OpenCL's functions cannot be called/);
  });

  test('explains loops and accesses', async () => {
    const source = `kernel void k(global const float *x, global float *y, int n) {
      size_t id = get_global_id(0);
      float sum = 0;
      for (int i = 0; i < n; i++)
        sum += x[i];
      y[id] = sum;
    }`;
    const [report] = (await explain(source, { language: 'opencl', uniforms: { n: 5 } })).entryPoints;
    expect(report.loops).toMatchObject([{ line: 4, tripCount: 5 }]);
    expect(report.inlinedUniforms).toContain('n');
    expect(report.accesses).toContainEqual(expect.objectContaining({ line: 5, variable: 'x', kind: 'uniform' }));
    expect(report.accesses).toContainEqual(expect.objectContaining({ line: 6, variable: 'y', kind: 'contiguous' }));
  });
});

describe.skipIf(!hasSpirvTools)('Kernel SPIR-V from elsewhere (needs SPIRV-Tools)', () => {
  const words = () =>
    spirvOf(
      `OpCapability Addresses
       OpCapability Kernel
       OpMemoryModel Physical32 OpenCL
       OpEntryPoint Kernel %main "add"
       %void = OpTypeVoid
       %int = OpTypeInt 32 0
       %pointer = OpTypePointer CrossWorkgroup %int
       %signature = OpTypeFunction %void %pointer %int
       %main = OpFunction %void None %signature
       %data = OpFunctionParameter %pointer
       %step = OpFunctionParameter %int
       %entry = OpLabel
       %old = OpLoad %int %data
       %new = OpIAdd %int %old %step
       OpStore %data %new
       OpReturn
       OpFunctionEnd`,
      'opencl1.2',
    );

  test('runs, with integers of either sign', async () => {
    const kernel = (await compile(words())).kernel('add');
    const data = Int32Array.of(2);
    await kernel.run([data, -5], { global: 1 });
    expect(data[0]).toBe(-3);
    expect(Object.values((await kernel.run([[-2], 0xffffffff], { global: 1 })).outputs)).toEqual([[2 ** 32 - 3]]);
    await expect(kernel.run([new Float32Array(1), 1], { global: 1 })).rejects.toThrow(/Float32Array/);
    await expect(kernel.run([data, -(2 ** 31) - 1], { global: 1 })).rejects.toThrow(/cannot hold/);
  });

  test('is refused by WebGPU', async () => {
    const device = await (await create().requestAdapter()).requestDevice();
    device.pushErrorScope('validation');
    device.createShaderModule({ code: words() });
    expect((await device.popErrorScope()).message).toMatch(/cannot run OpenCL's Kernel SPIR-V/);
  });
});

describeOpenCl('the command', () => {
  const BOUND = 'run sums.cl --bind values=[1,2,3,4] --bind factor=2 --bind totals=zeros:2';

  test('runs, checks, explains and compiles', () => {
    const { succeed } = workspace();
    expect(succeed(`${BOUND} --bind partial=local:8 --global 4 --local 2`)).toBe('{"totals":[6,14]}\n');
    expect(succeed('check sums.cl')).toBe('sums.cl: ok\n');
    expect(succeed('explain sums.cl')).toMatch(/values\[get_global_id\(0\)\];.*values: contiguous read/s);
    expect(succeed('compile sums.cl --to ir')).toContain('totals');
    expect(succeed('doctor')).toMatch(/^clang +available\n +version +\d+\.\d+/m);
  });

  test("includes from the file's folder, and keeps what is printed out of the results", () => {
    const { attempt, succeed } = workspace({
      'one.h': '#define ONE 1',
      'k.cl':
        '#include "one.h"\nkernel void k(global int *n) { *n = ONE + A + B + get_global_id(0); printf("hi\\n"); }',
    });
    const line = 'run k.cl --bind n=[0] --offset 4000 -DA=20 --build-options -DB=300';
    expect(attempt(line)).toMatchObject({ status: 0, stdout: '{"n":[4321]}\n', stderr: 'hi\n' });
    expect(succeed(`${line} --out n=n.json`)).toBe('hi\n');
  });

  test.each([
    [BOUND, 1, /missing its argument 'partial'/],
    [`${BOUND} --bind partial=zeros:2`, 1, /'partial'.*needs local:BYTES/],
    [`${BOUND} --invocations 4`, 2, /takes --global/],
    [`${BOUND} --build-options -O2`, 1, /build option '-O2'/],
  ])('refuses %s', (line, status, message) => {
    expect(workspace().attempt(line)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });
});
