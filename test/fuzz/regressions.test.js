/** Faults that mutants have found, each in its smallest form. */
import { expect, test } from 'vitest';
import { stagePipeline } from '../../scripts/fuzz/pipelines.js';
import { translate } from '../../src/api/index.ts';
import { lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { TARGET_NAMES } from '../../src/compiler/targets.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { spirvOf } from '../support/spirv.js';
import { withTools } from '../spirv/support.js';

test('the verifier accepts a lowered derivative', () => {
  const { module } = readShader('@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return dpdx(x); }');
  expect(() => verifyKernel(lowerPipeline(stagePipeline(module, module.entryPoints[0])))).not.toThrow();
});

withTools('SPIR-V', () => {
  test('a sample mask of two words is not translated', async () => {
    const code = spirvOf(`
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %mask
      OpDecorate %mask BuiltIn SampleMask
      %void = OpTypeVoid
      %Main = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %two = OpConstant %uint 2
      %Mask = OpTypeArray %uint %two
      %MaskPtr = OpTypePointer Input %Mask
      %mask = OpVariable %MaskPtr Input
      %main = OpFunction %void None %Main
      %entry = OpLabel
      OpReturn
      OpFunctionEnd`);
    for (const to of TARGET_NAMES) await expect(translate(code, { to })).rejects.toThrow(/more than one word/);
  });
});
