/** What only a process of its own can show: that it ends, what it starts, and what it gives back. */
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { COMPILING, ENDLESS, hasLlvm, onBackends, STIR, stirred } from './support.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
let folder;

beforeAll(async () => {
  // Inside the project, so that the bundle finds its dependencies.
  fs.mkdirSync(join(root, 'node_modules/.cache'), { recursive: true });
  folder = fs.mkdtempSync(join(root, 'node_modules/.cache/heddle-test-'));
  await build({
    stdin: {
      contents: "export * from './api/index.ts'; export { heap } from './runtime/index.ts';",
      resolveDir: join(root, 'src'),
    },
    define: { HEDDLE_SOURCE_HASH: '"test"' },
    outfile: join(folder, 'heddle.mjs'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Runs a program that has Heddle's exports as `heddle`, and gives what it passes to `report`. */
async function reportOf(program, flags = []) {
  const prelude = `
    import * as heddle from './heddle.mjs';
    const STIR = ${JSON.stringify(STIR)};
    const report = (value) => console.log(JSON.stringify(value));
    let workers = 0;
    process.on('worker', () => workers++);
    async function stir(source, options, length, rounds) {
      const data = new Uint32Array(length);
      await (await heddle.compile(source, options)).kernel().run({ rounds, data }, { invocations: length });
      return [...data.subarray(0, 4)];
    }`;
  const args = [...flags, '--input-type=module', '--eval', prelude + program];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, timeout: 60_000 });
  return JSON.parse(stdout);
}

onBackends(COMPILING, (_, backend) => {
  const options = JSON.stringify({ backend, threads: 3, cache: false });

  test.each([
    ['bounded', 2],
    ['unbounded', 3],
  ])('%s work keeps the process alive on %d workers, which then let it end', async (kind, workers) => {
    const program = `stir(STIR.${kind}, ${options}, 100000, 3000).then((data) => setImmediate(report, [data, workers]));`;
    expect(await reportOf(program)).toEqual([[...stirred(4, 3000)], workers]);
  });

  test('the process can exit in the middle of an endless loop', async () => {
    const program = `
      const kernel = (await heddle.compile(${JSON.stringify(ENDLESS)}, ${options})).kernel();
      await kernel.run({ step: 1, data: new Uint32Array(2 << 20) }, { invocations: 2 << 20 });
      kernel.run({ step: 2, data: new Uint32Array(64) }, { invocations: 64 });
      setTimeout(() => { report('leaving'); process.exit(); }, 300);`;
    expect(await reportOf(program)).toBe('leaving');
  });

  test('small work starts no worker', async () => {
    const program = `await stir(STIR.bounded, ${options}, 64, 3); setImmediate(() => report(workers));`;
    expect(await reportOf(program)).toBe(0);
  });

  test('the code of dropped kernels is given back', async () => {
    const source = `
      const TABLE = array(${Array.from({ length: 500 }, (_, index) => `${index * index}u`)});
      @group(0) @binding(0) var<uniform> rounds: u32;
      @group(0) @binding(1) var<storage, read_write> data: array<u32>;
      @compute @workgroup_size(1) fn main() { data[0] = TABLE[rounds + data[1]]; }`;
    const program = `
      const results = [];
      for (let index = 0; index < 20; index++) results.push((await stir(${JSON.stringify(source)}, ${options}, 4, index))[0]);
      for (let turn = 0; turn < 5; turn++) { gc(); await new Promise((resolve) => setTimeout(resolve, 10)); }
      report([results.at(-1), heddle.heap.allocatedBytes]);`;
    const [last, bytes] = await reportOf(program, ['--expose-gc']);
    expect(last).toBe(19 * 19);
    expect(bytes).toBeLessThan(5 * 2000);
  });
});

describe('a first dispatch that is not proved short', () => {
  const options = "{ backend: 'wasm', threads: 1 }";

  test('starts again from the same data if it turns out long', async () => {
    const source = STIR.unbounded.replace('var value = data[id.x];', 'var value = data[id.x]; data[id.x] = 1u;');
    const program = `report([await stir(${JSON.stringify(source)}, ${options}, 16, 3e7), workers]);`;
    expect(await reportOf(program)).toEqual([[...stirred(4, 3e7)], 1]);
  });
});

test('where threads are forbidden, short workgroups still run and others say why not', async () => {
  const program = `
    const error = await stir(STIR.unbounded, { backend: 'wasm' }, 2 << 20, 9).catch((caught) => caught);
    report([error.code, await stir(STIR.bounded, { backend: 'wasm', threads: 2 }, 100000, 3000)]);`;
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  expect(await reportOf(program, [permission, '--allow-fs-read=*'])).toEqual(['worker-failed', [...stirred(4, 3000)]]);
});

test('the relaxed SIMD flag is left as it was found', async () => {
  const program = `
    const { cachedDataVersionTag } = await import('node:v8');
    const before = cachedDataVersionTag();
    await stir(STIR.bounded, { backend: 'wasm' }, 16, 1);
    report(cachedDataVersionTag() === before);`;
  expect(await reportOf(program)).toBe(true);
});

describe.skipIf(!hasLlvm)('the disk cache (needs libLLVM)', () => {
  const entriesOf = (cache) => fs.readdirSync(join(folder, cache)).map((name) => join(folder, cache, name));
  const identities = (cache) => entriesOf(cache).map((path) => fs.statSync(path).ino);
  const run = (cache, source = STIR.bounded, more = {}) =>
    reportOf(
      `report(await stir(${JSON.stringify(source)}, ${JSON.stringify({ backend: 'llvm', cache, ...more })}, 16, 9));`,
    );
  const expected = [...stirred(4, 9)];

  test('is shared by processes, and a damaged entry is compiled again', async () => {
    expect(await Promise.all([run('shared'), run('shared')])).toEqual([expected, expected]);
    const written = identities('shared');
    expect(written).toHaveLength(1);
    expect(await run('shared')).toEqual(expected);
    expect(identities('shared')).toEqual(written);

    const [path] = entriesOf('shared');
    const good = fs.readFileSync(path);
    fs.writeFileSync(path, Buffer.from(good).fill(0xcc, 200));
    expect(await run('shared')).toEqual(expected);
    expect(fs.readFileSync(path).equals(good)).toBe(true);
  });

  test('tells apart sources, overrides and maths', async () => {
    const source = `override extra = 0u; ${STIR.bounded.replace('= value;', '= value + extra;')}`;
    expect(await run('keys', source)).toEqual(expected);
    expect(await run('keys', source, { constants: { extra: 1 } })).toEqual(expected.map((value) => value + 1));
    expect(await run('keys', source.replace('0u', '2u'))).toEqual(expected.map((value) => value + 2));
    expect(await run('keys', source, { math: 'strict' })).toEqual(expected);
    expect(entriesOf('keys')).toHaveLength(4);
  });
});

test('without libLLVM, asking for it says what to install, and WebAssembly works', async () => {
  const program = `
    process.env.HEDDLE_LLVM = '/nowhere/libLLVM.so';
    const error = await heddle.compile(STIR.bounded, { backend: 'llvm' }).catch((caught) => caught);
    const { available } = heddle.describeEnvironment().backends.find(({ name }) => name === 'llvm');
    report([error.code, available, await stir(STIR.bounded, { backend: 'wasm' }, 16, 9)]);`;
  expect(await reportOf(program)).toEqual(['missing-tool', false, [...stirred(4, 9)]]);
});
