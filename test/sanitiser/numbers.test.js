import { expect, test } from 'vitest';
import { describeOpenCl } from '../opencl/support.js';
import { hasSpirvTools } from '../support/spirv.js';
import { inGlsl, inOpenCl, inWgsl, messagesOf } from './support.js';

const ALL = { sanitize: 'all' };

test.each([
  ['_ = (1 / x + 1) * 0;', ['in invocation (0, 0, 0), 1 / 0 gives Infinity']],
  ['_ = sqrt(vec2(1, 2 - x));', ['in invocation (3, 0, 0), sqrt(-1) gives NaN']],
  ['_ = normalize(vec2(x));', ['in invocation (0, 0, 0), normalize((0, 0)) gives NaN']],
  ['_ = tanh(x * 1e30) + exp(-1e30 * x) + atan2(1, x) + pow(x, 2);', []],
  ['_ = bitcast<f32>(0x7f800000 + i) + 1;', []],
])('in WGSL, %s', async (body, expected) => {
  expect(await messagesOf(inWgsl('', `let x = f32(i); ${body}`, ALL))).toEqual(expected);
});

test.skipIf(!hasSpirvTools)("in GLSL, a builtin has the author's name (needs glslang)", async () => {
  expect(await messagesOf(inGlsl('', 'data[i] = int(mod(1.0, float(i)) + log(float(i)));', ALL))).toEqual([
    'in invocation (0, 0, 0), mod(1, 0) gives NaN',
    'in invocation (0, 0, 0), log(0) gives -Infinity',
  ]);
});

describeOpenCl('in OpenCL', () => {
  test.each([
    ['data[i] = log(x);', ['in invocation (0, 0, 0), log(0) gives -Infinity']],
    ['data[i] = native_recip(x);', ['in invocation (0, 0, 0), native_recip(0) gives Infinity']],
    ['data[i] = select(x, INFINITY, i) + normalize((float2)(x)).x + hypot(x * 1e30f, 1e30f);', []],
  ])('%s', async (body, expected) => {
    expect(await messagesOf(inOpenCl(`float x = i; ${body}`, ALL))).toEqual(expected);
  });
});
