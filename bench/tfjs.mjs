// Times a TensorFlow.js convolutional net on Heddle, on Dawn with lavapipe, and on TensorFlow.js's own wasm back end.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { heddleEngines, installedPeerNames, peerEngine } from './lib/engines.mjs';
import { compare } from './lib/kit.mjs';
import { median } from './lib/statistics.mjs';
import { DESCRIPTION } from './tfjs/net.mjs';

const USAGE = 'usage: npm run bench:tfjs -- [--engines a,b] [--rounds N] [--seconds S]';
const TIMEOUT_MS = 300_000;

const onTensorFlow = (backend) => ({ label: `tfjs-${backend}`, settings: { backend } });

/** Each process gets an empty cache folder, so that its first inference is truly cold. */
async function runProcess({ settings, env }, ms) {
  const cache = mkdtempSync(join(tmpdir(), 'heddle-tfjs-'));
  const child = fork(
    new URL('tfjs/child.mjs', import.meta.url),
    [JSON.stringify({ backend: 'webgpu', ...settings, ms })],
    {
      env: { ...process.env, XDG_CACHE_HOME: cache, ...env },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      timeout: TIMEOUT_MS + ms,
    },
  );
  let result;
  let stderr = '';
  child.on('message', (message) => (result = message));
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const [code, signal] = await once(child, 'close');
  rmSync(cache, { recursive: true });
  if (!result) throw new Error(`exited with ${signal ?? code}: ${stderr.slice(-600)}`);
  return result;
}

async function measure(engine, ms, expected) {
  const { startup, runs } = await runProcess(engine, ms);
  for (const { image, output } of runs) {
    const difference = compare(Float32Array.from(output), expected[image], { abs: 1e-3, rel: 1e-3 });
    if (difference) throw new Error(`wrong result: ${difference}`);
  }
  const [first, ...steady] = runs.map(({ wall }) => wall);
  return { startup, first, steady };
}

function summarize(rounds) {
  const steady = rounds.flatMap((round) => round.steady);
  const figures = {
    'start-up': median(rounds.map(({ startup }) => startup)),
    'first inference': median(rounds.map(({ first }) => first)),
    'steady, median': median(steady),
    'steady, least': Math.min(...steady),
  };
  return Object.fromEntries(Object.entries(figures).map(([name, ms]) => [name, Number(ms.toFixed(1))]));
}

function readOptions() {
  const text = (value) => ({ type: 'string', default: value });
  const { values } = parseArgs({ options: { engines: text(''), rounds: text('3'), seconds: text('3') } });
  const peers = installedPeerNames.filter((name) => name.startsWith('lavapipe')).map(peerEngine);
  const all = [...heddleEngines(), ...peers, onTensorFlow('wasm')];
  const named = (name) => all.find(({ label }) => label === name);
  const engines = values.engines ? values.engines.split(',').map(named) : all;
  const [rounds, ms] = [Number(values.rounds), Number(values.seconds) * 1000];
  if (!engines.includes(undefined) && rounds >= 1 && ms >= 0) return { engines, rounds, ms };
  console.error(`${USAGE}\nengines: ${all.map(({ label }) => label).join(', ')}`);
  process.exit(2);
}

const { engines, rounds, ms } = readOptions();
const expected = (await runProcess(onTensorFlow('cpu'), 0)).runs.map(({ output }) => output);
const results = new Map(engines.map((engine) => [engine, []]));
// Engines take turns, so that a busy spell of the machine falls on all of them.
for (let round = 0; round < rounds; round++) {
  for (const [engine, measured] of results) {
    try {
      measured.push(await measure(engine, ms, expected));
    } catch (error) {
      console.error(`${engine.label}: ${error.message}`);
      results.delete(engine);
      process.exitCode = 1;
    }
  }
}
console.log(`Milliseconds for ${DESCRIPTION}; every output was checked against the cpu back end's.`);
console.log(`${cpus()[0].model}, ${availableParallelism()} threads, Node ${process.version}`);
console.table(Object.fromEntries([...results].map(([{ label }, measured]) => [label, summarize(measured)])));
