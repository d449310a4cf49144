import { expect, test } from 'vitest';
import { float16FromBits, roundToFloat16 } from '../../src/base/float16.ts';
import { decodeHalf, encodeHalf, roundToHalf } from '../../src/builtins/half.ts';
import { decodeFloat, encodeFloat } from '../../src/ir/bits.ts';
import { f32, u32 } from '../../src/ir/types.ts';
import { compileBits, MODES } from './evaluate.js';

test('every f16 decodes to its value, and encodes to the same bits again', () => {
  const roundTrip = compileBits([u32], (builder, [word]) => {
    const value = decodeHalf(builder, word);
    return [value, encodeHalf(builder, value)];
  });
  const wrong = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => {
    const [value, encoded] = roundTrip(bits);
    return encoded !== bits || !Object.is(decodeFloat(f32, value), float16FromBits(bits));
  });
  expect(wrong).toEqual([]);
});

test.each(MODES)('rounding is to nearest on and beside the ties of every exponent, %s', (mode) => {
  const round = compileBits([f32], (builder, [x]) => [roundToHalf(builder, x)], mode);
  const inputs = [0, 1e-45, 65520, 65519.996, 1e5, 3.4e38, Infinity, NaN].map((x) => encodeFloat(f32, x));
  for (let bits = 0; bits < 0x7bff; bits += 93) {
    const tie = encodeFloat(f32, (float16FromBits(bits) + float16FromBits(bits + 1)) / 2);
    inputs.push(tie - 1, tie, tie + 1);
  }
  const signed = inputs.flatMap((bits) => [bits, bits + 2 ** 31]);
  const results = signed.map((bits) => decodeFloat(f32, round(bits)[0]));
  expect(results).toEqual(signed.map((bits) => roundToFloat16(decodeFloat(f32, bits))));
});
