/** Small WGSL kernels in the form that the loop passes see, and the interpreter to run them. */
import { LoopNest } from '../../src/analysis/loops.ts';
import { Valuation } from '../../src/analysis/valuation.ts';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { createPipeline, findComputeEntryPoint, readShader } from '../../src/compiler/shader.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { functionsOf, walkOperations } from '../../src/ir/walk.ts';
import { removeDeadCode } from '../../src/passes/dead-code.ts';
import { lower } from '../../src/passes/lower/index.ts';
import { promoteMemories } from '../../src/passes/promote-memories.ts';
import { simplify } from '../../src/passes/simplify.ts';

const OUT_WORDS = 64;

/** The kernel can use the uniforms `p.a` to `p.d`, the array `out`, and the ids `id`, `lid` and `groups`. */
export function shaderOf(body, { type = 'u32', size = 1, declarations = '' } = {}) {
  return `struct Params { a: ${type}, b: ${type}, c: ${type}, d: ${type} }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read_write> out: array<u32>;
${declarations}
@compute @workgroup_size(${size})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) lid: vec3u, @builtin(num_workgroups) groups: vec3u) {
  _ = p.a; _ = &out;
${body}
}`;
}

export function lowered(source) {
  const { module } = readShader(source);
  return lower(createPipeline(module, findComputeEntryPoint(module)), false);
}

export function tidy(kernel) {
  promoteMemories(kernel);
  for (const func of functionsOf(kernel)) {
    removeDeadCode(func);
    simplify(func);
    removeDeadCode(func);
  }
  verifyKernel(kernel);
  return kernel;
}

export function kernelOf(body, options) {
  return tidy(lowered(shaderOf(body, options)));
}

/** Gives `out`. A float among the uniforms is given as its bits. */
export function run(kernel, uniforms = [], { workgroups = 1, words = OUT_WORDS } = {}) {
  const params = new Uint32Array(4);
  params.set(uniforms);
  const out = new Uint32Array(words);
  const bindings = [params, out].map((array) => new Uint8Array(array.buffer));
  Array.from(interpret(kernel, { bindings, workgroups: [workgroups, 1, 1] }));
  return [...out];
}

export function factsOf(uniforms, workgroups = 1) {
  return {
    workgroups: [workgroups, 1, 1],
    byteLength: (slot) => (slot === 0 ? 16 : OUT_WORDS * 4),
    word: (_slot, offset) => (uniforms[offset / 4] ?? 0) >>> 0,
  };
}

/** The trips of each loop, outermost first. Without `uniforms`, what holds for all of them. */
export function tripsOf(kernel, uniforms) {
  const nest = new LoopNest(functionsOf(kernel));
  const uniform = (source) => (source.kind === 'word' && uniforms ? uniforms[source.offset / 4] >>> 0 : undefined);
  const valuation = new Valuation(nest, { uniform });
  return nest.loops.map((loop) => valuation.trips(loop)).map(({ least, greatest }) => [least, greatest]);
}

export function operationsOf(block, op) {
  const found = [];
  walkOperations(block, (operation) => operation.op === op && found.push(operation));
  return found;
}

export function floatBits(value) {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}
