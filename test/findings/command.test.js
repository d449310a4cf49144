import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { workspace } from '../cli/command.js';
import { COLUMNS, LOOK_UP, OVERRUN, REVERSE, ROOT } from './shaders.js';

test('run prints its results and both sides of a race, and fails', () => {
  const { status, stdout, stderr } = workspace({ 'a.wgsl': REVERSE }).attempt(
    'run --sanitize a.wgsl --bind out=zeros:4',
  );
  expect([status, JSON.parse(stdout).out.length]).toEqual([1, 4]);
  expect(stderr).toMatch(/^a\.wgsl:[56]:\d+: error: race: .*'tile\[\d]'/);
  expect(stderr).toContain('\n    tile[i] = i;\n');
  expect(stderr).toContain('\n    out[i] = tile[3 - i];\n');
});

test('HEDDLE_SANITIZE is the default, and files are still written', () => {
  const { attempt, read } = workspace({ 'a.wgsl': OVERRUN });
  const { status, stderr } = attempt('run a.wgsl --bind out=zeros:2 --out out=out.json', { HEDDLE_SANITIZE: '1' });
  expect([status, JSON.parse(read('out.json'))]).toEqual([1, [1, 2]]);
  expect(stderr).toMatch(/^a\.wgsl:4:\d+: error: out-of-bounds: .* \(2 times\)\n/);
});

test('only --sanitize=all looks for NaN', () => {
  const { attempt, succeed } = workspace({ 'a.wgsl': ROOT });
  succeed('run a.wgsl --bind out=[-1] --sanitize');
  const { status, stderr } = attempt('run --sanitize=all a.wgsl --bind out=[-1]');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^a\.wgsl:4:\d+: error: not-finite: /)]);
});

test('map names the element', () => {
  const { attempt } = workspace({ 'a.wgsl': LOOK_UP });
  const { status, stdout, stderr } = attempt('map a.wgsl --sanitize --bind table=[10,20] --bind at=[1,0,7]');
  expect([status, JSON.parse(stdout)]).toEqual([1, { result: [20, 10, 0] }]);
  expect(stderr).toMatch(/^a\.wgsl:3:\d+: error: element 2: out-of-bounds: /);
});

test('render judges only the pixels of the picture, and writes it', () => {
  const { attempt, succeed, read } = workspace({ 'a.wgsl': COLUMNS });
  succeed('render a.wgsl --sanitize --size 3x3 --bind shades=[1,1,1] --out a.png');
  const { status, stderr } = attempt('render a.wgsl --sanitize --size 3x3 --bind shades=[1,1] --out b.png');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^a\.wgsl:3:\d+: error: out-of-bounds: .* \(3 times\)\n/),
  ]);
  expect([0, 4, 8].map((at) => PNG.sync.read(read('b.png')).data[at])).toEqual([255, 255, 0]);
});
