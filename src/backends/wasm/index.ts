/** The WebAssembly back end: a machine-level kernel as a module that imports `heddle.memory` and exports `run`. */
import type { Kernel } from '../../ir/module.ts';
import { functionsOf } from '../../ir/walk.ts';
import type { KernelData } from '../abi.ts';
import { pollingCallees } from '../machine.ts';
import { encodeModule } from './binary.ts';
import { DataLayout } from './data.ts';
import { encodeFunction } from './function.ts';

export { RELAXED_SIMD_PROBE } from './probe.ts';

export interface WasmOptions {
  /** Whether the engine passes `RELAXED_SIMD_PROBE`. Without it the kernel must have no `fma`. */
  readonly relaxedSimd: boolean;
}

export interface WasmKernel extends KernelData {
  readonly code: Uint8Array<ArrayBuffer>;
}

export function encodeWasm(kernel: Kernel, { relaxedSimd }: WasmOptions): WasmKernel {
  const functions = functionsOf(kernel);
  const context = {
    data: new DataLayout(kernel),
    relaxedSimd,
    indices: new Map(functions.map((func, index) => [func, index])),
    polling: pollingCallees(kernel),
  };
  const encoded = functions.map((func) => encodeFunction(func, context));
  return { ...context.data.finish(), code: encodeModule(encoded, { exportName: 'run', importsHeap: true }) };
}
