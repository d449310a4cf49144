import { describe } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { readSpirv } from '../../src/readers/spirv/index.ts';
import { errorOf as errorThrownBy } from '../base/errors.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

export const withTools = (title, declare) =>
  describe.skipIf(!hasSpirvTools)(`${title} (needs glslangValidator and spirv-as)`, declare);

export const bytesOf = (text) => new Uint8Array(spirvOf(text, 'vulkan1.2').buffer);
export const moduleOf = (text) => readSpirv(bytesOf(text)).module;

export const errorOf = (bytes) => errorThrownBy(() => readSpirv(bytes, { name: 'test.spv' }));

/** Runs one workgroup on the interpreter and as WebAssembly, each time with a fresh copy of `bindings`. */
export async function outputsOf(text, bindings, options = {}) {
  const bytes = bytesOf(text);
  const results = [];
  for (const backend of ['interpreter', 'wasm']) {
    const program = await compile(bytes, { backend, threads: 1, cache: false, ...options });
    const copy = structuredClone(bindings);
    await program.kernel().run(copy, { workgroups: [1] });
    results.push(copy);
  }
  return results;
}

/** A compute shader with the buffer `%data`, of `uint`s. `%p0` to `%p3` point to its first four. */
export function assembly({ capabilities = '', decorations = '', declarations = '', functions = '', body = '' }) {
  const each = (line) => [0, 1, 2, 3].map(line).join('\n');
  return `
    OpCapability Shader
    ${capabilities}
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %data "data"
    OpDecorate %Words ArrayStride 4
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    ${decorations}
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec3 = OpTypeVector %float 3
    ${each((index) => `%u${index} = OpConstant %uint ${index}`)}
    %Words = OpTypeRuntimeArray %uint
    %Data = OpTypeStruct %Words
    %DataPtr = OpTypePointer StorageBuffer %Data
    %WordPtr = OpTypePointer StorageBuffer %uint
    %data = OpVariable %DataPtr StorageBuffer
    ${declarations}
    ${functions}
    %main = OpFunction %void None %Main
    %entry = OpLabel
    ${each((index) => `%p${index} = OpAccessChain %WordPtr %data %u0 %u${index}`)}
    ${body}
    OpReturn
    OpFunctionEnd`;
}

/** A compute shader with the buffer `data`, whose elements are `type`s. */
export function glsl({ type = 'uint', size = 1, extensions = [], declarations = '', body }) {
  return `#version 450
    ${extensions.map((name) => `#extension GL_${name} : require`).join('\n')}
    layout(local_size_x = ${size}) in;
    layout(binding = 0) buffer Data { ${type} v[]; } data;
    ${declarations}
    void main() { ${body} }`;
}
