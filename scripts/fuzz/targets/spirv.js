/** Mutants of SPIR-V, for Vulkan and for OpenCL. */
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { translate } from '../../../src/api/translate.ts';
import { HeddleError } from '../../../src/base/diagnostics.ts';
import { Source } from '../../../src/base/source.ts';
import { readSpirvShader } from '../../../src/compiler/languages.ts';
import { compileOpenCl } from '../../../src/host/clang/index.ts';
import { compileGlsl } from '../../../src/host/glslang.ts';
import { exercise } from '../compiling.js';
import { mutateBytes } from '../mutators/bytes.js';
import { bytesOf, instructionsOf, mutateSpirv } from '../mutators/spirv.js';
import { removeRuns } from '../reduction.js';
import { quotedInScripts, seedFiles, walks } from '../seeds.js';
import { wgslSeeds } from './wgsl.js';

const STAGES = { '.comp': 'compute', '.vert': 'vertex', '.frag': 'fragment' };
const TOOL_OPTIONS = { defines: new Map(), includePaths: [], buildOptions: [] };
const MOST_SEED_BYTES = 16_000;

export const extension = 'spv';

const fromGlsl = async (text, stage) => (await compileGlsl(new Source('seed', text), { ...TOOL_OPTIONS, stage })).bytes;
const fromOpenCl = async (text) => (await compileOpenCl(new Source('seed', text), TOOL_OPTIONS)).bytes;

/** A seed that does not compile, or whose compiler is not installed, is passed over. */
function unlessRefused(promise) {
  return promise.catch((error) => {
    if (!(error instanceof HeddleError)) throw error;
  });
}

/** Each is a function that gives its bytes, and starts a compiler only the first time. */
function compiledSeeds(corpus) {
  const read = (path) => readFileSync(path, 'utf8');
  const once = (make, made) => () => (made ??= unlessRefused(make()));
  const glsl = [
    ...seedFiles(/\.(comp|vert|frag)$/, corpus).map((path) => once(() => fromGlsl(read(path), STAGES[extname(path)]))),
    ...quotedInScripts(/^\s*#version/).map((text) => once(() => fromGlsl(text, 'compute'))),
  ];
  const kernels = [...seedFiles(/\.cl$/, corpus).map(read), ...quotedInScripts(/kernel void/)];
  return { glsl, openCl: kernels.map((text) => once(() => fromOpenCl(text))) };
}

function mutate(random, list, donor) {
  return random.chance(0.02)
    ? instructionsOf(mutateBytes(random, bytesOf(list), bytesOf(donor)))
    : mutateSpirv(random, list, donor);
}

export function inputs(random, corpus) {
  const pickWgsl = wgslSeeds(random, corpus);
  const { glsl, openCl } = compiledSeeds(corpus);
  const binaries = seedFiles(/\.spv$/, corpus);
  const pickSeed = async () => {
    const bytes = await random.choose(
      [2, () => unlessRefused(translate(pickWgsl(), { to: 'spirv' }))],
      [3, () => random.pick(glsl)()],
      [2, () => random.pick(openCl)()],
      [binaries.length > 0 && 3, () => readFileSync(random.pick(binaries))],
    );
    return bytes?.length <= MOST_SEED_BYTES ? instructionsOf(bytes) : undefined;
  };
  return walks(random, { pickSeed, mutate, encode: bytesOf });
}

export function check(input, random) {
  return exercise(readSpirvShader(input).module, random);
}

export async function reduce(input, stillFails) {
  const fails = (list) => stillFails(bytesOf(list));
  return bytesOf(await removeRuns(await removeRuns(instructionsOf(input), fails), fails));
}
