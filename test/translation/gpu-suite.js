/** What the `gpu` back end must do on any device. `requestDevice(descriptor)` gives a new one each time. */
import { beforeAll, afterAll, describe, expect, test, vi } from 'vitest';
import { alloc, compile, free } from '../../src/api/index.ts';
import { hasSpirvTools } from '../support/spirv.js';

const SAXPY = `
  struct Params { n: u32, a: f32 }
  @group(0) @binding(0) var<uniform> params: Params;
  @group(7) @binding(3) var<storage> x: array<f32>;
  @group(1) @binding(0) var<storage, read_write> y: array<f32>;
  override bias = 0.0;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < params.n) { y[id.x] += params.a * x[id.x] + bias; }
  }`;
const saxpyBindings = () => ({ params: { n: 3, a: 2 }, x: Float32Array.of(1, 2, 3), y: Float32Array.of(10, 20, 30) });

const FUNCTIONS = `
  struct Hit { distance: f32, normal: vec3f, isInside: bool }
  @group(0) @binding(0) var<storage> table: array<u32>;
  fn scale(v: vec3f, gain: f32) -> vec3f { return v * gain; }
  fn hit(p: vec3f) -> Hit { return Hit(p.x, p.zyx, p.x < 2); }
  fn signed(hit: Hit, gain: f32) -> f32 { return select(gain, -gain, hit.isInside) * hit.distance; }
  fn lookUp(index: u32) -> u32 { return table[index]; }
  fn count(total: ptr<function, i32>, step: i32) { *total += step; }
  @fragment fn shade(@location(0) grey: f32) -> @location(0) vec4f { return vec4f(vec3f(grey), 1); }`;

const ONE = { workgroups: 1 };
const plain = (array) => Array.from(array);

export function testGpuBackEnd(requestDevice) {
  let device;
  beforeAll(async () => void (device = await requestDevice()));
  afterAll(() => device.destroy());
  const open = (source, options) => compile(source, { backend: 'gpu', device, ...options });
  const kernelOf = async (source, options) => (await open(source, options)).kernel();
  const functionOf = async (name) => (await open(FUNCTIONS)).function(name);

  describe('run', () => {
    test('takes any groups, constants, packed values and arrays in the heap', async () => {
      const bindings = { ...saxpyBindings(), x: alloc(Float32Array, 3).fill(4), y: [10, 20, 30] };
      const { outputs } = await (await kernelOf(SAXPY, { constants: { bias: 0.5 } })).run(bindings, ONE);
      free(bindings.x);
      expect(plain(outputs.y)).toEqual([18.5, 28.5, 38.5]);
    });

    test('reads zero and writes nothing out of bounds', async () => {
      const bindings = { params: { n: 64, a: 2 }, x: Float32Array.of(1), y: Float32Array.of(10, 20) };
      await (await kernelOf(SAXPY)).run(bindings, ONE);
      expect(plain(bindings.y)).toEqual([12, 20]);
    });

    test.each([0, 1, 2])('takes more workgroups along axis %i than one dispatch can', async (axis) => {
      const kernel = await kernelOf(`
        @group(0) @binding(0) var<storage, read_write> seen: array<vec3u>;
        @compute @workgroup_size(2, 2, 2) fn main(@builtin(workgroup_id) group: vec3u,
          @builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) total: vec3u,
          @builtin(local_invocation_index) index: u32) {
          if (index == 7) { seen[group[${axis}]] = vec3u(id[${axis}], total[${axis}], 1); }
        }`);
      const [seen, onProgress] = [new Uint32Array(4 * 70_000), vi.fn()];
      await kernel.run({ seen }, { workgroups: [1, 1, 1].with(axis, 70_000), onProgress });
      const wanted = (at) => [2 * (at >> 2) + 1, 70_000, 1, 0][at % 4];
      expect(seen.findIndex((value, at) => value !== wanted(at))).toBe(-1);
      expect(onProgress).toHaveBeenLastCalledWith(70_000, 70_000);
    });

    test('takes one array under two names, and arrays that overlap', async () => {
      const kernel = await kernelOf(`
        @group(0) @binding(0) var<storage> a: array<u32>;
        @group(0) @binding(1) var<storage, read_write> b: array<u32>;
        @compute @workgroup_size(1) fn main() { b[0] = 7; b[1] = a[0] + 10 * a[1] + 100 * arrayLength(&b); }`);
      const [same, shifted] = [Uint32Array.of(1, 2, 3), Uint32Array.of(1, 2, 3)];
      await kernel.run({ a: same, b: same }, ONE);
      await kernel.run({ a: shifted, b: shifted.subarray(1) }, ONE);
      expect([same, shifted].map(plain)).toEqual([
        [7, 327, 3],
        [1, 7, 271],
      ]);
    });

    test.each(['storage', 'uniform'])('takes more %s buffers than the device has bindings', async (space) => {
      const names = Array.from({ length: 20 }, (_, index) => `in${index}`);
      const kernel = await kernelOf(`
        ${names.map((name, index) => `@group(0) @binding(${index}) var<${space}> ${name}: u32;`).join('\n')}
        @group(1) @binding(0) var<storage, read_write> sum: u32;
        @compute @workgroup_size(1) fn main() { sum = ${names.join(' + ')}; }`);
      const bindings = Object.fromEntries(names.map((name, index) => [name, 2 ** index]));
      expect((await kernel.run({ ...bindings, sum: 0 }, ONE)).outputs).toEqual({ sum: 2 ** 20 - 1 });
    });

    test('finds the length of an array that does not end on a word', async () => {
      const capable = await requestDevice({ requiredFeatures: ['shader-f16'] });
      const source = `enable f16;
        @group(0) @binding(0) var<storage, read_write> halves: array<f16>;
        @compute @workgroup_size(1) fn main() { halves[2] = f16(arrayLength(&halves)); }`;
      const halves = new Uint8Array(6);
      await (await kernelOf(source, { device: capable })).run({ halves }, ONE);
      capable.destroy();
      expect(plain(halves)).toEqual([0, 0, 0, 0, 0x00, 0x42]);
      await expect((await kernelOf(source)).run({ halves }, ONE)).rejects.toThrow("needs the feature 'shader-f16'");
    });

    test.skipIf(!hasSpirvTools)('takes GLSL with push constants (needs glslang)', async () => {
      const source = `#version 450
        layout(push_constant) uniform Push { float gain; } push;
        layout(binding = 0) buffer Data { float values[]; } data;
        void main() { data.values[gl_GlobalInvocationID.x] *= push.gain; }`;
      const data = Float32Array.of(1, 2);
      await (await kernelOf(source, { language: 'glsl' })).run({ push: { gain: 3 }, data }, { workgroups: 2 });
      expect(plain(data)).toEqual([3, 6]);
    });

    test('makes one pipeline for many runs, in order, and destroys every buffer', async () => {
      const kernel = await kernelOf(SAXPY);
      const [made, destroyed] = [{ createComputePipelineAsync: 0, createBuffer: 0 }, vi.fn()];
      const counting = new Proxy(device, {
        get: (_, key) =>
          typeof device[key] !== 'function'
            ? device[key]
            : (...values) => {
                const result = device[key](...values);
                if (key in made) made[key]++;
                if (key === 'createBuffer') Object.defineProperty(result, 'destroy', { value: destroyed });
                return result;
              },
      });
      const [counted, bindings] = [await kernelOf(SAXPY, { device: counting }), saxpyBindings()];
      await Promise.all([counted, kernel, counted].map((each) => each.run(bindings, ONE)));
      expect(plain(bindings.y)).toEqual([16, 32, 48]);
      expect(made.createComputePipelineAsync).toBe(1);
      expect(destroyed).toHaveBeenCalledTimes(made.createBuffer);
    });
  });

  describe('map', () => {
    test('takes packed vectors and single values', async () => {
      const scaled = await (await functionOf('scale')).map({ v: Float32Array.of(1, 2, 3, 4, 5, 6), gain: 2 });
      expect(plain(scaled)).toEqual([2, 4, 6, 8, 10, 12]);
    });

    test('works in place on listed elements of a view', async () => {
      const array = Float32Array.from({ length: 12 }, (_, index) => index);
      const v = { array, offset: 1, stride: 4 };
      await (await functionOf('scale')).map({ v, gain: -1 }, { indices: Uint32Array.of(2, 0, 2), out: v });
      expect(plain(array)).toEqual([0, -1, -2, -3, 4, 5, 6, 7, 8, -9, -10, -11]);
    });

    test('takes a single value that holds a bool', async () => {
      const hit = { distance: 2, normal: [0, 0, 0], isInside: true };
      expect(plain(await (await functionOf('signed')).map({ hit, gain: Float32Array.of(1, 3) }))).toEqual([-2, -6]);
    });

    test('takes more views than the device has bindings', async () => {
      const names = Array.from({ length: 12 }, (_, index) => `v${index}`);
      const source = `fn sum(${names.map((name) => `${name}: vec3f`).join()}) -> vec3f { return ${names.join('+')}; }`;
      const view = () => ({ array: Float32Array.of(1, 2, 3, 0, 0, 4, 5, 6), offset: 0, stride: 5 });
      const sums = await (await open(source)).function().map(Object.fromEntries(names.map((name) => [name, view()])));
      expect(plain(sums)).toEqual([12, 24, 36, 48, 60, 72]);
    });

    test('gives a struct as an object of arrays', async () => {
      const result = await (await functionOf('hit')).map({ p: Float32Array.of(1, 2, 3, 4, 5, 6) });
      expect(Object.values(result).map(plain)).toEqual([
        [1, 4],
        [3, 2, 1, 6, 5, 4],
        [1, 0],
      ]);
    });

    test('takes bindings, pointers and entry points', async () => {
      const bindings = { table: Uint32Array.of(5, 6) };
      const found = await (await functionOf('lookUp')).map({ index: Uint32Array.of(1, 0, 9) }, { bindings });
      const { total } = await (await functionOf('count')).map({ total: Int32Array.of(1, 2), step: 5 });
      const colors = await (await functionOf('shade')).map({ grey: Float32Array.of(0, 0.5) });
      expect([found, total, colors].map(plain)).toEqual([
        [6, 5, 0],
        [6, 7],
        [0, 0, 0, 1, 0.5, 0.5, 0.5, 1],
      ]);
    });

    test('takes a graph that asks for its index', async () => {
      const graph = {
        version: 1,
        nodes: { at: { type: 'index' } },
        outputs: { result: { value: { node: 'at', socket: 'value' } } },
      };
      const result = await (await open(graph)).function().map({}, { count: 4, indices: { start: 1 } });
      expect(plain(result)).toEqual([0, 1, 2, 3]);
    });
  });

  describe('failures', () => {
    test('call says to use map', async () => {
      const scale = await functionOf('scale');
      expect(() => scale.call({ v: [1, 2, 3], gain: 1 })).toThrow('await map instead');
    });

    test('OpenCL and strict maths are refused', async () => {
      await expect(open('kernel void k() {}', { language: 'opencl' })).rejects.toThrow(
        "OpenCL cannot run on the 'gpu'",
      );
      await expect(open(SAXPY, { math: 'strict' })).rejects.toMatchObject({ code: 'unsupported' });
    });

    test('a binding that is too short is refused as on the CPU', async () => {
      const running = (await kernelOf(SAXPY)).run({ ...saxpyBindings(), params: new Uint8Array(4) }, ONE);
      await expect(running).rejects.toMatchObject({ code: 'invalid-binding' });
    });

    test("a limit of the device's is named", async () => {
      const wide = await kernelOf('@compute @workgroup_size(32, 32) fn main() {}');
      await expect(wide.run({}, ONE)).rejects.toThrow(
        "is 1024, and the device's maxComputeInvocationsPerWorkgroup is 256",
      );
      const x = new Float32Array(device.limits.maxStorageBufferBindingSize / 4 + 1);
      const running = (await kernelOf(SAXPY)).run({ ...saxpyBindings(), x }, ONE);
      await expect(running).rejects.toMatchObject({ code: 'limit-exceeded', message: expect.stringContaining("'x'") });
    });

    test('atomics in arrays that overlap are refused', async () => {
      const kernel = await kernelOf(`
        @group(0) @binding(0) var<storage> a: array<f32>;
        @group(0) @binding(1) var<storage, read_write> b: array<atomic<u32>>;
        @compute @workgroup_size(1) fn main() { atomicAdd(&b[0], u32(a[1])); }`);
      const bytes = new Uint8Array(8);
      await expect(kernel.run({ a: bytes, b: bytes }, ONE)).rejects.toMatchObject({ code: 'unsupported' });
    });

    test('a signal ends the run and leaves the arrays alone', async () => {
      const [controller, bindings] = [new AbortController(), saxpyBindings()];
      const options = { workgroups: 70_000, signal: controller.signal, onProgress: () => controller.abort() };
      await expect((await kernelOf(SAXPY)).run(bindings, options)).rejects.toMatchObject({ code: 'aborted' });
      expect(plain(bindings.y)).toEqual([10, 20, 30]);
    });

    test('a lost device is an error, not stale results', async () => {
      const doomed = await requestDevice();
      const kernel = await kernelOf(SAXPY, { device: doomed });
      await kernel.run(saxpyBindings(), ONE);
      doomed.destroy();
      await expect(kernel.run(saxpyBindings(), ONE)).rejects.toMatchObject({ code: 'device-failed' });
    });
  });
}
