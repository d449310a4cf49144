/** The builtins whose results can be written down. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { f16, f32, i32, matrix, u32, vector } from '../../src/ir/types.ts';
import { builtin } from './evaluate.js';

const [vec2, vec3, vec4] = [2, 3, 4].map((count) => vector(f32, count));
const [vec4i, vec4u] = [vector(i32, 4), vector(u32, 4)];

// prettier-ignore
const CASES = [
  ['fract', [f32], f32, [[1.25, 0.25], [-1.25, 0.75]]],
  ['modfFraction', [f32], f32, [[1.25, 0.25], [-1.25, -0.25]]],
  ['floatRem', [f32, f32], f32, [[7.5, 2, 1.5], [-7.5, 2, -1.5], [7.5, -2, 1.5]]],
  ['saturate', [f32], f32, [[-2, 0], [0.5, 0.5], [2, 1], [NaN, 0]]],
  ['clamp', [i32, i32, i32], i32, [[-9, -2, 3, -2], [9, -2, 3, 3], [0, 5, 1, 1]]],
  ['sign', [vec3], vec3, [[[-1e-40, 0, 7], [-1, 0, 1]]]],
  ['sign', [i32], i32, [[-(2 ** 31), -1], [0, 0], [5, 1]]],
  ['minNumber', [f32, f32], f32, [[1, 2, 1], [2, 1, 1], [NaN, 2, 2], [2, NaN, 2], [NaN, NaN, NaN]]],
  ['maxNumber', [f32, f32], f32, [[1, 2, 2], [2, 1, 2], [NaN, 2, 2], [2, NaN, 2], [NaN, NaN, NaN]]],
  ['step', [f32, f32], f32, [[1, 1, 1], [1, 0.5, 0]]],
  ['mix', [f32, f32, f32], f32, [[2, 6, 0.25, 3], [1e20, 1, 1, 1]]],
  ['smoothstep', [f32, f32, f32], f32, [[0, 4, 1, 0.15625], [0, 4, 9, 1], [4, 0, 3, 0.15625], [4, 0, 9, 0]]],
  ['mulAdd', [f16, f16, f16], f16, [[300, 300, -60000, 30000]]],
  ['degrees', [f32], f32, [[Math.PI, 180]]],
  ['radians', [f32], f32, [[180, Math.fround(Math.PI)]]],
  ['quantizeToF16', [f32], f32, [[2049, 2048], [2051, 2052], [65519, 65504], [65520, Infinity], [-1e-9, -0]]],
  ['ldexp', [f32, i32], f32, [[3, 4, 48], [0.5, 128, 2 ** 127], [2 ** -149, 276, 2 ** 127], [2 ** 127, -276, 2 ** -149],
    [3e38, -(2 ** 31), 0], [1, 2 ** 31 - 1, Infinity], [0, 1000, 0]]],
  ['frexpFraction', [f32], f32, [[-6, -0.75], [1, 0.5], [0, 0], [3 * 2 ** -149, 0.75], [Infinity, Infinity]]],
  ['frexpExponent', [f32], i32, [[-6, 3], [1, 1], [0, 0], [3 * 2 ** -149, -147], [Infinity, 0]]],
  ['frexpExponent', [f16], i32, [[65504, 16], [2 ** -14, -13]]],
  ['convertClamped', [f32], i32, [[-3.9, -3], [1e20, 2147483520], [-Infinity, -(2 ** 31)], [NaN, 0]]],
  ['convertClamped', [f32], u32, [[3.9, 3], [-1, 0], [2 ** 31, 2 ** 31], [3e9, 3e9], [1e20, 4294967040], [NaN, 0]]],
  ['convertClamped', [f16], i32, [[-3.5, -3], [Infinity, 65504], [-Infinity, -65504], [NaN, 0]]],
  ['convertClamped', [f16], u32, [[-3.5, 0], [Infinity, 65504], [NaN, 0]]],

  ['dot', [vec4i, vec4i], i32, [[[1, -2, 3, 65536], [4, 5, 6, 65536], 12]]],
  ['length', [f32], f32, [[-(2 ** 100), 2 ** 100]]],
  ['length', [vector(f16, 2)], f16, [[[3000, 4000], 5000]]],
  ['distance', [vec3, vec3], f32, [[[3, 4, 7], [1, 1, 1], 7]]],
  ['normalize', [vec4], vec4, [[[3, -3, 3, 3].map((x) => x / 1.5), [0.5, -0.5, 0.5, 0.5]]]],
  ['cross', [vec3, vec3], vec3, [[[1, 2, 3], [4, 5, 7], [-1, 5, -3]]]],
  ['reflect', [vec2, vec2], vec2, [[[2, -3], [0, 1], [2, 3]]]],
  ['faceForward', [vec2, vec2, vec2], vec2, [[[1, 2], [1, 0], [-1, 0], [1, 2]], [[1, 2], [1, 0], [0, 1], [-1, -2]]]],
  ['refract', [vec2, vec2, f32], vec2, [[[0, -1], [0, 1], 0.5, [0, -1]], [[1, 0], [0, 1], 2, [0, 0]],
    [[1, 0], [0, 1], 0.5, [0.5, -Math.fround(Math.sqrt(0.75))]]]],

  ['matrixAdd', [matrix(f32, 2, 2), matrix(f32, 2, 2)], matrix(f32, 2, 2), [[[1, 2, 3, 4], [4, 4, 4, 4], [5, 6, 7, 8]]]],
  ['matrixSub', [matrix(f32, 2, 2), matrix(f32, 2, 2)], matrix(f32, 2, 2), [[[5, 6, 7, 8], [4, 4, 4, 4], [1, 2, 3, 4]]]],
  ['matrixScale', [matrix(f32, 2, 2), f32], matrix(f32, 2, 2), [[[1, 2, 3, 4], 2, [2, 4, 6, 8]]]],
  ['transpose', [matrix(f32, 2, 3)], matrix(f32, 3, 2), [[[1, 2, 3, 4, 5, 6], [1, 4, 2, 5, 3, 6]]]],
  ['matrixMul', [matrix(f32, 2, 3), vec2], vec3, [[[1, 2, 3, 4, 5, 6], [1, 10], [41, 52, 63]]]],
  ['matrixMul', [vec3, matrix(f32, 2, 3)], vec2, [[[1, 10, 100], [1, 2, 3, 4, 5, 6], [321, 654]]]],
  ['matrixMul', [matrix(f32, 3, 2), matrix(f32, 2, 3)], matrix(f32, 2, 2),
    [[[1, 2, 3, 4, 5, 6], [1, 10, 100, 100, 10, 1], [531, 642, 135, 246]]]],
  ['determinant', [matrix(f32, 2, 2)], f32, [[[1, 2, 3, 4], -2]]],
  ['determinant', [matrix(f32, 3, 3)], f32, [[[6, 1, 1, 4, -2, 5, 2, 8, 7], -306]]],
  // A Vandermonde matrix: the product of the differences of 1, 2, 3 and 5.
  ['determinant', [matrix(f32, 4, 4)], f32, [[[1, 1, 1, 1, 1, 2, 4, 8, 1, 3, 9, 27, 1, 5, 25, 125], 48]]],

  ['repack', [vector(f16, 2)], u32, [[[1, -2], 0xc0003c00]]],
  ['repack', [vector(i32, 2)], vector(f16, 4), [[[0xc0003c00, 0x00017c00], [1, -2, Infinity, 2 ** -24]]]],
  ['pack4x8snorm', [vec4], u32, [[[-2, -0.5, 0.5, NaN], 0x0040c181]]],
  ['pack4x8unorm', [vec4], u32, [[[-1, 0.5, 2, NaN], 0x00ff8000]]],
  ['pack2x16snorm', [vec2], u32, [[[-1, 1], 0x7fff8001]]],
  ['pack2x16unorm', [vec2], u32, [[[0.5, 1], 0xffff8000]]],
  ['pack2x16float', [vec2], u32, [[[1.0001, -(2 ** -24)], 0x80013c00]]],
  ['pack4xI8', [vec4i], u32, [[[-1, 2, 259, -128], 0x800302ff]]],
  ['pack4xU8', [vec4u], u32, [[[1, 258, 3, 255], 0xff030201]]],
  ['pack4xI8Clamp', [vec4i], u32, [[[-1, 2, 259, -999], 0x807f02ff]]],
  ['pack4xU8Clamp', [vec4u], u32, [[[1, 258, 3, 2 ** 31], 0xff03ff01]]],
  ['unpack4x8snorm', [u32], vec4, [[0x00817f80, [-1, 1, -1, 0]]]],
  ['unpack4x8unorm', [u32], vec4, [[0xff0001ff, [1, Math.fround(1 / 255), 0, 1]]]],
  ['unpack2x16snorm', [u32], vec2, [[0x7fff8000, [-1, 1]]]],
  ['unpack2x16unorm', [u32], vec2, [[0xffff0000, [0, 1]]]],
  ['unpack2x16float', [u32], vec2, [[0x80013c00, [1, -(2 ** -24)]]]],
  ['unpack4xI8', [u32], vec4i, [[0x807f02ff, [-1, 2, 127, -128]]]],
  ['unpack4xU8', [u32], vec4u, [[0x807f02ff, [255, 2, 127, 128]]]],
  ['dot4I8Packed', [u32, u32], i32, [[0x807f02ff, 0x01020304, 128]]],
  ['dot4U8Packed', [u32, u32], u32, [[0x807f02ff, 0x01020304, 1408]]],
];

test.each(CASES)('%s (%#)', (op, operands, type, rows) => {
  const expansion = builtin(op, operands, type);
  expect(rows.map((row) => expansion(...row.slice(0, -1)))).toEqual(rows.map((row) => row.at(-1)));
});

describe.each([u32, i32])('bits of $name, against strings of digits', (type) => {
  /** The lowest bit comes first. */
  const digitsOf = (word) => [...(word >>> 0).toString(2).padStart(32, '0')].reverse();
  const wordOf = (digits) => {
    const word = parseInt(digits.toReversed().join(''), 2);
    return type === i32 ? word | 0 : word;
  };
  const word = fc.oneof(fc.integer(), fc.constantFrom(0, -1, 1, -(2 ** 31)));
  const place = fc.oneof(fc.nat(33), fc.constantFrom(0, 32, 2 ** 32 - 1));
  const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 });

  test('reverseBits, firstLeadingBit and firstTrailingBit', () => {
    const ops = ['reverseBits', 'firstLeadingBit', 'firstTrailingBit'];
    const [reverse, leading, trailing] = ops.map((op) => builtin(op, [type], type));
    holds(word, (x) => {
      const digits = digitsOf(x);
      expect(reverse(x)).toBe(wordOf(digits.toReversed()));
      expect(leading(x) | 0).toBe(digits.lastIndexOf(type === i32 && x < 0 ? '0' : '1'));
      expect(trailing(x) | 0).toBe(digits.indexOf('1'));
    });
  });

  test('extractBits', () => {
    const extract = builtin('extractBits', [type, u32, u32], type);
    holds(word, place, place, (x, offset, count) => {
      const field = digitsOf(x).slice(offset, offset + count);
      const padding = Array(32 - field.length).fill(type === i32 ? (field.at(-1) ?? '0') : '0');
      expect(extract(x, offset, count)).toBe(wordOf([...field, ...padding]));
    });
  });

  test('insertBits', () => {
    const insert = builtin('insertBits', [type, type, u32, u32], type);
    holds(word, word, place, place, (x, y, offset, count) => {
      const digits = digitsOf(x).map((old, at) =>
        at >= offset && at < offset + count ? digitsOf(y)[at - offset] : old,
      );
      expect(insert(x, y, offset, count)).toBe(wordOf(digits));
    });
  });
});
