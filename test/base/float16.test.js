import { expect, test } from 'vitest';
import { float16FromBits, float16ToBits } from '../../src/base/float16.ts';

const INFINITY = 0x7c00;

test.each([
  [0x0000, 0],
  [0x8000, -0],
  [0x0001, 2 ** -24],
  [0x03ff, 1023 * 2 ** -24],
  [0x0400, 2 ** -14],
  [0x3c00, 1],
  [0x3c01, 1.0009765625],
  [0xc000, -2],
  [0x7bff, 65504],
  [0xfc00, -Infinity],
  [0x7e00, NaN],
])('the bits %i are %d', (bits, value) => {
  expect(float16FromBits(bits)).toBe(value);
  expect(float16ToBits(value)).toBe(bits);
});

test('between any two neighbours a number goes to the nearer, and a tie to the even one', () => {
  const wrong = [];
  for (let low = 0; low < INFINITY; low++) {
    const start = float16FromBits(low);
    const middle = (start + (low + 1 === INFINITY ? 65536 : float16FromBits(low + 1))) / 2;
    const nudge = middle * Number.EPSILON;
    const found = [start, middle - nudge, middle, middle + nudge, -middle].map(float16ToBits);
    const even = low + (low % 2);
    if (`${found}` !== `${[low, low, even, low + 1, 0x8000 | even]}`) wrong.push(low);
  }
  expect(wrong).toEqual([]);
});
