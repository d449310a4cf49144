/**
 * Checks the compiler against a corpus: `npm run conformance -- DIR [FOLDER...]`.
 *
 * | Folder | Each file must |
 * | --- | --- |
 * | `wgsl/valid` | be accepted, and compile where it is a compute shader with no texture |
 * | `wgsl/invalid` | be refused with a position |
 * | `glsl` | do as `wgsl/valid` and pass the verifier, also after `spirv-opt -O`; or be refused by the name of a capability or an extension |
 * | `amber` | give its expected values, unless it needs images or OpenCL |
 *
 * With `--to`, its shaders are translated and outside tools judge the output. If `DIR` is piglit's root, its OpenCL
 * program tests are run instead. docs/conformance.md has the options of both.
 */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { decodeText } from '../src/formats/text.ts';
import { checkAmberScript, checkVkScript } from './conformance/amber.js';
import { filesUnder } from './conformance/choose.js';
import { checkGlsl } from './conformance/glsl.js';
import { servePiglit } from './conformance/piglit/child.js';
import { isPiglit, runPiglit } from './conformance/piglit/index.js';
import { runTranslation } from './conformance/translation/index.js';
import { checkInvalidWgsl, checkValidWgsl } from './conformance/wgsl.js';

/** A check throws, or gives what happened in words, or gives `{ skipped: reason }`. */
const SUITES = [
  { folder: 'wgsl/valid', files: /\.wgsl$/, check: checkValidWgsl },
  { folder: 'wgsl/invalid', files: /\.wgsl$/, check: checkInvalidWgsl },
  { folder: 'glsl', files: /\.(comp|vert|frag)$/, check: checkGlsl },
  { folder: 'amber', files: /\.amber$/, check: checkAmberScript },
  { folder: 'amber', files: /\.vkscript$/, check: checkVkScript },
];

async function runCorpus(corpus, chosen) {
  const counts = { passed: 0, failed: 0 };
  const outcomes = new Map();
  const suites = SUITES.filter(({ folder }) => chosen.length === 0 || chosen.some((name) => folder.startsWith(name)));
  for (const { folder, files, check } of suites) {
    for (const name of filesUnder(join(corpus, folder), files)) {
      try {
        const outcome = await check(decodeText(readFileSync(join(corpus, folder, name)), name), name);
        const row = `${folder}: ${outcome.skipped ? `skipped for ${outcome.skipped}` : outcome}`;
        outcomes.set(row, (outcomes.get(row) ?? 0) + 1);
        if (!outcome.skipped) counts.passed++;
      } catch (error) {
        console.log(`FAIL ${folder}/${name}: ${error.message}`);
        counts.failed++;
      }
    }
  }
  for (const [row, count] of [...outcomes].sort()) console.log(`${String(count).padStart(5)} ${row}`);
  return counts;
}

function run(corpus, chosen, options) {
  if (options.to) return runTranslation(corpus, options);
  return isPiglit(corpus) ? runPiglit(corpus, options) : runCorpus(corpus, chosen);
}

async function main(corpus, chosen, options) {
  const { passed, failed } = await run(corpus, chosen, options);
  if (passed + failed === 0) console.error(`There is no shader to check in ${corpus}.`);
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed === 0 && passed > 0 ? 0 : 1;
}

const PIGLIT_OPTIONS = ['match', 'sample', 'backend', 'effort', 'jobs', 'timeout'];
const TRANSLATION_OPTIONS = ['match', 'sample', 'tool', 'keep'];
const TRANSLATION_FLAGS = ['keep-all', 'link'];
const usageOf = (options) => options.map((name) => `[--${name} VALUE]`).join(' ');
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(['child', ...TRANSLATION_FLAGS].map((name) => [name, { type: 'boolean' }])),
    ...Object.fromEntries(['to', ...TRANSLATION_OPTIONS, ...PIGLIT_OPTIONS].map((name) => [name, { type: 'string' }])),
  },
});
const [corpus, ...chosen] = positionals;
if (values.child) {
  servePiglit();
} else if (corpus) {
  void main(resolve(process.env.INIT_CWD ?? '.', corpus), chosen, values);
} else {
  console.error('usage: npm run conformance -- DIR [FOLDER...]');
  const flags = TRANSLATION_FLAGS.map((name) => `[--${name}]`).join(' ');
  console.error(`   or: npm run conformance -- DIR --to all|TARGET,... ${usageOf(TRANSLATION_OPTIONS)} ${flags}`);
  console.error(`   or: npm run conformance -- PIGLIT ${usageOf(PIGLIT_OPTIONS)}`);
  process.exitCode = 2;
}
