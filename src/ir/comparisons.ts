/** How the six comparisons relate to each other. */
import type { Comparison } from './builder.ts';
import type { OpName } from './ops/index.ts';
import type { CompareFunction } from './textures.ts';

/** The same test, with the operands traded. */
export const MIRRORED: Record<Comparison, Comparison> = { eq: 'eq', ne: 'ne', lt: 'gt', le: 'ge', gt: 'lt', ge: 'le' };

/** The opposite test, for integers. A NaN makes both false. */
export const NEGATED: Record<Comparison, Comparison> = { eq: 'ne', ne: 'eq', lt: 'ge', le: 'gt', gt: 'le', ge: 'lt' };

/** What a sampler's or a pipeline's function tests, or its constant result. */
export const COMPARISON_OF: Readonly<Record<CompareFunction, Comparison | 0 | 1>> = {
  never: 0,
  less: 'lt',
  equal: 'eq',
  'less-equal': 'le',
  greater: 'gt',
  'not-equal': 'ne',
  'greater-equal': 'ge',
  always: 1,
};

export function isComparison(op: OpName): op is Comparison {
  return op in MIRRORED;
}
