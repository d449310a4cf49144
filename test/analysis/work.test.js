import { expect, test } from 'vitest';
import { workEstimator } from '../../src/analysis/work.ts';
import { factsOf, kernelOf } from './kernels.js';

test('work follows the uniforms from one dispatch to the next', () => {
  const work = workEstimator(
    kernelOf('for (var i = 0u; i < p.a; i++) { for (var j = 0u; j < p.b; j++) { out[j]++; } }'),
  );
  for (const [a, b] of [
    [10, 10],
    [10, 10],
    [1000, 10],
    [1000, 3000],
    [10, 10],
  ]) {
    // An iteration at least compares, reads, adds, writes and counts.
    expect(work(factsOf([a, b]))).toBeGreaterThan(5 * a * b);
    expect(work(factsOf([a, b]))).toBeLessThan(40 * a * b);
  }
});

test('a loop that strides over the dispatch gets shorter with more workgroups', () => {
  const work = workEstimator(kernelOf('for (var i = id.x; i < p.a; i += groups.x * 64u) { out[i]++; }', { size: 64 }));
  expect(work(factsOf([64_000], 1))).toBeGreaterThan(5000);
  expect(work(factsOf([64_000], 1000))).toBeLessThan(100);
});

test('a window around the invocation is as long as its width', () => {
  const body = 'let x = i32(id.x); for (var i = x - p.a; i <= x + p.a; i++) { out[i]++; }';
  expect(workEstimator(kernelOf(body, { type: 'i32', size: 64 }))(factsOf([2], 1000))).toBeLessThan(150);
});

test("a binding's length bounds a loop", () => {
  const work = workEstimator(kernelOf('for (var i = 0u; i < arrayLength(&out); i++) { out[i]++; }'))(factsOf([]));
  expect(work).toBeGreaterThan(64 * 5);
  expect(work).toBeLessThan(64 * 20);
});

test.each([
  'while (out[0] == 0u) {}',
  'for (var i = 0u; i < p.a; i += p.b) {}',
  'for (var i = 0u; i < p.a; i++) { loop { if (out[i] == 1u) { break; } } }',
])('nothing is proved of %s', (body) => {
  expect(workEstimator(kernelOf(body))(factsOf([1, 0]))).toBe(Infinity);
});

test('every call counts, though the code is short', () => {
  const levels = Array.from({ length: 30 }, (_, level) => `fn f${level + 1}() { f${level}(); f${level}(); }`);
  const kernel = kernelOf('f30();', { declarations: `fn f0() { out[0]++; } ${levels.join('\n')}` });
  expect(workEstimator(kernel)(factsOf([]))).toBeGreaterThan(2 ** 30);
});

test('a long chain of dependent values needs no deep recursion', () => {
  const kernel = kernelOf(`var n = p.a; ${'n = (n ^ p.b) + p.c;'.repeat(3000)} for (var i = 0u; i < n; i++) {}`);
  expect(workEstimator(kernel)(factsOf([1, 0, 1]))).toBeGreaterThan(3001 * 3);
});
