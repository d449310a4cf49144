import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Builder } from '../../src/ir/builder.ts';
import { Func, Parameter } from '../../src/ir/nodes.ts';
import { i32, u32, vector } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { verifyFunc } from '../../src/ir/verifier.ts';
import { divideByInvariant } from '../../src/passes/divide-by-invariant.ts';
import { operationsOf } from '../analysis/kernels.js';
import { compileBits } from '../builtins/evaluate.js';

const EDGES = [0, 1, 2, 3, 5, 6, 7, 10, 14, 641, 2 ** 16, 2 ** 16 + 1, 2 ** 30, 2 ** 31 - 1, 2 ** 31].flatMap((n) => [
  n,
  -n,
]);
const word = fc.oneof(
  fc.constantFrom(...EDGES),
  fc.tuple(fc.integer(), fc.nat(31)).map(([seed, shift]) => Math.imul(seed, 2654435761) >> shift),
);

/** The sequence as a function of its operands. */
function build(op, type, divisor) {
  return compileBits([type, type], (builder, [a, b]) => [divideByInvariant(builder, op, a, divisor ?? b)]);
}

describe.each([
  ['u32', u32, (value) => value >>> 0],
  ['i32', i32, (value) => value | 0],
])('%s', (_, type, wrap) => {
  /** WGSL: where the divisor is zero or the quotient overflows, `/` gives the dividend and `%` zero. */
  const expected = (op, a, b) => {
    if (b === 0 || (a === -(2 ** 31) && b === -1)) return op === 'div' ? a : 0;
    return Number(op === 'div' ? BigInt(a) / BigInt(b) : BigInt(a) % BigInt(b));
  };

  test.each(['div', 'rem'])('%s is exact, by a variable and by a constant', (op) => {
    const byVariable = build(op, type);
    const check = (dividend, raw) => {
      const divisor = wrap(raw);
      const byConstant = build(op, type, constant(type, divisor));
      // An error in the multiplier shows first just below the greatest multiple.
      const multiples = [2 ** 31 - 1, 2 ** 32 - 1, -(2 ** 31)].map((end) => end - (end % (divisor || 1)));
      for (const a of [dividend, ...EDGES, ...multiples.flatMap((n) => [n - 1, n, n + 1])].map(wrap)) {
        const results = [...byVariable(a, divisor), ...byConstant(a, divisor)];
        if (results.some((result) => result !== expected(op, a, divisor))) return false;
      }
      return true;
    };
    fc.assert(fc.property(word, word, check), { numRuns: 300, examples: EDGES.map((edge) => [0, edge]) });
  });

  test.each([undefined, 7, 8, 10, -3])('a vector divided by %s has only scalar divisions', (divisor) => {
    const lanes = vector(type, 8);
    const func = new Func('divide', [new Parameter(lanes), new Parameter(type)], [lanes]);
    const builder = new Builder(func.body);
    const scalar = divisor === undefined ? func.parameters[1] : constant(type, divisor);
    builder.return([divideByInvariant(builder, 'rem', func.parameters[0], scalar)]);
    verifyFunc(func, 'machine');
    const divisions = ['div', 'rem', 'divHigh'].flatMap((op) => operationsOf(func.body, op));
    expect(divisions.filter((division) => division.type.kind !== 'scalar')).toEqual([]);
  });
});
