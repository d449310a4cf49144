import { expect, test } from 'vitest';
import { workspace } from '../cli/command.js';

const FILES = {
  'f.wgsl': `
    struct Pair { value: f32, big: bool }
    override bias = 0;
    @group(0) @binding(0) var<storage, read> table: array<i32>;
    @group(0) @binding(1) var<storage, read_write> total: atomic<i32>;
    fn pair(m: mat2x2f, on: bool) -> Pair { return Pair(determinant(m), on && m[0][0] > 1); }
    fn value(pair: Pair) -> f32 { return pair.value; }
    fn lookUp(i: u32) -> i32 { atomicAdd(&total, table[i]); return table[i] + bias; }
    fn grey(level: f32) -> f32 { return level; }`,
  'indices.json': '[2, 0, 2]',
};

test('prints the outputs by name', () => {
  const { succeed } = workspace(FILES);
  const print = (line) => JSON.parse(succeed(`map ${line}`));
  expect(print('shade.wgsl --function shade --bind normal=[[0,0,1],[0,1,0]] --bind gain=0.5')).toEqual({
    result: [0.5, 0],
  });
  expect(print('shade.wgsl --function hitSphere --bind origin=[0,0,-3,0,2,-3] --bind direction=[0,0,1]')).toEqual({
    result: [true, false],
    distance: [2, 0],
  });
  const bindings = '--bind table=[5,6,7] --bind total=0 --constant bias=10';
  expect(print(`f.wgsl --function lookUp --bind i=[2,1,0] --indices indices.json ${bindings}`)).toEqual({
    result: [17, 0, 15],
    total: 12,
  });
});

test('writes files that it can read again', () => {
  const { succeed, read } = workspace(FILES);
  succeed(
    'map f.wgsl --function pair --bind m=[[2,0],[0,3]] --bind on=[true,false] --out pairs.bin --out result=p.json',
  );
  expect(JSON.parse(read('p.json'))).toEqual([
    { value: 6, big: true },
    { value: 6, big: false },
  ]);
  expect(succeed('map f.wgsl --function value --bind pair=pairs.bin')).toBe('{"result":[6,6]}\n');
  succeed('map f.wgsl --function grey --bind level=1 --size 2x1 --out white.png');
  expect(succeed('map f.wgsl --function grey --bind level=white.png')).toBe('{"result":[1,1]}\n');
});

test.each([
  ['--bind normal=[0,0,1,0,1,0] --bind gain=[1,2,3]', 1, "'gain' has 3 elements, but 'normal' has 2"],
  ['--bind normal=[0,0,1] --bind gain=[1,2] --indices indices.json', 1, "'indices[0]' is 2, which is out of range"],
  ['--bind normal=[0,0,1] --bind gian=1', 1, "'shade' has no parameter or binding 'gian'; it has normal, gain"],
  ['--count many', 2, 'It needs a whole number'],
])('refuses %s and writes nothing', (options, status, message) => {
  const { attempt, list } = workspace(FILES);
  const outcome = attempt(`map shade.wgsl --function shade ${options} --out lit.json`);
  expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(list()).not.toContain('lit.json');
});
