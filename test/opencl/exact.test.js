/** The float functions that round once or not at all, against MPFR and the specification's own words. */
import { describe, test } from 'vitest';
import { decodeFloat, encode, wrap } from '../../src/ir/bits.ts';
import { i32, unsignedOfSize } from '../../src/ir/types.ts';
import { exactMultiplyAdd } from './real.js';
import { EVERY_SETTING, expectWithin, FLOATS, limitsOf, nearest, real, roundTo } from './sweep.js';

const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
const signedZero = (x) => Number(real.copysign(0, x));
const exponentOf = (x) => real.set(x).exponent;
const fmax = (x, y) => (x < y || Number.isNaN(x) ? y : x);
const fmin = (x, y) => (y < x || Number.isNaN(x) ? y : x);

function nextafter(type, x, y) {
  if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
  if (x === y) return y;
  if (x === 0) return Math.sign(y) * limitsOf(type).least;
  const neighbours = [-1n, 1n].map((step) => wrap(unsignedOfSize(type), BigInt(encode(type, x)) + step));
  return neighbours.map((bits) => decodeFloat(type, bits)).find((each) => (y > x ? each > x : each < x));
}

function fract(type, x) {
  if (Number.isNaN(x)) return x;
  return isOrdinary(x) ? Math.min(x - Math.floor(x), 1 - limitsOf(type).epsilon / 2) : signedZero(x);
}

describe.each(FLOATS)('$name', (type) => {
  const { fractionBits, bias, epsilon } = limitsOf(type);
  const exactly = (subject) => {
    const reference = (...point) => nearest(subject.result ?? type, subject.reference(...point));
    return expectWithin(0, { ...subject, reference });
  };
  const whole = (random, bits) => Math.floor(2 ** (random() * bits));
  const signed = (random, x) => (random() < 0.5 ? -x : x);
  const nearTie = (random) =>
    signed(random, whole(random, fractionBits + 2) - 0.5) * (1 + epsilon * (whole(random, 2) - 2));

  test.each([
    ['abs', Math.abs],
    ['sqrt', real.sqrt],
    ['ceil', Math.ceil],
    ['floor', Math.floor],
    ['trunc', Math.trunc],
    ['round', real.rint_roundeven],
    ['roundAway', real.rint_round],
    ['preciseFract', (x) => fract(type, x)],
    ['preciseModfFraction', (x) => (Math.abs(x) === Infinity ? signedZero(x) : x % 1)],
    ['frexpFraction', (x) => (isOrdinary(x) ? real.mul_2si(x, -exponentOf(x) - 1) : x)],
    ['logb', (x) => (isOrdinary(x) ? exponentOf(x) : Math.log2(Math.abs(x)))],
    ['frexpExponent', (x) => (isOrdinary(x) ? exponentOf(x) + 1 : 0), i32],
    ['ilogb', (x) => (isOrdinary(x) ? exponentOf(x) : x === 0 ? -(2 ** 31) : 2 ** 31 - 1), i32],
  ])('%s', (op, reference, result = type) =>
    exactly({ op, operands: [type], result, reference, generators: [nearTie], points: [0.5 - epsilon / 4] }),
  );

  test.each([
    ['div', real.div],
    ['copysign', (x, y) => (y < 0 || Object.is(y, -0) ? -Math.abs(x) : Math.abs(x))],
    ['fdim', real.dim],
    ['maxNumber', fmax],
    ['minNumber', fmin],
    ['maxmag', (x, y) => (Math.abs(x) > Math.abs(y) ? x : Math.abs(y) > Math.abs(x) ? y : fmax(x, y))],
    ['minmag', (x, y) => (Math.abs(x) < Math.abs(y) ? x : Math.abs(y) < Math.abs(x) ? y : fmin(x, y))],
    ['nextafter', (x, y) => nextafter(type, x, y)],
  ])('%s', (op, reference) => exactly({ op, operands: [type, type], reference }));

  test('inverseSqrt', () =>
    expectWithin(type.bits === 16 ? 1 : 2, {
      op: 'inverseSqrt',
      operands: [type],
      reference: (x) => real.div(1, real.sqrt(x)),
    }));

  test('ldexp rounds a subnormal result once', () => {
    const toSubnormal = (random) => {
      const exponent = Math.floor((2 * random() - 1) * bias);
      return [(1 + random()) * 2 ** exponent, -exponent - bias - Math.floor(random() * (fractionBits + 2))];
    };
    /** Scaled by the least normal power first, these would be rounded twice. */
    const inTwoSteps = (random) => [(1 + random()) / 4, -bias - whole(random, 1.5)];
    const reference = (x, exponent) => real.mul_2si(x, Math.max(-5000, Math.min(exponent, 5000)));
    return exactly({ op: 'ldexp', operands: [type, i32], reference, generators: [toSubnormal, inTwoSteps] });
  });

  test('fma rounds once', () => {
    /** Factors with few bits set, so that sums often fall on a tie or just beside one. */
    const sparse = (random) =>
      signed(random, 1 + (whole(random, 3) - 1) * epsilon + 2 ** -Math.ceil(random() * fractionBits));
    const dense = (random) => signed(random, 1 + random());
    const scaledTo = (exponentOfProduct, draw) => (random) => {
      const exponent = exponentOfProduct(random);
      const [a, b] = [exponent >> 1, exponent - (exponent >> 1)].map((each) => roundTo(type, draw(random) * 2 ** each));
      const gap = Math.floor((random() - 0.6) * (random() < 0.9 ? 5 * fractionBits : 2 * bias));
      return [a, b, random() < 0.2 ? -a * b : draw(random) * 2 ** (exponent + gap)];
    };
    const exponents = [
      () => 0,
      (random) => bias + 2 - whole(random, 2),
      (random) => 2 - bias - whole(random, 2),
      (random) => Math.floor(-bias + (2 * random() - 1.1) * fractionBits),
    ];
    const generators = exponents.flatMap((exponent) => [sparse, dense].map((draw) => scaledTo(exponent, draw)));
    return exactly({
      op: 'fma',
      operands: [type, type, type],
      reference: exactMultiplyAdd,
      generators,
      settings: EVERY_SETTING,
    });
  });
});
