import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { describe, expect, test } from 'vitest';
import { translate } from '../../src/api/index.ts';
import { read } from '../cases/cases.js';
import { hasSpirvTools } from '../support/spirv.js';
import { roundTrip } from './meaning/doors.js';

const hlsl = (source, options) => translate(source, { to: 'hlsl', ...options });

const DRAWING = `
  enable clip_distances;
  struct Varyings {
    @builtin(position) position: vec4f,
    @location(1) @interpolate(flat) layer: u32,
    @location(0) @interpolate(linear, centroid) uv: vec2f,
  }
  struct Clipped { @builtin(position) position: vec4f, @builtin(clip_distances) clip: array<f32, 5> }
  struct Shaded { @location(2) colour: vec4f, @builtin(frag_depth) depth: f32 }
  @group(0) @binding(0) var<uniform> view: mat3x4f;
  @group(1) @binding(0) var layers: texture_2d_array<f32>;
  @group(1) @binding(1) var filtering: sampler;
  @group(1) @binding(2) var shadows: texture_depth_2d;
  @group(1) @binding(3) var nearer: sampler_comparison;
  @group(2) @binding(5) var counts: texture_storage_2d<r32uint, read_write>;

  @vertex fn place(@location(0) at: vec3f, @builtin(instance_index) instance: u32) -> Varyings {
    return Varyings(view * at, instance, at.xy);
  }
  @vertex fn cut(@location(0) at: vec4f) -> Clipped { return Clipped(at, array(1, 2, 3, 4, at.x)); }
  @fragment fn shade(given: Varyings) -> Shaded {
    let texel = textureSample(layers, filtering, given.uv, given.layer, vec2(1, -1));
    let lit = textureSampleCompare(shadows, nearer, given.uv, given.position.w);
    let size = textureDimensions(layers, 1);
    textureStore(counts, size, textureLoad(counts, size) + textureNumLayers(layers));
    return Shaded(texel * lit + textureGather(2, layers, filtering, given.uv, 0), textureLoad(shadows, size, 3));
  }`;

test('gives inputs and outputs their semantics, in order of location', async () => {
  const text = await hlsl(DRAWING);
  expect(text).toMatch(
    /float2 uv : TEXCOORD0;\s+nointerpolation uint layer : TEXCOORD1;\s+float4 position : SV_Position;/,
  );
  expect(text).toContain('noperspective centroid float2 uv : TEXCOORD0');
  expect(text).toContain('uint instance : SV_InstanceID');
  expect(text).toMatch(/float4 colour : SV_Target2;\s+float depth : SV_Depth;/);
  expect(text).toMatch(/float4 clip\w* : SV_ClipDistance0;\s+float clip\w* : SV_ClipDistance1;/);
  expect(text).toContain('1.0f / position.w');
});

test('puts a layer or a level in with the coordinates', async () => {
  const text = await hlsl(DRAWING, { entry: 'shade' });
  expect(text).toMatch(/layers\.Sample\(filtering, float3\([\w.]*uv, float\([\w.]*layer\)\), int2\(1, -1\)\)/);
  expect(text).toContain('layers.GatherBlue(');
  expect(text).toContain('shadows.Load(int3(int2(size), 3)).x');
});

test('tells the register of each binding, and of the count of workgroups that it adds', async () => {
  let places;
  const source = `
    @group(0) @binding(3) var<storage> given: array<vec3u>;
    @group(2) @binding(1) var<storage, read_write> sums: array<u32>;
    @compute @workgroup_size(1) fn main(@builtin(num_workgroups) count: vec3u) { sums[0] = given[1].y + count.z; }`;
  const text = await hlsl(source, { onBindings: (bindings) => (places = bindings) });
  expect(places.map(({ from, to }) => [from, to])).toEqual([
    [
      { group: 0, binding: 3 },
      { name: 'given', group: 0, binding: 3, table: 't' },
    ],
    [
      { group: 2, binding: 1 },
      { name: 'sums', group: 2, binding: 1, table: 'u' },
    ],
    ['added', { name: 'num_workgroups', group: 0, binding: 4, table: 'b' }],
  ]);
  expect(text).toContain('ByteAddressBuffer given : register(t3);');
  expect(text).toContain('RWStructuredBuffer<uint> sums : register(u1, space2);');
  expect(text).toContain('sums[0] = given.Load(20u) + num_workgroups.z;');
});

test('no function returns an array', async () => {
  const source = read('lanes/array-results.wgsl');
  const returning = [...source.matchAll(/fn (\w+)\([^{]*-> array</g)].map(([, name]) => name);
  const text = await hlsl(source);
  const headers = text.split('\n').filter((line) => /^\w.*\(.*\{$/.test(line));
  expect(returning).not.toHaveLength(0);
  for (const name of returning)
    expect(text).toMatch(new RegExp(`^void ${name}\\w*\\(.*\\bout \\w+ \\w+(\\[\\d+\\])+\\) \\{$`, 'm'));
  for (const header of headers) expect(header).toMatch(/^(\w+ \w+\(.*\)|cbuffer .*) \{$/);
  expect(text).not.toContain('typedef');
});

test('writes halves and wave operations', async () => {
  const text = await hlsl(`
    enable f16;
    enable subgroups;
    @group(0) @binding(0) var<storage, read_write> data: array<vec2h>;
    @compute @workgroup_size(8) fn main(@builtin(subgroup_invocation_id) lane: u32) {
      data[lane] = subgroupExclusiveAdd(data[lane]) * 0.5;
    }`);
  expect(text).toMatch(/data\.Store<float16_t2>\(.* \* 4u, /);
  expect(text).toMatch(/WavePrefixSum\(data\.Load<float16_t2>\(.*\)\) \* 0\.5h/);
  expect(text).toContain('WaveGetLaneIndex()');
});

describe.skipIf(!hasSpirvTools)('with glslang (needs glslang and SPIRV-Tools)', () => {
  function expectAccepted(input, stage, entry) {
    const flags = ['--stdin', '-D', '-V', '-S', stage, '-e', entry, '-o', devNull];
    const { status, stdout } = spawnSync('glslangValidator', flags, { input, encoding: 'utf8' });
    expect(status, stdout).toBe(0);
  }

  test('distances come into a fragment stage as an array', async () => {
    const source = `#version 450
      in float gl_ClipDistance[2];
      layout(location = 0) out float colour;
      void main() { colour = gl_ClipDistance[1]; }`;
    const text = await hlsl(source, { language: 'glsl', stage: 'fragment' });
    expect(text).toContain('float clip_distances[2] = { ClipDistance.x, ClipDistance.y };');
    expectAccepted(text, 'frag', 'main');
  });

  test.each([
    ['place', 'vert'],
    ['cut', 'vert'],
    ['shade', 'frag'],
  ])('%s is accepted', async (entry, stage) => {
    expectAccepted(await hlsl(DRAWING), stage, entry);
  });

  async function run(source, array) {
    await (
      await roundTrip('hlsl')({ source })
    )([{ binding: 0, array }], { workgroups: [1] });
    return [...array];
  }

  test('signed atomics in a raw buffer compare with their signs', async () => {
    const source = `
      struct Extremes { least: atomic<i32>, most: atomic<i32>, old: i32 }
      @group(0) @binding(0) var<storage, read_write> value: Extremes;
      @compute @workgroup_size(1) fn main() { value.old = atomicMin(&value.least, -4); atomicMax(&value.most, 2); atomicAdd(&value.most, -1); }`;
    expect(await run(source, Int32Array.of(3, -7, 0))).toEqual([-4, 1, 3]);
  });

  test('a buffer that is no plain list knows its length, and holds vectors and atomics', async () => {
    const source = `
      struct Padded { least: atomic<i32>, items: array<vec3i> }
      @group(0) @binding(0) var<storage, read_write> size: Padded;
      @compute @workgroup_size(1) fn main() {
        size.items[1] = size.items[1].zxy;
        atomicMin(&size.least, -i32(arrayLength(&size.items)));
      }`;
    const data = Int32Array.of(1, 9, 9, 9, 0, 0, 0, 9, 4, 5, 6, 9);
    expect(await run(source, data)).toEqual([-2, 9, 9, 9, 0, 0, 0, 9, 6, 4, 5, 9]);
  });

  test('matrices multiply the right way round, and a remainder has the sign of its dividend', async () => {
    const source = `
      @group(0) @binding(0) var<storage, read_write> data: array<f32>;
      @compute @workgroup_size(1) fn main() {
        let m = mat2x3f(data[0], 2, 3, 4, 5, 6);
        let column = m * vec2(1, 10);
        let row = vec3f(1, 10, 100) * m;
        data[0] = column.z;
        data[1] = row.y;
        data[2] = (m * mat2x2f(1, 2, 3, 4))[1][0];
        data[3] %= 4;
      }`;
    expect(await run(source, Float32Array.of(1, 0, 0, -7))).toEqual([63, 654, 19, -3]);
  });

  test("GLSL's precise keeps a product apart from its sum", async () => {
    const source = `#version 450
      layout(binding = 0) buffer Data { float x, y; };
      void main() { precise float sum = x * y + y; x = sum; }`;
    expect(await hlsl(source, { language: 'glsl' })).toMatch(/precise float \w+ = \w+ \* \w+;/);
  });

  test('a double is not silently given the root of a float', async () => {
    const source = `#version 450
      layout(binding = 0) buffer Data { double x; };
      void main() { x = sqrt(x); }`;
    await expect(hlsl(source, { language: 'glsl' })).rejects.toMatchObject({
      code: 'unsupported',
      diagnostics: [{ line: 3 }],
    });
  });
});
