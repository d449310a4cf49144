import { availableParallelism } from 'node:os';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resolveSettings, SETTING_NAMES, settingsFromFlags } from '../../src/runtime/settings.ts';

beforeEach(() => {
  for (const name of SETTING_NAMES) vi.stubEnv(`HEDDLE_${name.toUpperCase()}`, '');
});
afterEach(() => vi.unstubAllEnvs());

test('the defaults are WebAssembly, fast maths and every core', () => {
  expect(resolveSettings()).toEqual({
    backend: 'wasm',
    threads: availableParallelism(),
    math: 'fast',
    specialize: true,
    cache: true,
    effort: 'auto',
    sanitize: false,
  });
});

test('options beat the environment, which beats the defaults', () => {
  vi.stubEnv('HEDDLE_THREADS', '3');
  vi.stubEnv('HEDDLE_MATH', 'strict');
  expect(resolveSettings({ threads: 5, math: undefined })).toMatchObject({ threads: 5, math: 'strict' });
});

test('flags are read as text', () => {
  expect(settingsFromFlags(['backend=interpreter', 'threads=7', 'specialize=false', 'cache=/a=b'])).toMatchObject({
    backend: 'interpreter',
    threads: 7,
    specialize: false,
    cache: '/a=b',
  });
  expect(settingsFromFlags(['cache=false']).cache).toBe(false);
});

test.each([
  [{ threads: 0 }, "the option 'threads' must be a whole number from 1 to 1024, not 0"],
  [{ threads: 1.5 }, 'not 1.5'],
  [{ threads: '2x' }, "not '2x'"],
  [{ math: 'exact' }, "must be one of 'fast', 'strict', not 'exact'"],
  [{ specialize: 'maybe' }, 'must be true or false'],
  [{ cache: 3 }, 'must be a folder or false'],
  [{ backend: 'gpu' }, "the 'gpu' back end needs a GPUDevice"],
  [{ sanitize: 'races' }, "must be true, false or 'all'"],
])('%j is refused', (options, message) => {
  expect(() => resolveSettings(options)).toThrow(message);
});

test('a wrong variable and an unknown flag are named', () => {
  expect(() => settingsFromFlags(['thread=2'])).toThrow("there is no flag 'thread'");
  vi.stubEnv('HEDDLE_BACKEND', 'cuda');
  expect(() => resolveSettings()).toThrow('HEDDLE_BACKEND must be one of');
});
