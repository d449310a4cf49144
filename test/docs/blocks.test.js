/** Runs the code in the manual on the built package. docs/development.md says how a block is written. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, tokensOf } from '../../scripts/markdown.js';
import { hasClang } from '../support/clang.js';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools } from '../support/spirv.js';
import { MANUAL } from './pages.js';

const TOOLS = { clang: hasClang, glslang: hasSpirvTools, libLLVM: hasLlvm };
const REASONS_TO_SKIP = ['install', 'slow', 'server', 'browser'];

const fromRoot = (path) => fileURLToPath(new URL(path, ROOT));

function blocksOf(page) {
  const code = tokensOf(page, 'code').filter(({ lang }) => lang !== 'text');
  return code.map(({ lang = '', text }) => {
    const [language, ...marks] = lang.split(' ');
    const file = text.match(/^\/\/ ([\w.-]+\.\w+)\n/)?.[1];
    return { language, text, file, ...Object.fromEntries(marks.map((mark) => mark.split('='))) };
  });
}

/** A project that depends on Heddle and three.js, with the examples and the files that the blocks name. */
function makeProject(blocks) {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-manual-'));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  const links = { heddle: '.', three: 'node_modules/three', '.bin/heddle': 'dist/heddle.cjs' };
  for (const [name, path] of Object.entries(links)) symlinkSync(fromRoot(path), join(folder, 'node_modules', name));
  cpSync(fromRoot('examples'), join(folder, 'examples'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  for (const { file, text } of blocks) if (file) writeFileSync(join(folder, file), text);
  return folder;
}

/** Both streams are in `output`, in the order that a terminal would show them. */
function shell(folder, script) {
  const PATH = [join(folder, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: folder, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  for (const name of ['HEDDLE_LLVM', 'HEDDLE_GLSLANG', 'HEDDLE_CLANG', 'HEDDLE_LLVM_SPIRV'])
    env[name] = process.env[name];
  const options = { cwd: folder, env, encoding: 'utf8', timeout: 60_000 };
  const { status, stdout } = spawnSync('bash', ['-e', '-c', `exec 2>&1\n${script}`], options);
  return { status, output: stdout.trimEnd() };
}

function succeed(folder, script) {
  const { status, output } = shell(folder, script);
  expect(status, output).toBe(0);
  return output;
}

function succeedOn(folder, command, file, text) {
  writeFileSync(join(folder, file), text);
  return succeed(folder, `${command} ${file}`);
}

const runModule = (file) => (folder, text) => {
  const shown = text.match(/(?<=console\.log\(.*\); \/\/ ).*/g) ?? [];
  expect(succeedOn(folder, 'node', file, text)).toBe(shown.join('\n'));
};

/** A line of `...` stands for any number of lines. */
function patternOf(shown) {
  const escaped = shown.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`^${`${escaped}\n`.replace(/^(\\\.){3}\n/gm, '(.*\n)*')}$`);
}

function runSession(folder, text) {
  expect(text).toMatch(/^\$ /);
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [, command, shown] = step.trimEnd().match(/^((?:.*\\\n)*.*)\n?([^]*)$/);
    const { status, output } = shell(folder, command);
    expect(`${output}\n`, command).toMatch(patternOf(shown));
    expect(status, command).toBe(shown.includes('error:') ? 1 : 0);
  }
}

const checkShader = (file) => (folder, text) =>
  expect(succeedOn(folder, 'heddle check', file, text)).toBe(`${file}: ok`);

const RUNNERS = {
  js: runModule('block.js'),
  cjs: runModule('block.cjs'),
  sh: succeed,
  console: runSession,
  wgsl: checkShader('block.wgsl'),
  glsl: checkShader('block.comp'),
  json: checkShader('block.json'),
};

describe.each(MANUAL.filter((page) => blocksOf(page).length > 0))('%s', (page) => {
  const blocks = blocksOf(page);
  const runnable = blocks.filter(({ skip, file }) => !skip && !file);
  let folder;

  beforeAll(() => {
    folder = makeProject(blocks);
    return () => rmSync(folder, { recursive: true });
  });

  test('every block runs, is a file that a command uses, or says why not', () => {
    for (const { language, text, file, skip, needs } of blocks) {
      if (needs) expect(Object.keys(TOOLS), text).toContain(needs);
      if (skip) expect(REASONS_TO_SKIP, text).toContain(skip);
      else if (file) expect(runnable.map((block) => block.text).join('\n'), text).toContain(file);
      else expect(Object.keys(RUNNERS), text).toContain(language);
    }
  });

  for (const [index, { language, text, needs }] of runnable.entries()) {
    const title = `${index + 1}: ${text.split('\n', 1)[0]}${needs ? ` (needs ${needs})` : ''}`;
    test.skipIf(needs && !TOOLS[needs])(title, () => void RUNNERS[language](folder, text));
  }
});
