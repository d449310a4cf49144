import type { ANGLE_OPS } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';

export const ANGLE_EXPANSIONS: Partial<Record<keyof typeof ANGLE_OPS, Expansion>> = {};
