import { describe, expect, test } from 'vitest';
import { describeOpenCl } from '../opencl/support.js';
import { hasSpirvTools } from '../support/spirv.js';
import { findingsOf, inGlsl, inOpenCl, inWgsl, messagesOf, summaryOf } from './support.js';

const SHARED = 'var<workgroup> w: array<i32, 4>; var<workgroup> n: atomic<i32>;';

describe('in WGSL', () => {
  test.each([
    ['w[i] = 1;\n data[i] = w[3 - i];', ['race w 2/3']],
    ['data[i] = w[3 - i];\n w[i] = 1;', ['race w 2/3']],
    ['w[i] = 1; workgroupBarrier();\n data[i] = w[3 - i];', []],
    ['w[i] = 1; storageBarrier();\n data[i] = w[3 - i];', ['race w 2/3']],
    ['data[i] = 1; workgroupBarrier();\n w[i] = data[3 - i];', ['race data 2/3']],
    ['data[i] = 1; storageBarrier();\n w[i] = data[3 - i];', []],
    ['let x = w[0];\n if i == 0 { w[0] = x; }', ['race w 2/3']],
    ['let x = w[0];\n if i == 3 { w[0] = x; }', ['race w 2/3']],
    ['if i == 0 { w[0] = 1; } let x = workgroupUniformLoad(&w[0]); w[i] = x;', []],
    ['data[i] = atomicAdd(&n, 1) + atomicLoad(&n);', []],
    ['atomicAdd(&n, 1);\n data[i] = atomicLoad(&n);', ['race n 2/3']],
  ])('%s', async (body, expected) => {
    expect(await summaryOf(inWgsl(SHARED, body))).toEqual(expected);
  });

  test('each workgroup has its own memory, but no barrier orders two of them', async () => {
    const body = 'w[(i + g / 4) % 4] = 1; data[g] = 1; storageBarrier();\n _ = data[7 - g];';
    expect(await summaryOf(inWgsl(SHARED, body, { workgroups: 2 }))).toEqual(['race data 3/2']);
  });

  test('the message names both sides, and says if their values agree', async () => {
    const start =
      "invocation (1, 0, 0) writes 'data[5]', which invocation (0, 0, 0) writes at line 2, with no barrier between them";
    expect(await messagesOf(inWgsl('', 'data[5] = i32(i);'))).toEqual([start]);
    expect(await messagesOf(inWgsl('', 'data[5] = 7;'))).toEqual([`${start}; both write the same value`]);
  });

  test('two bindings race where they overlap', async () => {
    const source = `@group(0) @binding(0) var<storage> a: array<u32>; @group(0) @binding(1) var<storage, read_write> b: array<u32>;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { b[i] = a[i]; }`;
    const words = new Uint32Array(8);
    const run = (start) => findingsOf(source, { a: words, b: words.subarray(start) }, { workgroups: 1 });
    expect([await run(0), await run(4)]).toEqual([[], []]);
    expect(await run(3)).toMatchObject([{ variable: 'b', index: 0, other: { invocation: [3, 0, 0], access: 'read' } }]);
  });
});

describe.skipIf(!hasSpirvTools)('in GLSL (needs glslang)', () => {
  const exchange = (between, partner) => `data[i] = 1; ${between}\n int x = data[${partner}];`;

  test.each([
    [exchange('barrier();', '3 - i'), ['race Data 3/4']],
    [exchange('memoryBarrierBuffer();', '3 - i'), ['race Data 3/4']],
    [exchange('memoryBarrierBuffer(); barrier();', '3 - i'), []],
    ['if (i == 0) return;\n barrier();', ['divergent-barrier barrier 4']],
    ['if (i < 2) barrier();\n else barrier();', ['divergent-barrier barrier 3', 'divergent-barrier barrier 4']],
    ['for (uint k = 0; k <= i; k++) barrier();', ['divergent-barrier barrier 3']],
    ['for (uint k = 0; k < 2; k++) { if (k == i) data[i] = 1; barrier(); }', []],
  ])('%s', async (body, expected) => {
    expect(await summaryOf(inGlsl('', body))).toEqual(expected);
  });

  test("a subgroup's barrier orders only that subgroup", async () => {
    const run = (mask) =>
      inGlsl('shared int w[16];', `w[i] = 1; subgroupBarrier();\n int x = w[i ^ ${mask}];`, { size: 16 });
    expect([await summaryOf(run(1)), await summaryOf(run(8))]).toEqual([[], ['race w 3/4']]);
  });

  test('a fence and an atomic hand results on to the last workgroup', async () => {
    const body = (fence) =>
      `data[g + 1] = 1; ${fence}\n if (atomicAdd(data[0], 1) == 1) { ${fence} data[3] = data[1] + data[2]; }`;
    const run = (fence) => summaryOf(inGlsl('', body(fence), { size: 1, workgroups: 2 }));
    expect([await run('memoryBarrierBuffer();'), await run('')]).toEqual([[], ['race Data 3/4']]);
  });
});

describeOpenCl('in OpenCL', () => {
  test.each([
    ['((global char*)data)[i] = 1;', []],
    ['((global char*)data)[i] = 1;\n more[i] = data[0];', ['race data 2/3']],
    ['atomic_inc(data);\n more[i] = data[0];', ['race data 2/3']],
    ['data[i] = 1; barrier(CLK_LOCAL_MEM_FENCE);\n more[i] = data[3 - i];', ['race data 2/3']],
    ['data[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE);\n more[i] = data[3 - i];', []],
    ['local int w[4]; w[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE);\n more[i] = w[3 - i];', ['race w 2/3']],
    [
      'local int w[8]; event_t e = async_work_group_copy(w, data, 8, 0); wait_group_events(1, &e); more[i] = w[7 - i];',
      [],
    ],
    ['local int w[8]; async_work_group_copy(w, data, 8, 0);\n more[i] = w[7 - i];', ['race w 2/3']],
  ])('%s', async (body, expected) => {
    expect(await summaryOf(inOpenCl(body))).toEqual(expected);
  });
});
