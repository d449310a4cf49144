// The kernels in headless Chromium: on Heddle, in a page that has no adapter, and on Chromium's own SwiftShader.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { hasChromium, launchChromium, serve } from '../test/support/browser.js';
import { spawnPage } from './browser/engine-page.mjs';
import { createScratch } from './lib/engine-process.mjs';
import { measureSteady } from './lib/measure.mjs';
import { kernelTable, reportFailures } from './lib/report.mjs';
import { speedups } from './lib/statistics.mjs';

const near = (path) => fileURLToPath(new URL(path, import.meta.url));

const { values } = parseArgs({
  options: {
    kernels: { type: 'string', default: readdirSync(near('kernels')).join() },
    scale: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '5' },
  },
});
if (!hasChromium) throw new Error('Chromium is missing: install it, or set HEDDLE_CHROMIUM');

const load = loadavg()[0].toFixed(2);
const scratch = createScratch();
const folders = { '/bench/': near('.'), '/heddle/': near('../dist/browser'), '/scratch/': scratch };
const server = await serve(folders, { isolated: true });
const engines = [
  {
    label: 'swiftshader',
    isPeer: true,
    browser: await launchChromium({ swiftShader: true }),
    settings: { architecture: 'swiftshader' },
  },
  { label: 'heddle', isPeer: false, browser: await launchChromium(), settings: { flags: [], architecture: 'cpu' } },
];
const options = {
  engines,
  scale: Number(values.scale),
  rounds: Number(values.rounds),
  scratch,
  timeoutMs: 120_000,
  spawn: spawnPage,
  url: server.url,
};

const kernels = {};
try {
  for (const name of values.kernels.split(',')) {
    kernels[name] = await measureSteady(join(near('kernels'), name), options);
    const { size, cells } = kernels[name];
    console.error(`${name}: ${size}`);
    reportFailures(cells);
  }
} finally {
  await Promise.all([server, ...engines.map(({ browser }) => browser)].map((running) => running.close()));
}

const version = engines[0].browser.version();
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Chromium ${version}, load ${load} at the start`);
for (const { label, description } of engines) console.log(`  ${label}: ${description ?? 'did not run'}`);
const title = `\nSteady-state dispatch at scale ${options.scale}, ms (min / median)`;
const labels = engines.map(({ label }) => label);
console.log(kernelTable(title, labels, { kernels, speedups: speedups(kernels, engines, {}) }));
