/** Compiles WebAssembly. Node 20 keeps its relaxed SIMD behind a flag. */
import { HeddleError } from '../base/diagnostics.ts';
import { builtin } from './system.ts';

/** The flag belongs to the process, so another thread may lower it while this one compiles. */
const MOST_ATTEMPTS = 16;

export function checkWasmIsAllowed(): void {
  if (typeof WebAssembly === 'undefined')
    throw new HeddleError('unsupported', 'Heddle needs WebAssembly, which Node lacks under --jitless');
}

/** Where the code uses relaxed SIMD, `relaxedProbe` is any small module that does too. */
export function compileWasm(code: Uint8Array, relaxedProbe?: Uint8Array): WebAssembly.Module {
  return relaxedProbe ? compileRelaxed(code, relaxedProbe) : new WebAssembly.Module(code as BufferSource);
}

/**
 * The flag is up only meanwhile, because V8 rejects every cache of compiled JavaScript while a flag differs. A module
 * remembers the features that it was compiled with, so lazy compilation and optimisation work afterwards on any thread.
 */
function compileRelaxed(code: Uint8Array, probe: Uint8Array): WebAssembly.Module {
  for (let attempt = 1; ; attempt++) {
    const needsFlag = !WebAssembly.validate(probe as BufferSource);
    if (needsFlag) builtin('node:v8').setFlagsFromString('--experimental-wasm-relaxed-simd');
    try {
      return new WebAssembly.Module(code as BufferSource);
    } catch (error) {
      if (attempt === MOST_ATTEMPTS) throw error;
    } finally {
      if (needsFlag) builtin('node:v8').setFlagsFromString('--no-experimental-wasm-relaxed-simd');
    }
  }
}
