import { checkWasmIsAllowed } from '../host/wasm.ts';
import type { Engine } from './engine.ts';
import { llvmEngine } from './llvm-engine.ts';
import type { Settings } from './settings.ts';
import { wasmEngine } from './wasm-engine.ts';

/** Throws `missing-tool` if the back end is not installed. The interpreter compiles nothing, so has none of its own. */
export function engineFor(settings: Settings): Engine {
  return settings.backend === 'llvm' ? llvmEngine(settings) : wasmEngine(settings);
}

/** Call when a device or a program is made. It throws if the back end is missing or forbidden. */
export function prepareRuntime(settings: Settings): void {
  if (settings.backend === 'llvm') llvmEngine(settings);
  else if (settings.backend === 'wasm') checkWasmIsAllowed();
}
