/** What a module that a reader has accepted must survive. None of it is run, since a mutant need never end. */
import { explainModule } from '../../src/api/explain.ts';
import { encodeWasm, RELAXED_SIMD_PROBE } from '../../src/backends/wasm/index.ts';
import { withUsualStates } from '../../src/compiler/bound-states.ts';
import { KernelCompiler } from '../../src/compiler/kernel-compiler.ts';
import { reflect } from '../../src/compiler/reflection.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { TARGET_NAMES, TARGETS } from '../../src/compiler/targets.ts';
import { translateModule } from '../../src/compiler/translation.ts';
import { compileRelaxed } from '../../src/host/relaxed-simd.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';

/** Drawn before the module is looked at, so that they stay the same while it is reduced. */
function drawChoices(random) {
  return {
    use: random.pick(['quick', 'quick', 'full', 'full', 'translate', 'translate', 'translate', 'explain']),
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
  const compiler = new KernelCompiler(withUsualStates(pipeline), { math, target, afterPass: verifyLevels });
  const kernel = compiler.machine({ effort: use === 'full' ? 'full' : 'quick', aliased });
  verifyKernel(kernel);
  compileRelaxed(encodeWasm(kernel, { relaxedSimd: target.fusedMultiplyAdd }).code, RELAXED_SIMD_PROBE);
}

async function translate(module, entryPoint, { language, boundsChecks }) {
  const target = await TARGETS[language]();
  verifyModule(translateModule(module, target, { entry: entryPoint?.name, boundsChecks }).module);
}

export async function exercise(module, random) {
  const choices = drawChoices(random);
  verifyModule(module);
  reflect(module);
  const entryPoint = module.entryPoints[Math.floor(choices.position * module.entryPoints.length)];
  const pipeline = entryPoint && createPipeline(module, entryPoint);
  if (entryPoint?.stage !== 'compute' || (choices.use === 'translate' && !module.addressType))
    await translate(module, entryPoint, choices);
  else if (choices.use === 'explain') explainModule(module, { entry: entryPoint.name });
  else compile(pipeline, choices);
}
