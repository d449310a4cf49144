/** Kernels as native code, which reaches the heap and any other array alike. */
import { printLlvm } from '../backends/llvm/index.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import { originOf } from '../compiler/origins.ts';
import { sha256 } from '../host/files.ts';
import type { Llvm } from '../host/llvm/index.ts';
import { loadLlvm } from '../host/llvm/index.ts';
import type { CachedCode } from './code-cache.ts';
import { CodeCache } from './code-cache.ts';
import type { Compiled } from './code.ts';
import type { AddressSpace, Engine, KernelSource } from './engine.ts';
import { heap } from './heap.ts';
import type { Settings } from './settings.ts';
import { cacheFolder } from './settings.ts';

export { nativeEntry as linkNative } from '../host/llvm/index.ts';

/** Set by the build. Without it nothing says which compiler made an entry, so there is no cache. */
declare const HEDDLE_SOURCE_HASH: string | undefined;

const HEAP_BYTES = 2 ** 32;
/** A program with little data should not have to clear whole huge pages. */
const SMALL_PAGES_BYTES = 2 << 20;

export function llvmEngine(settings: Settings): Engine {
  return new LlvmEngine(settings);
}

class LlvmEngine implements Engine {
  readonly interruptible = false;
  readonly space: AddressSpace;
  readonly #llvm: Llvm;
  readonly #math: Settings['math'];
  readonly #cache: CodeCache | undefined;

  constructor(settings: Settings) {
    const llvm = loadLlvm();
    const addressOf = (bytes: Uint8Array): number => Number(llvm.addressOf(bytes));
    const folder = cacheFolder(settings);
    this.space = { heapBase: addressOf(heap.bytes), addressOf };
    llvm.preferHugePages(this.space.heapBase + SMALL_PAGES_BYTES, HEAP_BYTES - SMALL_PAGES_BYTES);
    this.#llvm = llvm;
    this.#math = settings.math;
    this.#cache = folder === undefined ? undefined : new CodeCache(folder);
  }

  get target(): Engine['target'] {
    const { lanes, registers, fusedMultiplyAdd } = this.#llvm.processor;
    return { lanes, registers, fusedMultiplyAdd };
  }

  get facts(): Engine['facts'] {
    const { path, version, processor } = this.#llvm;
    const features = processor.features.split(',').filter((feature) => /^\+(avx|sse4|fma|f16c|neon|sve)/.test(feature));
    return {
      library: path,
      version,
      processor: processor.name,
      'vector width': `${processor.lanes * 32} bits`,
      features: features
        .map((feature) => feature.slice(1))
        .sort()
        .join(' '),
    };
  }

  emit({ compiler }: KernelSource, options: VariantOptions): string {
    return printLlvm(compiler.machine(options), this.#llvm.processor).text;
  }

  recall(source: KernelSource, options: VariantOptions): Compiled | undefined {
    const key = this.#keyOf(source, options);
    const code = key === undefined ? undefined : this.#cache?.read(key);
    return code && this.#link(code);
  }

  compile(source: KernelSource, options: VariantOptions): Compiled {
    const recalled = this.recall(source, options);
    if (recalled) return recalled;
    const { text, scratchBytes, constants } = printLlvm(source.compiler.machine(options), this.#llvm.processor);
    const code = { scratchBytes, constants, object: this.#llvm.compile(text, source.compiler.effortFor(options)) };
    const key = this.#keyOf(source, options);
    if (key !== undefined) this.#cache?.write(key, code);
    return this.#link(code);
  }

  /** It is made from the reader's input and not from the IR, so that a hit skips the optimiser and the vectoriser. */
  #keyOf({ pipeline }: KernelSource, options: VariantOptions): string | undefined {
    const origin = originOf(pipeline.entryPoint);
    if (!this.#cache || !origin || typeof HEDDLE_SOURCE_HASH === 'undefined') return undefined;
    const constants = [...pipeline.module.overrides, ...pipeline.entryPoint.overrides].map((override) => {
      const value = pipeline.overrides.get(override);
      return value?.kind === 'constant' ? String(value.bits) : null;
    });
    const compiler = [HEDDLE_SOURCE_HASH, this.#llvm.identity, this.#math];
    const input = origin.map((part) => sha256(part));
    return sha256(JSON.stringify([compiler, options, input, constants, pipeline.boundStates]));
  }

  #link({ scratchBytes, constants, object }: CachedCode): Compiled {
    const llvm = this.#llvm;
    const { native, free } = llvm.link(object);
    const link = () => llvm.entry(native, heap.memory);
    return { scratchBytes, constants, shipment: native, linker: 'native', link, free };
  }
}
