/** Runs machine-level kernels on each back end, with guard patterns around everything that they may touch. */
import v8 from 'node:v8';
import { expect, onTestFinished } from 'vitest';
import { ARGUMENTS, BINDING, HEAP_MARGIN } from '../../src/backends/abi.ts';
import { printLlvm } from '../../src/backends/llvm/index.ts';
import { encodeWasm, RELAXED_SIMD_PROBE } from '../../src/backends/wasm/index.ts';
import { loadLlvm, openLlvm } from '../../src/host/llvm/index.ts';
import { roundUp } from '../../src/ir/layout.ts';

const GUARD = 0xa5;
const GUARD_BYTES = 512;
const heap = new WebAssembly.Memory({ initial: 64, maximum: 65536, shared: true });
const bytes = new Uint8Array(heap.buffer);
const view = new DataView(heap.buffer);

/**
 * Gives `run(bindings, options)`, which updates the typed arrays in place. `call` takes offsets in the heap, and
 * `origin` is what the code adds to an offset to make an address.
 */
function runner({ scratchBytes, constants }, origin, call) {
  return (bindings, { cancelled = false, workgroups = [1, 1, 1], range = [0, 0, 0, 1] } = {}) => {
    const sizes = [ARGUMENTS.bindings + bindings.length * BINDING.size, scratchBytes, constants.length];
    let end = HEAP_MARGIN;
    const areas = [...sizes, ...bindings.map((binding) => binding.byteLength)].map((size) => {
      const start = end;
      end = roundUp(start + size + GUARD_BYTES, 64);
      return bytes.subarray(start, start + size);
    });
    bytes.fill(GUARD, 0, end);
    const [block, scratch, constantArea, ...bound] = areas;
    const setAddress = (field, area) =>
      view.setBigUint64(block.byteOffset + field, origin + BigInt(area.byteOffset), true);
    const setWord = (field, word) => view.setUint32(block.byteOffset + field, word, true);
    workgroups.forEach((count, axis) => setWord(ARGUMENTS.workgroupCounts + axis * 4, count));
    setWord(ARGUMENTS.cancelled, Number(cancelled));
    setAddress(ARGUMENTS.constants, constantArea);
    constantArea.set(constants);
    bound.forEach((area, slot) => {
      area.set(new Uint8Array(bindings[slot].buffer));
      setAddress(ARGUMENTS.bindings + slot * BINDING.size + BINDING.address, area);
      setWord(ARGUMENTS.bindings + slot * BINDING.size + BINDING.byteLength, area.length);
    });
    call(block.byteOffset, scratch.byteOffset, ...range);
    bound.forEach((area, slot) => new Uint8Array(bindings[slot].buffer).set(area));
    for (const area of areas) area.fill(GUARD);
    expect(Buffer.alloc(end, GUARD).equals(bytes.subarray(0, end)), 'the guards are untouched').toBe(true);
  };
}

export function hasFusedWasm() {
  if (!WebAssembly.validate(RELAXED_SIMD_PROBE)) v8.setFlagsFromString('--experimental-wasm-relaxed-simd');
  return new WebAssembly.Instance(new WebAssembly.Module(RELAXED_SIMD_PROBE)).exports.probe() === 1;
}

function wasm(name, relaxedSimd, tierFlag) {
  return {
    name,
    fused: relaxedSimd,
    missing: relaxedSimd && !hasFusedWasm() ? 'this CPU has no fused multiply-add' : undefined,
    compile(kernel) {
      v8.setFlagsFromString(tierFlag);
      const encoded = encodeWasm(kernel, { relaxedSimd });
      const { exports } = new WebAssembly.Instance(new WebAssembly.Module(encoded.code), { heddle: { memory: heap } });
      return runner(encoded, 0n, exports.run);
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
  return {
    name,
    fused: llvm.processor.fusedMultiplyAdd,
    compile(kernel) {
      const printed = printLlvm(kernel, llvm.processor);
      const linked = llvm.link(llvm.compile(printed.text, effort));
      onTestFinished(linked.free);
      return runner(printed, llvm.addressOf(bytes), llvm.entry(linked.native, heap));
    },
  };
}

export const ENGINES = [
  wasm('wasm, baseline', false, '--liftoff'),
  wasm('wasm, optimised', false, '--no-liftoff'),
  wasm('relaxed wasm, baseline', true, '--liftoff'),
  wasm('relaxed wasm, optimised', true, '--no-liftoff'),
  native('LLVM, quick', '', 'quick'),
  native('LLVM, 8 lanes', 'lanes=8', 'full'),
  native('LLVM, 16 lanes', 'lanes=16', 'full'),
  native('LLVM, 4 lanes', process.arch === 'x64' ? '-avx' : '', 'full'),
];
