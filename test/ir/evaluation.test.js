import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encode } from '../../src/ir/bits.ts';
import { OPS } from '../../src/ir/ops/index.ts';
import { parseFunc } from '../../src/ir/text/parser.ts';
import { spellConstant } from '../../src/ir/text/spelling.ts';
import { f32, f64, i16, i32, i64, i8, u16, u32, u64, u8 } from '../../src/ir/types.ts';
import { constantFromBits } from '../../src/ir/values.ts';
import { verifyFunc } from '../../src/ir/verifier.ts';

const NAMED = { inf: 'f32(0x7f800000)', minusInf: 'f32(0xff800000)', nan: 'f32(0x7fc00000)' };
const spelt = (text) => text.replace(/\b(?:inf|minusInf|nan)\b/g, (name) => NAMED[name]);

/** One `op operands == result` a line. The results follow from WGSL and IEEE 754. */
const EXAMPLES = `
  add 4294967295u, 2u == 1u
  add 127i8, 1i8 == -128i8
  sub 0u64, 1u64 == 18446744073709551615u64
  mul 4294967295u, 4294967295u == 1u
  div -7i, 2i == -3i
  div 7u, 0u == 7u
  div -2147483648i, -1i == -2147483648i
  div -9223372036854775808i64, -1i64 == -9223372036854775808i64
  rem -7i, 2i == -1i
  rem 7i, 0i == 0i
  rem -2147483648i, -1i == 0i
  neg 0i == 0i
  abs -2147483648i == -2147483648i
  abs 4294967295u == 4294967295u
  divHigh 1u, 3u == 1431655765u
  divHigh 3u, 2u == 2147483648u
  divHigh 7u, 0u == 0u
  shl 1u, 33u == 2u
  shr -8i, 1u == -4i
  shr 2147483648u, 31u == 1u
  shr -128i8, 9u == -64i8
  shl 1i64, 127u == -9223372036854775808i64
  countLeadingZeros 0u == 32u
  countLeadingZeros -1i == 0i
  countLeadingZeros 1u8 == 7u8
  countTrailingZeros 0i64 == 64i64
  countTrailingZeros -2147483648i == 31i
  countOneBits -1i16 == 16i16
  countOneBits 0u == 0u
  not true == false
  not 0u8 == 255u8
  xor true, true == false
  lt 4294967295u, 0u == false
  lt -1i, 0i == true
  eq 1i64, 1i64 == true

  add 16777216f, 1f == 16777216f
  add 16777218f, 1f == 16777220f
  add -0f, -0f == -0f
  sub 1f, 1f == 0f
  add 2048h, 1h == 2048h
  add 65504h, 16h == f16(0x7c00)
  mul 1e-45f, 0.5f == 0f
  mul 3e+38f, -2f == minusInf
  div 1f, -0f == minusInf
  div 1f, 3f == f32(0x3eaaaaab)
  sqrt 2f == f32(0x3fb504f3)
  sqrt -0f == -0f
  neg f32(0x7f800001) == f32(0xff800001)
  abs f32(0xffc12345) == f32(0x7fc12345)
  neg 0f64 == -0f64
  min nan, 1f == nan
  min 1f, nan == 1f
  max -0f, 0f == -0f
  floor -0.5f == -1f
  ceil -0.5f == -0f
  trunc -1.75f == -1f
  round 2.5f == 2f
  round 3.5f == 4f
  round -2.5f == -2f
  round -1.5f == -2f
  round -0.5f == -0f
  round 0.5f == 0f
  round 0.49999999999999994f64 == 0f64
  round 4503599627370497f64 == 4503599627370497f64
  eq 0f, -0f == true
  eq nan, nan == false
  ne nan, nan == true
  ge nan, 1f == false
  select false, 1f, f32(0x7f800001) == f32(0x7f800001)

  fma f32(0x3f800001), f32(0x3f800001), f32(0xbf800002) == f32(0x28800000)
  fma 4097f, 4097f, 1e-30f == 16785410f
  fma 4097f, 4097f, -1e-30f == 16785408f
  fma 3e+38f, 2f, -3e+38f == 3e+38f
  fma 3e+38f, 3e+38f, minusInf == minusInf
  fma 2f, 3f, -6f == 0f
  fma -0f, 1f, -0f == -0f
  fma -1e-45f, 0.25f, 0f == -0f
  fma 1e+308f64, 2f64, -1e+308f64 == 1e+308f64
  fma 5e-324f64, 1.5f64, 0f64 == 1e-323f64
  fma 1e+300f64, 1f64, 5e-324f64 == 1e+300f64

  convert 4294967295u == 4294967296f
  convert 16777217i == 16777216f
  convert 9007199791611905u64 == 9007200328482816f
  convert 65520u == f16(0x7c00)
  convert -1i == 4294967295u
  convert -1i8 == 18446744073709551615u64
  convert 4294967297u64 == 1u
  convert 300u == 44u8
  convert -1.9f == -1i
  convert -0.5f == 0i
  convert -1f == 0u
  convert 3e+9f == 2147483647i
  convert 3e+9f == 3000000000u
  convert inf == 18446744073709551615u64
  convert minusInf == -9223372036854775808i64
  convert nan == 0i
  convert nan == true
  convert -0f == false
  convert 4294967296u64 == true
  convert true == 1h
  convert 0.1f == f16(0x2e66)
  convert 1.0004882812500002f64 == f16(0x3c01)
  bitcast -1f == 3212836864u
  bitcast -1i == f32(0xffffffff)
  bitcast -2h == -16384i16
  bitcast -0f64 == -9223372036854775808i64`;

test.each(EXAMPLES.trim().split(/\s*\n\s*/))('%s', (example) => {
  const [instruction, result] = spelt(example).split(' == ');
  const [expected] = parseFunc(`fn @f() { return ${result} }`).body.end.operands;
  const func = parseFunc(`fn @f() { %result: ${expected.type.name} = ${instruction} }`);
  verifyFunc(func, 'lowered');
  const [{ op, operands, type }] = func.body.nodes;
  const bits = OPS[op].evaluate(operands[0].type, type)(...operands.map((operand) => operand.bits));
  expect(spellConstant(constantFromBits(type, bits))).toBe(spellConstant(expected));
  expect(bits).toBe(expected.bits);
});

const EXACT = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b === 0n ? a : a / b),
  rem: (a, b) => (b === 0n ? 0n : a % b),
  mulHigh: (a, b, bits) => (a * b) >> bits,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  neg: (a) => -a,
  abs: (a) => (a < 0n ? -a : a),
  not: (a) => -a - 1n,
};

describe.each([i8, u8, i16, u16, i32, u32, i64, u64])('on $name', (type) => {
  const keep = (value) => (type.family === 'signed' ? BigInt.asIntN : BigInt.asUintN)(type.bits, value);
  const held = (value) => (type.bits === 64 ? value : Number(value));
  const edges = [0n, 1n, -1n, 1n << BigInt(type.bits - 1)];
  const operand = fc.oneof(fc.constantFrom(...edges), fc.bigInt(0n, 1n << BigInt(type.bits))).map(keep);

  test('arithmetic is exact arithmetic, wrapped', () => {
    const agrees = (a, b) => {
      for (const [op, exact] of Object.entries(EXACT))
        expect(OPS[op].evaluate(type, type)(held(a), held(b)), op).toBe(held(keep(exact(a, b, BigInt(type.bits)))));
    };
    fc.assert(fc.property(operand, operand, agrees), { seed: 1, numRuns: 200 });
  });
});

test('fma agrees with doubles wherever they are exact', () => {
  const whole = fc.integer({ min: -(2 ** 24), max: 2 ** 24 });
  const agrees = (a, b, c) => {
    for (const type of [f32, f64]) {
      const operands = [a, b, c].map((value) => encode(type, value));
      expect(OPS.fma.evaluate(type, type)(...operands)).toBe(encode(type, a * b + c));
    }
  };
  fc.assert(fc.property(whole, whole, whole, agrees), { seed: 1, numRuns: 500 });
});
