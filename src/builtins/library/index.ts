import type { LibraryName } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';
import { ANGLE_EXPANSIONS } from './angles.ts';
import { EXACT_EXPANSIONS } from './exact.ts';
import { POWER_EXPANSIONS } from './powers.ts';

export const LIBRARY_EXPANSIONS: Partial<Record<LibraryName, Expansion>> = {
  ...POWER_EXPANSIONS,
  ...ANGLE_EXPANSIONS,
  ...EXACT_EXPANSIONS,
};
