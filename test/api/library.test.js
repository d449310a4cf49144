import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { alloc, compile, free, HeddleError } from '../../src/api/index.ts';
import { heap } from '../../src/runtime/index.ts';
import { EVERY, onBackends, SAXPY } from './support.js';

const failure = (code, message) => expect.objectContaining({ code, message: expect.stringContaining(message) });
const params = { n: 3, a: 2 };
const ONE = { workgroups: [1] };

const TWO_NAMES = `
  @group(0) @binding(0) var<storage, read_write> a: array<u32>;
  @group(0) @binding(1) var<storage, read_write> b: array<u32>;
  @compute @workgroup_size(1) fn main() { a[1] = 5u; b[0] += 1u; a[2] = a[1] + b[0]; }`;

onBackends(EVERY, (kernelOf) => {
  test('typed arrays receive the results, keyed by name or by number', async () => {
    const kernel = await kernelOf(SAXPY);
    const y = Float32Array.of(10, 20, 30, 40);
    const report = await kernel.run({ params, '0:1': Float32Array.of(1, 2, 3, 4), y }, { invocations: [3] });
    expect([...y]).toEqual([12, 24, 36, 40]);
    expect(report).toEqual({ outputs: {} });
  });

  test('plain values are packed, and come back in the outputs', async () => {
    const y = [10, 20, 30];
    const { outputs } = await (await kernelOf(SAXPY)).run({ params, x: [1, 2, 3], y }, ONE);
    expect(outputs).toEqual({ y: [12, 24, 36] });
    expect(y).toEqual([10, 20, 30]);
  });

  test.each([
    ['alloc', () => alloc(Float32Array, 3)],
    ['a part of an alloc', () => alloc(Float32Array, 9).subarray(5, 8)],
    ['another realm', () => runInNewContext('new Float32Array(3)')],
    ['shared memory', () => new Float32Array(new SharedArrayBuffer(20), 4, 3)],
  ])('an array from %s works', async (_, make) => {
    const y = make().fill(1);
    await (await kernelOf(SAXPY)).run({ params, x: make().fill(4), y }, ONE);
    expect([...y]).toEqual([9, 9, 9]);
  });

  test.each([(length) => new Uint8Array(length), (length) => alloc(Uint8Array, length)])(
    'bytes at an odd address work, atomics included',
    async (make) => {
      const kernel = await kernelOf(`
        @group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
        @compute @workgroup_size(7) fn main() { atomicAdd(&count, 1u); }`);
      const bytes = make(6);
      await kernel.run({ count: bytes.subarray(1, 5) }, { workgroups: [100] });
      expect([...bytes]).toEqual([0, 700 % 256, 2, 0, 0, 0]);
    },
  );

  test.each([(length) => new Uint32Array(length), (length) => alloc(Uint32Array, length)])(
    'arrays that overlap are one memory',
    async (make) => {
      const kernel = await kernelOf(TWO_NAMES, { effort: 'full' });
      const [whole, same, apart] = [make(4), make(4), make(4)];
      await kernel.run({ a: apart.subarray(0, 3), b: apart.subarray(3) }, ONE);
      await kernel.run({ a: whole.subarray(0, 3), b: whole.subarray(1) }, ONE);
      await kernel.run({ a: same, b: same }, ONE);
      expect([...apart]).toEqual([0, 5, 6, 1]);
      expect([...whole]).toEqual([0, 6, 12, 0]);
      expect([...same]).toEqual([1, 5, 6, 0]);
    },
  );

  test('invocations round up along each axis, and a zero count runs nothing', async () => {
    const kernel = await kernelOf(`
      @group(0) @binding(0) var<storage, read_write> counts: vec3u;
      @compute @workgroup_size(4, 2) fn main(@builtin(num_workgroups) n: vec3u) { counts = n; }`);
    const countsFor = async (options) => (await kernel.run({ counts: [9, 9, 9] }, options)).outputs.counts;
    expect(await countsFor({ invocations: [9, 4, 5] })).toEqual([3, 2, 5]);
    expect(await countsFor({ workgroups: 6 })).toEqual([6, 1, 1]);
    expect(await countsFor({ workgroups: [2, 0] })).toEqual([9, 9, 9]);
  });

  test('overrides are set by name or by id', async () => {
    const source = `
      override size = 1u; @id(7) override on = false;
      @group(0) @binding(0) var<storage, read_write> out: u32;
      @compute @workgroup_size(size) fn main() { out = select(0u, size, on); }`;
    const kernel = await kernelOf(source, { constants: { size: 3, 7: 1 } });
    expect(kernel.workgroupSize).toEqual([3, 1, 1]);
    expect((await kernel.run({ out: 0 }, ONE)).outputs).toEqual({ out: 3 });
  });
});

describe('compile', () => {
  test('a wrong shader is refused with its place and name', async () => {
    const error = await compile('fn f() {\n  let a = b;\n}', { name: 'mine.wgsl' }).catch((caught) => caught);
    expect(error).toBeInstanceOf(HeddleError);
    expect(error).toEqual(failure('invalid-shader', 'mine.wgsl:2:11'));
    expect(error.diagnostics[0]).toMatchObject({ severity: 'error', line: 2, column: 11 });
  });

  test.each([
    [SAXPY, { buildOptions: '-w' }, 'invalid-argument', "'buildOptions' is for OpenCL"],
    [new Float32Array(4), {}, 'invalid-argument', 'a Uint8Array or a Uint32Array'],
    [SAXPY, { backend: 'gpu', device: {} }, 'invalid-argument', "'gpu'"],
    [SAXPY, { sanitize: true, backend: 'gpu' }, 'unsupported', 'sanitiser'],
    [SAXPY, { language: 'rust' }, 'invalid-argument', '"rust"'],
    [SAXPY, { thread: 2 }, 'invalid-argument', "no option 'thread'"],
    [SAXPY, { constants: { size: 1 } }, 'invalid-constant', "no override 'size'"],
    [SAXPY, null, 'invalid-argument', 'must be an object, not null'],
    [undefined, {}, 'invalid-argument', 'must be a string, not undefined'],
  ])('bad input %# is refused', async (source, options, code, message) => {
    await expect(compile(source, options)).rejects.toEqual(failure(code, message));
  });

  test('kernels are found by name, and share one object of bindings', async () => {
    const program = await compile(`
      @group(0) @binding(0) var<storage, read_write> a: u32;
      @group(0) @binding(0) var<storage, read_write> b: f32;
      @compute @workgroup_size(1) fn first() { a = 1u; }
      @compute @workgroup_size(1) fn second() { b = 0.5; }`);
    expect(program.reflection.entryPoints.map(({ name }) => name)).toEqual(['first', 'second']);
    expect(() => program.kernel()).toThrow("'first', 'second'");
    expect(program.kernel('first')).toBe(program.kernel('first'));
    expect((await program.kernel('first').run({ a: 0, b: 0 }, ONE)).outputs).toEqual({ a: 1 });
    expect((await program.kernel('second').run({ '0:0': 0 }, ONE)).outputs).toEqual({ b: 0.5 });
  });

  test('a kernel gives the code that would run', async () => {
    const kernel = (await compile(SAXPY, { math: 'strict', backend: 'wasm' })).kernel();
    const exports = WebAssembly.Module.exports(new WebAssembly.Module(kernel.emit('wasm')));
    expect(exports).toEqual([{ name: 'run', kind: 'function' }]);
    expect(kernel.emit('ir')).toContain('params');
    expect(() => kernel.emit('hlsl')).toThrow('one of wasm, llvm, ir');
  });
});

describe('run', () => {
  const x = new Float32Array(3);
  const good = { params, x, y: new Float32Array(3) };
  const detached = new Float32Array(3);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const freed = alloc(Float32Array, 3);
  free(freed);
  const bytes = new Uint8Array(16);

  test.each([
    [{ ...good, z: x }, 'invalid-binding', "no binding 'z'; it has 'params' (0:0), 'x' (0:1), 'y' (0:2)"],
    [{ params, x }, 'invalid-binding', "'y' (0:2), of type array<f32>, is missing"],
    [{ ...good, '0:1': x }, 'invalid-binding', "'x' and '0:1' are the same binding"],
    [{ ...good, x: new Float64Array(3) }, 'invalid-binding', 'Float64Array'],
    [{ ...good, x: new Uint32Array(3) }, 'invalid-binding', 'Uint32Array'],
    [{ ...good, params: new Uint8Array(4) }, 'invalid-binding', "'params' has 4 bytes, and its type needs at least 8"],
    [{ ...good, x: detached }, 'invalid-binding', "'x' is detached"],
    [{ ...good, x: freed }, 'invalid-binding', "'x' has been freed"],
    [{ ...good, x: new Float32Array(freed.buffer) }, 'invalid-binding', 'reaches outside its allocation'],
    [{ params, x: bytes, y: bytes.subarray(1) }, 'invalid-binding', 'a multiple of 4 bytes apart'],
    [{ ...good, params: { n: -1, a: 0 } }, 'invalid-data', "'params.n'"],
    [[x], 'invalid-argument', 'the bindings must be an object'],
  ])('bad bindings %# are refused', async (bindings, code, message) => {
    const kernel = (await compile(SAXPY, { backend: 'wasm' })).kernel();
    await expect(kernel.run(bindings, ONE)).rejects.toEqual(failure(code, message));
  });

  test.each([
    [undefined, 'invalid-argument', 'exactly one of'],
    [{ workgroups: [1], invocations: [1] }, 'invalid-argument', 'exactly one of'],
    [{ workgroups: detached }, 'invalid-argument', "'workgroups' must be one to three whole numbers"],
    [{ workgroups: [1.5] }, 'invalid-argument', 'one to three whole numbers, not [1.5]'],
    [{ workgroups: [] }, 'invalid-argument', 'one to three whole numbers'],
    [{ invocations: [1, 1, 1, 1] }, 'invalid-argument', 'one to three whole numbers'],
    [{ invocations: -1 }, 'invalid-argument', 'not -1'],
    [{ global: [1] }, 'invalid-argument', "no option 'global'"],
    [{ ...ONE, signal: {} }, 'invalid-argument', 'an AbortSignal'],
    [{ ...ONE, onProgress: 1 }, 'invalid-argument', 'a function'],
    [{ ...ONE, signal: AbortSignal.abort() }, 'aborted', 'signal'],
    [{ workgroups: [2 ** 25] }, 'limit-exceeded', 'along x'],
    [{ workgroups: [2 ** 20, 2 ** 20, 2 ** 20] }, 'limit-exceeded', '2^53'],
  ])('bad options %# are refused', async (options, code, message) => {
    await expect((await compile(SAXPY)).kernel().run(good, options)).rejects.toEqual(failure(code, message));
  });
});

describe('alloc', () => {
  test('gives zeros, also in memory that is reused', () => {
    const before = heap.allocatedBytes;
    const first = alloc(Int32Array, 100).fill(-1);
    free(first);
    const second = alloc(Int32Array, 100);
    expect(second.byteOffset).toBe(first.byteOffset);
    expect(second).toEqual(new Int32Array(100));
    expect(() => free(first)).toThrow('freed already');
    free(second);
    expect(heap.allocatedBytes).toBe(before);
  });

  test('refuses what it cannot do', () => {
    expect(() => alloc(Array, 1)).toThrow('a typed array constructor');
    expect(() => alloc(Float32Array, -1)).toThrow('a whole number');
    expect(() => alloc(Float32Array, 2 ** 31)).toThrow(failure('out-of-memory', '8589934592 bytes'));
    for (const wrong of [new Float32Array(1), alloc(Float32Array, 2).subarray(0, 1), undefined])
      expect(() => free(wrong)).toThrow('the very array that alloc gave');
  });
});

test.each([
  ['1', '"1"'],
  [[1], '[1]'],
  [Object.create(null), 'an Object'],
])('a constant that is no number is shown as what it is: %j', async (value, shown) => {
  const compiling = compile('override count: u32;', { constants: { count: value } });
  await expect(compiling).rejects.toEqual(failure('invalid-constant', `'count' is a u32, which cannot hold ${shown}`));
});
