import type { Finding } from '../base/findings.ts';
import { FindingsLog } from '../base/findings-log.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Triple } from '../ir/module.ts';
import type { Settings } from '../runtime/index.ts';
import { emitCode } from '../runtime/index.ts';
import type { PlainValue } from '../values/index.ts';
import { unpackValue } from '../values/index.ts';
import { checkControls, checkListener, checkOptions, invalidArgument } from './arguments.ts';
import type { Bindings, BindingValue } from './bindings.ts';
import { arraysOf, isPackedOutput, resourceOf } from './bindings.ts';
import type { Launcher, LaunchOptions } from './launcher.ts';
import { ShaderLauncher } from './launcher.ts';
import { OpenClLauncher } from './opencl/launcher.ts';
import { inOrder } from './ordering.ts';
import type { TraceOptions } from './tracing.ts';
import { readTraceRequest } from './tracing.ts';

export interface RunOptions extends LaunchOptions, TraceOptions {
  readonly signal?: AbortSignal | undefined;
  /** Told now and then how many workgroups have finished, and always when all have. */
  readonly onProgress?: ((finished: number, total: number) => void) | undefined;
}

export interface RunReport {
  /** By variable name, the results in writable bindings that were given as numbers, arrays or objects. */
  readonly outputs: Record<string, PlainValue>;
  /** What the sanitiser found. It is there only under the option `sanitize`. */
  readonly findings?: readonly Finding[];
}

export interface KernelStatistics {
  /** How many versions of the kernel's code have been compiled or loaded. */
  readonly variants: number;
  /** How many of those are for particular values of its uniforms. */
  readonly specializedVariants: number;
}

const FORMATS = ['wasm', 'llvm', 'ir'];

/** A compute entry point, ready to run. */
export class Kernel {
  readonly name: string;
  /** An OpenCL kernel that requires no size is given one by each run. */
  readonly workgroupSize: Triple;
  readonly #pipeline: Pipeline;
  readonly #settings: Settings;
  readonly #launcher: Launcher;
  readonly #optionNames: readonly string[];

  /** @internal */
  constructor(pipeline: Pipeline, settings: Settings) {
    const { name, signature } = pipeline.entryPoint;
    this.name = name;
    this.workgroupSize = Object.freeze([...pipeline.workgroupSize]);
    this.#pipeline = pipeline;
    this.#settings = settings;
    this.#launcher = signature
      ? new OpenClLauncher(pipeline, signature, settings)
      : new ShaderLauncher(pipeline, settings);
    this.#optionNames = [...this.#launcher.optionNames, 'signal', 'onProgress', 'trace', 'onTrace'];
  }

  get statistics(): KernelStatistics {
    const { variants } = this.#launcher;
    return { variants: variants.length, specializedVariants: variants.filter(({ uniforms }) => uniforms).length };
  }

  /** An OpenCL kernel's arguments may also be a list. The arrays must be left alone until the promise settles. */
  async run(bindings: Bindings | readonly BindingValue[], options: RunOptions = {}): Promise<RunReport> {
    checkOptions(options, 'run', this.#optionNames);
    checkControls(options);
    const { signal, onProgress, onPrint } = options;
    checkListener('onPrint', onPrint);
    const launch = this.#launcher.prepare(bindings, options);
    const { workgroups, values } = launch;
    const trace = readTraceRequest(options, launch);
    const runnable = trace ? launch.runnable.traced : launch.runnable;
    const log = this.#settings.sanitize ? new FindingsLog() : undefined;
    const request = {
      bindings: values.map(resourceOf),
      workgroups,
      signal,
      onProgress,
      onPrint,
      trace,
      onFindings: log?.add,
    };
    await inOrder(arraysOf(values), signal, () => runnable.dispatch(request));
    const written = values.filter(isPackedOutput);
    const outputs = Object.fromEntries(written.map(({ name, layout, bytes }) => [name, unpackValue(layout, bytes)]));
    return log ? { outputs, findings: log.findings } : { outputs };
  }

  /** The optimised code for this machine: a WebAssembly module, LLVM's text, or Heddle's own. */
  emit(format: 'wasm'): Uint8Array;
  emit(format: 'llvm' | 'ir'): string;
  emit(format: 'wasm' | 'llvm' | 'ir'): Uint8Array | string;
  emit(format: 'wasm' | 'llvm' | 'ir'): Uint8Array | string {
    if (!FORMATS.includes(format)) throw invalidArgument('the format', `one of ${FORMATS.join(', ')}`, format);
    return emitCode(this.#pipeline, this.#settings, format);
  }
}
