/** Puts a long, concurrent load on one back end, checks every result, and judges whether memory stays level. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Command, Option } from 'commander';
import { heap } from '../src/runtime/index.ts';
import { create } from '../src/webgpu/index.ts';
import { fillDevice, openDevice, throughLibrary, throughWebGpu } from './soak/doors.js';
import { ALLOWED_GROWTH, judge } from './soak/level.js';
import { jobNumber, shaderNumber } from './soak/shaders.js';

const ROUNDS = 20;
const RUNS_AT_ONCE = 8;
/** Both doors, each with bounded and unbounded work. */
const LASTING_SHADERS = 4;
const MEBIBYTE = 2 ** 20;

/** By kind, a function that does the task of a given number. */
async function makeTasks(settings) {
  const gpu = create(Object.entries(settings).map(([name, value]) => `${name}=${value}`));
  const device = await openDevice(gpu);
  const prepare = (number) =>
    number % 2 === 0 ? throughLibrary(shaderNumber(number), settings) : throughWebGpu(shaderNumber(number), device);
  const lasting = await Promise.all(Array.from({ length: LASTING_SHADERS }, (_, number) => prepare(number)));
  return {
    dispatches: (number) => lasting[number % LASTING_SHADERS](jobNumber(number)),
    shaders: async (number) => (await prepare(LASTING_SHADERS + number))(jobNumber(number)),
    async devices(number) {
      const dropped = await openDevice(gpu);
      fillDevice(dropped);
      await throughWebGpu(shaderNumber(number % LASTING_SHADERS), dropped)(jobNumber(number));
    },
  };
}

/** Takes each kind of task to a share of its total. The kinds advance together. */
async function runUntil(share, tasks, totals, started) {
  const progress = (kind) => started[kind] / totals[kind];
  async function work() {
    for (;;) {
      const [kind] = Object.keys(tasks)
        .filter((candidate) => progress(candidate) < share)
        .sort((a, b) => progress(a) - progress(b));
      if (!kind) return;
      await tasks[kind](started[kind]++);
    }
  }
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, work));
}

/** In MiB. What one collection finalises is garbage for the next. */
async function measure() {
  for (let collection = 0; collection < 2; collection++) {
    globalThis.gc();
    await setTimeout(5);
  }
  const { rss, heapUsed } = process.memoryUsage();
  return { resident: rss / MEBIBYTE, javascript: heapUsed / MEBIBYTE, heddle: heap.allocatedBytes / MEBIBYTE };
}

function printRow(cells) {
  console.log(cells.map((cell) => String(cell).padStart(12)).join(''));
}

async function soak({ backend, threads, ...totals }) {
  const cache = mkdtempSync(join(tmpdir(), 'heddle-soak-'));
  process.on('exit', () => rmSync(cache, { recursive: true }));
  const tasks = await makeTasks({ backend, threads, cache });
  const started = { dispatches: 0, shaders: 0, devices: 0 };
  const samples = [];
  printRow([...Object.keys(started), ...Object.keys(ALLOWED_GROWTH)]);
  for (let round = 1; round <= ROUNDS; round++) {
    await runUntil(round / ROUNDS, tasks, totals, started);
    samples.push(await measure());
    printRow([...Object.values(started), ...Object.values(samples.at(-1)).map((size) => size.toFixed(1))]);
  }
  console.log('Every result was right.');
  for (const { name, early, late, allowed, isLevel } of judge(samples)) {
    const verdict = isLevel ? 'level' : 'GROWING';
    console.log(`${name}: ${verdict}, from ${early.toFixed(1)} to ${late.toFixed(1)} MiB (${allowed} more is allowed)`);
    if (!isLevel) process.exitCode = 1;
  }
}

function readCount(text) {
  if (!/^[1-9]\d*$/.test(text)) command.error(`error: '${text}' is not a whole number above zero`);
  return Number(text);
}

const command = new Command('soak')
  .addOption(new Option('--backend <name>').choices(['wasm', 'llvm', 'interpreter']).default('wasm'))
  .option('--threads <count>', 'how many threads', readCount, 4)
  .option('--dispatches <count>', 'of kernels that last', readCount, 100_000)
  .option('--shaders <count>', 'that are each compiled, run once and dropped', readCount, 5000)
  .option('--devices <count>', 'that are each used and dropped, and never destroyed', readCount, 1000);
await soak(command.parse().opts());
