/** What a module that a reader has accepted must survive. None of it is run, since a mutant need never end. */
import { explainModule } from '../../src/api/explain.ts';
import { encodeWasm, RELAXED_SIMD_PROBE } from '../../src/backends/wasm/index.ts';
import { KernelCompiler, lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { reflect } from '../../src/compiler/reflection.ts';
import { TARGET_NAMES, TARGETS } from '../../src/compiler/targets.ts';
import { translateModule } from '../../src/compiler/translation.ts';
import { compileWasm } from '../../src/host/wasm.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';
import { functionPipeline, stagePipeline } from './pipelines.js';

/** The cheap ones come oftener, which leaves time for more inputs. */
const USES = Object.entries({ lower: 6, quick: 1, full: 2, translate: 6, explain: 1, map: 1 }).flatMap(
  ([use, weight]) => Array(weight).fill(use),
);

/** Drawn before the module is looked at, so that they stay the same while it is reduced. */
function drawChoices(random) {
  return {
    use: random.pick(USES),
    language: random.pick(TARGET_NAMES),
    boundsChecks: random.chance(0.5),
    math: random.pick(['fast', 'strict']),
    target: { lanes: random.pick([4, 4, 8]), registers: 16, fusedMultiplyAdd: random.chance(0.5) },
    aliased: random.chance(0.2),
    position: random.fraction(),
  };
}

/** The verifier costs more than most passes, so it runs only where the level changes. */
function verifyLevels(name, kernel) {
  if (name === 'lower' || name === 'vectorise') verifyKernel(kernel);
}

function compile(pipeline, { use, math, target, aliased }) {
  if (use === 'lower') return verifyKernel(lowerPipeline(pipeline));
  const compiler = new KernelCompiler(pipeline, { math, target, afterPass: verifyLevels });
  const kernel = compiler.machine({ effort: use === 'full' ? 'full' : 'quick', aliased });
  verifyKernel(kernel);
  compileWasm(encodeWasm(kernel, { relaxedSimd: target.fusedMultiplyAdd }).code, RELAXED_SIMD_PROBE);
}

async function translate(module, entryPoint, { language, boundsChecks }) {
  const target = await TARGETS[language]();
  verifyModule(translateModule(module, target, { entry: entryPoint?.name, boundsChecks }).module);
}

/** One use for each input, chosen at random. A use that does not suit the module gives way to compiling. */
export async function exercise(module, random) {
  const choices = drawChoices(random);
  const { use, position, target } = choices;
  const choose = (list) => list[Math.floor(position * list.length)];
  verifyModule(module);
  reflect(module);
  const entryPoint = choose(module.entryPoints);
  const func = module.defaultFunction ?? choose(module.functions);
  const isPortable = !module.addressType;
  if (use === 'translate' && isPortable) await translate(module, entryPoint, choices);
  else if (use === 'explain' && entryPoint?.stage === 'compute') explainModule(module, { entry: entryPoint.name });
  else if (entryPoint && !(use === 'map' && isPortable)) compile(stagePipeline(module, entryPoint, target), choices);
  else if (func) compile(functionPipeline(module, func.name), choices);
}
