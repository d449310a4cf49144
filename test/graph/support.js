import { expect } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { readGraph } from '../../src/readers/graph/index.ts';

export const WIDTHS = { bool: 1, int: 1, float: 1, vector: 3, color: 4, matrix: 16 };

export const STOPS = [
  { position: 0.5, color: [0, 1, 0, 1] },
  { position: -1, color: [1, 0, 0, 1] },
  { position: 0.5, color: [0.25, 1, 0.5, 1] },
  { position: 1.5, color: [0, 0, 1, 0.5] },
];

export const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

/** Also verifies the IR that the reader makes. */
export async function functionOf(graph, options) {
  verifyModule(readGraph(graph).module);
  return (await compile(graph, { cache: false, threads: 2, ...options })).function();
}

export function pack(type, elements) {
  return ({ bool: Uint32Array, int: Int32Array }[type] ?? Float32Array).from(elements.flat(), Number);
}

/** Numbers from 0 up to 1, the same in every run. */
export function numbersFrom(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function expectClose(actual, expected, tolerance = 1e-4) {
  const wanted = [expected].flat(2).map(Number);
  expect(actual.length).toBe(wanted.length);
  const isWrong = (x, at) => !(Math.abs(actual[at] - x) <= tolerance * Math.max(1, Math.abs(x)));
  const at = wanted.findIndex(isWrong);
  expect(at, `${actual[at]} is not ${wanted[at]}`).toBe(-1);
}
