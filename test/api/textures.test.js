import { describe, expect, test } from 'vitest';
import { alloc, compile, explain, free } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

const HALVE = `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @group(0) @binding(1) var blend: sampler;
  @group(0) @binding(2) var half: texture_storage_2d<rgba8unorm, write>;
  fn at(uv: vec2f, level: f32) -> f32 { return textureSampleLevel(source, blend, uv, level).r; }
  fn implicit(uv: vec2f) -> vec4f { return textureSample(source, blend, uv); }
  @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
    let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(half));
    textureStore(half, id.xy, textureSampleLevel(source, blend, uv, 0));
  }`;

const counting = (Type, length, step = 1) => Type.from({ length }, (_, index) => index * step);
const glsl = (text) => spirvOf(`#version 450\n${text}`);
const bytesOf = (words) => new Uint8Array(words.buffer);

describe.each(['interpreter', 'wasm', ...(hasLlvm ? ['llvm'] : [])])('on %s', (backend) => {
  test('a kernel filters one array into another', async () => {
    const source = { data: counting(Uint8Array, 12, 4), width: 6, height: 2, format: 'r8unorm' };
    const half = { data: alloc(Uint8Array, 12), width: 3, height: 1 };
    const kernel = (await compile(HALVE, { backend })).kernel();
    await kernel.run({ source, blend: { magFilter: 'linear', minFilter: 'linear' }, half }, { workgroups: 1 });
    expect([...half.data]).toEqual([14, 0, 0, 255, 22, 0, 0, 255, 30, 0, 0, 255]);
    free(half.data);
  });

  test('a function reads levels under map and call', async () => {
    const at = (await compile(HALVE, { backend })).function('at');
    const source = { data: counting(Float32Array, 8), width: 3, height: 2, mipLevelCount: 2, format: 'r32float' };
    source.data = source.data.subarray(1);
    const bindings = { source, blend: { addressModeU: 'repeat', mipmapFilter: 'linear' } };
    const inputs = { uv: Float32Array.of(0.1, 0.1, 1.5, 0.9, 0.1, 0.1), level: Float32Array.of(0, 0, 0.5) };
    expect([...(await at.map(inputs, { bindings }))]).toEqual([1, 5, 4]);
    expect(at.call({ uv: [0, 0], level: 1 }, { bindings })).toBe(7);
  });

  test('layers, slices and samples follow each other within a level', async () => {
    const program = await compile(
      `@group(0) @binding(0) var layers: texture_2d_array<u32>;
       @group(0) @binding(1) var slices: texture_3d<u32>;
       @group(0) @binding(2) var samples: texture_multisampled_2d<u32>;
       fn f() -> vec3u {
         return vec3u(textureLoad(layers, vec2(0), 2, 1).r, textureLoad(slices, vec3(0, 0, 1), 1).r, textureLoad(samples, vec2(1, 0), 3).r);
       }`,
      { backend },
    );
    const texture = (length, shape) => ({ data: counting(Uint8Array, length), format: 'r8uint', width: 2, ...shape });
    const bindings = {
      layers: texture(9, { depthOrArrayLayers: 3, mipLevelCount: 2 }),
      slices: texture(10, { depthOrArrayLayers: 4, mipLevelCount: 2 }),
      samples: texture(8, { sampleCount: 4 }),
    };
    expect(program.function('f').call({}, { bindings })).toEqual([8, 9, 7]);
  });

  describe.skipIf(!hasSpirvTools)('SPIR-V (needs glslang and SPIRV-Tools)', () => {
    test('has atomics on texels', async () => {
      const source = glsl(`
        layout(local_size_x = 16) in;
        layout(binding = 0, r32i) uniform iimage2D counts;
        layout(binding = 1, r32f) uniform image1D swapped;
        void main() {
          int i = int(gl_GlobalInvocationID.x);
          imageAtomicAdd(counts, ivec2(i % 4, 0), i);
          imageAtomicMin(counts, ivec2(0, 1), -i);
          imageAtomicCompSwap(counts, ivec2(1, 1), 0, 7);
          imageAtomicCompSwap(counts, ivec2(2, 1), 1, 7);
          if (i == 0) imageAtomicExchange(swapped, 1, imageAtomicExchange(swapped, 0, 2.5));
        }`);
      const counts = { data: new Int32Array(6), width: 3, height: 2 };
      const swapped = { data: Float32Array.of(-1.5, 0), width: 2 };
      await (await compile(bytesOf(source), { backend })).kernel().run({ counts, swapped }, { workgroups: 2 });
      expect([...counts.data, ...swapped.data]).toEqual([112, 120, 128, -31, 7, 0, 2.5, -1.5]);
    });

    test('has combined samplers, arrays of them, and images without a format', async () => {
      const source = glsl(`
        layout(binding = 0) uniform sampler2D pair[2];
        layout(binding = 1) uniform writeonly image1DArray target;
        void main() {
          vec4 projected = textureProjLod(pair[0], vec3(2.5, 0, 2), 0);
          vec4 fetched = texelFetchOffset(pair[1], ivec2(0), 0, ivec2(1, 0));
          imageStore(target, ivec2(0, 1), vec4(projected.r, fetched.r, imageSize(target)));
        }`);
      const row = (...values) => ({ data: Float32Array.from(values), width: 2, format: 'r32float' });
      const pair = [{ ...row(1, 2), sampler: { addressModeU: 'repeat' } }, row(3, 4)];
      const target = { data: new Float32Array(8), width: 1, depthOrArrayLayers: 2, format: 'rgba32float' };
      const kernel = (await compile(bytesOf(source), { backend })).kernel();
      await kernel.run({ pair, target }, { workgroups: 1 });
      expect([...target.data]).toEqual([0, 0, 0, 0, 1, 4, 1, 2]);
      const integers = { data: new Uint8Array(4), width: 1, format: 'rgba8uint' };
      await expect(kernel.run({ pair, target: integers }, { workgroups: 1 })).rejects.toThrow('cannot hold rgba8uint');
      await expect(kernel.run({ pair: [pair[0]], target }, { workgroups: 1 })).rejects.toThrow('an array of as many');
    });
  });
});

const pixel = () => ({ data: new Uint8Array(4), width: 1 });

test.each([
  [{ source: { ...pixel(), height: 2 } }, 'is 1×2 of rgba8unorm, which takes 8 bytes, and its data has 4'],
  [{ source: { ...pixel(), width: undefined } }, "needs 'width'"],
  [{ source: { ...pixel(), width: 0.5 } }, "needs 'width' to be a whole number"],
  [{ source: { ...pixel(), mipLevelCount: 2 } }, "needs 'mipLevelCount' to be 1"],
  [{ source: { ...pixel(), depthOrArrayLayers: 2 } }, "needs 'depthOrArrayLayers' to be 1"],
  [{ source: { ...pixel(), levels: 1 } }, "has no field 'levels'"],
  [{ source: { ...pixel(), format: 'bc1-rgba-unorm' } }, 'an uncompressed format'],
  [{ source: { ...pixel(), format: 'r32uint' } }, 'cannot hold r32uint'],
  [{ source: { ...pixel(), data: new Float32Array(1) } }, 'cannot take the given Float32Array'],
  [{ source: { ...pixel(), data: [0, 0, 0, 0] } }, "needs 'data' to be a typed array"],
  [{ half: { ...pixel(), format: 'r32float' } }, "'rgba8unorm', as the shader declares"],
  [{ blend: { magFilter: 'cubic' } }, 'one of nearest, linear'],
  [{ blend: { lodMinClamp: 2, lodMaxClamp: 1 } }, "needs 'lodMaxClamp' to be a number of at least 2"],
  [{ blend: 'linear' }, "the sampler 'blend' must be an object"],
])('a wrong binding is refused: %#', async (wrong, message) => {
  const bindings = { source: pixel(), blend: {}, half: pixel(), ...wrong };
  const running = (await compile(HALVE)).kernel().run(bindings, { workgroups: 1 });
  await expect(running).rejects.toMatchObject({ code: 'invalid-binding', message: expect.stringContaining(message) });
});

test('a function cannot find a level from derivatives', async () => {
  const program = await compile(HALVE);
  expect(() => program.function('implicit')).toThrow("'textureSample' needs a fragment stage");
});

test('code can be shown and explained with nothing bound', async () => {
  expect(WebAssembly.validate((await compile(HALVE, { math: 'strict' })).kernel().emit('wasm'))).toBe(true);
  const [{ accesses }] = (await explain(HALVE)).entryPoints;
  expect(accesses).toContainEqual(expect.objectContaining({ variable: 'source', kind: 'scattered' }));
});

test.each([Uint8Array, DataView])('texels in a detached view are refused by name (%#)', async (View) => {
  const data = new View(new ArrayBuffer(4));
  structuredClone(data.buffer, { transfer: [data.buffer] });
  const kernel = (await compile(HALVE)).kernel();
  const bindings = { source: { data, width: 1 }, blend: {}, half: pixel() };
  await expect(kernel.run(bindings, { workgroups: 1 })).rejects.toThrow("the array for 'source' is detached");
});
