/**
 * Feeds Heddle generated inputs, and saves and reduces those that make it fail. Run it from the project's folder.
 *
 *     npm run fuzz -- [TARGET...] [--seed N] [--seconds N | --count N] [--corpus DIR]... [--out DIR] [--no-reduce]
 *     npm run fuzz -- TARGET --replay FILE
 *     npm run fuzz -- TARGET --reduce FILE
 *
 * `--seconds` is processor time for each target. The same seed gives the same inputs.
 */
import { parseArgs } from 'node:util';
import { Campaign } from './fuzz/campaign.js';
import { serve } from './fuzz/checker.js';
import { readCase, reduceCase } from './fuzz/faults.js';
import { Sandbox } from './fuzz/sandbox.js';
import { TARGETS } from './fuzz/targets/index.js';

const DEFAULT_SECONDS = 10;

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string' },
    seconds: { type: 'string' },
    count: { type: 'string' },
    corpus: { type: 'string', multiple: true, default: [] },
    out: { type: 'string', default: 'out/faults' },
    'no-reduce': { type: 'boolean' },
    replay: { type: 'string' },
    reduce: { type: 'string' },
    serve: { type: 'boolean' },
  },
});

function refuse(problem) {
  console.error(problem);
  process.exit(2);
}

function wholeNumber(option, otherwise) {
  const text = options[option];
  if (text === undefined) return otherwise;
  return /^\d+$/.test(text) ? Number(text) : refuse(`--${option} takes a whole number, not '${text}'`);
}

/** Gives whether the file has a fault. */
async function examine(path, target, sandbox) {
  const testCase = readCase(path);
  const { fault, refusal } = await sandbox.check(testCase);
  console.log(fault?.description ?? (refusal === undefined ? 'accepted' : `refused: ${refusal}`));
  if (fault && options.reduce) console.log(`reduced to ${await reduceCase(path, fault, target, sandbox)}`);
  return fault !== undefined;
}

/** Gives whether a fault was found. */
function fuzz(name, target, sandbox) {
  return new Campaign(name, target, sandbox, {
    seed: wholeNumber('seed', Date.now() % 2 ** 31),
    count: wholeNumber('count', Infinity),
    seconds: wholeNumber('seconds', options.count ? Infinity : DEFAULT_SECONDS),
    corpus: options.corpus,
    out: options.out,
    reduces: !options['no-reduce'],
  }).run();
}

async function main() {
  const path = options.replay ?? options.reduce;
  if (path && names.length !== 1) refuse('name the one target that the file is for');
  for (const name of names.length > 0 ? names : Object.keys(TARGETS)) {
    const target = await TARGETS[name]();
    const sandbox = new Sandbox(process.argv[1], ['--serve', name]);
    try {
      if (await (path ? examine(path, target, sandbox) : fuzz(name, target, sandbox))) process.exitCode = 1;
    } finally {
      sandbox.close();
    }
  }
}

for (const name of names)
  if (!Object.hasOwn(TARGETS, name)) refuse(`there is no target '${name}', only ${Object.keys(TARGETS).join(', ')}`);
if (options.serve) serve(await TARGETS[names[0]]());
else await main();
