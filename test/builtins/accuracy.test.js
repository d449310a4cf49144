import { describe, expect, test } from 'vitest';
import { float16FromBits, roundToFloat16 } from '../../src/base/float16.ts';
import { f16, f32 } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { builtin, MODES, scatter, ulp } from './evaluate.js';

/** docs/numerics.md lists what a longer sweep finds. */
const SAMPLES = Number(process.env.HEDDLE_SWEEP ?? 1500);

const evenly = (from, to) => (at) => from + (to - from) * at;
const byOctaves = (from, to) => (at) => from * (to / from) ** at;
const bothSigns = (pick) => (at) => (at < 0.5 ? -pick(2 * at) : pick(2 * at - 1));
const either = (first, second) => (at) => (at < 0.5 ? first(2 * at) : second(2 * at - 1));
const upTo = (limit) => either(evenly(-Math.min(limit, 4), Math.min(limit, 4)), bothSigns(byOctaves(1e-30, limit)));
const positive = either(evenly(0.25, 4), byOctaves(2 ** -149, 3e38));

const inUlps = (actual, exact) => Math.abs(actual - exact) / ulp(exact);
const absolute = (actual, exact) => Math.abs(actual - exact);
/** An exponential magnifies the rounding of its operand, for which WGSL allows 2|x| ULP. */
const beyondGrowth = (actual, exact, x) => inUlps(actual, exact) - 1.25 * Math.abs(x);

const REFERENCES = { exp2: (x) => 2 ** x, inverseSqrt: (x) => 1 / Math.sqrt(x) };
const referenceOf = (op) => REFERENCES[op] ?? Math[op];

/** Each bound is at least as strict as WGSL's. */
const SWEEPS = [
  ['exp2', '[-125, 127.5]', either(upTo(125), evenly(-125, 127.5)), inUlps, 2],
  ['exp2', '[127.5, 128)', evenly(127.5, 127.99999), inUlps, 24],
  ['exp', '[-87, 88.72]', either(upTo(87), evenly(-87, 88.72)), beyondGrowth, 2],
  ['log', '[1/2, 2]', evenly(0.5, 2), absolute, 2 ** -22],
  ['log', '(0, 1/2]', either(evenly(0.1, 0.5), byOctaves(2 ** -149, 0.5)), inUlps, 2.5],
  ['log', '[2, ∞)', either(evenly(2, 10), byOctaves(2, 3e38)), inUlps, 2.5],
  ['log', 'around 1', (at) => 1 + upTo(0.5)(at), inUlps, 5],
  ['log2', '[1/2, 2]', evenly(0.5, 2), absolute, 2 ** -22],
  ['log2', '(0, 1/2]', either(evenly(0.1, 0.5), byOctaves(2 ** -149, 0.5)), inUlps, 2.5],
  ['log2', '[2, ∞)', either(evenly(2, 10), byOctaves(2, 3e38)), inUlps, 2.5],
  ['log2', 'around 1', (at) => 1 + upTo(0.5)(at), inUlps, 5],
  ['inverseSqrt', '(0, ∞)', positive, inUlps, 1.5],
  ['sin', '±π', upTo(Math.PI), inUlps, 4],
  ['cos', '±π', upTo(Math.PI), inUlps, 4],
  ['tan', '±π', upTo(Math.PI), inUlps, 4],
  ['sin', '±10⁴', evenly(-1e4, 1e4), absolute, 2.5e-7],
  ['cos', '±10⁴', evenly(-1e4, 1e4), absolute, 2.5e-7],
  ['sin', '±10⁵', evenly(-1e5, 1e5), absolute, 2e-6],
  ['cos', '±10⁵', evenly(-1e5, 1e5), absolute, 2e-6],
  ['tan', '±100', evenly(-100, 100), inUlps, 8],
  ['asin', '±1', upTo(1), inUlps, 5],
  ['acos', '±1', upTo(1), inUlps, 3.5],
  ['atan', 'all', upTo(3e38), inUlps, 4],
  ['sinh', '±89.4', upTo(89.4), beyondGrowth, 3],
  ['cosh', '±89.4', upTo(89.4), beyondGrowth, 3],
  ['tanh', 'all', upTo(3e38), inUlps, 4],
  ['asinh', 'all', upTo(3e38), inUlps, 6],
  ['acosh', '[1, ∞)', (at) => 1 + either(evenly(0, 2), byOctaves(1e-7, 3e38))(at), inUlps, 6],
  ['atanh', '±1', upTo(0.9999999), inUlps, 6],
];

function worstOf(errorAt) {
  let worst = 0;
  for (let index = 0; index < SAMPLES; index++) worst = Math.max(worst, errorAt(scatter(index), index / SAMPLES));
  if (process.env.HEDDLE_SWEEP) console.log(`${expect.getState().currentTestName}: ${worst.toPrecision(3)}`);
  return worst;
}

describe.each(MODES)('%s', (mode) => {
  test.each(SWEEPS)('%s on %s', (op, _, pick, measure, bound) => {
    const expansion = builtin(op, [f32], f32, mode);
    const worst = worstOf((at) => {
      const x = Math.fround(pick(at));
      return measure(expansion(x), referenceOf(op)(x), x);
    });
    expect(worst).toBeLessThanOrEqual(bound);
  });

  test('atan2 in every quadrant', () => {
    const atan2 = builtin('atan2', [f32, f32], f32, mode);
    const worst = worstOf((first, second) => {
      const [y, x] = [first, second].map(upTo(1e6)).map(Math.fround);
      return inUlps(atan2(y, x), Math.atan2(y, x));
    });
    expect(worst).toBeLessThanOrEqual(4);
  });

  test('pow, as a share of 2 + 5 |y log2 x| ULP', () => {
    const pow = builtin('pow', [f32, f32], f32, mode);
    const worst = worstOf((first, second) => {
      const [x, y] = [byOctaves(1e-3, 1e3)(first), evenly(-12, 12)(second)].map(Math.fround);
      return inUlps(pow(x, y), x ** y) / (2 + 5 * Math.abs(y * Math.log2(x)));
    });
    expect(worst).toBeLessThanOrEqual(1);
  });

  test.each(['sin', 'cos'])('%s stays within ±1 and spread out where hashes use it', (op) => {
    const expansion = builtin(op, [f32], f32, mode);
    for (const size of [1e6, 1e8, 1e11]) {
      const values = Array.from({ length: 200 }, (_, index) => expansion(size * (1 + scatter(index))));
      expect(Math.max(...values.map(Math.abs))).toBeLessThanOrEqual(1);
      expect(new Set(values).size).toBeGreaterThan(size > 1e10 ? 100 : 180);
    }
    for (const x of [1e20, -1e30, 3e38]) expect(Math.abs(expansion(x))).toBeLessThanOrEqual(1);
  });
});

test.each([1, 2, 3, 5, 32, 64, -1, -2, 0.5, -0.5])('pow with the constant exponent %d', (y) => {
  const pow = builtin('pow', [f32, constant(f32, y)], f32);
  for (const x of [0.5, 0.75, 1, 1.375, 3]) expect(inUlps(pow(x), x ** y, x)).toBeLessThanOrEqual(Math.abs(y) + 1);
  if (Number.isInteger(y)) expect(pow(-2)).toBe((-2) ** y);
});

test.each([...new Set(SWEEPS.map(([op]) => op))])('%s of f16 rounds once', (op) => {
  const expansion = builtin(op, [f16], f16);
  for (let bits = 1; bits < 0x10000; bits += 97) {
    const x = float16FromBits(bits);
    const exact = referenceOf(op)(x);
    if (!Number.isFinite(roundToFloat16(exact))) expect(expansion(x)).toBe(roundToFloat16(exact));
    else expect(Math.abs(expansion(x) - exact) / ulp(exact, 10, -14)).toBeLessThan(0.52);
  }
});
