/**
 * Checks the compiler against a corpus: `npm run conformance -- DIR [FOLDER...]`.
 *
 * | Folder | Each file must |
 * | --- | --- |
 * | `wgsl/valid` | be accepted, and compile where it is a compute shader with no texture |
 * | `wgsl/invalid` | be refused with a position |
 * | `glsl` | do as `wgsl/valid` and pass the verifier, also after `spirv-opt -O`; or be refused by the name of a capability or an extension |
 * | `amber` | give its expected values, unless it needs images or OpenCL |
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { decodeText } from '../src/formats/text.ts';
import { checkAmberScript, checkVkScript } from './conformance/amber.js';
import { checkGlsl } from './conformance/glsl.js';
import { checkInvalidWgsl, checkValidWgsl } from './conformance/wgsl.js';

/** A check throws, or gives what happened in words, or gives `{ skipped: reason }`. */
const SUITES = [
  { folder: 'wgsl/valid', files: /\.wgsl$/, check: checkValidWgsl },
  { folder: 'wgsl/invalid', files: /\.wgsl$/, check: checkInvalidWgsl },
  { folder: 'glsl', files: /\.(comp|vert|frag)$/, check: checkGlsl },
  { folder: 'amber', files: /\.amber$/, check: checkAmberScript },
  { folder: 'amber', files: /\.vkscript$/, check: checkVkScript },
];

function filesUnder(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => pattern.test(name)).sort();
}

async function main(corpus, chosen) {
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
  if (counts.passed + counts.failed === 0) console.error(`There is no shader to check in ${corpus}.`);
  for (const [row, count] of [...outcomes].sort()) console.log(`${String(count).padStart(5)} ${row}`);
  console.log(`${counts.passed} passed, ${counts.failed} failed`);
  process.exitCode = counts.failed === 0 && counts.passed > 0 ? 0 : 1;
}

const [corpus, ...chosen] = process.argv.slice(2);
if (corpus) {
  void main(resolve(process.env.INIT_CWD ?? '.', corpus), chosen);
} else {
  console.error('usage: npm run conformance -- DIR [FOLDER...]');
  process.exitCode = 2;
}
