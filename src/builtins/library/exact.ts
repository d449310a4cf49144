import type { EXACT_OPS } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';

export const EXACT_EXPANSIONS: Partial<Record<keyof typeof EXACT_OPS, Expansion>> = {};
