import type { Engine } from './engine.ts';
import { LlvmEngine } from './llvm-engine.ts';
import type { Settings } from './settings.ts';
import { wasmEngine } from './wasm-engine.ts';

/** Throws `missing-tool` if the back end is not installed. The interpreter compiles nothing, so has none of its own. */
export function engineFor(settings: Settings): Engine {
  return settings.backend === 'llvm' ? new LlvmEngine(settings) : wasmEngine(settings);
}
