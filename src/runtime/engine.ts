/** What the runtime needs of a back end that compiles. */
import type { KernelCompiler, VariantOptions } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Target } from '../simd/target.ts';
import type { Compiled } from './code.ts';

/** How compiled code names memory. */
export interface AddressSpace {
  /** The address of the heap's first byte. */
  readonly heapBase: number;
  /** The address of bytes outside the heap, if the code can reach those. */
  readonly addressOf?: (bytes: Uint8Array) => number;
}

export interface KernelSource {
  readonly pipeline: Pipeline;
  readonly compiler: KernelCompiler;
}

export interface Engine {
  readonly target: Target;
  /** For people to read. */
  readonly facts: Readonly<Record<string, string>>;
  readonly space: AddressSpace;
  /** Whether a watchdog can stop its code. */
  readonly interruptible: boolean;
  compile(source: KernelSource, options: VariantOptions): Compiled;
  /** What an earlier process compiled, if that was kept. */
  recall?(source: KernelSource, options: VariantOptions): Compiled | undefined;
  /** The code that {@link compile} hands to its engine. */
  emit(source: KernelSource, options: VariantOptions): Uint8Array | string;
}
