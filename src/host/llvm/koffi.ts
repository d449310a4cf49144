/** The optional package that calls native functions. */
import type * as KoffiModule from 'koffi';
import { HeddleError } from '../../base/diagnostics.ts';
import { builtin } from '../system.ts';

export type Koffi = typeof KoffiModule;

/** Native calls run on a stack that koffi owns, and a huge kernel needs a deep one to compile and to run. */
export const STACK_BYTES = 16 << 20;

export function loadKoffi(): { koffi: Koffi; path: string } {
  const require = builtin('node:module').createRequire(import.meta.url);
  try {
    const path = require.resolve('koffi');
    const koffi = require(path) as Koffi;
    enlargeStack(koffi);
    return { koffi, path };
  } catch (cause) {
    const message = "the llvm back end needs the optional package koffi: run 'npm install koffi'";
    throw new HeddleError('missing-tool', message, { cause });
  }
}

function enlargeStack(koffi: Koffi): void {
  try {
    koffi.config({ ...koffi.config(), sync_stack_size: STACK_BYTES });
  } catch {
    // The program has used koffi already, which fixes its settings.
  }
}
