import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { bytesOf, glsl, withTools } from '../spirv/support.js';

/** The disassembly, once spirv-val has accepted the module. */
async function written(source, { environment = 'vulkan1.0', ...options } = {}) {
  const input = await translate(source, { to: 'spirv', ...options });
  execFileSync('spirv-val', ['--target-env', environment, '-'], { input });
  return execFileSync('spirv-dis', ['-'], { input, encoding: 'utf8' });
}

const fromGlsl = (source, stage, options) => written(source, { language: 'glsl', stage, ...options });
const capabilitiesOf = (text) => [...text.matchAll(/OpCapability (\w+)/g)].map(([, name]) => name).sort();

async function runWritten(source, bindings, options = {}) {
  await written(source);
  const bytes = await translate(source, { to: 'spirv' });
  const program = await compile(bytes, { backend: 'interpreter', cache: false, ...options });
  await program.kernel().run(bindings, { workgroups: [1] });
}

const kernel = (declarations, body) => `${declarations}
  @group(0) @binding(0) var<storage, read_write> data: array<i32>;
  @compute @workgroup_size(1) fn main() { ${body} }`;

withTools('the SPIR-V writer', () => {
  test('asks for no more than it uses, and keeps the names', async () => {
    const text = await written(
      kernel(
        'struct Größe { weight: i32 } fn twice(item: Größe) -> i32 { return item.weight * 2; }',
        'var total = twice(Größe(data[0])); data[0] = total;',
      ),
    );
    expect(text).toContain('Version: 1.0');
    expect(capabilitiesOf(text)).toEqual(['Shader']);
    for (const name of ['Größe', 'weight', 'twice', 'item', 'total', 'data']) expect(text).toContain(`"${name}"`);
  });

  test('takes version 1.3 for subgroups', async () => {
    const source = kernel('enable subgroups;', 'data[0] = subgroupExclusiveAdd(data[1]) + quadSwapY(data[2]);');
    const text = await written(source, { environment: 'vulkan1.1' });
    expect(text).toContain('Version: 1.3');
    expect(text).toMatch(/OpGroupNonUniformIAdd %int %uint_3 ExclusiveScan/);
    expect(text).toMatch(/OpGroupNonUniformQuadSwap %int %uint_3 %\w+ %uint_1/);
  });

  test('copies arrays and structs between buffers and variables, and leaves the padding', async () => {
    const source = `
      struct Item { @size(8) key: i32, rest: array<i32, 2> }
      @group(0) @binding(0) var<storage, read_write> items: array<Item, 2>;
      @compute @workgroup_size(1) fn main() { let all = items; items = array(all[1], all[0]); }`;
    const items = Int32Array.of(1, -1, 2, 3, 4, -2, 5, 6);
    await runWritten(source, { items });
    expect([...items]).toEqual([4, -1, 5, 6, 1, -2, 2, 3]);
  });

  test('keeps continuing parts, short circuits and pointers to parts', async () => {
    const source = kernel(
      'fn bump(p: ptr<function, i32>) { *p += 10; }',
      `var sums = array(0, 0); var i = 0;
       loop {
         switch i { case 1, 3: { continue; } default: {} }
         if i > 0 && data[0] > 0 { bump(&sums[i / 4]); }
         continuing { i++; break if i == 7; }
       }
       data[0] = sums[0]; data[1] = sums[1];`,
    );
    const data = Int32Array.of(1, 0);
    await runWritten(source, { data });
    expect([...data]).toEqual([10, 30]);
  });

  test('indexes arrays and matrices that are values', async () => {
    const source = kernel(
      'const TABLE = array(5, 6, 7); fn pick(m: mat2x2f, i: i32) -> f32 { return m[i].y; }',
      `for (var i = 0; i < 2; i++) {
         let pair = array(data[i], i * 100);
         data[i] = pair[i] + TABLE[i + 1] + i32(pick(mat2x2f(0, 10, 0, 20), i));
       }`,
    );
    const data = Int32Array.of(1, 2);
    await runWritten(source, { data });
    expect([...data]).toEqual([17, 127]);
  });

  test('makes specialisation constants of overrides', async () => {
    const source = `
      @id(0) override gain: i32 = 3;
      override width: i32 = 2;
      var<workgroup> tile: array<i32, width * 2>;
      @group(0) @binding(0) var<storage, read_write> data: array<i32>;
      @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) i: u32) { data[i] = gain + tile[i]; }`;
    expect(await written(source)).toMatch(/OpDecorate %width SpecId 1/);
    const data = new Int32Array(4);
    await runWritten(source, { data }, { constants: { 0: 7, 1: 3 } });
    expect([...data]).toEqual([7, 7, 7, 0]);
  });

  test('gives each of several entry points its own workgroup size', async () => {
    const text = await written(`override n = 4u;
      @compute @workgroup_size(n) fn a() {} @compute @workgroup_size(2) fn b() {}`);
    expect(text).toContain('%a LocalSize 4 1 1');
    expect(text).not.toContain('WorkgroupSize');
  });

  test('keeps row-major matrices, strides and narrow scalars', async () => {
    const text = await fromGlsl(
      glsl({
        type: 'float',
        extensions: ['EXT_shader_explicit_arithmetic_types'],
        declarations: `layout(binding = 1, std140, row_major) uniform U { layout(offset = 32) mat3x2 m[2]; int8_t b; } u;`,
        body: 'data.v[0] = u.m[1][2].y + float(u.b) + float(int64_t(data.v[1]) - 5000000000l);',
      }),
    );
    for (const part of ['0 Offset 32', '0 RowMajor', '0 MatrixStride 16', 'ArrayStride 32', '%long 5000000000'])
      expect(text).toContain(part);
    expect(capabilitiesOf(text)).toEqual(['Int64', 'Int8', 'Shader', 'UniformAndStorageBuffer8BitAccess']);
  });

  test("demotes on WGSL's discard, and clamps the depth", async () => {
    const text = await written(`
      @fragment fn main(@location(0) x: f32, @builtin(sample_mask) mask: u32) -> @builtin(frag_depth) f32 {
        if mask == 0 { discard; }
        return dpdxFine(x);
      }`);
    for (const part of ['OpDemoteToHelperInvocation', 'DepthReplacing', 'NClamp', 'OpDPdxFine'])
      expect(text).toContain(part);
  });

  test("writes WGSL's texture builtins", async () => {
    const text = await written(`
      @group(0) @binding(0) var layers: texture_depth_2d_array;
      @group(0) @binding(1) var compare: sampler_comparison;
      @group(0) @binding(2) var video: texture_external;
      @group(0) @binding(3) var linear: sampler;
      @group(0) @binding(4) var image: texture_storage_2d<rg32float, write>;
      fn frame(t: texture_external, at: vec2f) -> vec4f { return textureSampleBaseClampToEdge(t, linear, at); }
      @fragment fn main(@location(0) at: vec2f) {
        let lit = textureSampleCompareLevel(layers, compare, at, textureNumLayers(layers) - 1, 0.5, vec2(1, -1));
        textureStore(image, textureDimensions(layers), frame(video, at) * lit);
      }`);
    expect(text).toMatch(/OpImageSampleDrefExplicitLod .* %float_0_5 Lod\|ConstOffset %float_0/);
    expect(text).toContain('OpTypeImage %float 2D 0 0 0 2 Rg32f');
    expect(capabilitiesOf(text)).toEqual(['ImageQuery', 'Shader', 'StorageImageExtendedFormats']);
  });

  test("keeps GLSL's fragment modes, coherence, memory barriers and discard", async () => {
    const source = `#version 450
      layout(early_fragment_tests) in;
      layout(depth_greater) out float gl_FragDepth;
      layout(binding = 0, r32ui) coherent uniform uimage2D counts;
      void main() {
        if (imageAtomicAdd(counts, ivec2(0), 1u) > 3u) discard;
        memoryBarrierImage();
        gl_FragDepth = 1.0;
      }`;
    const text = await fromGlsl(source, 'fragment');
    for (const part of ['EarlyFragmentTests', 'DepthGreater', '%counts Coherent', 'OpKill', 'OpImageTexelPointer'])
      expect(text).toContain(part);
    expect(text).toContain(`OpMemoryBarrier %uint_1 %uint_${0x808}`);
  });

  test('makes the buffers coherent that a storage barrier orders', async () => {
    expect(await written(kernel('', 'data[0] = 1; storageBarrier();'))).toContain('%data Coherent');
  });

  test('leaves out the builtin outputs that a vertex shader never writes', async () => {
    const text = await fromGlsl('#version 450\nvoid main() { gl_Position = vec4(1); }', 'vertex');
    expect(capabilitiesOf(text)).toEqual(['Shader']);
    expect(text).not.toContain('BuiltIn PointSize');
  });

  test('exports the functions of a module without entry points', async () => {
    const text = await written('fn half(x: f32) -> f32 { return x / 2; }', { environment: 'spv1.0' });
    expect(text).toContain('LinkageAttributes "half" Export');
  });

  test("refuses what was read by the CPU's subgroup size", async () => {
    const source = glsl({
      extensions: ['KHR_shader_subgroup_clustered'],
      body: 'data.v[0] = subgroupClusteredAdd(1u, 4);',
    });
    await expect(translate(bytesOf(source), { to: 'spirv' })).rejects.toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining('clustered'),
    });
  });
});
