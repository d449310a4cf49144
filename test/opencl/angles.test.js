import { describe, test } from 'vitest';
import { f16, i32 } from '../../src/ir/types.ts';
import { errorInUlps, expectWithin, FLOATS, limitsOf, real, roundTo } from './sweep.js';

const between = (low, high) => (random) => low + random() * (high - low);
const timesPi = (x) => real.mul(real.const_pi(), x);
const isNegative = (x) => x < 0 || Object.is(x, -0);

/** The floats nearest to a multiple of π/2 lose the most bits in a reduction. */
const nearRightAngle = (most) => (random) => Number(timesPi(Math.ceil(most ** random()) / 2));
const NEAREST_TO_RIGHT_ANGLES = [16367173 * 2 ** 72, 6381956970095103 * 2 ** 797];
const RADIANS = {
  generators: [between(-7, 7), between(-1e4, 1e4), nearRightAngle(2 ** 14), nearRightAngle(2 ** 26)],
  points: NEAREST_TO_RIGHT_ANGLES,
};
const HALF_TURNS = {
  generators: [between(-2, 2), (random) => (Math.sign(random() - 0.5) * Math.floor(2 ** (56 * random()))) / 2],
};
const SINES = {
  generators: [between(-1, 1), between(0.49, 0.6), (random) => 1 - 2 ** (-54 * random())],
};
const SLOPES = { generators: [between(-2, 2)] };
const DIRECTIONS = { arity: 2, generators: [(random) => [2 * random() - 1, 2 * random() - 1]] };

function sinpi(x) {
  if (Number.isInteger(x)) return isNegative(x) ? -0 : 0;
  return real.sin(timesPi(x % 2));
}

const cospi = (x) => (Math.abs(x % 1) === 0.5 ? 0 : real.cos(timesPi(x % 2)));

function tanpi(x) {
  if (Number.isInteger(x)) return isNegative(x) === (x % 2 === 0) ? -0 : 0;
  if (Math.abs(x % 1) === 0.5) return Math.floor(x) % 2 === 0 ? Infinity : -Infinity;
  return real.tan(timesPi(x % 2));
}

const inHalfTurns =
  (reference) =>
  (...point) =>
    real.div(reference(...point), real.const_pi());

/** The specification's limits, for `float` and `double` and then for `half`. */
const FUNCTIONS = [
  ['preciseSin', 4, 2, real.sin, RADIANS],
  ['preciseCos', 4, 2, real.cos, RADIANS],
  ['preciseTan', 5, 2, real.tan, RADIANS],
  ['sinpi', 4, 2, sinpi, HALF_TURNS],
  ['cospi', 4, 2, cospi, HALF_TURNS],
  ['tanpi', 6, 2, tanpi, HALF_TURNS],
  ['preciseAsin', 4, 2, real.asin, SINES],
  ['preciseAcos', 4, 2, real.acos, SINES],
  ['preciseAtan', 5, 2, real.atan, SLOPES],
  ['preciseAtan2', 6, 2, real.atan2, DIRECTIONS],
  ['asinpi', 5, 2, inHalfTurns(real.asin), SINES],
  ['acospi', 5, 2, inHalfTurns(real.acos), SINES],
  ['atanpi', 5, 2, inHalfTurns(real.atan), SLOPES],
  ['atan2pi', 6, 2, inHalfTurns(real.atan2), DIRECTIONS],
];

/** Where C or OpenCL names the result, it is the nearest float. */
function hasNamedResult(op, point) {
  if (/^(sin|cos|tan)pi$/.test(op) && Number.isInteger(2 * point[0])) return true;
  return point.some((x) => x === 0 || !Number.isFinite(x));
}

describe.each(FLOATS)('in $name', (type) => {
  test.each(FUNCTIONS)(
    '%s is within its limit, and exact at its special values',
    (op, limit, halfLimit, reference, inputs) => {
      const { arity = 1, ...sample } = inputs;
      const measure = (found, wanted, point) => {
        const error = errorInUlps(type, found, wanted);
        return error > 0.5 && hasNamedResult(op, point) ? Infinity : error;
      };
      const operands = Array(arity).fill(type);
      return expectWithin(type === f16 ? halfLimit : limit, { op, operands, reference, measure, ...sample });
    },
  );

  /** Quotients of every length that are whole or halfway, or as near to that as the dividend's rounding leaves them. */
  const nearMultiple = (divisorBits) => (random) => {
    const { bias, fractionBits } = limitsOf(type);
    const exponent = Math.floor((2 * bias + fractionBits) * random()) - bias - fractionBits;
    const divisor = roundTo(type, (Math.ceil(2 ** divisorBits * random()) / 2 ** divisorBits) * 2 ** exponent);
    return [(divisor * Math.floor(2 ** ((fractionBits + 3) * random()))) / 2, divisor];
  };
  const division = { operands: [type, type], generators: [nearMultiple(4), nearMultiple(53)] };

  test.each(['fmod', 'remainder'])('%s is exact', (op) => expectWithin(0, { ...division, op, reference: real[op] }));

  test('remquo gives seven bits of the quotient, and its sign', () =>
    expectWithin(0, { ...division, op: 'remainderQuotient', result: i32, reference: lowBitsOfQuotient }));
});

function lowBitsOfQuotient(x, y) {
  if (!Number.isFinite(x) || !Number.isFinite(y) || y === 0) return 0;
  const [dividend, divisor] = [Math.abs(x), Math.abs(y)];
  const reduced = dividend % (128 * divisor);
  const size = Math.round(Number(real.div(real.sub(reduced, real.remainder(reduced, divisor)), divisor))) % 128;
  return x < 0 === y < 0 ? size : -size;
}
