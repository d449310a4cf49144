/**
 * An OpenCL kernel is compiled for each shape that it is run in: its local size, the sizes of `__local` arguments, and
 * which buffers are null or end within an element.
 */
import { Recent } from '../../base/recent.ts';
import type { VariantOptions } from '../../compiler/kernel-compiler.ts';
import type { Pipeline } from '../../compiler/shader.ts';
import { withOverrides } from '../../compiler/shader.ts';
import type { KernelArgument, KernelSignature } from '../../ir/module.ts';
import type { Override, Variable } from '../../ir/values.ts';
import type { Settings } from '../../runtime/index.ts';
import { RunnableKernel } from '../../runtime/index.ts';
import type { Bound } from '../bindings.ts';
import { bindValue } from '../bindings.ts';
import type { Launch, Launcher, LaunchOptions } from '../launcher.ts';
import { bindArgument, localWords, orderArguments } from './arguments.ts';
import type { Range } from './range.ts';
import { readRange } from './range.ts';

const MOST_SHAPES = 16;

export class OpenClLauncher implements Launcher {
  readonly optionNames = ['global', 'local', 'offset', 'onPrint'];
  readonly #pipeline: Pipeline;
  readonly #signature: KernelSignature;
  readonly #settings: Settings;
  readonly #runnables = new Recent<RunnableKernel>(MOST_SHAPES);

  constructor(pipeline: Pipeline, signature: KernelSignature, settings: Settings) {
    this.#pipeline = pipeline;
    this.#signature = signature;
    this.#settings = settings;
  }

  get variants(): readonly VariantOptions[] {
    return [...this.#runnables.values()].flatMap(({ variants }) => variants);
  }

  prepare(bindings: unknown, options: LaunchOptions): Launch {
    const { entryPoint } = this.#pipeline;
    const signature = this.#signature;
    const range = readRange(entryPoint, options);
    const given = orderArguments(entryPoint.name, signature.arguments, bindings);
    const shape = this.#shapeOf(range);
    const bound = new Map<Variable, Bound>([[signature.offset, bindValue(signature.offset, range.offset)]]);
    signature.arguments.forEach((argument, position) => addArgument(argument, given[position], shape, bound));
    const runnable = this.#runnables.get(
      [...shape.values()].join(),
      () => new RunnableKernel(withOverrides(this.#pipeline, shape), this.#settings),
    );
    const values = runnable.pipeline.bindings.flatMap((variable) => bound.get(variable) ?? []);
    return { runnable, workgroups: range.workgroups, values, offset: range.offset };
  }

  #shapeOf({ local, offset, dimensions }: Range): Map<Override, number> {
    const signature = this.#signature;
    const shape = new Map([[signature.isOffset, Number(offset.some((first) => first > 0))]]);
    if (signature.dimensions) shape.set(signature.dimensions, dimensions);
    for (const [axis, size] of this.#pipeline.entryPoint.workgroupSize.entries())
      if (size.kind === 'override') shape.set(size, local[axis]);
    return shape;
  }
}

function addArgument(
  argument: KernelArgument,
  given: unknown,
  shape: Map<Override, number>,
  bound: Map<Variable, Bound>,
): void {
  const { variable, words, isNull, ragged } = argument;
  if (words) return void shape.set(words, localWords(argument, given));
  const value = bindArgument(argument, given);
  bound.set(variable, value);
  if (isNull) shape.set(isNull, Number(given === null));
  if (ragged && 'bytes' in value) {
    shape.set(ragged.flag, Number(value.bytes.length % value.layout.size !== 0));
    bound.set(ragged.bytes, value);
  }
}
