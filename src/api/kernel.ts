import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Triple } from '../ir/module.ts';
import type { Settings } from '../runtime/index.ts';
import { emitCode, RunnableKernel } from '../runtime/index.ts';
import type { PlainValue } from '../values/index.ts';
import { unpackValue } from '../values/index.ts';
import { checkControls, checkOptions, invalidArgument, isCount } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import { Binder } from './bindings.ts';
import { inOrder } from './ordering.ts';

/** One to three whole numbers, for x, y and z. Those left out are 1. */
export type Size = number | ArrayLike<number>;

export interface RunOptions {
  /** How many workgroups to run. Give this or `invocations`. */
  readonly workgroups?: Size | undefined;
  /** How many invocations to run, rounded up to whole workgroups. */
  readonly invocations?: Size | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Told now and then how many workgroups have finished, and always when all have. */
  readonly onProgress?: ((finished: number, total: number) => void) | undefined;
}

export interface RunReport {
  /** By variable name, the results in writable bindings that were given as numbers, arrays or objects. */
  readonly outputs: Record<string, PlainValue>;
}

export interface KernelStatistics {
  /** How many versions of the kernel's code have been compiled or loaded. */
  readonly variants: number;
  /** How many of those are for particular values of its uniforms. */
  readonly specializedVariants: number;
}

const RUN_OPTIONS = ['workgroups', 'invocations', 'signal', 'onProgress'];
const FORMATS = ['wasm', 'llvm', 'ir'];

/** A compute entry point, ready to run. */
export class Kernel {
  readonly name: string;
  readonly workgroupSize: Triple;
  readonly #runnable: RunnableKernel;
  readonly #settings: Settings;
  readonly #binder: Binder;

  /** @internal */
  constructor(pipeline: Pipeline, settings: Settings) {
    this.name = pipeline.entryPoint.name;
    this.workgroupSize = Object.freeze([...pipeline.workgroupSize]);
    this.#runnable = new RunnableKernel(pipeline, settings);
    this.#settings = settings;
    this.#binder = new Binder(pipeline);
  }

  get statistics(): KernelStatistics {
    const { variants } = this.#runnable;
    return { variants: variants.length, specializedVariants: variants.filter(({ uniforms }) => uniforms).length };
  }

  /** The arrays must be left alone until the promise settles. */
  async run(bindings: Bindings, options: RunOptions = {}): Promise<RunReport> {
    checkOptions(options, 'run', RUN_OPTIONS);
    checkControls(options);
    const { signal, onProgress } = options;
    const workgroups = this.#workgroups(options);
    const values = this.#binder.bind(bindings);
    const request = { bindings: values.map(({ bytes }) => bytes), workgroups, signal, onProgress };
    const uses = values.filter(({ packed }) => !packed);
    await inOrder(uses, signal, () => this.#runnable.dispatch(request));
    const written = values.filter(({ packed, writes }) => packed && writes);
    return {
      outputs: Object.fromEntries(written.map(({ name, layout, bytes }) => [name, unpackValue(layout, bytes)])),
    };
  }

  /** The optimised code for this machine: a WebAssembly module, LLVM's text, or Heddle's own. */
  emit(format: 'wasm'): Uint8Array;
  emit(format: 'llvm' | 'ir'): string;
  emit(format: 'wasm' | 'llvm' | 'ir'): Uint8Array | string;
  emit(format: 'wasm' | 'llvm' | 'ir'): Uint8Array | string {
    if (!FORMATS.includes(format)) throw invalidArgument('the format', `one of ${FORMATS.join(', ')}`, format);
    return emitCode(this.#runnable.pipeline, this.#settings, format);
  }

  #workgroups({ workgroups, invocations }: RunOptions): Triple {
    if ((workgroups === undefined) === (invocations === undefined))
      throw new HeddleError('invalid-argument', "run needs exactly one of the options 'workgroups' and 'invocations'");
    if (workgroups !== undefined) return readSize('workgroups', workgroups);
    const size = readSize('invocations', invocations);
    const [x, y, z] = size.map((count, axis) => Math.ceil(count / this.workgroupSize[axis]));
    return [x, y, z];
  }
}

function readSize(option: string, size: unknown): Triple {
  const counts: unknown[] = Array.isArray(size) || ArrayBuffer.isView(size) ? Array.from(size as unknown[]) : [size];
  if (counts.length < 1 || counts.length > 3 || !counts.every(isCount))
    throw invalidArgument(`the option '${option}'`, 'one to three whole numbers', size);
  const [x, y = 1, z = 1] = counts;
  return [x, y, z];
}
