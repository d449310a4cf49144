/** Faults that mutants have found, each in its smallest form. */
import { expect, test } from 'vitest';
import { stagePipeline } from '../../scripts/fuzz/pipelines.js';
import { compile, translate } from '../../src/api/index.ts';
import { KernelCompiler, lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { readSpirvShader } from '../../src/compiler/languages.ts';
import { readShader } from '../../src/compiler/shader.ts';
import { TARGET_NAMES } from '../../src/compiler/targets.ts';
import { readNpyHeader } from '../../src/formats/npy-header.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { onEveryEngine } from '../backends/kernels.js';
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

test.each([
  ['after a barrier', 'if group.x == 1 { workgroupBarrier(); while true { data[0] = 1; } }'],
  ['in both arms', 'if data[0] == 1 { if lane < 9 { while true { data[1] = 1; } } else { while true {} } }'],
])('an endless loop %s is compiled, and harmless where it is not reached', async (_, statement) => {
  const source = `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @compute @workgroup_size(70)
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
      ${statement}
      if lane == 0 { data[2] = 7; }
    }`;
  const { module } = readShader(source);
  const settings = { math: 'fast', target: { lanes: 4, registers: 16, fusedMultiplyAdd: false } };
  const compiler = new KernelCompiler(stagePipeline(module, module.entryPoints[0]), settings);
  for (const effort of ['quick', 'full']) verifyKernel(compiler.machine({ effort, aliased: false }));
  const data = new Uint32Array(3);
  await (await compile(source)).kernel().run({ data }, { workgroups: [1] });
  expect([...data]).toEqual([0, 0, 7]);
});

test.each(TARGET_NAMES.filter((name) => name !== 'wgsl'))('%s refuses to measure a parameter', async (to) => {
  const source = `@group(0) @binding(0) var<storage> table: array<u32>;
    fn size() -> u32 { return arrayLength(&table); }
    fn last(list: ptr<storage, array<u32>>) -> u32 { return list[arrayLength(list) - 1]; }`;
  await expect(translate(source, { to })).rejects.toMatchObject({ code: 'unsupported', diagnostics: [{ line: 3 }] });
});

/** A fragment shader that gathers from one of an array of textures, which an input chooses. */
const gathering = ({ textures = 2, component = 0 }) =>
  spirvOf(`
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %choice %color
    OpDecorate %color Location 0
    OpDecorate %choice Location 0
    OpDecorate %choice Flat
    %void = OpTypeVoid
    %Main = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %origin = OpConstantNull %vec2
    %count = OpConstant %uint ${textures}
    %component = OpConstant %uint ${component}
    %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %Sampled = OpTypeSampledImage %Image
    %All = OpTypeArray %Sampled %count
    %ToAll = OpTypePointer UniformConstant %All
    %ToOne = OpTypePointer UniformConstant %Sampled
    %ToChoice = OpTypePointer Input %uint
    %ToColor = OpTypePointer Output %vec4
    %color = OpVariable %ToColor Output
    %all = OpVariable %ToAll UniformConstant
    %choice = OpVariable %ToChoice Input
    %main = OpFunction %void None %Main
    %entry = OpLabel
    %index = OpLoad %uint %choice
    %place = OpAccessChain %ToOne %all %index
    %one = OpLoad %Sampled %place
    %texels = OpImageGather %vec4 %one %origin %component
    OpStore %color %texels
    OpReturn
    OpFunctionEnd`);

function lowerSpirv(code) {
  const { module } = readSpirvShader(code);
  return lowerPipeline(stagePipeline(module, module.entryPoints[0], { lanes: 4, registers: 16 }));
}

withTools('a fragment shader in SPIR-V', () => {
  test.each([
    [{ component: 4 }, 'the component must be from 0 to 3'],
    [{ textures: 2 ** 30 }, 'the number of SPIR-V textures and samplers is limited to 65536'],
    [{ textures: 2049 }, 'the number of textures that one call may choose from is limited to 2048'],
  ])('is refused with %j', (changes, message) => {
    verifyKernel(lowerSpirv(gathering({})));
    expect(() => lowerSpirv(gathering(changes))).toThrow(message);
  });

  test('gathers the component that an unsigned constant names', async () => {
    expect(await translate(gathering({ component: 2 }), { to: 'hlsl' })).toContain('.GatherBlue(');
  });

  test('may have an output too large for registers', () => {
    const declarations = '%many = OpConstant %uint 128\n%Held = OpTypeArray %uint %many';
    expect(() => verifyKernel(lowerSpirv(withVariable('Output', 'BuiltIn SampleMask', declarations)))).not.toThrow();
  });
});

/** The entry point hands a storage image to a function, which does `use` with `%given`. */
const usingImage = (decoration, use) =>
  spirvOf(`
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %image "image"
    OpDecorate %image ${decoration}
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %Image = OpTypeImage %uint 1D 0 0 0 2 R32ui
    %Pointer = OpTypePointer UniformConstant %Image
    %Texel = OpTypePointer Image %uint
    %Main = OpTypeFunction %void
    %Use = OpTypeFunction %void %Pointer
    %image = OpVariable %Pointer UniformConstant
    %use = OpFunction %void None %Use
    %given = OpFunctionParameter %Pointer
    %start = OpLabel
    %loaded = OpLoad %Image %given
    %texel = OpImageTexelPointer %Texel %given %zero %zero
    ${use}
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %Main
    %entry = OpLabel
    %nothing = OpFunctionCall %void %use %image
    OpReturn
    OpFunctionEnd`);

withTools('a second memory model', () => {
  test('cannot give a shader physical pointers', () => {
    const declarations = 'OpMemoryModel Physical32 GLSL450\n%Held = OpTypeFloat 32';
    expect(() => readSpirvShader(withVariable('Input', 'Location 0', declarations))).toThrow('a second memory model');
  });
});

withTools('a storage image in SPIR-V', () => {
  test.each([
    ['OpImageWrite %loaded %zero %one', { NonWritable: 'read-only' }],
    ['%own = OpLoad %Image %image\nOpImageWrite %own %zero %one', { NonWritable: 'read-only' }],
    ['%value = OpImageRead %uint %loaded %zero', { NonReadable: 'write-only' }],
    ['%value = OpAtomicLoad %uint %texel %one %zero', { NonReadable: 'write-only' }],
    ['%value = OpAtomicIAdd %uint %texel %one %zero %one', { NonWritable: 'read-only', NonReadable: 'write-only' }],
  ])('is held to its decoration by %j', (use, refusals) => {
    for (const decoration of ['NonWritable', 'NonReadable']) {
      const read = expect(() => readSpirvShader(usingImage(decoration, use)));
      if (decoration in refusals) read.toThrow(`'image' is ${refusals[decoration]}`);
      else read.not.toThrow();
    }
  });
});

onEveryEngine((engine) => {
  test('a division by a value that only the engine finds to be 1', () => {
    const { module } = readShader(`@group(0) @binding(0) var<storage, read_write> data: array<u32>;
      @compute @workgroup_size(4)
      fn main(@builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
        data[lane] /= u32(groups.x <= groups.y);
      }`);
    const settings = { math: 'strict', target: { lanes: 4, registers: 16, fusedMultiplyAdd: false } };
    const compiler = new KernelCompiler(stagePipeline(module, module.entryPoints[0]), settings);
    const words = [5, 6, 2 ** 31, 2 ** 32 - 1];
    const bytes = new Uint8Array(Uint32Array.from(words).buffer);
    engine.compile(compiler.machine({ effort: 'quick', aliased: false }))([bytes], { workgroups: [1, 1, 1] });
    expect([...new Uint32Array(bytes.buffer)]).toEqual(words);
  });
});

onEveryEngine((engine) => {
  // The shorter arm runs first, and the other's index is out of bounds.
  const guessing = 'data[lane] = TABLE[group.x ^ 3] + lane * lane * (lane + 3) * (lane + 5);';
  const adding = 'data[lane] += 1;';
  test.each([
    ['the first arm', `if lane % 3 == 1 { ${guessing} } else { ${adding} }`],
    ['the second arm', `if lane % 3 != 1 { ${adding} } else { ${guessing} }`],
    ['an arm that updates too', `if lane % 3 == 1 { ${guessing.replace('=', '+=')} } else { ${adding} }`],
    ['a nested arm', `if lane % 3 == 1 { if group.y == 0 { ${guessing} } else { ${adding} } } else { ${adding} }`],
  ])('a vector that gives up in %s does not repeat the other', (_, statement) => {
    const { module } = readShader(`@group(0) @binding(0) var<storage, read_write> data: array<u32, 4>;
      const TABLE = array(80u, 36u, 58u);
      @compute @workgroup_size(4)
      fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) { ${statement} }`);
    const settings = { math: 'strict', target: { lanes: 4, registers: 16, fusedMultiplyAdd: false } };
    const compiler = new KernelCompiler(stagePipeline(module, module.entryPoints[0]), settings);
    const bytes = new Uint8Array(Uint32Array.of(10, 20, 30, 40).buffer);
    const kernel = compiler.machine({ effort: 'full', aliased: false, lanes: 4 });
    engine.compile(kernel)([bytes], { workgroups: [1, 1, 1] });
    const [first, , third, fourth] = new Uint32Array(bytes.buffer);
    expect([first, third, fourth]).toEqual([11, 31, 41]);
  });
});

withTools('an array of blocks', () => {
  const read = (count, index) =>
    compile(
      `#version 450
      layout(binding = 0) buffer Block { int value; } blocks[${count}];
      void main() { blocks[${index}].value = 1; }`,
      { language: 'glsl', stage: 'compute' },
    );

  test.each([257, 32767])('of %i is refused under a computed index, which makes code for each', async (count) => {
    await expect(read(count, 'gl_WorkGroupID.x')).rejects.toMatchObject({
      code: 'limit-exceeded',
      message: expect.stringContaining('the number of buffers that one access may choose from is limited to 256'),
      diagnostics: [{ line: 3 }],
    });
  });

  test.each([
    [256, 'gl_WorkGroupID.x', 256],
    [32767, '32766', 1],
  ])('of %i may be indexed by %s', async (count, index, used) => {
    const names = Array.from({ length: used }, (_, at) => `blocks[${count - used + at}]`);
    const bindings = Object.fromEntries(names.map((name) => [name, new Int32Array(1)]));
    await (await read(count, index)).kernel().run(bindings, { workgroups: used });
    expect(Object.values(bindings).map(([value]) => value)).toEqual(Array(used).fill(1));
  });
});
