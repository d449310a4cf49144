import type { POWER_OPS } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';

export const POWER_EXPANSIONS: Partial<Record<keyof typeof POWER_OPS, Expansion>> = {};
