import { expect, test } from 'vitest';
import { originOf, spellData } from '../../src/compiler/origins.ts';
import { readShader } from '../../src/compiler/shader.ts';

test('entry points differ in origin, and one that was built from another has none', () => {
  const text = '@compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}';
  const [a, b] = readShader(text).module.entryPoints;
  expect(originOf(a)).toContain(text);
  expect(originOf(a)).not.toEqual(originOf(b));
  expect(originOf({ ...a })).toBeUndefined();
});

test('data that JSON would confuse is spelled apart', () => {
  const values = [0, -0, '0', 'number 0', NaN, Infinity, -Infinity, null, undefined, true, 'true', [], {}];
  expect(new Set(values.map((value) => spellData({ value }))).size).toBe(values.length);
});

test('data that may hide something is not spelled', () => {
  const cycle = {};
  cycle.cycle = cycle;
  const hidden = Object.defineProperty({}, 'value', { value: 1 });
  for (const value of [cycle, hidden, new Map(), Object.create({ value: 1 })])
    expect(spellData([value])).toBeUndefined();
});
