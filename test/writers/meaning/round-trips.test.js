/** Run one target with `-t 'to hlsl'`. */
import { describe } from 'vitest';
import { hasSpirvTools } from '../../support/spirv.js';
import { roundTrip } from './doors.js';
import { testMeaning } from './suite.js';

describe.skipIf(!hasSpirvTools).each(['wgsl', 'spirv', 'glsl', 'hlsl'])(
  'written to %s and read back (needs glslang and SPIRV-Tools)',
  (to) => testMeaning(roundTrip(to)),
);
