import { describe, test } from 'vitest';
import { f16, f32, f64, i32 } from '../../src/ir/types.ts';
import { errorInUlps, expectWithin, FLOATS, limitsOf, real } from './sweep.js';

const between = (low, high) => (random) => low + random() * (high - low);
const around = (centre, type) => (random) => centre + (random() - 0.5) * limitsOf(type).epsilon ** random();
const isNegative = (x) => x < 0 || Object.is(x, -0);

/** The base-two logarithms of all results, and a little more at each end. */
function octavesOf(type) {
  const { bias, fractionBits } = limitsOf(type);
  return between(-bias - fractionBits - 2, bias + 2);
}

function powr(x, y) {
  const isIndeterminate = (y === 0 && (x === 0 || x === Infinity)) || (x === 1 && !Number.isFinite(y));
  return x >= 0 && !Number.isNaN(y) && !isIndeterminate ? real.pow(Math.abs(x), y) : NaN;
}

function rootn(x, n) {
  if (n === 0 || (x < 0 && n % 2 === 0)) return NaN;
  const magnitude = real.pow(Math.abs(x), real.div(1, n));
  return isNegative(x) && n % 2 !== 0 ? real.neg(magnitude) : magnitude;
}

function gammaSign(x) {
  if (Number.isNaN(x) || x === -Infinity) return undefined;
  if (x <= 0 && Number.isInteger(x)) return 0;
  return x > 0 || 1 / real.gamma(x) > 0 ? 1 : -1;
}

/** Each function's limit in ULP from the specification, its true value, and the inputs that are hardest for it. */
function casesOf(type) {
  const { bias, greatest } = limitsOf(type);
  const octaves = octavesOf(type);
  const exponents = (base) => [(random) => octaves(random) / Math.log2(base), between(-2, 2)];
  const edge = Math.log(greatest);
  const hyperbolic = [...exponents(Math.E), between(edge - 1, edge + 1)];
  const nearOne = [between(0.25, 4), around(1, type)];
  // A base near one with a result near either end of the range magnifies the logarithm's error most.
  const powers = (round) =>
    nearOne.map((draw) => (random) => {
      const x = draw(random);
      return [x, round(octaves(random) / Math.log2(x))];
    });
  const alikeInSize = (random) => {
    const size = 2 ** octaves(random);
    return [size * random(), size * random()];
  };
  const nearPole = (random) => around(-Math.floor(random() * 40), type)(random);
  const gamma = [between(-10, 10), between(-45, 45), between(-190, 175), nearPole, around(1, type), around(2, type)];
  const [twoFloats, withInteger] = [{ operands: [type, type] }, { operands: [type, i32] }];
  // The specification sets no limit for `lgamma`. Below zero, this counts in the last place of four or more.
  const measure = (found, wanted, [x]) =>
    x < 0 && Math.abs(wanted) < 4
      ? Math.abs(real.sub(found, wanted)) / (4 * limitsOf(type).epsilon)
      : errorInUlps(type, found, wanted);
  return [
    ['preciseExp', 3, real.exp, exponents(Math.E)],
    ['preciseExp2', 3, real.exp2, exponents(2)],
    ['exp10', 3, real.exp10, exponents(10)],
    ['expm1', 3, real.expm1, hyperbolic],
    ['preciseLog', 3, real.log, nearOne],
    ['preciseLog2', 3, real.log2, nearOne],
    ['log10', 3, real.log10, nearOne],
    ['log1p', 2, real.log1p, [between(-1, 2), around(0, type), around(-1, type)]],
    ['precisePow', 16, real.pow, powers(Number), twoFloats],
    ['powr', 16, powr, powers(Number), twoFloats],
    ['pown', 16, real.pow, powers((y) => y | 0), withInteger],
    ['rootn', 16, rootn, [], withInteger],
    ['cbrt', 2, real.cbrt, nearOne],
    ['hypot', 4, real.hypot, [alikeInSize], twoFloats],
    ['preciseSinh', 4, real.sinh, hyperbolic],
    ['preciseCosh', 4, real.cosh, hyperbolic],
    ['preciseTanh', 5, real.tanh, [between(-1, 1), between(-20, 20)]],
    ['preciseAsinh', 4, real.asinh, [between(-2, 2)]],
    ['preciseAcosh', 4, real.acosh, nearOne],
    ['preciseAtanh', 5, real.atanh, [between(-1, 1), around(1, type)]],
    ['erf', 16, real.erf, [between(-1, 1), between(-7, 7)]],
    ['erfc', 16, real.erfc, [between(-3, 3), between(0, Math.sqrt(bias))]],
    ['tgamma', 16, real.gamma, gamma],
    ['lgamma', 16, real.lgamma, gamma, { measure }],
    ['gammaSign', 0, gammaSign, [between(-45, 45)], { result: i32 }],
  ].map(([op, limit, reference, generators, rest]) => ({
    op,
    limit,
    reference,
    generators,
    operands: [type],
    ...rest,
  }));
}

describe.each(FLOATS)('$name', (type) => {
  // A half is rounded once from a float, so it is closer than any of its limits asks.
  test.each(casesOf(type))('$op is within its limit', (subject) =>
    expectWithin(type === f16 ? Math.min(subject.limit, 1) : subject.limit, subject),
  );
});

test.each([-1, 0, 1, 2, 7, 9])('pown by the constant %i is within its limit', (n) =>
  expectWithin(16, {
    name: `pown by ${n}`,
    operands: [f32],
    body: `%result: f32 = pown %x0, ${n}i`,
    reference: (x) => real.pow(x, n),
  }),
);

describe.each([f32, f64])('whole results of $name', (type) => {
  const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
  test.each([
    ['tgamma', real.gamma, upTo(11)],
    ['exp10', real.exp10, upTo(10)],
    ['log10', real.log10, upTo(10).map((n) => 10 ** n)],
    ['cbrt', real.cbrt, upTo(200).map((n) => n ** 3)],
  ])('%s gives them exactly', (op, truth, points) =>
    expectWithin(0, {
      op,
      name: `whole ${op}`,
      operands: [type],
      points,
      reference: (x) => (points.includes(x) ? truth(x) : undefined),
    }),
  );
});
