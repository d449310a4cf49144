/** WebAssembly under a page's rules. A browser has no flag to raise: one without relaxed SIMD refuses such code. */
import { HeddleError } from '../../base/diagnostics.ts';
import type * as host from '../wasm.ts';

const EMPTY_MODULE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** Chromium compiles no more than this at once on a page's own thread. */
const MOST_BYTES_IN_PAGE = 8 << 20;

export const checkWasmIsAllowed: typeof host.checkWasmIsAllowed = () => {
  if (typeof WebAssembly === 'undefined')
    throw new HeddleError('unsupported', 'Heddle needs WebAssembly, which is turned off in this browser');
  try {
    new WebAssembly.Module(Uint8Array.from(EMPTY_MODULE));
  } catch (cause) {
    const message =
      "the page may not compile WebAssembly: add 'wasm-unsafe-eval' to the script-src of its " +
      "Content-Security-Policy, or choose the 'interpreter' back end";
    throw new HeddleError('unsupported', message, { cause });
  }
};

export const compileWasm: typeof host.compileWasm = (code) => {
  try {
    return new WebAssembly.Module(code as BufferSource);
  } catch (cause) {
    if (!(cause instanceof RangeError) || code.length <= MOST_BYTES_IN_PAGE) throw cause;
    const message = `the kernel has ${code.length} bytes of code, which the browser compiles only in a Worker: use Heddle in one`;
    throw new HeddleError('limit-exceeded', message, { cause });
  }
};
