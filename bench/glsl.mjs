// GLSL kernels beside their WGSL twins, as glslang writes them and after `spirv-opt -O`. Every result is checked.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { alloc, compile, free } from '../dist/index.js';
import { loadProblem, TINY_SCALE } from './lib/problem.mjs';
import { leastTimes } from './lib/turns.mjs';

const { values: options } = parseArgs({
  options: {
    backends: { type: 'string', default: 'wasm,llvm' },
    kernels: { type: 'string', default: 'mandelbrot,matmul-tiled,blur,nbody,skinning' },
    check: { type: 'boolean', default: false },
  },
});

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The SPIR-V of a kernel, before and after `spirv-opt`. */
function spirvOf(name, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-glsl-'));
  const [plain, optimised] = [join(folder, 'plain.spv'), join(folder, 'optimised.spv')];
  try {
    execFileSync('glslangValidator', ['-V', ...flags, pathOf(`glsl/${name}.comp`), '-o', plain]);
    execFileSync('spirv-opt', ['-O', plain, '-o', optimised]);
    return [readFileSync(plain), readFileSync(optimised)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const transposed = (matrices) => matrices.map((_, at) => matrices[(at & ~15) | ((at & 3) << 2) | ((at >> 2) & 3)]);

/** Each version after the first names the one that it is measured against. */
function versionsOf(name) {
  const [plain, optimised] = spirvOf(name);
  const versions = [
    { title: 'WGSL', source: readFileSync(pathOf(`kernels/${name}/kernel.wgsl`), 'utf8') },
    { title: 'GLSL', source: plain, against: 'WGSL' },
    { title: 'GLSL -O', source: optimised, against: 'WGSL' },
  ];
  if (name !== 'skinning') return versions;
  const [byRows, optimisedByRows] = spirvOf(name, '-DROW_MAJOR');
  return [
    ...versions,
    { title: 'row-major', source: byRows, against: 'GLSL', isRowMajor: true },
    { title: 'row-major -O', source: optimisedByRows, against: 'GLSL -O', isRowMajor: true },
  ];
}

function expectedOf(problem) {
  const arrays = Object.fromEntries(problem.buffers.map(({ name, data }) => [name, data.slice()]));
  for (let count = 0; count < problem.repeat; count++) problem.reference(arrays);
  return arrays;
}

/** Gives an action that dispatches the version, once its results have been found right. */
async function checkedDispatch({ title, source, isRowMajor }, { problem, expected, arrays }, backend) {
  const { buffers, workgroups, repeat } = problem;
  const own = isRowMajor ? { ...arrays, bones: arrays.bonesByRows } : arrays;
  const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);
  const bindings = Object.fromEntries(buffers.map(({ name, binding }) => [`0:${binding}`, bytesOf(own[name])]));
  const kernel = (await compile(source, { backend, effort: 'full' })).kernel();
  const dispatch = async () => {
    for (let count = 0; count < repeat; count++) await kernel.run(bindings, { workgroups });
  };
  for (const { name, data } of problem.written) own[name].set(data);
  await dispatch();
  const difference = problem.check(own, expected);
  if (difference) throw new Error(`${title} is wrong on ${backend}: ${difference}`);
  return dispatch;
}

function sharedCopy(data) {
  const copy = alloc(data.constructor, data.length);
  copy.set(data);
  return copy;
}

function summaryOf(versions, times) {
  const timeOf = (wanted) => times[versions.findIndex(({ title }) => title === wanted)];
  return versions.map(({ title, against }) => {
    const ratio = against ? ` (${(timeOf(title) / timeOf(against)).toFixed(2)} of ${against})` : '';
    return `  ${title.padEnd(13)}${timeOf(title).toFixed(2).padStart(7)} ms${ratio}`;
  });
}

for (const name of options.kernels.split(',')) {
  const problem = await loadProblem(pathOf(`kernels/${name}`), options.check ? TINY_SCALE : 1);
  // All versions work on the same memory, so that none is luckier in where its buffers lie.
  const arrays = Object.fromEntries(problem.buffers.map(({ name, data }) => [name, sharedCopy(data)]));
  if (arrays.bones) arrays.bonesByRows = sharedCopy(transposed(arrays.bones));
  const data = { problem, expected: expectedOf(problem), arrays };
  const versions = versionsOf(name);
  for (const backend of options.backends.split(',')) {
    const dispatches = [];
    for (const version of versions) dispatches.push(await checkedDispatch(version, data, backend));
    console.log(`${name} on ${backend}: ${versions.length} versions give the right results`);
    if (!options.check) console.log(summaryOf(versions, await leastTimes(...dispatches)).join('\n'));
  }
  Object.values(arrays).forEach(free);
}
