import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { hasSpirvTools } from '../../support/spirv.js';
import { SHADERS } from '../meaning/suite.js';
import { gxxDoor } from './door.js';
import { hasGxx } from './gxx.js';

describe.skipIf(!hasGxx || !hasSpirvTools)('run on the CPU (needs g++, glslang and SPIRV-Tools)', () => {
  const outcomes = {};
  let folder;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'heddle-gxx-'));
    for (const language of ['msl', 'cuda']) {
      const door = gxxDoor(language, SHADERS.length, folder);
      outcomes[language] = SHADERS.map(({ check }) => check(door));
      // Each is awaited by its test, which may start after it has failed.
      void Promise.allSettled(outcomes[language]);
    }
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  describe.each(['msl', 'cuda'])('%s', (language) => {
    SHADERS.forEach(({ name }, index) => test(name, () => outcomes[language][index]));
  });
});
