import type { LibraryName } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';
import { ANGLE_EXPANSIONS } from './angles.ts';
import { CONVERSION_EXPANSIONS } from './conversions.ts';
import { EXACT_EXPANSIONS } from './exact.ts';
import { GEOMETRY_EXPANSIONS } from './geometry.ts';
import { INTEGER_EXPANSIONS } from './integers.ts';
import { POWER_EXPANSIONS } from './powers/index.ts';

export const LIBRARY_EXPANSIONS: Readonly<Record<LibraryName, Expansion>> = {
  ...POWER_EXPANSIONS,
  ...ANGLE_EXPANSIONS,
  ...EXACT_EXPANSIONS,
  ...INTEGER_EXPANSIONS,
  ...CONVERSION_EXPANSIONS,
  ...GEOMETRY_EXPANSIONS,
};
