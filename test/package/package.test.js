/** The built package, as a project that depends on it sees it. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { beforeEach, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
let project;
let installed;

// Only the types of the package's dependencies are there: the library must load none of the command's.
beforeEach(() => {
  project = mkdtempSync(join(tmpdir(), 'heddle-package-'));
  installed = join(project, 'node_modules/heddle');
  mkdirSync(installed, { recursive: true });
  for (const name of ['package.json', 'dist']) cpSync(join(root, name), join(installed, name), { recursive: true });
  symlinkSync(join(root, 'node_modules/@webgpu'), join(project, 'node_modules/@webgpu'), 'junction');
  return () => rmSync(project, { recursive: true });
});

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: project,
    encoding: 'utf8',
    timeout: 60_000,
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout.trim();
}

function write(name, text) {
  writeFileSync(join(project, name), text);
  return name;
}

const SOURCE = '@group(0) @binding(0) var<storage, read_write> v: u32; @compute @workgroup_size(1) fn f() { v *= 2; }';
const DOUBLE = `
  compile('${SOURCE}')
    .then((program) => program.kernel().run({ v: 21 }, { workgroups: [1] }))
    .then(({ outputs }) => console.log(outputs.v));`;

test('import and require give the same objects', () => {
  const script = `
    import assert from 'node:assert/strict';
    import { createRequire } from 'node:module';
    import * as library from 'heddle';
    import * as webgpu from 'heddle/webgpu';
    const require = createRequire(import.meta.url);
    assert.deepEqual({ ...require('heddle') }, { ...library });
    assert.deepEqual({ ...require('heddle/webgpu') }, { ...webgpu });
    assert.throws(() => webgpu.create(['backend=none']), library.HeddleError);
    const { compile } = library; ${DOUBLE}`;
  expect(node(write('main.mjs', script))).toBe('42');
});

test('heddle/graph shares the core, and its schema is published', () => {
  const script = `
    import assert from 'node:assert/strict';
    import { createRequire } from 'node:module';
    import { compile, HeddleError } from 'heddle';
    import { graph, graphSchema, loadGraph } from 'heddle/graph';
    const require = createRequire(import.meta.url);
    assert.equal(require('heddle/graph').graph, graph);
    assert.deepEqual(require('heddle/graph.schema.json'), graphSchema());
    assert.throws(() => loadGraph('{}'), HeddleError);
    const double = graph({ inputs: { x: 'float' } }, (n, { x }) => n.add({ a: x, b: x }));
    console.log((await compile(double)).function().call({ x: 21 }));`;
  expect(node(write('main.mjs', script))).toBe('42');
});

test.each(['--import', '--require'])('heddle/register works with %s', (flag) => {
  const script = "console.log(GPUBuffer === require('heddle/webgpu').globals.GPUBuffer, typeof navigator.gpu)";
  expect(node(flag, 'heddle/register', write('main.cjs', script))).toBe('true object');
});

test("it does without the globals that Jest's jsdom environment lacks", () => {
  const script = `
    for (const name of ['TextEncoder', 'TextDecoder', 'structuredClone', 'setImmediate', 'MessageChannel'])
      delete globalThis[name];
    const { compile, translate } = require('heddle');
    const v = Uint32Array.of(21);
    translate('${SOURCE}', { to: 'spirv' })
      .then(compile)
      .then((program) => program.kernel().run({ v }, { workgroups: [1] }))
      .then(() => console.log(v[0]));`;
  expect(node(write('main.cjs', script))).toBe('42');
});

test('V8 accepts the saved bytecode', () => {
  const script = `
    const vm = require('node:vm');
    vm.Script = class extends vm.Script {
      constructor(...args) {
        super(...args);
        console.log(this.cachedDataRejected);
      }
    };
    require('heddle');`;
  expect(node(write('main.cjs', script))).toBe('false');
});

test.each([
  ['for another bundle', (cache) => cache.fill(0, 3, 8)],
  ['from another V8', (cache) => cache.fill(0, cache.indexOf('\n') + 5, cache.indexOf('\n') + 9)],
])('bytecode %s is passed over', (_origin, alter) => {
  const path = join(installed, 'dist/core.cache');
  writeFileSync(path, alter(readFileSync(path)));
  expect(node(write('main.cjs', `const { compile } = require('heddle'); ${DOUBLE}`))).toBe('42');
});

test('a bundler can take it in', () => {
  // A bundler also follows what is loaded late: the canvas's PNG encoder, which npm installs with the package.
  symlinkSync(join(root, 'node_modules/pngjs'), join(project, 'node_modules/pngjs'), 'junction');
  const imports = "import 'heddle/register'; import { compile } from 'heddle';";
  const entry = write('main.mjs', `${imports} navigator.gpu.requestAdapter(); ${DOUBLE}`);
  buildSync({ absWorkingDir: project, entryPoints: [entry], bundle: true, platform: 'node', outfile: 'bundle.cjs' });
  rmSync(installed, { recursive: true });
  expect(node('bundle.cjs')).toBe('42');
});

test('its types serve both module systems', () => {
  const source = `
    import { compile, HeddleError } from 'heddle';
    import { create } from 'heddle/webgpu';
    import { graph } from 'heddle/graph';
    import 'heddle/register';
    void compile(graph({ inputs: { x: 'vector' } }, (n, { x }) => n.length({ x })));
    // @ts-expect-error
    graph({ inputs: { x: 'vector' } }, (n, { x }) => n.invert({ matrix: x }));
    export const gpu: GPU = create([]);
    export const line: number = new HeddleError('aborted', '').diagnostics[0].line;
    // @ts-expect-error
    compile('', { backend: 'none' });`;
  const files = [write('main.mts', source), write('main.cts', source)];
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node16', '--target', 'es2022'];
  expect(node(join(root, 'node_modules/typescript/bin/tsc'), ...options, ...files)).toBe('');
});
