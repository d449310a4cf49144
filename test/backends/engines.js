/** The back ends, each in every tier and style that gives different code. */
import v8 from 'node:v8';
import { printLlvm } from '../../src/backends/llvm/index.ts';
import { encodeWasm, RELAXED_SIMD_PROBE } from '../../src/backends/wasm/index.ts';
import { loadLlvm, openLlvm } from '../../src/host/llvm/index.ts';
import { NativeArena, SandboxArena, SMALL_ROOM } from './arena.js';

const [sandboxes, fencedArenas] = [new Map(), new Map()];

function arenaFor(room, arenas, make) {
  if (!arenas.has(room)) arenas.set(room, make());
  return arenas.get(room);
}

function hasFusedWasm() {
  if (!WebAssembly.validate(RELAXED_SIMD_PROBE)) v8.setFlagsFromString('--experimental-wasm-relaxed-simd');
  return new WebAssembly.Instance(new WebAssembly.Module(RELAXED_SIMD_PROBE)).exports.probe() === 1;
}

function wasm(name, relaxedSimd, tierFlag) {
  return {
    name,
    fused: relaxedSimd,
    missing: relaxedSimd && !hasFusedWasm() ? 'this CPU has no fused multiply-add' : undefined,
    compile(kernel, room = SMALL_ROOM) {
      const sandbox = arenaFor(room, sandboxes, () => new SandboxArena(room));
      v8.setFlagsFromString(tierFlag);
      const encoded = encodeWasm(kernel, { relaxedSimd });
      const { exports } = new WebAssembly.Instance(new WebAssembly.Module(encoded.code), {
        heddle: { memory: sandbox.heap },
      });
      return sandbox.runner(encoded, exports.run);
    },
  };
}

/** Why the LLVM tests cannot run, if they cannot. */
export const LLVM_MISSING = (() => {
  try {
    return void loadLlvm();
  } catch (error) {
    if (error.code !== 'missing-tool') throw error;
    return error.message;
  }
})();

function native(name, cpuChanges, effort) {
  if (LLVM_MISSING) return { name, missing: LLVM_MISSING };
  const llvm = openLlvm(cpuChanges);
  let linked;
  return {
    name,
    fused: llvm.processor.fusedMultiplyAdd,
    compile(kernel, room = SMALL_ROOM) {
      const printed = printLlvm(kernel, llvm.processor);
      const previous = linked;
      linked = llvm.link(llvm.compile(printed.text, effort));
      previous?.free();
      const fenced = arenaFor(room, fencedArenas, () => new NativeArena(llvm, room));
      return fenced.runner(printed, llvm.entry(linked.native, fenced.heap));
    },
  };
}

/** What an engine's `compile` gives may be run until that engine compiles again. */
export const ENGINES = [
  wasm('wasm, optimised', false, '--no-liftoff'),
  wasm('relaxed wasm, baseline', true, '--liftoff'),
  wasm('relaxed wasm, optimised', true, '--no-liftoff'),
  native('LLVM, quick', '', 'quick'),
  native('LLVM, 8 lanes', 'lanes=8', 'full'),
  native('LLVM, 16 lanes', 'lanes=16', 'full'),
  native('LLVM, 4 lanes', process.arch === 'x64' ? '-avx' : '', 'full'),
];
