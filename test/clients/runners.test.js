/** The built package works in other people's test runners, and lets each of them exit by itself. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const JEST = [fromRoot('node_modules/jest/bin/jest.js'), '--testRegex', 'jest.spec', '--no-cache'];
const VITEST = [fromRoot('node_modules/vitest/vitest.mjs'), 'run', 'vitest.spec'];
/** Jest's jsdom environment sets this condition, and so do plug-ins for Vitest, though the tests run in Node. */
const JEST_AS_BROWSER = ['--testEnvironmentOptions', '{"customExportConditions":["browser"]}'];
const VITEST_AS_BROWSER = "const resolve = { conditions: ['browser'] };\nexport default { resolve, ssr: { resolve } };";
let project;

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'heddle-runners-'));
  cpSync(fromRoot('test/clients/fixtures'), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(project, 'browser.config.mjs'), VITEST_AS_BROWSER);
  for (const name of ['package.json', 'dist'])
    cpSync(fromRoot(name), join(project, 'node_modules/heddle', name), { recursive: true });
  symlinkSync(fromRoot('node_modules/vitest'), join(project, 'node_modules/vitest'), 'junction');
  return () => rmSync(project, { recursive: true });
});

test.each([
  ['node:test, from an ES module', ['--test', '--test-reporter=tap', 'node.mjs'], /# pass 1/],
  ['node:test, from require', ['--test', '--test-reporter=tap', 'node.cjs'], /# pass 1/],
  ['Jest', JEST, /Tests: +1 passed/],
  ['Jest, as if in a browser', [...JEST, ...JEST_AS_BROWSER], /Tests: +1 passed/],
  ['Vitest with threads', [...VITEST, '--pool=threads'], /Tests +1 passed/],
  [
    'Vitest with forks, as if in a browser',
    [...VITEST, '--pool=forks', '--config=browser.config.mjs'],
    /Tests +1 passed/,
  ],
])('%s', (_, args, success) => {
  const env = { PATH: process.env.PATH, NO_COLOR: '1', HEDDLE_THREADS: '2' };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: project,
    env,
    encoding: 'utf8',
    timeout: 100_000,
  });
  const output = stdout + stderr;
  expect(status, output).toBe(0);
  expect(output).toMatch(success);
  // These runners end a worker that lingers, and only warn of it.
  expect(output).not.toMatch(/did not exit|force exit|timed out|Timeout terminating/i);
});
