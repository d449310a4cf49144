import { describe } from 'vitest';
import { accepts, refuses } from './reading.js';

describe('const-expressions', () => {
  const assertion = (condition) => `enable f16; const_assert all(${condition});`;
  refuses([['1 == 2', 'assertion is false']], assertion);
  accepts(
    [
      '9007199254740993 - 9007199254740992 == 1',
      '2147483647i + 1i == -2147483648',
      '0u - 1u == 0xffffffff',
      '65537u * 65537u == 131073u',
      'vec2(-7 / 2, -7 % 2) == vec2(-3, -1)',
      '5.5 % -2.0 == 1.5',
      'vec3(1 << 62, -8 >> 1, -1 >> 200) == vec3(0x4000000000000000, -4, -1)',
      '-1i << 31 == -2147483648',
      '16777216f + 1f == 16777216f',
      '2048h + 1h == 2048h',
      'vec3(0x1.8p1, 0x1p-1074 * 0x1p1023, 0x.1) == vec3(3, 0x1p-51, 0.0625)',
      'vec3(i32(-1.9), i32(1e20f), i32(4294967295u)) == vec3(-1, 2147483520, -1)',
      'vec3(u32(-5.0), u32(1e20), u32(true)) == vec3(0, 4294967295, 1)',
      'vec4(vec2(1, 2), 3, 4).wzx == vec3(4, 3, 1)',
      'array(1, 2.5)[0] / 2 == 0.5',
      'mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10) == vec3(41, 52, 63)',
      'vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6) == vec2(321, 654)',
      '(mat2x2(1, 2, 3, 4) * mat2x2(5, 6, 7, 8))[1] == vec2(31, 46)',
      'determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18',
      'cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)',
      'vec2(length(vec2(3, 4)), distance(1, 3)) == vec2(5, 2)',
      'reflect(vec2(1, -1), vec2(0, 1)) == vec2(1, 1)',
      'refract(vec2(1, 0), vec2(0, 1), 2) == vec2()',
      'round(vec4(0.5, 1.5, 2.5, -2.5)) == vec4(0, 2, 2, -2)',
      'vec3(smoothstep(0, 2, 1), mix(2, 4, 0.25), fract(-0.25)) == vec3(0.5, 2.5, 0.75)',
      'vec3(frexp(48.0).fract, frexp(48.0).exp, ldexp(0.75, 6)) == vec3(0.75, 6, 48)',
      'ldexp(1.0, 511i) == 0x1p511',
      'vec2(modf(-1.25).fract, modf(-1.25).whole) == vec2(-0.25, -1)',
      'select(vec2(1, 2), vec2(3, 4), vec2(true, false)) == vec2(3, 2)',
      'firstLeadingBit(vec3(-1, -8, 8)) == vec3(-1, 2, 3)',
      'firstLeadingBit(vec2(0u, 0x80000000u)) == vec2(0xffffffff, 31)',
      'vec3(countOneBits(-1), countTrailingZeros(0), reverseBits(1)) == vec3(32, 32, -2147483648)',
      'vec2(extractBits(0xf0, 4, 4), insertBits(-1, 0, 8, 8)) == vec2(-1, ~0xff00)',
      'insertBits(1u, 7u, 0, 32) == 7',
      'bitcast<u32>(vec2(1h, -2h)) == 0xc0003c00',
      'bitcast<f32>(0x3fc00000) == 1.5',
      'pack4x8snorm(vec4(1, -1, 0, 2)) == 0x7f00817f',
      'unpack4xI8(0x80ff017fu) == vec4(127, 1, -1, -128)',
      'dot4I8Packed(0xff02u, 0x0304u) == 5',
      '!(false && 1 / 0 == 0) & (true || sqrt(-1) > 0)',
    ],
    assertion,
  );
  refuses(
    [
      ['»9223372036854775808', 'too large'],
      ['»2147483648i', "represented as 'i32'"],
      ['»1e39f', "represented as 'f32'"],
      ['»0x1.000001p0f', 'exactly'],
      ['»9223372036854775807 + 1', "represented as 'abstract-int'"],
      ['»1e308 * 10', "represented as 'abstract-float'"],
      ['»60000h + 60000h', "represented as 'f16'"],
      ['»u32(-1)', "represented as 'u32'"],
      ['»1 / 0', 'division by zero'],
      ['»i32(-2147483648) % -1', 'overflows'],
      ['»1i << 31', 'overflows'],
      ['»sqrt(-1)', 'not finite'],
      ['»normalize(vec2(0.0))', 'cannot be represented'],
      ['»length(vec2(1e30f))', "represented as 'f32'"],
      ['»bitcast<f32>(0x7f800000)', "represented as 'f32'"],
      ['»array(1, 2)[2]', 'out of bounds'],
      ['false && array<bool, »1 - 1>()[0]', 'must be positive'],
    ],
    (expression) => `enable f16; const a = ${expression};`,
  );
});

describe('constant operands beside run-time ones', () => {
  const wrap = (expression) => `fn f(i: i32, x: f32) { _ = ${expression}; }`;
  accepts(
    ['x / 0', 'i << 31', 'clamp(x, 1, 1)', 'false && i / 0 == 1', 'array(1, 2)[i]', 'select(1, 2, x > 0) + i'],
    wrap,
  );
  refuses(
    [
      ['vec2(i) / vec2(1, 0)', 'division by zero'],
      ['i >> 32', 'fewer than 32'],
      ['clamp(x, 2, 1)', 'low bound'],
      ['smoothstep(1, 1, x)', 'must differ'],
      ['extractBits(i, 30, 3)', 'at most 32'],
      ['ldexp(x, 129)', 'at most 128'],
      ['vec2(x)[-1]', 'negative'],
      ['array(1, 4294967296)[i]', "represented as 'i32'"],
    ],
    wrap,
  );
});
