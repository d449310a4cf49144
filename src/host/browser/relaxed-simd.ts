import type * as host from '../relaxed-simd.ts';

/** A browser has no flag to raise. One without relaxed SIMD throws. */
export const compileRelaxed: typeof host.compileRelaxed = (code) => new WebAssembly.Module(code as BufferSource);
