// Times whole frames on Heddle and on Dawn with lavapipe and SwiftShader. See README.md, or pass --help.
import { mkdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createScratch, spawnEngine } from './lib/engine-process.mjs';
import { heddleEngines, installedPeerNames, peerEngine, providerEngine } from './lib/engines.mjs';
import { contest, fresh, warmedUp } from './lib/measure.mjs';
import { kernelTable, reportFailures, startupRow } from './lib/report.mjs';
import { speedups } from './lib/statistics.mjs';
import { HEIGHT, SCENES, WIDTH } from './render/stage.mjs';

const PARTS = ['steady', 'cold'];
const DEFAULT_ENGINES = ['wasm', 'llvm', 'lavapipe', 'swiftshader'];
/** Long enough for Heddle to reach its optimised code. */
const WARM_UP_MS = 2000;
const USAGE = `Usage: npm run bench:render -- [options]
  --scenes a,b        any of ${SCENES.join(', ')} (default all)
  --engines a,b       "none", or any of ${DEFAULT_ENGINES.join(', ')} (the default) and lavapipe-512
  --provider label=module.js[,flag=value...]
                      another WebGPU module, in place of Heddle's defaults; may be repeated
  --parts a,b         steady, and cold, which is three.js's first frame (default both)
  --rounds n          turns for each engine, and fresh processes for the first frame (default 5)
  --pictures folder   write what each engine drew`;

function readOptions() {
  const text = { type: 'string' };
  const provider = { ...text, multiple: true };
  const help = { type: 'boolean', short: 'h' };
  const { values } = parseArgs({
    options: { scenes: text, engines: text, provider, parts: text, rounds: text, pictures: text, help },
  });
  if (values.help) return values;
  function chosen(name, known, otherwise = known) {
    const list = values[name] === 'none' ? [] : (values[name]?.split(',') ?? otherwise);
    const unknown = list.find((item) => !known.includes(item));
    if (unknown !== undefined) throw new Error(`--${name}: "${unknown}" is not one of ${known.join(', ')}`);
    return list;
  }
  const peers = installedPeerNames.map(peerEngine).filter(({ driver }) => driver === 'webgpu');
  const providers = values.provider?.map(providerEngine) ?? [];
  const known = new Map(
    [...(values.provider ? [] : heddleEngines()), ...peers].map((engine) => [engine.label, engine]),
  );
  const usual = DEFAULT_ENGINES.filter((label) => known.has(label));
  const engines = [...providers, ...chosen('engines', [...known.keys()], usual).map((label) => known.get(label))];
  const rounds = Number(values.rounds ?? 5);
  if (!(Number.isInteger(rounds) && rounds > 0)) throw new Error(`--rounds wants a count, not "${values.rounds}"`);
  if (engines.length === 0) throw new Error('there is no engine to run');
  return {
    engines,
    rounds,
    scenes: chosen('scenes', SCENES),
    parts: chosen('parts', PARTS),
    pictures: values.pictures && resolve(values.pictures),
    referee: known.get('lavapipe'),
  };
}

async function drawReferences(scene, options) {
  const child = spawnEngine(options.referee, options);
  await child.call('drawReferences', { engine: options.referee, scene, references: options.scratch });
  await child.stop();
}

async function measure(scenes, plan, options) {
  const { engines, referee, scratch, pictures } = options;
  const kernels = {};
  for (const scene of scenes) {
    console.error(scene);
    const cells = await contest({ scene, references: referee && scratch, pictures }, options, plan);
    kernels[scene] = { cells };
    reportFailures(cells);
  }
  return { kernels, speedups: speedups(kernels, engines, { bestIncludesJs: false }) };
}

async function benchmark(options) {
  const { scenes, parts, rounds, referee, pictures } = options;
  const labels = options.engines.map(({ label }) => label);
  if (pictures) mkdirSync(pictures, { recursive: true });
  if (referee) for (const scene of scenes) await drawReferences(scene, options);
  const verdict = referee ? "Pictures are checked against lavapipe's." : 'Without lavapipe, NO PICTURE IS CHECKED.';
  const sections = [`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}. ${verdict}`];
  if (parts.includes('steady')) {
    const steady = await measure(scenes, warmedUp('frames', rounds, WARM_UP_MS), options);
    sections.push(kernelTable(`A frame of ${WIDTH}×${HEIGHT}, ms (min / median)`, labels, steady));
  }
  if (parts.includes('cold') && scenes.includes('three')) {
    const cold = await measure(['three'], fresh(rounds), options);
    const title = 'The first frame of a fresh process, ms (min / median)';
    sections.push(kernelTable(title, labels, cold, [startupRow(labels, cold)]));
  }
  console.log(sections.join('\n\n'));
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}
const main = new URL('render/child.mjs', import.meta.url);
if (options.help) console.log(USAGE);
else await benchmark({ ...options, main, scratch: createScratch(), timeoutMs: 120_000 });
