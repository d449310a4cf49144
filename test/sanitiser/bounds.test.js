import { describe, expect, test } from 'vitest';
import { describeOpenCl } from '../opencl/support.js';
import { hasSpirvTools } from '../support/spirv.js';
import { findingsOf, inOpenCl, inWgsl, messagesOf } from './support.js';

const outside = (id, verb, index, name, length) =>
  `invocation (${id}, 0, 0) ${verb} index ${index} of ${name}, which has ${length} elements`;

describe('in WGSL', () => {
  test.each([
    ['a buffer', '', 'data[i + 6] = 1;', outside(2, 'writes', 8, "'data'", 8)],
    ['a negative index', '', '_ = data[i32(i) - 1];', outside(0, 'reads', -1, "'data'", 8)],
    [
      'an atomic',
      'var<workgroup> n: array<atomic<u32>, 3>;',
      'atomicAdd(&n[i], 1);',
      outside(3, 'atomically accesses', 3, "'n'", 3),
    ],
    [
      'an inner array',
      'struct S { m: array<array<i32, 2>, 9> } var<private> s: S;',
      's.m[i + 1][i] = 1;',
      outside(2, 'writes', 2, "'s.m[3]'", 2),
    ],
    ['a vector', '', 'var v = vec3f(); v[i] = 1;', outside(3, 'writes', 3, "'v'", 3)],
    ['a matrix', '', 'var m = mat2x4f(); _ = m[i][i];', outside(2, 'reads', 2, "'m'", 2)],
    ['a value', '', 'let pair = vec2(i, g); _ = pair[i];', outside(2, 'reads', 2, "'pair'", 2)],
    [
      'a pointer parameter',
      'fn put(p: ptr<function, i32>) { *p = 1; }',
      'var a: array<i32, 3>; put(&a[i]);',
      outside(3, 'writes', 3, "'a'", 3),
    ],
  ])('%s', async (_, declarations, body, message) => {
    expect(await messagesOf(inWgsl(declarations, body))).toEqual([message]);
  });

  test('a pointer that goes through calls that are not inlined', async () => {
    const doubling = Array.from(
      { length: 16 },
      (_, n) => `fn f${n + 1}(p: ptr<function, i32>, go: bool) { f${n}(p, go); if go { f${n}(p, go); } }`,
    );
    const functions = `fn f0(p: ptr<function, i32>, go: bool) { *p = 1; } ${doubling.join(' ')}`;
    const findings = inWgsl(functions, 'var a: array<i32, 3>; f16(&a[i], false);');
    expect(await messagesOf(findings)).toEqual([outside(3, 'writes', 3, "'a'", 3)]);
  });

  test('repeats are counted', async () => {
    expect(await inWgsl('', 'data[g] = 1;', { workgroups: 5 })).toMatchObject([{ line: 2, index: 8, count: 12 }]);
  });

  test('an access that is never made is no finding', async () => {
    expect(await inWgsl('', 'let p = &data[i + 99]; if i > 9 && *p == 0 { *p = 1; }')).toEqual([]);
  });
});

describe.skipIf(!hasSpirvTools)('in an array of GLSL blocks (needs glslang)', () => {
  const run = (body) => {
    const source = `#version 450
      layout(local_size_x = 4) in; layout(binding = 0) buffer Block { int data[]; } blocks[2][3];
      void main() { uint i = gl_LocalInvocationIndex;
      ${body} }`;
    const names = [0, 1].flatMap((row) => [0, 1, 2].map((column) => `blocks[${row}][${column}]`));
    const bindings = Object.fromEntries(names.map((name) => [name, new Int32Array(4)]));
    return findingsOf(source, bindings, { workgroups: 1 }, { language: 'glsl' });
  };

  test.each([
    ['blocks[i][0].data[i] = 1;', outside(2, 'writes', 2, "'blocks'", 2)],
    ['blocks[1][1].data[i] = blocks[0][i].data[0];', outside(3, 'reads', 3, "'blocks[0]'", 3)],
    ['atomicAdd(blocks[1][int(i) - 1].data[0], 1);', outside(0, 'atomically accesses', -1, "'blocks[1]'", 3)],
    ['blocks[1][i % 3].data[i + 1] = 1;', outside(3, 'writes', 4, "'blocks[1][0].data'", 4)],
  ])('%s', async (body, message) => {
    expect(await run(body)).toMatchObject([{ message, line: 4 }]);
  });

  test('indices that are in range, or guarded, are not reported', async () => {
    expect(await run('if (i < 3) blocks[i / 2][i].data[i] += 1;')).toEqual([]);
  });
});

describeOpenCl('in OpenCL', () => {
  test.each([
    ['a pointer that is stepped', 'global int* p = data + 5; p[i] = 1;', outside(3, 'writes', 8, "'data'", 8)],
    ['a load that is not used', 'int x = data[i - 2];', outside(0, 'reads', -2, "'data'", 8)],
    ['a pointer that is chosen', '(i & 1 ? more : data)[i + 2] = 1;', outside(3, 'writes', 5, "'more'", 4)],
    ['vstore', 'vstore3((int3)(1), i, data);', outside(2, 'writes', 8, "'data'", 8)],
    ['an atomic', 'atomic_inc(more + i + 1);', outside(3, 'atomically accesses', 4, "'more'", 4)],
    ['a private array', 'int a[3] = {0}; a[i] = 1;', outside(3, 'writes', 3, "'a'", 3)],
    ['an inner array', 'local int t[4][2]; t[0][i] = 1;', outside(2, 'writes', 2, "an array in 't'", 2)],
    [
      'a null pointer',
      'global int* p = i ? data : 0; p[i] = 1;',
      'invocation (0, 0, 0) writes through a pointer that is null or points to no memory',
    ],
  ])('%s', async (_, body, message) => {
    expect(await messagesOf(inOpenCl(body))).toEqual([message]);
  });

  test('the global offset is part of the id', async () => {
    expect(await messagesOf(inOpenCl('data[g] = 1;', { offset: 5 }))).toEqual([outside(8, 'writes', 8, "'data'", 8)]);
  });

  test('only a sampler may read outside an image', async () => {
    const source = `kernel void run(read_only image2d_t image, global float4* out) { int i = get_global_id(0);
      out[i] = read_imagef(image, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (float2)(i - 2, 0));
      out[i] += read_imagef(image, (int2)(i, 0)); }`;
    const image = { data: new Uint8Array(16), width: 2, height: 2, format: 'rgba8unorm' };
    const findings = await findingsOf(source, [image, new Float32Array(16)], { global: 4 }, { language: 'opencl' });
    expect(findings).toMatchObject([{ variable: 'image', line: 3, index: [2, 0] }]);
  });

  test('a pointer may stray, as long as it comes back', async () => {
    const body =
      'int t[2][2]; int* end = &t[1][2]; end[-1 - i] = 1; global int* p = data - 9; p[9 + i] = (&t[0][0])[i];';
    expect(await inOpenCl(body)).toEqual([]);
  });
});
