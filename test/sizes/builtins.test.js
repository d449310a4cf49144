/** The builtins at sizes that WGSL lacks, against plain JavaScript. */
import { describe, expect, test } from 'vitest';
import { wrap } from '../../src/ir/bits.ts';
import { f16, f32, f64, i16, i32, i64, i8, isInteger, matrix, u16, u32, u64, u8, vector } from '../../src/ir/types.ts';
import { builtin } from '../builtins/evaluate.js';
import { ODD_SIZED } from './trials.js';

describe.each(ODD_SIZED.filter(isInteger))('the bits of $name', (type) => {
  const values = [0n, 1n, -1n, -2n, 0x9e3779b97f4a7c58n, 0x0123456789abcd70n, 1n << BigInt(type.bits - 1)].map(
    (value) => wrap(type, value),
  );
  /** Lowest first. */
  const digitsOf = (value) =>
    [...BigInt.asUintN(type.bits, BigInt(value)).toString(2).padStart(type.bits, '0')].reverse();
  const valueOf = (digits) => wrap(type, BigInt(`0b${digits.toReversed().join('')}`));
  const isSigned = type.family === 'signed';
  const fields = [
    [0, 0],
    [0, type.bits],
    [3, 4],
    [type.bits - 5, 5],
    [type.bits - 2, 9],
    [type.bits, 1],
  ];

  test('are reversed and searched', () => {
    const run = (op) => values.map((value) => builtin(op, [type], type)(value));
    const leading = (digits) => digits.lastIndexOf(isSigned && digits.at(-1) === '1' ? '0' : '1');
    expect(run('reverseBits')).toEqual(values.map((value) => valueOf(digitsOf(value).reverse())));
    expect(run('firstLeadingBit')).toEqual(values.map((value) => wrap(type, leading(digitsOf(value)))));
    expect(run('firstTrailingBit')).toEqual(values.map((value) => wrap(type, digitsOf(value).indexOf('1'))));
  });

  test.each(fields)('from %i, %i of them, are extracted and inserted', (offset, count) => {
    for (const value of values) {
      const field = digitsOf(value).slice(offset, offset + count);
      const extended = [...field, ...Array(type.bits - field.length).fill((isSigned && field.at(-1)) || '0')];
      expect(builtin('extractBits', [type, u32, u32], type)(value, offset, count)).toBe(valueOf(extended));
      const inserted = digitsOf(value).toSpliced(offset, field.length, ...digitsOf(values[4]).slice(0, field.length));
      expect(builtin('insertBits', [type, type, u32, u32], type)(value, values[4], offset, count)).toBe(
        valueOf(inserted),
      );
    }
  });
});

const [double2, double3] = [vector(f64, 2), vector(f64, 3)];

// prettier-ignore
test.each([
  ['repack', [u64], vector(u8, 8), [0x0807060504030201n], [1, 2, 3, 4, 5, 6, 7, 8]],
  ['repack', [vector(i8, 4)], vector(i16, 2), [[1, -1, -1, 1]], [-255, 511]],
  ['repack', [vector(u32, 4)], double2, [[0, 0x3ff00000, 1, 0]], [1, 5e-324]],
  ['repack', [f64], vector(i32, 2), [-2], [0, -(2 ** 30)]],
  ['repack', [vector(f16, 4)], i64, [[0, 0, 1, -0]], BigInt.asIntN(64, 0x80003c0000000000n)],
  ['frexpFraction', [f64], f64, [-3 * 2 ** 900], -0.75],
  ['frexpExponent', [f64], i32, [-3 * 2 ** 900], 902],
  ['frexpFraction', [f64], f64, [3 * 2 ** -1074], 0.75],
  ['frexpExponent', [f64], i16, [3 * 2 ** -1074], -1072],
  ['frexpExponent', [f64], i32, [Infinity], 0],
  ['ldexp', [f64, i32], f64, [5e-324, 2097], 2 ** 1023],
  ['ldexp', [f64, i32], f64, [1.5, -1073], 3 * 2 ** -1074],
  ['convertClamped', [f64], i64, [1e30], 2n ** 63n - 1024n],
  ['convertClamped', [f32], u64, [1e30], 2n ** 64n - 2n ** 40n],
  ['convertClamped', [f64], i32, [1e30], 2 ** 31 - 1],
  ['convertClamped', [f16], i16, [60000], 32752],
  ['convertClamped', [f16], u16, [Infinity], 65504],
  ['convertClamped', [f32], i8, [-300], -128],
  ['sign', [i64], i64, [-(2n ** 40n)], -1n],
  ['sign', [f64], f64, [5e-324], 1],
  ['clamp', [u64, u64, u64], u64, [2n ** 63n, 1n, 2n ** 40n], 2n ** 40n],
  ['fract', [f64], f64, [2 ** 40 + 0.25], 0.25],
  ['mix', [f64, f64, f64], f64, [1, 1 + 2 ** -40, 0.5], 1 + 2 ** -41],
  ['smoothstep', [f64, f64, f64], f64, [0, 4, 1], 0.15625],
  ['inverseSqrt', [f64], f64, [2 ** 600], 2 ** -300],
  ['length', [double2], f64, [[3 * 2 ** 200, 4 * 2 ** 200]], 5 * 2 ** 200],
  ['cross', [double3, double3], double3, [[0.1, 0, 0], [0, 3, 0]], [0, 0, 0.1 * 3]],
  ['determinant', [matrix(f64, 2, 2)], f64, [[1, 1, 1, 1 + 2 ** -50]], 2 ** -50],
])('%s, case %#', (op, types, result, operands, expected) => {
  expect(builtin(op, types, result)(...operands)).toEqual(expected);
});
