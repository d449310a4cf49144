#!/usr/bin/env node
// Runs the kernels on the engines and prints the results. See README.md, or pass --help.
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { createScratch } from './lib/engine-process.mjs';
import { checkOnly, measureCold, measureRoundTrip, measureSteady } from './lib/measure.mjs';
import { USAGE, parseOptions } from './lib/options.mjs';
import { formatReport } from './lib/report.mjs';
import { speedups } from './lib/statistics.mjs';

async function benchmark(options) {
  const { engines, parts, scale } = options;
  const machine = {
    cpu: cpus()[0]?.model,
    cores: availableParallelism(),
    node: process.version,
    loadAtStart: loadavg()[0],
  };
  const results = { machine, scale, failures: [] };

  async function record(part, kernel, measure) {
    console.error(`${part}: ${kernel}`);
    const row = await measure();
    for (const [engine, cell] of Object.entries(row.cells)) {
      if (cell.status !== 'ok') results.failures.push({ part, kernel, engine, ...cell });
    }
    return row;
  }

  async function eachKernel(part, measure) {
    const rows = {};
    for (const name of options.kernels) {
      rows[name] = await record(part, name, () => measure(join(options.kernelsDir, name), options));
    }
    return rows;
  }

  if (parts.includes('check')) {
    results.check = { kernels: await eachKernel('check', checkOnly) };
  }
  if (parts.includes('steady')) {
    const kernels = await eachKernel('steady', measureSteady);
    results.steady = { kernels, speedups: speedups(kernels, engines, { bestIncludesJs: true }) };
  }
  if (parts.includes('cold')) {
    const kernels = await eachKernel('cold', measureCold);
    results.cold = { kernels, speedups: speedups(kernels, engines, { bestIncludesJs: false }) };
  }
  if (parts.includes('round-trip')) {
    results.roundTrip = await record('round-trip', 'counter', () => measureRoundTrip(options));
  }
  results.engines = Object.fromEntries(engines.map(({ label, description }) => [label, description ?? null]));
  return results;
}

let options;
try {
  options = parseOptions(process.argv.slice(2));
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}

if (options.help) {
  console.log(USAGE);
} else {
  const results = await benchmark({ ...options, scratch: createScratch() });
  const json = JSON.stringify(results, null, 2);
  console.log(options.json ? json : formatReport(results));
  if (options.out) writeFileSync(options.out, `${json}\n`);
  process.exitCode = results.failures.length ? 1 : 0;
  // The options choose among kernels and engines, so only a plain run goes on to functions.
  if (process.argv.length === 2) await import('./functions.mjs');
}
