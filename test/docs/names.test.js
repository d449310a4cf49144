/** What the manual names is in the source, and what a user can meet in the source is in the manual. */
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT, tablesOf, tokensOf } from '../../scripts/markdown.js';
import { create } from '../../src/webgpu/index.ts';
import { filesIn, MANUAL, PAGES, read } from './pages.js';

/** A folder, or a script in one. What a build writes and what a user installs are not in the tree. */
const PATH = /^(?!(out|dist|site|heddle|node_modules)\/)(\w[\w-]*\/)+([\w.-]+\.(ts|m?js))?$/;

const quotedIn = (page) => tokensOf(page, 'codespan').map(({ text }) => text);
const sourceIn = (folder) => filesIn(folder, '.ts').map(read).join('\n');

function expectMentioned(names, text) {
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !new RegExp(`${name}(?![\\w-])`).test(text))).toEqual([]);
}

test.each(PAGES)('the files and scripts that %s names exist', (page) => {
  // A table of one room's folders names them from there.
  const bases = ['.', 'src/', 'src/readers/', 'src/readers/wgsl/', 'src/backends/', 'src/writers/', page];
  const exists = (path) => bases.some((base) => existsSync(new URL(path, new URL(base, ROOT))));
  expect(quotedIn(page).filter((text) => PATH.test(text) && !exists(text))).toEqual([]);

  const { scripts } = JSON.parse(read('package.json'));
  const named = read(page).match(/(?<=npm run (--silent )?)[a-z]+(:[a-z]+)?/g) ?? [];
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});

test('the architecture has every room, and only identifiers that exist', () => {
  const quoted = quotedIn('docs/architecture.md');
  const rooms = readdirSync(new URL('src', ROOT)).map((room) => `${room}/`);
  expect(quoted).toEqual(expect.arrayContaining(rooms));
  const identifiers = quoted.filter((text) => /^[a-z]*[A-Z]\w+$/.test(text));
  expectMentioned(identifiers, sourceIn('src') + read('test/writers/meaning/suite.js'));
});

test('every option of the command is described', () => {
  const options = sourceIn('src/cli').match(/(?<=[oO]ption\(\s*'(-\w, )?)--[a-z-]+/g);
  expectMentioned(options, read('docs/command.md') + read('docs/playground.md'));
});

test('every environment variable is described', () => {
  const variables = sourceIn('src').match(/(?<=')HEDDLE_[A-Z_]+(?=')/g);
  expectMentioned(variables, MANUAL.map(read).join('\n'));
});

test('the table of errors has every code', () => {
  const codes = sourceIn('src/base')
    .match(/type ErrorCode =[^;]*/)[0]
    .match(/(?<=')[a-z-]+(?=')/g);
  const table = tablesOf('docs/library.md').find(([{ name }]) => name === '`invalid-shader`');
  expect(table.map(({ name }) => name.replaceAll('`', '')).sort()).toEqual(codes.sort());
});

test("the first limit in each row of WebGPU's table has the values that the row gives first", async () => {
  const adapter = await create().requestAdapter();
  const device = await adapter.requestDevice();
  const valueOf = (cell) => {
    const [, digits, unit] = cell.match(/^(\d+(?:,\d{3})*)(?: (KiB|MiB))?/);
    return Number(digits.replaceAll(',', '')) * ({ KiB: 2 ** 10, MiB: 2 ** 20 }[unit] ?? 1);
  };
  for (const { name, cells } of tablesOf('docs/webgpu.md').find(([{ cells }]) => cells.Adapter)) {
    const [limit] = name.match(/max\w+/);
    const stated = [valueOf(cells.Default), valueOf(cells.Adapter)];
    expect(stated, limit).toEqual([device.limits[limit], adapter.limits[limit]]);
  }
});
