import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasClang } from '../support/clang.js';

function run(files, ...flags) {
  const corpus = mkdtempSync(join(tmpdir(), 'heddle-corpus-'));
  onTestFinished(() => rmSync(corpus, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(corpus, name)), { recursive: true });
    writeFileSync(join(corpus, name), text);
  }
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8' };
  return spawnSync('npm', ['run', '--silent', 'conformance', '--', corpus, ...flags], options);
}

function runOn(files) {
  const { status, stdout } = run(files);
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

const piglitTest = (name, input, output) => `[test]\nname: ${name}\narg_in: 1 ${input}\narg_out: 0 buffer ${output}\n`;

const PIGLIT_FILES = {
  'tests/cl/program/copy.cl': `/*!
    [config]
    kernel_name: copy # A comment
    ${piglitTest('within 2 ulp', 'float 0x1.000004p0', 'float[1] \\\n 1 tolerance 2 ulp')}
    ${piglitTest('beyond 1 ulp', 'float 0x1.000004p0', 'float[1] 1 tolerance 1 ulp')}
    ${piglitTest('a number for NaN', 'float 1', 'float[1] nan')}
    ${piglitTest('NaN for a number', 'float nan', 'float[1] 1 tolerance 4 ulp')}
    ${piglitTest('never written', 'float 0', 'float[2] repeat 0')}
    ${piglitTest('meant to fail', 'float 1', 'int[1] 1')}expect_test_fail: true
    ${piglitTest('hangs', 'float -1', 'float[1] -1')}
    !*/
    kernel void copy(global float *out, float x) { do *out = x; while (x < 0); }`,
  'tests/cl/program/unfinished.program_test': '[config]\nexpect_build_fail: true\n[program source]\nkernel void k(',
  'generated_tests/cl/double.cl': '/*!\n[config]\nrequire_device_extensions: cl_khr_fp64\n!*/ kernel void k() {}',
};

test.skipIf(!hasClang)(
  "the conformance runner judges piglit's format, and outlives a hang (needs clang)",
  () => {
    const { status, stdout } = run(PIGLIT_FILES, '--timeout', '5');
    expect(stdout.match(/(?<=^FAIL \S+ )[^:]+/gm)).toEqual([
      'beyond 1 ulp',
      'NaN for a number',
      'never written',
      'hangs',
    ]);
    expect(stdout).toMatch(/^no extension: 4 passed, 4 failed.*\ndouble and half: 1 passed, 0 failed/m);
    expect(stdout).toMatch(/ 1 passed with another number where the file expects NaN/);
    expect(status).toBe(1);
  },
  60_000,
);
