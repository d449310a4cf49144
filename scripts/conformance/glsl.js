import { extname } from 'node:path';
import { Source } from '../../src/base/source.ts';
import { readSpirvShader } from '../../src/compiler/languages.ts';
import { compileGlsl } from '../../src/host/glslang.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { compileRunnable } from './compile.js';
import { optimise } from './spirv-tools.js';

export const STAGES = { '.comp': 'compute', '.vert': 'vertex', '.frag': 'fragment' };

export async function spirvOf(text, name, stage) {
  return (await compileGlsl(new Source(name, text), { stage, defines: new Map(), includePaths: [] })).bytes;
}

/** The first capability that an error refuses. A few extensions bring none, and are named themselves. */
export function refusedFeature({ code, message }) {
  return code === 'unsupported' ? /the (capability [A-Z]|extension SPV_)\w+/.exec(message)?.[0] : undefined;
}

function checkSpirv(bytes, name) {
  let module;
  try {
    ({ module } = readSpirvShader(bytes, name));
  } catch (error) {
    const feature = refusedFeature(error);
    if (feature) return `refused for ${feature}`;
    throw error;
  }
  verifyModule(module);
  return compileRunnable(module) > 0 ? 'read, verified and compiled' : 'read and verified';
}

/** A module that is read as glslang writes it must also be read once it is optimised. */
export async function checkGlsl(text, name) {
  const bytes = await spirvOf(text, name, STAGES[extname(name)]);
  const outcome = checkSpirv(bytes, name);
  if (outcome.startsWith('refused')) return outcome;
  try {
    const optimised = checkSpirv(optimise(bytes), name);
    if (optimised.startsWith('refused')) throw new Error(optimised);
  } catch (error) {
    throw new Error(`after spirv-opt -O: ${error.message}`, { cause: error });
  }
  return outcome;
}
