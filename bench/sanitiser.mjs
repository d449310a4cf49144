// Heddle's sanitiser beside `oclgrind --data-races`, on the OpenCL kernels. Both must find nothing and be right.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createScratch } from './lib/engine-process.mjs';
import { sanitiserEngines } from './lib/engines.mjs';
import { checkOnly, measureSteady } from './lib/measure.mjs';
import { TINY_SCALE } from './lib/problem.mjs';
import { kernelTable, reportFailures } from './lib/report.mjs';
import { speedups } from './lib/statistics.mjs';

const KERNELS = fileURLToPath(new URL('kernels', import.meta.url));

const { values } = parseArgs({
  options: {
    kernels: { type: 'string', default: readdirSync(KERNELS).join() },
    scale: { type: 'string', default: '0.01' },
    rounds: { type: 'string', default: '3' },
  },
});

const engines = sanitiserEngines();
const options = {
  engines,
  scale: Number(values.scale),
  rounds: Number(values.rounds),
  scratch: createScratch(),
  timeoutMs: 120_000,
};

/** A tool whose checks were off would be fast for the wrong reason. */
async function checkThatRacesAreFound() {
  const dir = join(options.scratch, 'racy');
  cpSync(join(KERNELS, 'reduce'), dir, { recursive: true });
  const file = join(dir, 'kernel.cl');
  writeFileSync(file, readFileSync(file, 'utf8').replace('barrier(CLK_LOCAL_MEM_FENCE);', ''));
  const { cells } = await checkOnly(dir, { ...options, scale: TINY_SCALE });
  for (const [label, { status, detail = status }] of Object.entries(cells))
    if (!/\brace\b/.test(detail)) throw new Error(`${label} did not report a missing barrier: ${detail}`);
}

/** Oclgrind's optimiser turns SHA-256's rotations into `llvm.fshl`, on which its simulator crashes. */
function enginesFor(name) {
  const unoptimised = (engine) => ({ ...engine, settings: { ...engine.settings, buildOptions: '-cl-opt-disable' } });
  return engines.map((engine) => (engine.isPeer && name === 'sha256' ? unoptimised(engine) : engine));
}

await checkThatRacesAreFound();
const kernels = {};
for (const name of values.kernels.split(',')) {
  kernels[name] = await measureSteady(join(KERNELS, name), { ...options, engines: enginesFor(name) });
  const { size, cells } = kernels[name];
  console.error(`${name}: ${size}`);
  reportFailures(cells);
}

for (const { label, description } of engines) console.log(`${label}: ${description}`);
const title = `\nA checked dispatch at scale ${options.scale}, ms (min / median)`;
const labels = engines.map(({ label }) => label);
console.log(kernelTable(title, labels, { kernels, speedups: speedups(kernels, engines, {}) }));
