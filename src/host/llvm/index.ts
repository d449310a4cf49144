/** The machine's libLLVM, as a compiler and a linker. Nothing is loaded until it is asked for. */
import { environmentVariable } from '../system.ts';
import { Api } from './api.ts';
import type { Effort } from './compiler.ts';
import { Compiler } from './compiler.ts';
import { preferHugePages } from './huge-pages.ts';
import { loadKoffi } from './koffi.ts';
import { findLibrary } from './library.ts';
import type { LinkedKernel, NativeEntry, NativeFunction } from './linker.ts';
import { link, nativeEntry } from './linker.ts';
import type { Processor } from './processor.ts';
import { describeProcessor } from './processor.ts';

export type { LinkedKernel, NativeEntry, NativeFunction, Processor };
export { nativeEntry };

export interface Llvm {
  readonly path: string;
  readonly version: string;
  readonly processor: Processor;
  /** All that an object file depends on, beside the IR, the effort and Heddle's own version. */
  readonly identity: string;
  /** Gives an object file. */
  compile(text: string, effort: Effort): Uint8Array;
  /** The object file must be intact, and made under the same `identity`. */
  link(object: Uint8Array): LinkedKernel;
  /** This thread's way into a kernel. A worker runs `nativeEntry` itself. */
  entry(native: NativeFunction, heap: WebAssembly.Memory): NativeEntry;
  /** Of the view's first byte. It holds while the buffer is alive and is not detached or resized. */
  addressOf(view: ArrayBufferView): bigint;
  preferHugePages(address: number, bytes: number): void;
}

let loaded: Llvm | undefined;

/** Throws a `HeddleError` with the code `missing-tool` that says what to install. */
export function loadLlvm(): Llvm {
  return (loaded ??= openLlvm(environmentVariable('HEDDLE_LLVM_CPU')));
}

/** `cpuChanges` is as for `HEDDLE_LLVM_CPU`. */
export function openLlvm(cpuChanges: string | undefined): Llvm {
  const { koffi, path: koffiPath } = loadKoffi();
  const library = findLibrary(koffi);
  const api = new Api(koffi, library);
  const [triple, model, features] = (['GetDefaultTargetTriple', 'GetHostCPUName', 'GetHostCPUFeatures'] as const).map(
    (query) => api.takeMessage(api.call(query)),
  );
  const processor = describeProcessor(process.arch, model, features, cpuChanges);
  const compiler = new Compiler(api, triple, processor);
  return {
    path: library.path,
    version: library.version,
    processor,
    identity: JSON.stringify([library.version, triple, processor]),
    compile: (text, effort) => compiler.compile(text, effort),
    link: (object) => link(api, object, koffiPath),
    entry: (native, heap) => nativeEntry(native, heap, () => koffi),
    addressOf: (view) => koffi.address(view),
    preferHugePages: (address, bytes) => preferHugePages(koffi, address, bytes),
  };
}
