import { describe, expect, test } from 'vitest';
import { f32, f64 } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { builtin, MODES } from './evaluate.js';

const { PI } = Math;
const TINY = 2 ** -140;

/** For each builtin, rows of its operands and then its result. */
// prettier-ignore
const CASES = {
  exp: [[0, 1], [-1000, 0], [1000, Infinity], [88.73, Infinity], [-Infinity, 0], [Infinity, Infinity], [TINY, 1]],
  exp2: [[0, 1], [10, 1024], [-126, 2 ** -126], [127, 2 ** 127], [128, Infinity], [3e38, Infinity], [-3e38, 0]],
  log: [[1, 0], [0, -Infinity], [-0, -Infinity], [-1, NaN], [-TINY, NaN], [Infinity, Infinity], [-Infinity, NaN]],
  log2: [[1, 0], [8, 3], [0.25, -2], [TINY, -140], [2 ** -149, -149], [0, -Infinity], [Infinity, Infinity]],
  pow: [[2, 10, 1024], [0, 2.2, 0], [0, -1.5, Infinity], [0, 0, 1], [Infinity, 0, 1], [1, 1e30, 1], [-2, 0.3, NaN],
    [10, 100, Infinity], [10, -100, 0], [0.5, Infinity, 0], [2, NaN, NaN]],
  inverseSqrt: [[4, 0.5], [0, Infinity], [Infinity, 0], [-1, NaN], [TINY, 2 ** 70]],
  sin: [[0, 0], [TINY, TINY], [PI / 2, 1], [-PI / 2, -1], [Infinity, NaN]],
  cos: [[0, 1], [TINY, 1], [PI, -1], [2 * PI, 1], [-Infinity, NaN]],
  tan: [[0, 0], [TINY, TINY], [Infinity, NaN]],
  asin: [[-0, -0], [1, PI / 2], [-1, -PI / 2], [1.001, NaN], [TINY, TINY]],
  acos: [[1, 0], [0, PI / 2], [-1, PI], [-1.001, NaN]],
  atan: [[-0, -0], [Infinity, PI / 2], [-Infinity, -PI / 2], [TINY, TINY]],
  atan2: [[0, 0, 0], [-0, 1, -0], [0, -1, PI], [-0, -1, -PI], [0, -0, PI], [1, 0, PI / 2], [-1, 0, -PI / 2],
    [1, Infinity, 0], [Infinity, 1, PI / 2], [1, NaN, NaN]],
  sinh: [[-0, -0], [TINY, TINY], [90, Infinity], [-Infinity, -Infinity]],
  cosh: [[0, 1], [-90, Infinity], [Infinity, Infinity]],
  tanh: [[-0, -0], [10, 1], [-100, -1], [Infinity, 1]],
  asinh: [[-0, -0], [TINY, TINY], [-Infinity, -Infinity]],
  acosh: [[1, 0], [0.999, NaN], [-1e10, NaN], [Infinity, Infinity]],
  atanh: [[-0, -0], [1, Infinity], [-1, -Infinity], [1.5, NaN]],
};

describe.each(MODES)('%s', (mode) => {
  test.each(Object.entries(CASES))('%s', (op, rows) => {
    const arity = rows[0].length - 1;
    const expansion = builtin(op, Array(arity).fill(f32), f32, mode);
    const results = rows.map((row) => expansion(...row.slice(0, arity)));
    expect(results).toEqual(rows.map((row) => Math.fround(row[arity])));
    expect(expansion(...[NaN, 1.5].slice(0, arity))).toBeNaN();
  });

  test('atan2 of two infinities is the diagonal', () => {
    expect(builtin('atan2', [f32, f32], f32, mode)(Infinity, -Infinity)).toBeCloseTo(0.75 * PI, 6);
  });
});

test('pow with the constant exponent 0 is one everywhere', () => {
  expect([0, -3, Infinity].map((x) => builtin('pow', [f32, constant(f32, 0)], f32)(x))).toEqual([1, 1, 1]);
});

test('f64 has the builtins that are a formula, and a clear error for the others', () => {
  expect(builtin('mix', [f64, f64, f64], f64)(1, 1 + 2 ** -40, 0.5)).toBe(1 + 2 ** -41);
  expect(() => builtin('sin', [f64], f64)).toThrow('sin is not supported for f64');
});
