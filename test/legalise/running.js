/** Runs a module on the interpreter, to compare it before and after a pass. */
import { lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline, readShader } from '../../src/compiler/shader.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { walk } from '../../src/ir/walk.ts';
import { ModuleCopier } from '../../src/passes/legalise/module-copier.ts';
import { interpreted } from '../random/agreement.js';

export const OUT = '@group(0) @binding(0) var<storage, read_write> out: array<i32>;';

export const read = (text) => readShader(text).module;

/** Leaves `module` as it is, and verifies each step. */
export function after(module, ...passes) {
  return passes.reduce((before, pass) => {
    const result = pass(before);
    verifyModule(result);
    return result;
  }, new ModuleCopier().copy(module));
}

/** Gives the bytes of each binding. `bufferOf` gives `{ bytes }` for a binding's variable. */
export function run(module, bufferOf, workgroups = [1, 1, 1]) {
  const pipeline = createPipeline(module, module.entryPoints[0]);
  return interpreted(lowerPipeline(pipeline), pipeline.bindings.map(bufferOf), workgroups);
}

/** For a module whose only binding is `OUT`. */
export function runOn(module, words) {
  const [bytes] = run(module, () => ({ bytes: new Uint8Array(Int32Array.from(words).buffer) }));
  return [...new Int32Array(bytes.buffer)];
}

export function nodesOf({ functions }, test = () => true) {
  const nodes = [];
  for (const { body } of functions) walk(body, (node) => test(node) && nodes.push(node));
  return nodes;
}

export const named = ({ functions }, name) => functions.filter((func) => func.name === name);
