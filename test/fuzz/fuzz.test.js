import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Campaign } from '../../scripts/fuzz/campaign.js';
import { Sandbox } from '../../scripts/fuzz/sandbox.js';

// Inside the project, so that the bundles find its packages.
mkdirSync('out', { recursive: true });
const folder = mkdtempSync('out/fuzz-test-');
afterAll(() => rmSync(folder, { recursive: true }));

function bundle(entry, name) {
  const outfile = join(folder, name);
  buildSync({ entryPoints: [entry], outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' });
  return outfile;
}

describe('the runner', () => {
  const sandbox = new Sandbox(bundle('test/fuzz/faulty-target.js', 'faulty.mjs'), []);
  const check = (text) => sandbox.check({ input: Buffer.from(text), choices: 0 });
  afterAll(() => sandbox.close());

  test.each([
    ['hang', 'no answer in 0.3 s'],
    ['exit', 'the process ended with 3'],
    ['disguise', 'HeddleError: damaged'],
  ])('takes "%s" for a fault, and goes on', async (text, signature) => {
    expect((await check(text)).fault.signature).toContain(signature);
    expect(await check('refuse')).toEqual({ refusal: 'no' });
    expect(await check('fine')).toEqual({});
  });

  test('saves and reduces the first fault of a kind', async () => {
    const texts = ['fine', 'there is a bug in here', 'refuse', 'another bug'];
    const target = { extension: 'text', inputs: () => texts.map((text) => Buffer.from(text)).values() };
    const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
    const options = { seed: 1, count: texts.length, seconds: Infinity, out: folder, reduces: true };
    expect(await new Campaign('faulty', target, sandbox, options).run()).toBe(true);
    const [, saved, reduced, summary] = log.mock.calls.join('\n').split(/\n */);
    log.mockRestore();
    expect([saved, reduced].map((path) => readFileSync(path, 'utf8'))).toEqual([texts[1], 'bug']);
    expect(summary).toContain('4 inputs, 25% accepted, 2 faults of 1 kinds');
  });
});

describe('a short run finds no fault', () => {
  const script = bundle('scripts/fuzz.js', 'fuzz.mjs');

  test.each([
    ['wgsl', 200],
    ['spirv', 100],
    ['graph', 100],
    ['data', 200],
  ])('%s', (target, count) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, target, '--seed=1', `--count=${count}`]);
    expect(`${stdout}${stderr}`).toMatch(new RegExp(`${count} inputs, [1-9]\\d% accepted, 0 faults`));
    expect(status).toBe(0);
  });
});
