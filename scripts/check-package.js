/**
 * Packs the working tree, checks the archive, then installs it and a git URL outside the checkout and uses each.
 *
 *     node scripts/check-package.js [--node PATH]...
 *
 * Each `--node` is another Node to use the installed package with.
 */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { ROOT } from './build/bundles.js';

const { values: options } = parseArgs({ options: { node: { type: 'string', multiple: true, default: [] } } });
const nodes = [process.execPath, ...options.node.map((path) => resolve(path))];
const scratch = mkdtempSync(join(tmpdir(), 'heddle-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function show(cwd, program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: 'inherit' });
  if (status === 0) return;
  console.error(`Failed: ${program} ${args.join(' ')}`, error?.message ?? '');
  process.exit(1);
}

const npm = (cwd, ...args) => show(cwd, 'npm', '--loglevel=error', '--no-audit', '--no-fund', ...args);

function pack() {
  npm(ROOT, 'pack', '--pack-destination', scratch);
  const name = readdirSync(scratch).find((file) => file.endsWith('.tgz'));
  return join(scratch, name);
}

/** A repository of its own holds what is not yet committed too, and needs no checkout. */
function commitWorkingTree() {
  const repository = join(scratch, 'heddle.git');
  const git = (...args) => show(ROOT, 'git', `--git-dir=${repository}`, `--work-tree=${ROOT}`, ...args);
  show(scratch, 'git', 'init', '--quiet', '--bare', repository);
  git('add', '--all');
  git(
    '-c',
    'user.name=check',
    '-c',
    'user.email=',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '--quiet',
    '--message=Check',
  );
  return `git+${pathToFileURL(repository)}`;
}

function install(origin, flags) {
  const project = mkdtempSync(join(scratch, 'project-'));
  writeFileSync(join(project, 'package.json'), '{}\n');
  npm(project, 'install', '--prefer-offline', ...flags, origin);
  cpSync(join(ROOT, 'test/package/consumer'), project, { recursive: true });
  cpSync(join(ROOT, 'test/clients/fixtures/sum.cjs'), join(project, 'sum.cjs'));
  return project;
}

function use(project, node, { hasKoffi }) {
  assert.equal(existsSync(join(project, 'node_modules/koffi')), hasKoffi, 'whether koffi is installed');
  // The command finds its Node on the path.
  const env = {
    ...process.env,
    PATH: dirname(node) + delimiter + process.env.PATH,
    XDG_CACHE_HOME: join(project, 'cache'),
  };
  const attempt = (program, ...args) =>
    spawnSync(program, args, { cwd: project, env, encoding: 'utf8', timeout: 120_000 });
  const run = (...command) => {
    const { status, stdout, stderr, error } = attempt(...command);
    // A warning counts too: it is how a new Node announces what it will remove.
    assert.ok(status === 0 && stderr === '', `${command.join(' ')}\n${error ?? stdout + stderr}`);
    return stdout.trim();
  };
  const heddle = join(project, 'node_modules/.bin/heddle');
  const double = (backend) => [
    heddle,
    'run',
    'double.wgsl',
    '--invocations=2',
    '--bind=values=[1,21]',
    `--backend=${backend}`,
  ];

  const llvm = attempt(...double('llvm'));
  if (!hasKoffi) assert.match(llvm.stderr, /needs the optional package koffi/);
  // CI has libLLVM, so there its absence is a failure.
  const hasLlvm = hasKoffi && (Boolean(process.env.CI) || !llvm.stderr.includes('HEDDLE_LLVM'));
  const backends = hasLlvm ? ['wasm', 'llvm'] : ['wasm'];
  for (const backend of backends) {
    assert.deepEqual(JSON.parse(run(...double(backend))), { values: [2, 42] });
    run(node, 'use.mjs', backend);
  }
  assert.equal(run(node, '--import', 'heddle/register', '--print', 'typeof navigator.gpu.requestAdapter'), 'function');
  const site = mkdtempSync(join(project, 'site-'));
  assert.equal(attempt(heddle, 'playground', '--out', site).status, 0, 'heddle playground --out');
  assert.ok(existsSync(join(site, 'index.html')), 'the playground is missing');
  console.log(`Works on Node ${run(node, '--version')} with ${backends.join(' and ')}.`);
}

const archive = pack();
npm(ROOT, 'exec', '--', 'publint', '--strict', archive);
npm(ROOT, 'exec', '--', 'attw', archive);
show(ROOT, process.execPath, 'scripts/api-report.js');

for (const hasKoffi of [true, false]) {
  console.log(`The archive, with no install scripts, ${hasKoffi ? 'with' : 'without'} koffi:`);
  const project = install(archive, ['--ignore-scripts', ...(hasKoffi ? [] : ['--omit=optional'])]);
  for (const node of nodes) use(project, node, { hasKoffi });
}

console.log('The git URL, without koffi:');
const project = install(commitWorkingTree(), ['--omit=optional']);
use(project, process.execPath, { hasKoffi: false });
console.log('The git URL, with koffi:');
npm(project, 'install', '--prefer-offline', '--include=optional');
use(project, process.execPath, { hasKoffi: true });
