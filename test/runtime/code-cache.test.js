import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { CodeCache } from '../../src/runtime/code-cache.ts';

let folder;
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'heddle-cache-'));
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

const key = (text) => createHash('sha256').update(`${text}`).digest('hex');
const fileOf = (text) => join(folder, `${key(text)}.code`);
const CODE = { scratchBytes: 192, constants: Uint8Array.of(1, 2, 3), object: Uint8Array.of(9, 8, 7, 6) };

test('what one cache writes, another reads', () => {
  new CodeCache(join(folder, 'new')).write(key('a'), CODE);
  const { scratchBytes, constants, object } = new CodeCache(join(folder, 'new')).read(key('a'));
  expect([scratchBytes, [...constants], [...object]]).toEqual([192, [1, 2, 3], [9, 8, 7, 6]]);
  expect(fs.readdirSync(join(folder, 'new'))).toHaveLength(1);
});

test('an entry with any byte changed, or cut short anywhere, is absent', () => {
  const cache = new CodeCache(folder);
  cache.write(key('a'), CODE);
  const good = fs.readFileSync(fileOf('a'));
  for (let index = 0; index < good.length; index++) {
    for (const bad of [good.with(index, good[index] ^ 1), good.subarray(0, index)]) {
      fs.writeFileSync(fileOf('a'), bad);
      expect(cache.read(key('a'))).toBeUndefined();
    }
  }
  cache.write(key('a'), CODE);
  expect(cache.read(key('a'))).toBeDefined();
});

test("another key's entry, and one that other users could write, are absent", () => {
  const cache = new CodeCache(folder);
  cache.write(key('a'), CODE);
  fs.copyFileSync(fileOf('a'), fileOf('b'));
  expect(cache.read(key('b'))).toBeUndefined();
  fs.chmodSync(fileOf('a'), 0o666);
  expect(cache.read(key('a')) === undefined).toBe(process.platform !== 'win32');
});

test('it stays within its size, keeps what is in use, and leaves other files alone', () => {
  const cache = new CodeCache(folder, 400_000);
  fs.writeFileSync(join(folder, 'notes.txt'), 'mine');
  cache.write(key('used'), CODE);
  for (let index = 0; index < 200; index++) {
    cache.write(key(index), { ...CODE, object: new Uint8Array(20_000) });
    fs.utimesSync(fileOf(index), index, index);
    expect(cache.read(key('used'))).toBeDefined();
  }
  const sizes = fs.readdirSync(folder).map((name) => fs.statSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(400_000);
  expect(fs.readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});

test('a folder that cannot be written is no cache, and no error', () => {
  fs.writeFileSync(join(folder, 'file'), '');
  const cache = new CodeCache(join(folder, 'file', 'below'));
  cache.write(key('a'), CODE);
  expect(cache.read(key('a'))).toBeUndefined();
});
