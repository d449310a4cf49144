import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LoopNest } from '../../src/analysis/loops.ts';
import { floatBits, kernelOf, tripsOf } from './kernels.js';

const COMPARISONS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '!=': (a, b) => a !== b,
  '==': (a, b) => a === b,
};
const WRAPS = { u32: (value) => value >>> 0, i32: (value) => value | 0 };
const STEPS = {
  '+=': (a, b) => a + b,
  '-=': (a, b) => a - b,
  '*=': Math.imul,
  '/=': (a, b) => Math.trunc(a / (b || 1)),
};

/** Near each place where a word wraps, and anywhere. */
const word = fc.oneof(
  fc.tuple(fc.constantFrom(0, 0, 2 ** 30, 2 ** 31), fc.integer({ min: -40, max: 40 })).map(([a, b]) => a + b),
  fc.integer(),
  fc.integer({ min: 0, max: 2 ** 32 - 1 }).map((value) => Math.imul(value, 2654435761)),
);

/** `most` stands for any greater number too. */
function simulate(start, stays, next, most) {
  let trips = 0;
  for (let value = start; trips < most && stays(value); value = next(value)) trips++;
  return trips;
}

const forms = Object.keys(WRAPS).flatMap((type) => Object.keys(COMPARISONS).map((comparison) => [type, comparison]));

describe.each(forms)('%s counters tested with %s', (type, comparison) => {
  const [wrap, holds] = [WRAPS[type], COMPARISONS[comparison]];

  test.each(Object.keys(STEPS))('%s has the simulated trip count', (step) => {
    const kernel = kernelOf(`for (var i = p.a; i ${comparison} p.b; i ${step} p.c) { out[0]++; }`, { type });
    const most = step === '+=' || step === '-=' ? 5000 : 200;
    const check = (a, b, c) => {
      const [[least, greatest]] = tripsOf(kernel, [a, b, c]);
      const expected = simulate(
        wrap(a),
        (i) => holds(i, wrap(b)),
        (i) => wrap(STEPS[step](i, wrap(c))),
        most,
      );
      expect([Math.min(least, most), Math.min(greatest, most)]).toEqual([expected, expected]);
    };
    fc.assert(fc.property(word, word, word, check), { numRuns: 200 });
  });

  test.each([
    ['a bound', 'p.b', (_start, b) => b],
    ['a distance', 'start + p.b', (start, b) => start + b],
  ])('a start that varies, and %s, are bounded for every invocation', (_, bound, boundOf) => {
    const body = `let start = p.a + ${type}(lid.x);
      for (var i = start; ${bound} ${comparison} i; i += p.c) { out[0]++; }`;
    const kernel = kernelOf(body, { type, size: 6 });
    const check = (a, b, c) => {
      const [[least, greatest]] = tripsOf(kernel, [a, b, c]);
      for (let lane = 0; lane < 6; lane++) {
        const end = wrap(boundOf(a + lane, b));
        const trips = simulate(
          wrap(a + lane),
          (i) => holds(end, i),
          (i) => wrap(i + c),
          2000,
        );
        expect(trips).toBeGreaterThanOrEqual(Math.min(least, 2000));
        expect(trips).toBeLessThanOrEqual(greatest);
      }
    };
    fc.assert(fc.property(word, word, word, check), { numRuns: 200 });
  });
});

describe('trip counts', () => {
  const ENDLESS = [Infinity, Infinity];
  test.each([
    ['for (var i = 0u; i + 1u < p.a; i++) {}', [0], [0, 0]],
    ['for (var i = 0u; i + 1u < p.a; i++) {}', [9], [8, 8]],
    ['for (var i = 0u; 2u * i + 3u <= p.a; i++) {}', [17], [8, 8]],
    ['for (var i = p.a - 1u; i < p.a; i--) {}', [7], [7, 7]],
    ['for (var i = 0u; i <= p.a; i++) {}', [2 ** 32 - 1], ENDLESS],
    ['for (var i = 0u; i != p.a; i += 2u) {}', [7], ENDLESS],
    ['for (var i = 0u; i != 1u; i += 3u) {}', [], [2863311531, 2863311531]],
    ['for (var i = 0u; i < p.a * p.b; i += p.c + 1u) {}', [5, 6, 3], [8, 8]],
    ['for (var i = 256u; i > 0u; i >>= p.a) {}', [2], [5, 5]],
    ['for (var i = 1u; i != 0u; i <<= 1u) {}', [], [32, 32]],
    ['for (var n = p.a; n > 1u; n = (n + 1u) / 2u) {}', [9], [4, 4]],
    ['for (var i = 0u; i < 9u && i < p.a; i++) {}', [5], [5, 5]],
    ['for (var i = 0u; i < 9u; i++) { if (i == p.a) { return; } }', [3], [3, 3]],
    ['for (var i = 0u; i < 9u; i++) { if (out[i] == 1u) { break; } }', [], [0, 9]],
    ['for (var i = 0u; i < 9u; i++) { if (out[i] == 1u) { continue; } out[i] = 2u; }', [], [9, 9]],
    ['for (var i = 0u; i < 9u; i++) { if (out[i] == 1u) { continue; } if (i > 2u) { break; } }', [], [0, 9]],
    ['for (var i = 0u; i < 9u && out[i] != 0u && out[out[i] / 3u] != 0u; i++) {}', [], [0, 9]],
    ['for (var i = 0u; i < 9u; i++) { if (out[i] == 1u) { i = 0u; } }', [], [0, Infinity]],
    ['var j = p.a; for (var i = 0u; i < j; i++) { j--; }', [10], [5, 5]],
    ['for (var i = 0u; i < min(out[0], 6u); i++) {}', [], [0, 6]],
    ['for (var i = out[0]; i < 100u; i += 8u) {}', [], [0, 13]],
    ['let x = out[0]; for (var i = x; i < min(x + 4u, p.a); i++) {}', [1000], [0, 4]],
  ])('%s with %j', (body, uniforms, expected) => {
    expect(tripsOf(kernelOf(body), uniforms)).toEqual([expected]);
  });

  test('a float counter is rounded as it is at run time', () => {
    const kernel = kernelOf('for (var x = 0f; x < p.a; x += p.b) {}', { type: 'f32' });
    for (const [bound, step] of [
      [1, 0.1],
      [3, 0.3],
      [1, 0.25],
      [NaN, 1],
    ]) {
      const trips = simulate(
        0,
        (x) => x < Math.fround(bound),
        (x) => Math.fround(x + Math.fround(step)),
        100,
      );
      expect(tripsOf(kernel, [floatBits(bound), floatBits(step)])).toEqual([[trips, trips]]);
    }
  });

  test('an inner loop is bounded by the range of the outer counter', () => {
    const kernel = kernelOf('for (var i = 0u; i < 5u; i++) { for (var j = 0u; j < i; j++) { out[j]++; } }');
    const [outer, [least, greatest]] = tripsOf(kernel);
    expect([outer, least]).toEqual([[5, 5], 0]);
    expect([4, 5]).toContain(greatest);
  });

  test('a uniform at an index that varies is not known', () => {
    const declarations = '@group(0) @binding(2) var<uniform> bounds: array<vec4u, 4>;';
    const kernel = kernelOf('for (var i = 0u; i < bounds[lid.x].x; i++) {}', { declarations, size: 4 });
    expect(tripsOf(kernel, [1, 1, 1, 1])).toEqual([[0, 2 ** 32 - 1]]);
  });
});

describe('induction variables', () => {
  test.each([
    ['i += p.a', ['stride']],
    ['i = i - p.a + 2u', ['stride']],
    ['i = p.a * i', ['mul']],
    ['i /= p.a', ['div']],
    ['i <<= p.a', ['shl']],
    ['i >>= 1u', ['shr']],
    ['i = p.a - i', []],
    ['i = p.a / i', []],
    ['i += i * i', []],
    ['i += out[i]', []],
  ])('%s', (update, expected) => {
    const [loop] = new LoopNest([kernelOf(`for (var i = p.b; i < p.c; ${update}) {}`).entry]).loops;
    expect([...loop.inductions.values()].map(({ op }) => op)).toEqual(expected);
  });
});
