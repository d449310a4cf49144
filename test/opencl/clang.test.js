import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readBuildOptions } from '../../src/host/clang/build-options.ts';
import { findToolchain } from '../../src/host/clang/toolchain.ts';
import { compileOpenCl, describeOpenCl, runOpenCl } from './support.js';

afterEach(() => vi.unstubAllEnvs());

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-clang-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(folder, name, '..'), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

async function valueOf(expression, options, before = '') {
  const out = new Int32Array(1);
  await runOpenCl(`${before}\nkernel void k(global int *out) { *out = ${expression}; }`, [out], options);
  return out[0];
}

describe('build options', () => {
  test('are split into words, with quotes', () => {
    const text = String.raw`-D A=1 -DB="x y" -D'C(x)=x' -DS=\"s\" -I "a b" -IC:\dir -cl-opt-disable -w`;
    expect(readBuildOptions(text)).toEqual({
      flags: ['-DA=1', '-DB=x y', '-DC(x)=x', '-DS="s"', '-w'],
      includePaths: ['a b', 'C:\\dir'],
      relaxed: false,
    });
    expect(readBuildOptions(['-D', 'A=$(b c)', '-cl-fast-relaxed-math'])).toMatchObject({
      flags: ['-DA=$(b c)', '-cl-fast-relaxed-math'],
      relaxed: true,
    });
  });

  test.each([
    ['-o out.bc', /'-o' is not one of OpenCL's/],
    ['-O3', /'-O3' is not one of/],
    ['@more.txt', /'@more.txt' is not one of/],
    ['-w -D', /'-D' needs a value/],
    ['-D 1x', /needs an identifier/],
    [['-DA=1\n#error'], /one line/],
    ['-DA="1', /not closed/],
    ['-cl-std=CL2.0', /OpenCL C 1\.2/],
  ])('%j is refused', (options, message) => {
    expect(() => readBuildOptions(options)).toThrow(message);
  });
});

describe('the toolchain', () => {
  function foundAmong(...names) {
    const folder = folderWith(Object.fromEntries(names.map((name) => [name, ''])));
    for (const [name, value] of Object.entries({ PATH: folder, HEDDLE_CLANG: '', HEDDLE_LLVM_SPIRV: '' }))
      vi.stubEnv(name, value);
    const { clang, translator } = findToolchain();
    return [clang, translator].map((tool) => tool?.command.slice(folder.length + 1));
  }

  test('is the newest pair, or else a clang that may have the back end', () => {
    const mixed = ['clang-15', 'llvm-spirv-15', 'clang-17', 'llvm-spirv-17', 'llvm-spirv-18', 'clang-21'];
    expect(foundAmong(...mixed)).toEqual(['clang-17', 'llvm-spirv-17']);
    expect(foundAmong('clang', 'llvm-spirv')).toEqual(['clang', 'llvm-spirv']);
    expect(foundAmong('clang-19', 'clang-21', 'llvm-spirv-15')).toEqual(['clang-21', undefined]);
  });

  test('says what to install', async () => {
    expect(() => foundAmong('clang-format-15')).toThrow(/none in PATH.*apt install clang-15 llvm-spirv-15/);
    expect(() => foundAmong('clang-19', 'llvm-spirv-15')).toThrow(/clang-19' has no llvm-spirv of its version/);
    vi.stubEnv('HEDDLE_CLANG', join(folderWith(), 'absent'));
    await expect(compileOpenCl('')).rejects.toMatchObject({
      code: 'missing-tool',
      message: expect.stringContaining("absent' cannot be run"),
    });
  });
});

describeOpenCl('clang', () => {
  test('reports errors and warnings at their places', async () => {
    const { code, diagnostics } = await compileOpenCl('kernel void k() {\r\n  /* é */ nothing++;\n}', {
      name: 'mine.cl',
    }).catch((error) => error);
    expect(code).toBe('invalid-shader');
    expect(diagnostics).toMatchObject([{ severity: 'error', file: 'mine.cl', line: 2, column: 11, length: 7 }]);

    const folder = folderWith({ 'old.h': '\n#warning old\n' });
    const source = '#include "old.h"\nkernel void k() {}';
    const { warnings } = await compileOpenCl(source, { includePaths: [folder] });
    expect(warnings).toMatchObject([{ severity: 'warning', file: join(folder, 'old.h'), line: 2 }]);
    await expect(compileOpenCl(source, { buildOptions: ['-I', folder, '-Werror'] })).rejects.toThrow(/old\.h:2:2/);
  });

  test('has the macros of OpenCL 1.2, and of the extensions that work', async () => {
    const before = `
      #if defined cl_intel_subgroups || defined cl_khr_depth_images
      #error claims too much
      #endif`;
    const sum = '__OPENCL_VERSION__ + __OPENCL_C_VERSION__ + cl_khr_fp64 + cl_khr_fp16 + cl_khr_int64_base_atomics';
    expect(await valueOf(`${sum} + __IMAGE_SUPPORT__`, {}, before)).toBe(244);
    const options = { buildOptions: '-cl-fast-relaxed-math -D A=20', defines: { B: 300 } };
    expect(await valueOf('__FAST_RELAXED_MATH__ + A + B', options)).toBe(321);
  });

  test.each(['inline', 'static inline', 'extern inline', '__attribute__((always_inline)) inline'])(
    'gives a body to a function that is %s',
    async (qualifier) => {
      expect(await valueOf('twice(4)', {}, `${qualifier} int twice(int x) { return 2 * x; }`)).toBe(8);
    },
  );

  test('names a function that is not defined', async () => {
    await expect(valueOf('absent(1)', {}, 'int absent(int);')).rejects.toThrow(/:2:\d+: error: .*'absent'/);
    await expect(valueOf('unheard(1)')).rejects.toThrow(/:2:\d+: error: .*'unheard'/);
  });

  test('names a constant that is not defined', async () => {
    await expect(valueOf('TABLE[1]', {}, 'extern constant int TABLE[4];')).rejects.toThrow("'TABLE' is not defined");
  });

  test('says what to write for a flexible array member', async () => {
    const declared = 'typedef struct { int count; int items[]; } List;';
    await expect(valueOf('((List *)0)->items[0]', {}, declared)).rejects.toThrow('write [1]');
  });

  test('is cached until an included file changes, or is hidden by another', async () => {
    const folder = folderWith({ 'first/other.h': '', 'second/value.h': '#define VALUE 1' });
    const cache = join(folder, 'cache');
    const options = { cache, backend: 'wasm', includePaths: [join(folder, 'first'), join(folder, 'second')] };
    async function settledValue() {
      await setTimeout(20);
      return valueOf('VALUE', options, '#include <value.h>');
    }
    // An entry that is written again is a new file.
    const entries = () => readdirSync(cache).map((name) => statSync(join(cache, name)).ino);

    expect(await settledValue()).toBe(1);
    const written = entries();
    expect(written).toHaveLength(1);
    expect(await settledValue()).toBe(1);
    expect(entries()).toEqual(written);
    writeFileSync(join(folder, 'second/value.h'), '#define VALUE 2');
    expect(await settledValue()).toBe(2);
    writeFileSync(join(folder, 'first/value.h'), '#define VALUE 3');
    expect(await settledValue()).toBe(3);
  });

  test('keeps nothing when told not to, or when the source asks the time', async () => {
    const folder = folderWith();
    vi.stubEnv('XDG_CACHE_HOME', folder);
    await compileOpenCl('kernel void k() {}', { cache: false });
    await compileOpenCl('constant char built[] = __TIME__; kernel void k() {}', { cache: folder });
    expect(readdirSync(folder)).toEqual([]);
  });
});
