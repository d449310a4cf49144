/** Kernels as WebAssembly modules on the shared heap. */
import type { WasmKernel } from '../backends/wasm/index.ts';
import { encodeWasm, RELAXED_SIMD_PROBE } from '../backends/wasm/index.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import { vectorRegisterCount } from '../host/system.ts';
import { compileWasm } from '../host/wasm.ts';
import { hasWatchdog } from '../host/watchdog.ts';
import type { Entry } from './chunks.ts';
import type { Engine, KernelSource } from './engine.ts';
import { heap } from './heap.ts';
import type { Settings } from './settings.ts';

let probed: boolean | undefined;

/** Whether the engine has relaxed SIMD, with a multiply-add that is truly fused. */
function hasRelaxedSimd(): boolean {
  return (probed ??= probeRelaxedSimd());
}

function probeRelaxedSimd(): boolean {
  try {
    const { exports } = new WebAssembly.Instance(compileWasm(RELAXED_SIMD_PROBE, RELAXED_SIMD_PROBE));
    return (exports.probe as () => number)() === 1;
  } catch {
    return false;
  }
}

/** Workers run this function's text. */
export function linkWasm(module: WebAssembly.Module, memory: WebAssembly.Memory): Entry {
  return new WebAssembly.Instance(module, { heddle: { memory: memory } }).exports.run as Entry;
}

export function wasmEngine({ math }: Settings): Engine {
  const relaxedSimd = math === 'fast' && hasRelaxedSimd();
  const encode = ({ compiler }: KernelSource, options: VariantOptions): WasmKernel =>
    encodeWasm(compiler.machine(options), { relaxedSimd });
  return {
    target: { lanes: 4, registers: vectorRegisterCount(), fusedMultiplyAdd: relaxedSimd },
    facts: { 'vector width': '128 bits', 'relaxed SIMD': relaxedSimd ? 'in use' : 'not in use' },
    space: { heapBase: 0 },
    interruptible: hasWatchdog,
    emit: (source, options) => encode(source, options).code,
    compile(source, options) {
      const { code, scratchBytes, constants } = encode(source, options);
      const module = compileWasm(code, relaxedSimd ? RELAXED_SIMD_PROBE : undefined);
      return { scratchBytes, constants, shipment: module, linker: 'wasm', link: linkerOf(module) };
    },
  };
}

/** Apart from `compile`, so that the closure keeps nothing else alive. */
function linkerOf(module: WebAssembly.Module): () => Entry {
  return () => linkWasm(module, heap.memory);
}
