// WGSL to SPIR-V in a warm process, beside naga-wasm, on the files under a folder that both accept.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { translate as nagaTranslate } from 'naga-wasm';
import { HeddleError, translate } from '../dist/index.js';

const ROUNDS = 30;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: npm run bench:translate -- FOLDER');
  process.exit(2);
}

const byHeddle = (source) => translate(source, { to: 'spirv' });
const byNaga = (source) => nagaTranslate({ from: 'wgsl', to: 'spirv', source });

async function bothAccept(source) {
  try {
    byNaga(source);
  } catch {
    return false;
  }
  try {
    await byHeddle(source);
    return true;
  } catch (error) {
    if (error instanceof HeddleError) return false;
    throw error;
  }
}

/** Each takes a whole turn over the files, so that it pays for its own garbage. */
async function timeOf(translator, sources) {
  const start = performance.now();
  for (const source of sources) await translator(source);
  return performance.now() - start;
}

const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.wgsl'));
const sources = [];
for (const path of paths.sort()) {
  const source = readFileSync(join(folder, path), 'utf8');
  if (await bothAccept(source)) sources.push(source);
}
if (sources.length === 0) throw new Error(`no WGSL file under ${folder} is accepted by both`);

let [heddle, naga] = [Infinity, Infinity];
for (let round = 0; round < ROUNDS; round++) {
  heddle = Math.min(heddle, await timeOf(byHeddle, sources));
  naga = Math.min(naga, await timeOf(byNaga, sources));
}
console.log(`${sources.length} of ${paths.length} files are accepted by both; the least of ${ROUNDS} turns:`);
console.log(`  naga-wasm ${naga.toFixed(1).padStart(7)} ms`);
console.log(`  Heddle    ${heddle.toFixed(1).padStart(7)} ms (${(heddle / naga).toFixed(2)} of naga-wasm)`);
