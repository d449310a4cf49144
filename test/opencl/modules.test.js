/** Kernels in SPIR-V as other producers write them: with no debug information, and with what clang never emits. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

/** The kernel `k` has the arguments `%out` and `%in`, and `%x` is its element of `%in`. It stores `%result`. */
function kernelOf({ element, body, bits = 64, head = '', declarations = '' }) {
  const text = `OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpCapability Int64
    OpMemoryModel Physical${bits} OpenCL
    OpEntryPoint Kernel %k "k"
    ${head}
    OpDecorate %ids BuiltIn GlobalInvocationId
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %triple = OpTypeVector %${bits === 64 ? 'ulong' : 'uint'} 3
    %input = OpTypePointer Input %triple
    %global = OpTypePointer CrossWorkgroup %${element}
    %signature = OpTypeFunction %void %global %global
    %ids = OpVariable %input Input
    ${declarations}
    %k = OpFunction %void None %signature
    %out = OpFunctionParameter %global
    %in = OpFunctionParameter %global
    %entry = OpLabel
    %all = OpLoad %triple %ids
    %id = OpCompositeExtract %${bits === 64 ? 'ulong' : 'uint'} %all 0
    %from = OpInBoundsPtrAccessChain %global %in %id
    %x = OpLoad %${element} %from
    ${body}
    %to = OpInBoundsPtrAccessChain %global %out %id
    OpStore %to %result
    OpReturn
    OpFunctionEnd`;
  return new Uint8Array(spirvOf(text, 'spv1.2').buffer);
}

async function results(parts, input, options) {
  const out = new input.constructor(input.length);
  await (await compile(kernelOf(parts))).kernel().run([out, input], { global: input.length, ...options });
  return [...out];
}

describe.skipIf(!hasSpirvTools)('a kernel in SPIR-V (needs spirv-as)', () => {
  test.each([
    ['FRem', [-1, 1, -0, 2]],
    ['FMod', [2, 1, 0, 2]],
  ])('Op%s is exact', async (op, expected) => {
    const parts = {
      element: 'float',
      declarations: '%three = OpConstant %float 3',
      body: `%result = Op${op} %float %x %three`,
    };
    expect(await results(parts, Float32Array.of(-7, 2 ** 100, -6, 2 ** 101))).toEqual(expected);
  });

  test.each([32, 64])('with %i-bit addresses, a loop of phis runs despite a stray merge', async (bits) => {
    const declarations = '%zero = OpConstant %uint 0\n%one = OpConstant %uint 1';
    const body = `OpBranch %loop
      %loop = OpLabel
      %left = OpPhi %uint %x %entry %fewer %loop
      %sum = OpPhi %uint %zero %entry %result %loop
      OpLoopMerge %loop %loop Unroll
      %result = OpIAdd %uint %sum %left
      %fewer = OpISub %uint %left %one
      %again = OpSGreaterThan %bool %fewer %zero
      OpBranchConditional %again %loop %done
      %done = OpLabel`;
    expect(await results({ element: 'uint', bits, declarations, body }, Int32Array.of(4, -5, 100))).toEqual([
      10, -5, 5050,
    ]);
  });

  test('lanes that leave an arm early keep their value when the rest of the arm follows', async () => {
    const declarations = '%one = OpConstant %uint 1\n%two = OpConstant %uint 2\n%five = OpConstant %uint 5';
    const doublings = Array.from({ length: 8 }, (_, at) => `%x${at + 1} = OpIAdd %uint %x${at || ''} %x${at || ''}`);
    const body = `%low = OpULessThan %bool %x %five
      OpBranchConditional %low %short %long
      %short = OpLabel
      %least = OpULessThan %bool %x %two
      OpBranchConditional %least %done %rest
      %rest = OpLabel
      OpStore %from %one
      OpBranch %done
      %long = OpLabel
      ${doublings.join('\n')}
      OpStore %from %x8
      OpBranch %done
      %done = OpLabel
      %result = OpPhi %uint %one %short %two %rest %x8 %long`;
    expect(await results({ element: 'uint', declarations, body }, Uint32Array.of(0, 3, 5, 1))).toEqual([1, 2, 1280, 1]);
  });

  test('atomic_inc may be a function that is only declared', async () => {
    const head = 'OpDecorate %inc LinkageAttributes "_Z10atomic_incPU3AS1Vi" Import';
    const declarations = `%step = OpTypeFunction %uint %global
      %inc = OpFunction %uint None %step\n%pointer = OpFunctionParameter %global\nOpFunctionEnd`;
    const body = '%result = OpFunctionCall %uint %inc %from';
    const input = Uint32Array.of(4, 9);
    expect(await results({ element: 'uint', head, declarations, body }, input)).toEqual([4, 9]);
    expect([...input]).toEqual([5, 10]);
  });

  test('a required local size is kept to', async () => {
    const parts = {
      element: 'uint',
      head: 'OpExecutionMode %k LocalSize 2 1 1',
      body: '%result = OpCopyObject %uint %x',
    };
    await expect(results(parts, new Uint32Array(4), { local: 4 })).rejects.toThrow('reqd_work_group_size(2, 1, 1)');
  });

  test('a detached array for a pointer without a sign is refused by name', async () => {
    const kernel = (
      await compile(kernelOf({ element: 'uint', body: '%result = OpCopyObject %uint %x', head: 'OpName %in "input"' }))
    ).kernel();
    const input = new Int32Array(4);
    structuredClone(input.buffer, { transfer: [input.buffer] });
    await expect(kernel.run([new Int32Array(4), input], { global: 4 })).rejects.toThrow("'input' is detached");
  });
});
