/** From an object file to a function that any thread can call. */
import type { Api, Pointer } from './api.ts';
import type { Koffi } from './koffi.ts';
import { STACK_BYTES } from './koffi.ts';

/** All that a thread needs to call a kernel. It can be posted to a worker. */
export interface NativeFunction {
  readonly address: bigint;
  readonly koffiPath: string;
  readonly stackBytes: number;
}

export interface LinkedKernel {
  readonly native: NativeFunction;
  /** No thread may be running the code, or call it afterwards. */
  readonly free: () => void;
}

/** Every kernel exports the same name, so each has a JIT of its own, which also frees all of it at once. */
export function link(api: Api, object: Uint8Array, koffiPath: string): LinkedKernel {
  const result = new BigUint64Array(1);
  api.checkError('start a JIT', api.call('OrcCreateLLJIT', result, null));
  let jit: Pointer = result[0];
  const free = () => {
    if (jit) api.checkError('free code', api.call('OrcDisposeLLJIT', jit));
    jit = null;
  };
  try {
    const library = api.call('OrcLLJITGetMainJITDylib', jit);
    // LLVM calls the C library for long fills, and for rounding on old CPUs.
    const prefix = api.call('OrcLLJITGetGlobalPrefix', jit) & 0xff;
    api.checkError(
      'see the process',
      api.call('OrcCreateDynamicLibrarySearchGeneratorForProcess', result, prefix, null, null),
    );
    api.call('OrcJITDylibAddGenerator', library, result[0]);
    api.checkError('load an object file', api.call('OrcLLJITAddObjectFile', jit, library, api.newBuffer(object)));
    api.checkError('link', api.call('OrcLLJITLookup', jit, result, 'run'));
    return { native: { address: result[0], koffiPath, stackBytes: STACK_BYTES }, free };
  } catch (error) {
    free();
    throw error;
  }
}

/** A kernel's `run`, with `block` and `scratch` as offsets in the heap. */
export type NativeEntry = (block: number, scratch: number, x: number, y: number, z: number, count: number) => void;

/** Uses nothing from outside, so that a worker can be sent its text. The heap is shared, and so never moves. */
export function nativeEntry(
  { address, koffiPath, stackBytes }: NativeFunction,
  heap: WebAssembly.Memory,
  require: (path: string) => unknown,
): NativeEntry {
  const koffi = require(koffiPath) as Koffi;
  const prototype = 'HeddleKernel';
  try {
    // koffi never frees a type, so each thread declares it once.
    koffi.type(prototype);
  } catch {
    try {
      koffi.config({ ...koffi.config(), sync_stack_size: stackBytes });
    } catch {
      // This thread's stack is set up already.
    }
    // koffi sets up a thread's stack only when that thread loads a library.
    koffi.load(null);
    koffi.proto(prototype, 'void', ['uintptr_t', 'uintptr_t', 'uint32_t', 'uint32_t', 'uint32_t', 'uint32_t']);
  }
  const run = koffi.decode(address, prototype) as NativeEntry;
  const origin = Number(koffi.address(new Uint8Array(heap.buffer)));
  return (block, scratch, x, y, z, count) => {
    run(origin + (block >>> 0), origin + (scratch >>> 0), x, y, z, count);
  };
}
