import { expect, test } from 'vitest';
import { workspace } from '../cli/command.js';
import { main } from './support.js';

const files = {
  'count.wgsl': `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
fn heddle_print(i: u32) {} fn heddle_assert(ok: bool) {}
${main('heddle_print(id.x); heddle_assert(id.x < 2);\nout[id.x] = 7;')}`,
};
const RUN = 'run count.wgsl --bind out=zeros:2';

test('printed text and a trace stay out of the results', () => {
  const { attempt, succeed } = workspace(files);
  const { status, stdout, stderr } = attempt(`${RUN} --workgroups 2 --trace 1`);
  expect([status, JSON.parse(stdout)]).toEqual([0, { out: [7, 7] }]);
  expect(stderr).toMatch(/ 5 {2}out\[id.x\] = 7; +\/\/ out\[1\] = 7\ni = 0\ni = 1\n$/);
  expect(succeed(`${RUN} --out out=out.json`)).toBe('i = 0\n');
});

test.each([
  ['--workgroups 3', 1, /count.wgsl:4:21: error: assertion failed in invocation \(2, 0, 0\)/],
  ['--workgroups 2 --trace 2', 2, /there is no invocation \(2, 0, 0\)/],
])('%s exits with %i', (flags, status, message) => {
  const outcome = workspace(files).attempt(`${RUN} ${flags}`);
  expect(outcome).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
});
