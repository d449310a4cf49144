/** What differs between a shader's `run` and an OpenCL kernel's: how the arguments and the size are given. */
import { HeddleError } from '../base/diagnostics.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Triple } from '../ir/module.ts';
import type { Settings } from '../runtime/index.ts';
import { RunnableKernel } from '../runtime/index.ts';
import { invalidArgument, isCount } from './arguments.ts';
import type { Bound } from './bindings.ts';
import { Binder } from './bindings.ts';

/** One to three whole numbers, for x, y and z. Those left out are 1, or 0 in an offset. */
export type Size = number | ArrayLike<number>;

export interface LaunchOptions {
  /** How many workgroups to run. Give this or `invocations`. */
  readonly workgroups?: Size | undefined;
  /** How many invocations to run, rounded up to whole workgroups. */
  readonly invocations?: Size | undefined;
  /** OpenCL only, in place of those two: how many work-items to run. */
  readonly global?: Size | undefined;
  /** OpenCL only: the size of a work-group, which must divide `global`. By default Heddle picks one. */
  readonly local?: Size | undefined;
  /** OpenCL only: the global id of the first work-item. */
  readonly offset?: Size | undefined;
  /** Is given what the kernel printed, if anything, and whether more was lost. By default it goes to standard output. */
  readonly onPrint?: ((text: string, isCut: boolean) => void) | undefined;
}

export interface Launch {
  readonly runnable: RunnableKernel;
  readonly workgroups: Triple;
  /** By slot. */
  readonly values: readonly Bound[];
  /** The global id of the first invocation, where that need not be zero. */
  readonly offset?: Triple;
}

export interface Launcher {
  /** Those of `LaunchOptions` that it takes. */
  readonly optionNames: readonly string[];
  /** The versions of the kernel's code that it holds. */
  readonly variants: readonly VariantOptions[];
  prepare(bindings: unknown, options: LaunchOptions): Launch;
}

export class ShaderLauncher implements Launcher {
  readonly optionNames = ['workgroups', 'invocations', 'onPrint'];
  readonly #runnable: RunnableKernel;
  readonly #binder: Binder;

  constructor(pipeline: Pipeline, settings: Settings) {
    this.#runnable = new RunnableKernel(pipeline, settings);
    this.#binder = new Binder(pipeline);
  }

  get variants(): readonly VariantOptions[] {
    return this.#runnable.variants;
  }

  prepare(bindings: unknown, options: LaunchOptions): Launch {
    return { runnable: this.#runnable, workgroups: this.#workgroups(options), values: this.#binder.bind(bindings) };
  }

  #workgroups({ workgroups, invocations }: LaunchOptions): Triple {
    if ((workgroups === undefined) === (invocations === undefined))
      throw new HeddleError('invalid-argument', "run needs exactly one of the options 'workgroups' and 'invocations'");
    if (workgroups !== undefined) return toTriple(readCounts('workgroups', workgroups));
    const { workgroupSize } = this.#runnable.pipeline;
    return toTriple(
      readCounts('invocations', invocations).map((count, axis) => Math.ceil(count / workgroupSize[axis])),
    );
  }
}

export function readCounts(option: string, size: unknown): number[] {
  const list = (Array.isArray(size) || ArrayBuffer.isView(size) ? size : [size]) as ArrayLike<unknown>;
  // A detached array is empty, but throws when it is iterated.
  const counts = list.length === 0 ? [] : Array.from(list);
  if (counts.length < 1 || counts.length > 3 || !counts.every(isCount))
    throw invalidArgument(`the option '${option}'`, 'one to three whole numbers', size);
  return counts;
}

export function toTriple(counts: readonly number[], absent = 1): Triple {
  const [x, y = absent, z = absent] = counts;
  return [x, y, z];
}
