// The command line.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { heddleEngines, installedPeerNames, peerEngine, peerNames, providerEngine } from './engines.mjs';
import { TINY_SCALE } from './problem.mjs';

const PARTS = ['steady', 'cold', 'round-trip'];

export const USAGE = `Usage: npm run bench -- [options]
  --engines a,b       "none", or any of ${peerNames.join(', ')}
                      (default all that are installed)
  --provider label=module.js[,flag=value...]
                      a WebGPU module; the flags go to its create(); may be repeated
                      (default Heddle's wasm back end, and llvm if it is installed)
  --opencl            Heddle runs kernel.cl with -cl-fast-relaxed-math, and the default peer is pocl-fast
  --kernels a,b       the kernels to run (default all)
  --kernels-dir dir   another folder of kernels
  --parts a,b         any of ${PARTS.join(', ')} (default all)
  --check             correctness only, at tiny scale unless --scale is given
  --scale x           work in a steady-state sample (default 1)
  --rounds n          steady-state and round-trip rounds (default 5)
  --cold-rounds n     fresh processes for each cold time (default 3)
  --timeout s         longest wait for one turn of one engine (default 120)
  --json              print JSON in place of tables
  --out file          also write the JSON to a file`;

export function parseOptions(args) {
  const text = (value) => ({ type: 'string', default: value });
  const { values } = parseArgs({
    args,
    options: {
      engines: text(),
      opencl: { type: 'boolean' },
      provider: { type: 'string', multiple: true },
      kernels: text(),
      'kernels-dir': text(fileURLToPath(new URL('../kernels', import.meta.url))),
      parts: text(PARTS.join(',')),
      check: { type: 'boolean' },
      scale: text(),
      rounds: text('5'),
      'cold-rounds': text('3'),
      timeout: text('120'),
      json: { type: 'boolean' },
      out: text(),
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return { help: true };
  values.engines ??= installedPeerNames.filter((name) => !values.opencl || name === 'pocl-fast').join(',') || 'none';
  values.scale ??= values.check ? TINY_SCALE : 1;

  function positive(name) {
    const value = Number(values[name]);
    if (!(value > 0 && value < Infinity)) throw new Error(`--${name} wants a positive number, not "${values[name]}"`);
    return value;
  }
  function chosen(name, known) {
    const list = values[name]?.split(',') ?? known;
    const unknown = list.find((item) => !known.includes(item));
    if (unknown !== undefined) throw new Error(`--${name}: "${unknown}" is not one of ${known.join(', ')}`);
    return list;
  }

  const kernelsDir = resolve(values['kernels-dir']);
  const available = readdirSync(kernelsDir).filter((name) => existsSync(join(kernelsDir, name, 'case.mjs')));
  if (available.length === 0) throw new Error(`no kernels in ${kernelsDir}`);

  const peers = values.engines === 'none' ? [] : chosen('engines', peerNames).map(peerEngine);
  const engines = [...peers, ...(values.provider?.map(providerEngine) ?? heddleEngines(values))];
  if (new Set(engines.map(({ label }) => label)).size < engines.length) throw new Error('two engines share a label');

  return {
    engines,
    kernelsDir,
    kernels: chosen('kernels', available.sort()),
    parts: values.check ? ['check'] : chosen('parts', PARTS),
    scale: positive('scale'),
    rounds: positive('rounds'),
    coldRounds: positive('cold-rounds'),
    timeoutMs: positive('timeout') * 1000,
    json: values.json,
    out: values.out,
  };
}
