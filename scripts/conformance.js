/**
 * Checks the compiler against a corpus: `npm run conformance -- DIR`.
 *
 * Every shader under `DIR/wgsl/valid` must be accepted, and each of its compute entry points that uses no texture must
 * compile to valid WebAssembly at both efforts. Every shader under `DIR/wgsl/invalid` must be refused with a position.
 */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { encodeWasm } from '../src/backends/wasm/index.ts';
import { HeddleError } from '../src/base/diagnostics.ts';
import { KernelCompiler } from '../src/compiler/kernel-compiler.ts';
import { createPipeline, readShader } from '../src/compiler/shader.ts';
import { decodeText } from '../src/formats/text.ts';

const PORTABLE_WASM = { lanes: 4, registers: 16, fusedMultiplyAdd: false };

function compileEntryPoint(module, entryPoint) {
  const required = entryPoint.overrides.filter(({ declaration }) => !declaration.hasDefault);
  const pipeline = createPipeline(module, entryPoint, Object.fromEntries(required.map(({ name }) => [name, 1])));
  const compiler = new KernelCompiler(pipeline, { math: 'fast', target: PORTABLE_WASM });
  for (const effort of ['quick', 'full']) {
    const { code } = encodeWasm(compiler.machine({ effort, aliased: false }), { relaxedSimd: false });
    // Unlike `WebAssembly.validate`, this says what is wrong.
    new WebAssembly.Module(code);
  }
}

function checkValid(text, name) {
  const { module } = readShader(text, { name });
  const runnable = module.entryPoints.filter(
    ({ stage, variables }) => stage === 'compute' && variables.every(({ type }) => type.kind !== 'handle'),
  );
  for (const entryPoint of runnable) compileEntryPoint(module, entryPoint);
}

function checkInvalid(text, name) {
  try {
    readShader(text, { name });
  } catch (error) {
    const isPlaced = ({ severity, line, column }) => severity === 'error' && line >= 1 && column >= 1;
    if (error instanceof HeddleError && error.diagnostics.some(isPlaced)) return;
    throw new Error(`refused without a position: ${error.message}`, { cause: error });
  }
  throw new Error('an invalid shader was accepted');
}

function shadersUnder(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith('.wgsl')).sort();
}

function main(corpus) {
  const counts = { passed: 0, failed: 0 };
  for (const [folder, check] of Object.entries({ 'wgsl/valid': checkValid, 'wgsl/invalid': checkInvalid })) {
    for (const name of shadersUnder(join(corpus, folder))) {
      try {
        check(decodeText(readFileSync(join(corpus, folder, name)), name), name);
        counts.passed++;
      } catch (error) {
        console.log(`FAIL ${folder}/${name}: ${error.message}`);
        counts.failed++;
      }
    }
  }
  if (counts.passed + counts.failed === 0) console.error(`There is no shader in ${corpus}/wgsl/valid or wgsl/invalid.`);
  console.log(`${counts.passed} passed, ${counts.failed} failed`);
  return counts.failed === 0 && counts.passed > 0 ? 0 : 1;
}

if (process.argv.length === 3) {
  process.exitCode = main(resolve(process.env.INIT_CWD ?? '.', process.argv[2]));
} else {
  console.error('usage: npm run conformance -- DIR');
  process.exitCode = 2;
}
