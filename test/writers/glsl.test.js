import { expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { withTools } from '../spirv/support.js';

const write = (source, options) => translate(source, { to: 'glsl', ...options });
const extensionsOf = (glsl) => [...glsl.matchAll(/^#extension (\w+)/gm)].map(([, name]) => name);

/** The output, once glslang has compiled it. */
async function accepted(source, stage, options) {
  const glsl = await write(source, options);
  await compile(glsl, { language: 'glsl', stage });
  return glsl;
}

const SAXPY = `
  struct Params { n: u32, a: f32 }
  @group(0) @binding(0) var<uniform> params: Params;
  @group(1) @binding(2) var<storage> x: array<f32>;
  @group(1) @binding(3) var<storage, read_write> y: array<f32>;
  @compute @workgroup_size(64) fn saxpy(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= params.n) { return; }
    y[id.x] += params.a * x[id.x];
  }`;

test('a plain kernel needs no extension, and says where its bindings went', async () => {
  let places;
  const glsl = await write(SAXPY, { onBindings: (bindings) => (places = bindings) });
  expect(extensionsOf(glsl)).toEqual([]);
  expect(glsl).toContain('layout(local_size_x = 64) in;');
  expect(glsl).toContain('layout(set = 1, binding = 2, std430) readonly buffer');
  expect(glsl).toContain('params.a * x[gl_GlobalInvocationID.x]');
  expect(places).toHaveLength(3);
});

test('several entry points are listed, and one must be named', async () => {
  const source = '@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(2) fn b() {}';
  await expect(write(source)).rejects.toThrow("'a', 'b'");
  expect(await write(source, { entry: 'b' })).toContain('local_size_x = 2');
});

test('a set that glslang cannot number is refused at its line', async () => {
  const source =
    '\n@group(100) @binding(0) var<storage, read_write> x: f32;\n@compute @workgroup_size(1) fn f() { x = 1; }';
  await expect(write(source)).rejects.toMatchObject({ code: 'unsupported', diagnostics: [{ line: 2 }] });
});

withTools('written GLSL', () => {
  async function run(source, bindings, options) {
    const program = await compile(await write(source), { language: 'glsl', ...options });
    await program.kernel().run(bindings, { workgroups: [1] });
  }

  test('keeps the bits of halves, and the meaning of what GLSL leaves undefined or spells apart', async () => {
    const source = `enable f16;
      @group(0) @binding(0) var<storage, read_write> data: array<i32>;
      @compute @workgroup_size(1) fn main() {
        let sample = data[0];
        var mix: array<i32, 100>;
        let flags = (vec2(sample) < vec2(0, -9)) | vec2(false);
        let pair = vec2(0.3h, f16(data[1]));
        data[0] = sample % 4;
        data[2] = sample / data[1];
        data[3] = bitcast<i32>(pair);
        data[4] = select(vec2(1), vec2(2), !flags).y + mix[99];
        data[5] = frexp(f32(sample)).exp;
        data[6] = extractBits(sample, u32(30 + data[1]), 8);
      }`;
    const data = new Int32Array([-7, 0, 0, 0, 0, 0, 0]);
    await run(source, { '0:0': data });
    expect([...data]).toEqual([-3, 0, -7, 0x34cd, 2, 3, -1]);
  });

  test('overrides are specialisation constants', async () => {
    const source = `
      @id(7) override width = 2u;
      override gain = 1.5;
      @group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
      @compute @workgroup_size(width) fn main() { atomicSub(&total, u32(gain * 2)); }`;
    const total = new Uint32Array([100]);
    await run(source, { '0:0': total }, { constants: { 7: 5, 0: 4 } });
    expect(total[0]).toBe(60);
  });

  test('a workgroup size that the code reads can still be specialised', async () => {
    const source = `#version 450
      layout(local_size_x_id = 3) in;
      layout(binding = 0) buffer Data { uint total; };
      void main() { atomicAdd(total, gl_WorkGroupSize.x); }`;
    const program = await compile(await write(source, { language: 'glsl' }), { language: 'glsl', constants: { 3: 6 } });
    const total = new Uint32Array(1);
    await program.kernel().run({ '0:0': total }, { workgroups: [1] });
    expect(total[0]).toBe(36);
  });

  test('samples, gathers, loads and stores', async () => {
    const source = `
      @group(0) @binding(0) var layers: texture_2d_array<f32>;
      @group(0) @binding(1) var shadow: texture_depth_cube;
      @group(0) @binding(2) var video: texture_external;
      @group(0) @binding(3) var image: texture_storage_2d<rgba16sint, write>;
      @group(0) @binding(4) var linear: sampler;
      @group(0) @binding(5) var nearer: sampler_comparison;
      fn put(to: texture_storage_2d<rgba16sint, write>) { textureStore(to, vec2u(1), vec4(2)); }
      @fragment fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) layer: u32) -> @location(0) vec4f {
        put(image);
        return textureSampleBias(layers, linear, uv, layer, 0.5, vec2(1, 2))
          + textureGather(2, layers, linear, uv, layer) * f32(textureNumLayers(layers))
          + textureSampleCompareLevel(shadow, nearer, uv.xyx, 0.25) * textureSample(shadow, linear, uv.xyx)
          + textureSampleBaseClampToEdge(video, linear, uv) + textureLoad(layers, vec2(0), layer, 1);
      }`;
    const glsl = (await accepted(source, 'fragment')).replace(/,\s+/g, ', ');
    expect(extensionsOf(glsl)).toEqual(['GL_EXT_samplerless_texture_functions']);
    expect(glsl).toContain('textureOffset(sampler2DArray(layers, linear), vec3(uv, layer), ivec2(1, 2), 0.5)');
    expect(glsl).toContain('samplerCubeShadow(shadow, nearer), vec4(uv.xyx, 0.25)');
    expect(glsl).toContain('rgba16i) uniform writeonly iimage2D image;');
    expect(glsl).toContain('layout(location = 1) flat in uint layer;');
  });

  test("a vertex stage's builtins take GLSL's types", async () => {
    const source = `enable clip_distances;
      struct Out {
        @builtin(position) @invariant position: vec4f,
        @builtin(clip_distances) clip: array<f32, 2>,
        @location(3) @interpolate(linear, centroid) shade: f32,
      }
      @vertex fn main(@builtin(vertex_index) index: u32) -> Out { return Out(vec4f(), array(1, 2), f32(index)); }`;
    const glsl = await accepted(source, 'vertex');
    for (const text of [
      'invariant gl_Position;',
      'out float gl_ClipDistance[2];',
      'noperspective centroid out',
      'uint(gl_VertexIndex)',
    ])
      expect(glsl).toContain(text);
  });

  test("GLSL's inputs and outputs are used in place, and start at zero where that could be seen", async () => {
    const source = `#version 450
      layout(location = 0) in vec4 corner;
      layout(location = 0) out Shading { vec2 uv; float fog; } shading;
      void shade() { shading.uv.x = corner.y; }
      void main() { gl_Position = corner; shading.fog = 1.0; shade(); }`;
    const glsl = await accepted(source, 'vertex', { language: 'glsl', stage: 'vertex' });
    expect(glsl).toContain('void shade() {\n  shading_uv.x = corner.y;\n}');
    expect(glsl).toContain(
      '{\n  shading_uv = vec2(0.0);\n  gl_Position = corner;\n  shading_fog = 1.0;\n  shade();\n}',
    );
    expect(glsl).not.toContain('PointSize');
  });

  test('arrays of blocks that share a binding stay apart, and an array of inputs is interpolated', async () => {
    const source = `#version 450
      layout(binding = 0) buffer A { float x; } a[2];
      layout(binding = 0) buffer B { uvec2 x; } b[2];
      layout(location = 0) in float weights[2];
      void main() { a[1].x = interpolateAtCentroid(weights[1]); b[0].x.y = 1u; }`;
    const glsl = await accepted(source, 'fragment', { language: 'glsl', stage: 'fragment' });
    expect(glsl).toContain('interpolateAtCentroid(weights[1])');
    expect(glsl).toContain('b[0].x.y = 1u;');
  });

  test('push constants, arrays of blocks, row-major matrices and subgroups survive from GLSL', async () => {
    const source = `#version 450
      #extension GL_KHR_shader_subgroup_arithmetic : require
      layout(push_constant) uniform Push { layout(offset = 16, row_major) mat2 turn; } push;
      layout(binding = 1) buffer Data { vec2 point; } data[2];
      void main() { data[1].point = subgroupInclusiveAdd(push.turn * data[0].point); }`;
    const glsl = await accepted(source, 'compute', { language: 'glsl' });
    expect(extensionsOf(glsl)).toEqual(['GL_KHR_shader_subgroup_arithmetic']);
    expect(glsl).toContain('layout(offset = 16, row_major) mat2 turn;');
    expect(glsl).toContain('data[1].point = subgroupInclusiveAdd(push.turn * data[0].point);');
  });
});
