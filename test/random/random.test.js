/** Random WGSL programs give the same bits compiled as on the interpreter. */
import { expect, test } from 'vitest';
import { findFailure, thoroughPlan } from './failures.js';
import { SEEDS } from './seeds.js';

test.each(SEEDS)('the program of seed %i', (seed) => {
  expect(findFailure(thoroughPlan(seed))).toBeUndefined();
});
