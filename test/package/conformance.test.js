import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

function runOn(files) {
  const corpus = mkdtempSync(join(tmpdir(), 'heddle-corpus-'));
  onTestFinished(() => rmSync(corpus, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(corpus, name)), { recursive: true });
    writeFileSync(join(corpus, name), text);
  }
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8' };
  const { status, stdout } = spawnSync('npm', ['run', '--silent', 'conformance', '--', corpus], options);
  return { status, failures: stdout.match(/(?<=^FAIL )[^:]+/gm), last: stdout.trim().split('\n').at(-1) };
}

test('the conformance runner fails the shaders that are in the wrong folder', () => {
  const right = 'override size: u32; @compute @workgroup_size(size) fn main() {}';
  const wrong = 'fn main() { return 1; }';
  const files = { 'valid/a/right': right, 'valid/a/wrong': wrong, 'invalid/right': right, 'invalid/wrong': wrong };
  expect(runOn(Object.fromEntries(Object.entries(files).map(([name, text]) => [`wgsl/${name}.wgsl`, text])))).toEqual({
    status: 1,
    failures: ['wgsl/valid/a/wrong.wgsl', 'wgsl/invalid/right.wgsl'],
    last: '2 passed, 2 failed',
  });
});

test('the conformance runner fails an empty corpus', () => {
  expect(runOn({})).toMatchObject({ status: 1, last: '0 passed, 0 failed' });
});
