import { expect, test } from 'vitest';
import { explain } from '../../src/api/index.ts';
import { compileOpenCl, describeOnEachBackend, describeOpenCl, runOpenCl } from './support.js';

const range = (count, at = (index) => index) => Array.from({ length: count }, (_, index) => at(index));

describeOnEachBackend('OpenCL C', (settings) => {
  /** Runs a kernel whose first argument is `out`, and gives what that then holds. */
  async function results(source, out, rest = [], options = {}) {
    await runOpenCl(source, [out, ...rest], { ...settings, ...options });
    return [...out];
  }

  test('work-item functions take any dimension, and count from the offset', async () => {
    const source = `kernel void k(global long *out) {
      if (get_global_id(0) != 5000000003 || get_global_id(1) != 9) return;
      for (uint d = 0; d < 4; d++) {
        *out++ = get_global_id(d); *out++ = get_global_size(d); *out++ = get_global_offset(d);
        *out++ = get_local_id(d); *out++ = get_local_size(d); *out++ = get_group_id(d); *out++ = get_num_groups(d);
      }
      *out++ = get_work_dim(); *out++ = get_global_size(7); *out++ = get_local_id(3);
    }`;
    const options = { global: [4, 6], local: [2, 3], offset: [5e9, 7] };
    expect((await results(source, new BigInt64Array(31), [], options)).map(Number)).toEqual([
      ...[5e9 + 3, 4, 5e9, 1, 2, 1, 2],
      ...[9, 6, 7, 2, 3, 0, 2],
      ...[0, 1, 0, 0, 1, 0, 1],
      ...[0, 1, 0, 0, 1, 0, 1],
      ...[2, 1, 0],
    ]);
  });

  test('scalars, vectors and structs are passed by value, and each work-item has its own copy', async () => {
    const source = `typedef struct { char tag; float3 at; struct { short pair[2]; } inner; } Thing;
      int spoil(Thing thing) { return thing.tag = 100; }
      kernel void k(global int *out, char c, ulong l, short3 v, Thing thing) {
        int i = get_global_id(0);
        thing.inner.pair[i] += 1000;
        spoil(thing);
        vstore8((int8)(c, l >> 40, v.z, thing.tag, thing.at.z, thing.inner.pair[0], thing.inner.pair[1], 0), i, out);
      }`;
    const thing = { tag: -2, at: [1, 2, 3], inner: { pair: [-4, 5] } };
    expect(await results(source, new Int32Array(16), [-1, 7n << 40n, [1, 2, -3], thing], { global: 2 })).toEqual([
      ...[-1, 7, -3, -2, 3, 996, 5, 0],
      ...[-1, 7, -3, -2, 3, -4, 1005, 0],
    ]);
  });

  test('a struct by value is read at any index, or written through a pointer', async () => {
    const source = `typedef struct { short table[70]; } Big;
      void set(short *to) { *to = 500; }
      kernel void k(global int *out, Big read, Big written) {
        int i = get_global_id(0);
        set(&written.table[i]);
        out[i] = read.table[30 * i] + written.table[1];
      }`;
    const big = { table: range(70) };
    expect(await results(source, new Int32Array(3), [big, big], { global: 3 })).toEqual([1, 530, 61]);
  });

  test('a kernel calls a kernel', async () => {
    const source = `kernel void inner(global int *out, int n) { out[get_global_id(0)] += n; }
      kernel void outer(global int *out, int n) { inner(out, n); }
      kernel void twice(global int *out, int n) { outer(out, n); inner(out, 10 * n); }`;
    expect(await results(source, Int32Array.of(1, 2), [3], { entry: 'twice', global: 2 })).toEqual([34, 35]);
    expect(await results(source, Int32Array.of(1, 2), [3], { entry: 'outer', global: 2 })).toEqual([4, 5]);
  });

  test.each([
    ['char', Int8Array, 16],
    ['ushort', Uint16Array, 8],
    ['int', Int32Array, 3],
    ['long', BigInt64Array, 2],
  ])('operators on vectors of %s follow the sign', async (type, Kind, width) => {
    const source = `kernel void k(global ${type} *out, global ${type} *in) {
      ${type}${width} a = vload${width}(0, in), b = vload${width}(1, in);
      vstore${width}(a < b ? a / b + (a >> 2) : (a % b) * -a ^ ~b, 0, out);
    }`;
    const [bits, make] = [8 * Kind.BYTES_PER_ELEMENT, Kind === BigInt64Array ? BigInt : Number];
    const input = Kind.from(range(2 * width), (index) => make(index % 3 ? 37 * index + 5 : -91 - 11 * index));
    const expected = Kind.from(range(width), (index) => {
      const [a, b] = [BigInt(input[index]), BigInt(input[width + index])];
      return make(BigInt.asIntN(bits, a < b ? a / b + (a >> 2n) : ((a % b) * -a) ^ ~b));
    });
    expect(await results(source, new Kind(width), [input])).toEqual([...expected]);
  });

  test.each([
    ['half', 2 ** -15],
    ['float', 2 ** -127],
    ['double', 2 ** -1023],
  ])('a %s is classed and compared as IEEE 754 has it', async (type, subnormal) => {
    const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global int *out, global double *in) {
        ${type} x = in[get_global_id(0)], one = 1;
        out[get_global_id(0)] = isnan(x) | isinf(x) << 1 | isfinite(x) << 2 | isnormal(x) << 3
          | (signbit(x) && x == x) << 4 | isordered(x, one) << 5 | islessgreater(x, one) << 6 | !(x >= one) << 7
          | any(isunordered((${type}2)(one, x), (${type}2)(one))) << 8;
      }`;
    const input = Float64Array.of(NaN, -Infinity, -0, subnormal, 2 * subnormal, 1);
    expect(await results(source, new Int32Array(6), [input], { global: 6 })).toEqual([
      0b110000001, 0b011110010, 0b011110100, 0b011100100, 0b011101100, 0b000101100,
    ]);
  });

  test('a switch tells apart values that differ only in the high word, and falls through', async () => {
    const source = `kernel void k(global int *out) {
      int i = get_global_id(0), sum = 0;
      switch ((long)i << 32 | 1) { case 1: sum += 1; case 0x100000001: sum += 10; break; default: sum = 100; }
      out[i] = sum;
    }`;
    expect(await results(source, new Int32Array(3), [], { global: 3 })).toEqual([11, 10, 100]);
  });

  test("Duff's device enters a loop in its middle", async () => {
    const source = `kernel void k(global int *out) {
      int count = get_global_id(0) + 1, passes = (count + 2) / 3, sum = 0, next = 1;
      switch (count % 3) { case 0: do { sum += next++; case 2: sum += next++; case 1: sum += next++; } while (--passes); }
      out[count - 1] = sum;
    }`;
    expect(await results(source, new Int32Array(19), [], { global: 19 })).toEqual(
      range(19, (index) => ((index + 1) * (index + 2)) / 2),
    );
  });

  test('barriers in a function, in a loop and under a condition order a scan', async () => {
    const source = `void step_on(local int *sums, size_t at, size_t back) {
        int before = at >= back ? sums[at - back] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[at] += before;
        mem_fence(CLK_LOCAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      kernel void k(global int *out, local int *sums) {
        size_t at = get_local_id(0);
        sums[at] = at;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_group_id(0) == 1) for (size_t back = 1; back < get_local_size(0); back *= 2) step_on(sums, at, back);
        out[get_global_id(0)] = sums[at];
      }`;
    expect(await results(source, new Int32Array(26), [{ localBytes: 52 }], { global: 26, local: 13 })).toEqual([
      ...range(13),
      ...range(13, (index) => (index * (index + 1)) / 2),
    ]);
  });

  test('a product is fused only within an expression, and only while FP_CONTRACT is on', async () => {
    const source = `kernel void k(global float *out, float a, float b) {
      float square = a * a;
      out[0] = square - 1;
      { _Pragma("OPENCL FP_CONTRACT OFF") out[1] = a * b - 1; }
      out[2] = b * b - 1;
    }`;
    const a = 1 + 2 ** -12;
    const [apart, fused] = [Math.fround(a * a) - 1, a * a - 1];
    const [first, second, third] = await results(source, new Float32Array(3), [a, a]);
    expect([first, second]).toEqual([apart, apart]);
    expect([apart, fused]).toContain(third);
  });

  test('a pointer argument may be null, and then reaches nothing', async () => {
    const program = await compileOpenCl(
      'kernel void k(global int *out, global int *bias) { out[0] = bias ? 1 : 2; *bias += 5; out[1] = *bias; }',
      settings,
    );
    const [without, given] = [new Int32Array(2), new Int32Array(2)];
    await program.kernel().run([without, null], { global: 1 });
    await program.kernel().run([given, Int32Array.of(3)], { global: 1 });
    expect([...without, ...given]).toEqual([2, 0, 1, 8]);
  });

  test('a 64-bit counter may pass 2^32', async () => {
    const source = `kernel void k(global ulong *out, uint end) {
      size_t i = get_global_id(0);
      while (i < end) i += 3000000000;
      out[get_global_id(0)] = i;
    }`;
    expect(await results(source, new BigUint64Array(2), [3000000001], { global: 2 })).toEqual([
      6000000000n,
      3000000001n,
    ]);
  });
});

describeOpenCl('explain', () => {
  test("finds a kernel's loops and accesses, under the author's names", async () => {
    const source = `kernel void k(global float *out, global const float *in, int n) {
      size_t at = get_global_id(0);
      for (int i = 7; i >= 0; i--) out[at] += 1;
      for (size_t i = 0; i < 600; i += 2) out[2 * at] += in[i];
      for (int i = 0; i < n; i++) out[0] += 1;
    }`;
    const { entryPoints } = await explain(source, { language: 'opencl', uniforms: { n: 3 } });
    const [{ loops, accesses, inlinedUniforms }] = entryPoints;
    expect(loops).toMatchObject([
      { line: 3, tripCount: 8, inductionVariables: [{ name: 'i', init: '7', step: '-1' }] },
      { line: 4, tripCount: 300, inductionVariables: [{ name: 'i', init: '0', step: '2' }] },
      { line: 5, tripCount: 3 },
    ]);
    expect(inlinedUniforms).toContain('n');
    const writes = accesses.filter(({ operation }) => operation === 'write');
    expect(writes.map(({ kind }) => kind)).toEqual(['contiguous', 'strided', 'uniform']);
  });

  test('finds that a struct by value that is only read stays uniform', async () => {
    const source = `typedef struct { int count; float weights[100]; } Filter;
      kernel void k(global float *out, Filter filter) {
        for (int i = 0; i < filter.count; i++) out[get_global_id(0)] += filter.weights[i];
      }`;
    const { entryPoints } = await explain(source, { language: 'opencl', uniforms: { filter: { count: 5 } } });
    expect(entryPoints[0].loops).toMatchObject([{ line: 3, tripCount: 5 }]);
  });
});

describeOpenCl('a program that cannot run', () => {
  test.each([
    ['an undefined function', 'int absent(int);\nkernel void k(global int *o) { *o = absent(1); }', /'absent'/],
    ['recursion', '\nint again(int n) { return n ? again(n - 1) : 0; } kernel void k(int n) { again(n); }', /'again'/],
  ])('is refused by name and line for %s', async (_, source, message) => {
    const error = await compileOpenCl(source).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.diagnostics[0].line).toBe(2);
  });
});
