/** Translates each entry point of a corpus, and has an outside tool judge the output. */
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { TARGETS } from '../../../src/compiler/targets.ts';
import { translateModule } from '../../../src/compiler/translation.ts';
import { isSampled } from '../choose.js';
import { JUDGES } from './judges.js';
import { report } from './report.js';
import { readEntryPoints } from './shaders.js';

/** Overrides that have no default are given 1, since a target may need their values. */
function translateEntry({ module, entryPoint }, target) {
  const required = entryPoint.overrides.filter(({ declaration }) => !declaration.hasDefault);
  const constants = Object.fromEntries(required.map(({ name, declaration }) => [declaration.id ?? name, 1]));
  try {
    const { code, entryPointNames } = translateModule(module, target, { entry: entryPoint.name, constants });
    return { code, entry: entryPointNames[0], stage: entryPoint.stage };
  } catch (error) {
    if (error.code === 'unsupported') return { outcome: 'inexpressible', message: error.diagnostics[0].message };
    if (error.code === 'invalid-constant')
      return { outcome: 'skipped', message: 'its overrides make no valid pipeline' };
    return { outcome: 'crashed', message: error.stack.split('\n').slice(0, 3).join('\n') };
  }
}

function prepare(entry, target, { extension, reasonToSkip }, folder) {
  const name = `${entry.file.replaceAll('/', '-')}.${entry.entryPoint.name}.${extension}`;
  const result = { name, language: entry.language, path: join(folder, name), ...translateEntry(entry, target) };
  if (result.outcome) return result;
  const message = reasonToSkip?.(result);
  if (message) return { ...result, outcome: 'skipped', message };
  writeFileSync(result.path, result.code);
  return result;
}

function keepOutputs(outputs, folder) {
  mkdirSync(folder, { recursive: true });
  for (const { path, name } of outputs) copyFileSync(path, join(folder, name));
}

async function check(entries, judge, options) {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-translation-'));
  try {
    const target = await TARGETS[judge.to]();
    const results = entries.map((entry) => prepare(entry, target, judge, folder));
    const outputs = results.filter(({ outcome }) => !outcome);
    const problems = await judge.judge(outputs, options);
    problems.forEach((message, index) =>
      Object.assign(outputs[index], { message, outcome: message ? 'rejected' : 'accepted' }),
    );
    const kept = outputs.filter(({ outcome }) => options['keep-all'] || outcome === 'rejected');
    if (options.keep) keepOutputs(kept, resolve(process.env.INIT_CWD ?? '.', options.keep));
    return report(`${judge.to} by ${judge.tool}`, results);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function chooseJudges({ to, tool }) {
  const targets = [...new Set(JUDGES.map((judge) => judge.to))];
  const chosen = to === 'all' ? targets : to.split(',');
  const unknown = chosen.find((name) => !targets.includes(name));
  if (unknown !== undefined) throw new Error(`--to takes 'all' or some of ${targets.join(',')}, not '${unknown}'`);
  return JUDGES.filter(
    (judge) => chosen.includes(judge.to) && (tool ?? judge.tool) === judge.tool && judge.isInstalled?.() !== false,
  );
}

export async function runTranslation(corpus, options) {
  const judges = chooseJudges(options);
  const entries = await readEntryPoints(corpus, options);
  const total = { passed: 0, failed: 0 };
  for (const judge of judges) {
    const oneIn = options.tool ? 1 : (judge.oneIn ?? 1);
    const chosen = entries.filter(({ file, entryPoint }) => isSampled(`${file}:${entryPoint.name}`, oneIn));
    const { passed, failed } = await check(chosen, judge, options);
    total.passed += passed;
    total.failed += failed;
  }
  return total;
}
