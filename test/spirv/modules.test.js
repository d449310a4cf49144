import { expect, test } from 'vitest';
import { Source } from '../../src/base/source.ts';
import { typeName } from '../../src/ir/types.ts';
import { PUSH_CONSTANTS } from '../../src/ir/values.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { walkOperations } from '../../src/ir/walk.ts';
import { readSpirv } from '../../src/readers/spirv/index.ts';
import { assembly, bytesOf, glsl, moduleOf, withTools } from './support.js';

function operationsOf({ func }, op) {
  const found = [];
  walkOperations(func.body, (operation) => operation.op === op && found.push(operation));
  return found;
}

const FRAGMENT = `
  OpCapability Shader
  OpCapability InterpolationFunction
  %glsl = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "shade" %block %depth
  OpName %block "from"
  OpMemberName %Block 0 "turn"
  OpMemberName %Block 1 "uv"
  OpName %depth "depth"
  OpDecorate %block Location 3
  OpMemberDecorate %Block 0 Flat
  OpDecorate %depth BuiltIn FragDepth
  %void = OpTypeVoid
  %Main = OpTypeFunction %void
  %int = OpTypeInt 32 1
  %one = OpConstant %int 1
  %float = OpTypeFloat 32
  %vec2 = OpTypeVector %float 2
  %mat2 = OpTypeMatrix %vec2 2
  %Block = OpTypeStruct %mat2 %vec2
  %BlockPtr = OpTypePointer Input %Block
  %InPtr = OpTypePointer Input %float
  %OutPtr = OpTypePointer Output %float
  %block = OpVariable %BlockPtr Input
  %depth = OpVariable %OutPtr Output
  %main = OpFunction %void None %Main
  %entry = OpLabel
  %at = OpAccessChain %InPtr %block %one %one
  %v = OpExtInst %float %glsl InterpolateAtSample %at %one
  %slope = OpDPdx %float %v
  OpStore %depth %slope
  OpReturn
  OpFunctionEnd`;

withTools('a module', () => {
  test('is the same in either byte order, and at any offset in its buffer', () => {
    const bytes = bytesOf(assembly({ body: 'OpStore %p1 %u3' }));
    const swapped = new Uint8Array(bytes.length + 1).subarray(1);
    swapped.set(Buffer.from(bytes).swap32());
    const { module } = readSpirv(swapped);
    expect(module.variables.map(({ name }) => name)).toEqual(['data']);
    expect(operationsOf(module.entryPoints[0], 'store')[0].operands[1].value).toBe(3);
  });

  test("keeps the source's names, and takes by value what a function only reads", () => {
    const declarations = `
      void bump(inout float total, vec2 by) { total += by.y; }
      float twice(float x, inout float count) { bump(count, vec2(x)); return 2.0 * x; }
      int twice(int x) { return 2 * x; }`;
    const body = 'float count = 0.0; data.v[0] = uint(twice(1.0, count)) + twice(3);';
    const signatures = moduleOf(glsl({ declarations, body })).functions.map(
      ({ name, parameters }) =>
        `${name}(${parameters.map(({ name, type }) => `${name}: ${typeName(type)}`).join(', ')})`,
    );
    expect(signatures).toEqual([
      'bump(total: ptr<function, f32>, by: vec2<f32>)',
      'twice(x: f32, count: ptr<function, f32>)',
      'twice_1(x: i32)',
      'main()',
    ]);
  });

  test('has one type for a struct that lies in two layouts', () => {
    const declarations = `struct Item { mat2x3 m; float list[2]; };
      layout(binding = 1, std140, row_major) uniform Rows { Item item; } rows;
      layout(push_constant, std430) uniform Columns { Item other; };`;
    const { variables } = moduleOf(
      glsl({ declarations, body: 'data.v[0] = uint(rows.item.list[0] + other.list[0]);' }),
    );
    const [rows, columns] = ['rows', 'Columns'].map((name) => variables.find((variable) => variable.name === name));
    const [byRows, byColumns] = [rows, columns].map(({ type }) => type.layout.members[0].layout);
    const stridesOf = ({ members: [m, list] }) => [m.layout.stride, m.layout.element.stride, list.layout.stride];
    expect(byRows.type).toBe(byColumns.type);
    expect(stridesOf(byRows)).toEqual([4, 16, 16]);
    expect(stridesOf(byColumns)).toEqual([16, 4, 4]);
    expect(rows.blockName).toBe('Rows');
    expect(columns.bindingPoint).toBe(PUSH_CONSTANTS);
  });

  test('applies decoration groups', () => {
    const decorations =
      'OpDecorate %group NonWritable\n%group = OpDecorationGroup\nOpGroupMemberDecorate %group %Data 0';
    expect(moduleOf(assembly({ decorations })).variables[0].writable).toBe(false);
  });

  test('points into the text that OpLine names', () => {
    const bytes = bytesOf(
      assembly({ decorations: '%file = OpString "a.comp"', body: 'OpLine %file 2 0\nOpStore %p0 %u1' }),
    );
    const source = new Source('a.comp', 'void main() {\n  v[0] = 1;\r\n}');
    const { module } = readSpirv(bytes, { sources: (file) => (file === source.name ? source : undefined) });
    const [{ span }] = operationsOf(module.entryPoints[0], 'store');
    expect(span.source.text.slice(span.start, span.end)).toBe('v[0] = 1;');
  });

  test("gives a stage's inputs their locations", () => {
    const module = moduleOf(FRAGMENT);
    verifyModule(module);
    const [entryPoint] = module.entryPoints;
    expect(entryPoint).toMatchObject({
      name: 'shade',
      stage: 'fragment',
      inputs: [
        { name: 'from.turn', location: 3, interpolation: { type: 'flat' } },
        { name: 'from.uv', location: 5, interpolation: undefined },
      ],
      outputs: [{ name: 'depth', builtin: 'frag_depth' }],
    });
    expect(operationsOf(entryPoint, 'interpolate')[0].attribute).toBe(entryPoint.inputs[1]);
  });

  test('reads images into texture ops', () => {
    const declarations = `
      layout(binding = 1) uniform sampler2DArray layers[2];
      layout(binding = 2) uniform texture2D depths;
      layout(binding = 3) uniform samplerShadow comparer;
      layout(binding = 4, rgba8) writeonly uniform image1D line;
      layout(binding = 5, r32ui) uniform uimage2D counts;`;
    const body = `vec4 texel = textureLodOffset(layers[1], vec3(0), 1.0, ivec2(1));
      texel.x = textureProjLod(sampler2DShadow(depths, comparer), texel, 0.0);
      imageStore(line, 0, texel);
      imageAtomicCompSwap(counts, ivec2(0), 1, 2);`;
    const module = moduleOf(glsl({ declarations, body }));
    verifyModule(module);
    const calls = operationsOf(module.entryPoints[0], 'texture').map(
      ({ attribute }) => `${attribute.builtin}(${attribute.roles})`,
    );
    expect(calls).toEqual([
      'textureSampleLevel(t,coords,array_index,level,offset)',
      'textureSampleCompareLevel(t,coords,depth_ref,level)',
      'textureStore(t,coords,value)',
      'textureAtomicCompareExchange(t,coords,expected,value)',
    ]);
    expect(module.entryPoints[0].variables.map(({ type }) => typeName(type))).toEqual([
      'array<texture_combined_2d_array<f32>, 2>',
      expect.stringMatching(/^texture_(depth_)?2d/),
      'sampler',
      'texture_storage_1d<rgba8unorm, write>',
      'texture_storage_2d<r32uint, read_write>',
    ]);
  });
});
