import { describe, expect, test } from 'vitest';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { errorOf } from '../webgpu/support.js';
import { draw, openDevice, pipelineOf, rowsOf } from './support.js';

const ONE = '@fragment fn fragment() -> @location(0) u32 { return 1; }';

/** A stage whose one variable is that builtin. `type` is an instruction, which may use `%float` and `%length`. */
function stageWith(model, storage, builtin, type, length = 1) {
  return spirvOf(`
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint ${model} %main "main" %variable
    ${model === 'Fragment' ? 'OpExecutionMode %main OriginUpperLeft' : ''}
    OpDecorate %variable BuiltIn ${builtin}
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0
    %length = OpConstant %uint ${length}
    %type = ${type}
    %pointer = OpTypePointer ${storage} %type
    %variable = OpVariable %pointer ${storage}
    %main = OpFunction %void None %signature
    %start = OpLabel
    %value = OpLoad %type %variable
    OpReturn
    OpFunctionEnd`);
}

const FLOATS = 'OpTypeArray %float %length';

describe.skipIf(!hasSpirvTools)("SPIR-V's builtins (needs glslang)", () => {
  test('a cull distance drops a primitive only if it is negative at every vertex, and cuts nothing', async () => {
    const vertex = `#version 450
      layout(location = 0) in vec4 at;
      out float gl_CullDistance[2];
      void main() { gl_Position = vec4(at.xy, 0, 1); gl_CullDistance = float[](at.z, at.w); }`;
    // prettier-ignore
    const distances = [
      [[1, 1], [1, 1], [0, 0]],
      [[-1, 1], [-1, 1], [-1, 1]],
      [[-9, -9], [1, -9], [-9, 1]],
      [[1, -1], [1, -1], [-1, -1]],
    ];
    const positions = distances.flatMap(([a, b, c], x) => [
      [x / 2 - 1, -1, ...a],
      [x / 2 - 0.5, -1, ...b],
      [x / 2 - 0.75, 3, ...c],
    ]);
    const scene = { size: [4, 1], vertex: spirvOf(vertex, 'vulkan1.1', 'vert'), fragment: ONE, positions };
    expect(rowsOf(await draw(await openDevice(), scene), 4)).toEqual(['1.1.']);
  });

  test.each(['ClipDistance', 'CullDistance'])('%s has at most eight elements', async (builtin) => {
    const device = await openDevice();
    const errorWith = (length) => {
      const vertex = stageWith('Vertex', 'Output', builtin, FLOATS, length);
      return errorOf(device, () => pipelineOf(device, { vertex, fragment: ONE }));
    };
    expect(await errorWith(8)).toBeUndefined();
    expect(await errorWith(9)).toMatch(/has 9 c\w+_distances, and may have at most 8/);
  });

  test.each([
    ['Vertex', 'Output', 'Position', FLOATS],
    ['Vertex', 'Output', 'ClipDistance', 'OpTypeVector %float 4'],
    ['Vertex', 'Input', 'VertexIndex', 'OpTypeVector %uint 2'],
    ['Fragment', 'Input', 'FragCoord', FLOATS],
    ['Fragment', 'Output', 'FragDepth', 'OpTypeInt 32 1'],
    ['Fragment', 'Output', 'SampleMask', FLOATS],
  ])('a %s %s %s of the wrong type is refused', async (model, storage, builtin, type) => {
    const [device, code] = [await openDevice(), stageWith(model, storage, builtin, type, 64)];
    expect(await errorOf(device, () => device.createShaderModule({ code }))).toContain(`${builtin} cannot be a`);
  });
});
