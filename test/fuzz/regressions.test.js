/** Faults that mutants have found, each in its smallest form. */
import { expect, test } from 'vitest';
import { stagePipeline } from '../../scripts/fuzz/pipelines.js';
import { translate } from '../../src/api/index.ts';
import { lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { TARGET_NAMES } from '../../src/compiler/targets.ts';
import { readNpyHeader } from '../../src/formats/npy-header.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { spirvOf } from '../support/spirv.js';
import { withTools } from '../spirv/support.js';

test('the verifier accepts a lowered derivative', () => {
  const { module } = readShader('@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return dpdx(x); }');
  expect(() => verifyKernel(lowerPipeline(stagePipeline(module, module.entryPoints[0])))).not.toThrow();
});

test('a .npy header that claims far more fields than the file has bytes is not spelled out', () => {
  const header = "{'descr': [('a', '|u1', (50000,))], 'fortran_order': False, 'shape': (), }";
  const start = Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, 'latin1');
  expect(() => readNpyHeader(start, 'a.npy')).toThrow('a.npy has too many fields');
  expect(readNpyHeader(Buffer.concat([start, Buffer.alloc(50_000)]), 'a.npy').fields.length).toBe(50_000);
});

/** A fragment shader with one input or output, of the type `%Held`. */
const withVariable = (storage, decoration, declarations) =>
  spirvOf(`
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %variable
    OpDecorate %variable ${decoration}
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %two = OpConstant %uint 2
    %Empty = OpTypeStruct
    ${declarations}
    %Pointer = OpTypePointer ${storage} %Held
    %variable = OpVariable %Pointer ${storage}
    %main = OpFunction %void None %Main
    %entry = OpLabel
    OpReturn
    OpFunctionEnd`);

withTools('no writer is given', () => {
  test.each([
    ['a long sample mask', 'Input', 'BuiltIn SampleMask', '%Held = OpTypeArray %uint %two', /more than one word/],
    ['an input builtin as an output', 'Output', 'BuiltIn HelperInvocation', '%Held = OpTypeBool', /is no output of a/],
    ["another stage's output", 'Output', 'BuiltIn PointSize', '%Held = OpTypeFloat 32', /is no output of a fragment/],
    ['an empty member of an input', 'Input', 'Location 0', '%Held = OpTypeStruct %uint %Empty', /an empty struct/],
    ['empty elements of an output', 'Output', 'Location 0', '%Held = OpTypeArray %Empty %two', /an empty struct/],
  ])('%s', async (_, storage, decoration, declarations, message) => {
    const code = withVariable(storage, decoration, declarations);
    for (const to of TARGET_NAMES) await expect(translate(code, { to })).rejects.toThrow(message);
  });
});
