import { describe, test } from 'vitest';
import { hasClang } from '../support/clang.js';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools } from '../support/spirv.js';
import { cases, isOpenCl, isWgsl, read, runCase, sourceOf } from './cases.js';
import { DOORS, openCl } from './doors.js';

const EFFORTS = ['quick', 'full', 'specialized'];
const SETTINGS = [
  { backend: 'interpreter' },
  ...EFFORTS.map((effort) => ({ backend: 'wasm', effort })),
  ...EFFORTS.map((effort) => ({ backend: 'llvm', effort, cache: false })),
];

for (const settings of SETTINGS) {
  const needsLlvm = settings.backend === 'llvm';
  const title = [settings.backend, settings.effort, needsLlvm && '(needs libLLVM)'].filter(Boolean).join(' ');
  describe.skipIf(needsLlvm && !hasLlvm)(title, () => {
    describe.each(Object.entries(DOORS))('through %s', (_name, door) => {
      const run = (file, testCase) => runCase(door, settings, { ...testCase, source: sourceOf(file) });
      test.each(cases.filter(isWgsl))('%s', run);
      test.skipIf(!hasSpirvTools).each(cases.filter((each) => !isWgsl(each) && !isOpenCl(each)))(
        '%s (needs glslang and SPIRV-Tools)',
        run,
      );
    });
    test.skipIf(!hasClang).each(cases.filter(isOpenCl))('%s (needs clang)', (file, testCase) =>
      runCase(openCl, settings, { ...testCase, source: read(file) }),
    );
  });
}
