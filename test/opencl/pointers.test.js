import { expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { KernelCompiler } from '../../src/compiler/kernel-compiler.ts';
import { readOpenClShader } from '../../src/compiler/languages.ts';
import { createPipeline, findComputeEntryPoint, readShader } from '../../src/compiler/shader.ts';
import { countNodes } from '../../src/ir/walk.ts';
import { compileOpenCl, describeOnEachBackend, describeOpenCl, spirvOfOpenCl } from './support.js';

const SOURCE = `
#define I int i = get_global_id(0)
kernel void backwards(global const int *in, global int *out) {
  I; int total = 0;
  for (global const int *p = in + i; p >= in; p--) total += *p;
  global const int *away = in - 1000;
  out[i] = total * 100 + away[1000 + i] + (int)(away - in + 1000);
}
global int *pick(global int *a, global int *b, int i) { return i % 3 ? a + i : b + i / 3; }
kernel void chosen(global int *a, global int *b) {
  I; *pick(a, b, i) = i;
}
typedef struct Node { int value; struct Node *next; } Node;
typedef struct { global int *rows[2]; local int *shared; } Views;
void redirect(global int **p, global int *to) { *p = to; }
kernel void held(global int *a, global int *b, global int *out) {
  I; local int shared[9];
  shared[i] = 1000 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  Views first = {{a, a}, shared + 8}, views;
  redirect(&first.rows[1], b);
  views = first;
  Node nodes[3] = {{10000, 0}, {20000, 0}, {40000, 0}};
  nodes[0].next = &nodes[2];
  nodes[1].next = i % 2 ? nodes : 0;
  int total = views.rows[i % 2][i] + views.shared[-i];
  for (Node *node = nodes + i % 3; node; node = node->next) total += node->value;
  out[i] = total;
}
constant int SMALL[] = {1, 2}, LARGE[] = {10, 20, 30, 40};
constant int *constant TABLES[] = {SMALL, LARGE + 1};
kernel void tables(global int *out) { I; out[i] = TABLES[i % 2][i / 2]; }
kernel void integers(global const uchar *bytes, global uint *out) {
  I; out[i] = *(global const uint *)(((size_t)(bytes + i) + 3) & ~(size_t)3);
}
typedef struct __attribute__((packed)) { uchar a; uint b; ulong c; } Packed;
kernel void packed(global Packed *records) {
  I; Packed own[2];
  own[i % 2] = records[i];
  own[i % 2].b += own[i % 2].a;
  records[i].b = own[i % 2].b;
  records[i].c += 1;
}
typedef struct { char a; float3 b; short c; int8 d; } Spaced;
typedef union { float real; uint bits; ushort halves[2]; uchar bytes[4]; } Word;
Spaced changed(Spaced s) { s.c += s.a; s.b.z = 1.5f; return s; }
kernel void values(global Spaced *records, global uint *out) {
  I; Spaced before = records[i];
  records[i] = changed(before);
  Word word = {.real = records[i].b.z};
  word.bytes[i % 2] = before.c;
  out[i] = word.bits + word.halves[1];
}
typedef struct { char a; uchar b; short c; } Small;
kernel void pixels(global const Small *steps, global const short4 *gains, global uchar4 *pixels) {
  I; Small step = steps[i], twice = step;
  twice.c += step.a;
  twice.b *= 2;
  Small last = twice;
  pixels[i] = pixels[i].zyxw + (uchar4)(last.a, last.b, last.c, gains[i].w);
}
typedef struct { int items[100]; } Long;
kernel void large(global Long *records) {
  I; Long own = records[i];
  own.items[i] = -1;
  records[i] = own;
}
kernel void wild(global int *a, global int *b, global const long *steps, global int *out) {
  I; global int *either = i % 2 ? a : b;
  int own[4] = {5, 5, 5, 5};
  local int shared[4];
  shared[i % 4] = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  long step = steps[i];
  out[i] = a[step] | (a + 1)[step - 1] | either[step] | own[step] | shared[step] | LARGE[step];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[step] = either[step] = own[step] = shared[step] = 9;
  atomic_inc(either + step);
}
kernel void astray(global int *a, global int *b, global int *out, int far) {
  I; global int *nothing = 0;
  global int *moved = a + far;
  nothing[i] = a[b - a] = moved[i] = *(global int *)((global char *)a + 1) = 9;
  out[i] = nothing[i] | a[b - a + i] | moved[i] | *(global int *)((global char *)a + 1);
}
typedef struct { int count; int items[1000]; } Counted;
kernel void header(global Counted *list) { I; list->items[i] = list->count + i; }
kernel void ragged(constant int3 *in, global int4 *out) { I; out[i] = in[i].zyxz; }
kernel void twice(constant int *in, global int *out) { out[0] = in[0] + 10; out[1] = in[0]; }
int *dangling(int value) { int own = value; return &own; }
kernel void outlived(global int *out) { I; int *p = i % 2 ? dangling(i) : 0; out[i] = *p; }
kernel void wide(global const int *in, global int *out, ulong scale, long shift) {
  size_t i = get_global_id(0);
  out[i] = in[i * scale + shift];
}`;

const range = (count, at = (index) => index) => Array.from({ length: count }, (_, index) => at(index));
const ints = (count, at) => Int32Array.from(range(count, at));

/** Compiles once, when it is first asked. Each run gives the contents of its last array. */
function runnerOf(makeProgram) {
  let program;
  return async (name, global, ...args) => {
    program ??= await makeProgram();
    await program.kernel(name).run(args, { global, local: global });
    return Array.from(args.findLast(ArrayBuffer.isView));
  };
}

function testEitherSize(run) {
  test('step backwards, and out of a buffer and back in', async () => {
    expect(await run('backwards', 9, ints(9), ints(9))).toEqual(range(9, (i) => 50 * i * (i + 1) + i));
  });

  test('are chosen at run time', async () => {
    const a = new Int32Array(9).fill(-1);
    expect(await run('chosen', 9, a, new Int32Array(2))).toEqual([0, 3]);
    expect([...a]).toEqual([-1, 1, 2, -1, 4, 5, -1, 7, 8]);
  });

  test('lie in structs, arrays and lists', async () => {
    const listed = (i) => [50000, i % 2 ? 70000 : 20000, 40000][i % 3];
    const out = await run(
      'held',
      9,
      ints(9),
      ints(9, (i) => 10 * i),
      ints(9),
    );
    expect(out).toEqual(range(9, (i) => (i % 2 ? 10 * i : i) + 1000 * (8 - i) + listed(i)));
  });

  test('lie in constants, and stay within their tables', async () => {
    expect(await run('tables', 8, ints(8))).toEqual([1, 20, 2, 30, 0, 40, 0, 0]);
  });

  test('survive arithmetic as integers', async () => {
    const words = Uint32Array.of(7, 8);
    expect(await run('integers', 6, new Uint8Array(words.buffer), new Uint32Array(6))).toEqual([7, 8, 8, 8, 8, 0]);
  });

  test('reach the members of packed structs', async () => {
    const fill = (b, c) => {
      const view = new DataView(new ArrayBuffer(13 * 5));
      for (const i of range(5)) {
        view.setUint8(13 * i, i + 1);
        view.setUint32(13 * i + 1, b(i), true);
        view.setBigUint64(13 * i + 5, c, true);
      }
      return view;
    };
    const records = fill(() => 0x01ffffff, 0x02ffffffffn);
    await run('packed', 5, records);
    expect(new Uint8Array(records.buffer)).toEqual(new Uint8Array(fill((i) => 0x02000000 + i, 0x0300000000n).buffer));
  });

  test("pass structs by value in C's layout, and see a union as each member", async () => {
    const records = new DataView(new ArrayBuffer(2 * 96));
    for (const i of range(2)) {
      records.setInt8(96 * i, -2);
      records.setInt16(96 * i + 32, 7, true);
    }
    expect(await run('values', 2, records, new Uint32Array(2))).toEqual([0x3fc00007 + 0x3fc0, 0x3fc00700 + 0x3fc0]);
    expect([records.getFloat32(96 + 24, true), records.getInt16(96 + 32, true)]).toEqual([1.5, 5]);
  });

  test('move narrow vectors and members in whole words', async () => {
    const steps = new DataView(Int8Array.of(-1, 3, 7, 0, 2, -128, -2, -1).buffer);
    const gains = Int16Array.of(0, 0, 0, -1, 9, 9, 9, 5);
    const out = await run('pixels', 2, steps, gains, Uint8Array.of(10, 20, 30, 40, 250, 251, 255, 253));
    expect(out).toEqual([29, 26, 16, 39, 1, 251, 250, 2]);
  });

  test('copy a large struct', async () => {
    expect(await run('large', 3, ints(300))).toEqual(range(300, (at) => (at % 101 === 0 ? -1 : at)));
  });

  test('reach nothing when null, misaligned, or moved towards another buffer', async () => {
    const memory = new Int32Array(8).fill(5);
    expect(await run('astray', 4, memory.subarray(0, 4), memory.subarray(4), ints(4), 2 ** 30)).toEqual([0, 0, 0, 0]);
    expect([...memory]).toEqual(range(8, () => 5));
  });

  test('reach what there is of a last element', async () => {
    const memory = Int32Array.of(10, 0, 0, 0, 0, 0, -1, -1);
    expect(await run('header', 40, memory.subarray(0, 3))).toEqual([10, 10, 11]);
    expect([...memory]).toEqual([10, 10, 11, 0, 0, 0, -1, -1]);
    await run('ragged', 40, ints(7), memory.subarray(0, 6));
    expect([...memory]).toEqual([2, 1, 0, 2, 6, 5, -1, -1]);
    expect(
      await run(
        'ragged',
        40,
        ints(2, (i) => i + 1),
        ints(8),
      ),
    ).toEqual([0, 2, 1, 0, 0, 0, 0, 0]);
  });

  test('see one memory in an array that is both constant and global', async () => {
    const both = Int32Array.of(1, 2);
    expect(await run('twice', 1, both, both)).toEqual([11, 11]);
  });

  test("show no other invocation's value after their variable's life", async () => {
    const out = await run('outlived', 40, ints(40));
    expect(out.filter((value, i) => value !== 0 && value !== i)).toEqual([]);
  });
}

describeOpenCl('32-bit pointers', () => {
  testEitherSize(runnerOf(() => compile(spirvOfOpenCl(SOURCE, 32), { backend: 'wasm', effort: 'full' })));
});

describeOnEachBackend('pointers', (settings) => {
  const run = runnerOf(() => compileOpenCl(SOURCE, settings));
  testEitherSize(run);

  test('reach nothing by a wild index, however it wraps', async () => {
    const powers = [30n, 31n, 32n, 33n, 46n, 62n].flatMap((power) => [1n << power, -(1n << power), (1n << power) + 1n]);
    const steps = BigInt64Array.from([4n, -1n, -(1n << 63n), ...powers]);
    const [a, b] = [new Int32Array(4).fill(5), new Int32Array(4).fill(5)];
    expect(await run('wild', steps.length, a, b, steps, ints(steps.length))).toEqual(range(steps.length, () => 0));
    expect([...a, ...b]).toEqual(range(8, () => 5));
  });

  test.each([
    [3n, 1n],
    [1n, -5n],
    [(1n << 64n) - 1n, 20n],
    [1n << 32n, 0n],
    [1n << 31n, 3n],
    [1n, (1n << 32n) - 8n],
  ])('take an index of %s i + %s in 64 bits', async (scale, shift) => {
    const at = (i) => BigInt.asUintN(64, BigInt(i) * scale + shift);
    const out = await run(
      'wide',
      40,
      ints(50, (i) => i + 1),
      ints(40),
      scale,
      shift,
    );
    expect(out).toEqual(range(40, (i) => (at(i) < 50n ? Number(at(i)) + 1 : 0)));
  });
});

describeOpenCl('unoptimised C', () => {
  const sizeOf = ({ module }) => {
    const target = { lanes: 4, registers: 16, fusedMultiplyAdd: true };
    const pipeline = createPipeline(module, findComputeEntryPoint(module));
    return countNodes(new KernelCompiler(pipeline, { math: 'fast', target }).general.entry.body);
  };

  test('comes to no more code than the same in WGSL', async () => {
    const inC = await readOpenClShader(
      `void twice(global float *to, global const float *from, size_t i, float *sum) { *sum += to[i] = 2 * from[i + 1]; }
      kernel void k(global const float *x, global float *y) { float sum = 0; twice(y, x, get_global_id(0), &sum); }`,
      { buildOptions: '', defines: new Map(), includePaths: [] },
    );
    const inWgsl = readShader(`
      @group(0) @binding(0) var<storage> x: array<f32>;
      @group(0) @binding(1) var<storage, read_write> y: array<f32>;
      @compute @workgroup_size(1) fn k(@builtin(global_invocation_id) id: vec3u) { y[id.x] = 2 * x[id.x + 1]; }`);
    expect(sizeOf(inC)).toBe(sizeOf(inWgsl));
  });
});
