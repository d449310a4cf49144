import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { judge } from '../../scripts/soak/level.js';
import { jobNumber, shaderNumber } from '../../scripts/soak/shaders.js';
import { COMPILING, onBackends } from '../api/support.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
let folder;

beforeAll(async () => {
  // Inside the project, so that the bundle finds its dependencies.
  mkdirSync(fromRoot('node_modules/.cache'), { recursive: true });
  folder = mkdtempSync(fromRoot('node_modules/.cache/heddle-soak-'));
  const output = { outfile: join(folder, 'soak.mjs'), format: 'esm', platform: 'node' };
  await build({ entryPoints: [fromRoot('scripts/soak.js')], bundle: true, packages: 'external', ...output });
});
afterAll(() => rmSync(folder, { recursive: true }));

onBackends(COMPILING, (_, backend) => {
  test('a short soak has right results and level memory', async () => {
    const sizes = ['--threads=2', '--dispatches=2000', '--shaders=40', '--devices=40'];
    const words = ['--expose-gc', join(folder, 'soak.mjs'), `--backend=${backend}`, ...sizes];
    const { stdout } = await promisify(execFile)(process.execPath, words);
    expect(stdout).toMatch(/ 2000 +40 +40 .*\nEvery result was right/);
    expect(stdout.match(/: level/g)).toHaveLength(3);
  });
});

test('the soak refuses a wrong result', () => {
  const job = jobNumber(1);
  expect(() => shaderNumber(0).check(job, new Uint32Array(job.length))).toThrow('gave 0 at 0');
});

test('steady growth is not level, but filling a cache and a single peak are', () => {
  const samples = Array.from({ length: 20 }, (_, round) => ({
    resident: round === 19 ? 900 : 100,
    javascript: 10 * Math.min(round, 4),
    heddle: round / 5,
  }));
  expect(judge(samples).map(({ isLevel }) => isLevel)).toEqual([true, true, false]);
});
