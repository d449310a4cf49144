/** Runs before each test file that shares its process with others. */
import module from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { afterAll, vi } from 'vitest';

const HOOKED = Symbol.for('heddle.test.hooked');
if (!process.features.typescript && !globalThis[HOOKED]) module.register('./typescript-hooks.js', import.meta.url);
globalThis[HOOKED] = true;

afterAll(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  // test/backends/engines.js chooses V8's tier for the whole process.
  setFlagsFromString('--liftoff');
});
