import { encodeWasm } from '../../src/backends/wasm/index.ts';
import { withUsualStates } from '../../src/compiler/bound-states.ts';
import { KernelCompiler } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline } from '../../src/compiler/shader.ts';

const PORTABLE_WASM = { lanes: 4, registers: 16, fusedMultiplyAdd: false };

function compileEntryPoint(module, entryPoint) {
  const required = entryPoint.overrides.filter(({ declaration }) => !declaration.hasDefault);
  const pipeline = createPipeline(module, entryPoint, Object.fromEntries(required.map(({ name }) => [name, 1])));
  const compiler = new KernelCompiler(withUsualStates(pipeline), { math: 'fast', target: PORTABLE_WASM });
  for (const effort of ['quick', 'full']) {
    const { code } = encodeWasm(compiler.machine({ effort, aliased: false }), { relaxedSimd: false });
    // Unlike `WebAssembly.validate`, this says what is wrong.
    new WebAssembly.Module(code);
  }
}

/** Each compute entry point must compile to valid WebAssembly at both efforts. */
export function compileRunnable(module) {
  const runnable = module.entryPoints.filter(({ stage }) => stage === 'compute');
  for (const entryPoint of runnable) compileEntryPoint(module, entryPoint);
  return runnable.length;
}
