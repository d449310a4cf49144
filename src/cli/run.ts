/** `heddle run`. All that can be checked is checked before the run, and files are written only after it succeeds. */
import type { Kernel } from '../api/index.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { formatJson } from '../formats/json.ts';
import type { ImageSize } from '../formats/pixels.ts';
import type { Variable } from '../ir/values.ts';
import type { SettingOptions } from '../runtime/index.ts';
import { prepareRuntime } from '../runtime/index.ts';
import type { Assignments } from './arguments.ts';
import { readSettings, UsageError } from './arguments.ts';
import type { BoundBuffer, DataFile, DataSource, SizeHints } from './data.ts';
import { encoderFor, loadBuffer } from './data.ts';
import { checkWritable, writeFile } from './files.ts';
import { findBinding, openKernel } from './kernel.ts';
import { ProgressBar } from './progress.ts';
import type { PipelineOptions } from './shader-file.ts';

export interface RunOptions extends PipelineOptions, SettingOptions {
  readonly workgroups?: readonly number[];
  readonly invocations?: readonly number[];
  readonly bind?: Assignments<DataSource>;
  readonly out?: Assignments<DataFile>;
  readonly size?: ImageSize;
  readonly timeout?: number;
}

/** Ctrl-C stopped the run. */
export class Interruption extends Error {}

type Buffers = ReadonlyMap<Variable, BoundBuffer>;

export async function run(path: string, options: RunOptions): Promise<void> {
  const settings = readSettings(options);
  prepareRuntime(settings);
  const [kernel, pipeline] = await openKernel(path, options, settings);
  const buffers = loadBuffers(pipeline, options);
  const outputs = planOutputs(pipeline, buffers, options);
  await dispatch(kernel, buffers, options);
  if (outputs.length === 0) printWritten(pipeline, buffers);
  const encoded = outputs.map(({ encode }) => encode());
  for (const [index, { path }] of outputs.entries()) writeFile(path, encoded[index]);
}

function loadBuffers(pipeline: Pipeline, { bind = new Map() }: RunOptions): Buffers {
  const buffers = new Map<Variable, BoundBuffer>();
  for (const [key, source] of bind) {
    const variable = findBinding(pipeline, key);
    const { name, type } = variable;
    if (buffers.has(variable)) throw new UsageError(`'${name}' is bound twice`);
    if (type.kind !== 'pointer')
      throw new HeddleError('unsupported', `'${name}' is not a buffer, so it cannot be bound`);
    buffers.set(variable, loadBuffer(name, type.layout, source));
  }
  return buffers;
}

function planOutputs(
  pipeline: Pipeline,
  buffers: Buffers,
  options: RunOptions,
): { path: string; encode: () => string | Uint8Array }[] {
  const hints = sizeHints(pipeline, buffers, options);
  const paths = new Set<string>();
  return [...(options.out ?? [])].map(([key, file]) => {
    const buffer = buffers.get(findBinding(pipeline, key));
    if (!buffer) throw new HeddleError('invalid-binding', `the binding '${key}' is missing: add --bind ${key}=zeros:N`);
    if (paths.has(file.path)) throw new UsageError(`two outputs would go to ${file.path}`);
    paths.add(file.path);
    checkWritable(file.path);
    return { path: file.path, encode: encoderFor(buffer, file, hints) };
  });
}

/** A picture probably has the size of another one, or of a two-dimensional dispatch. */
function sizeHints({ workgroupSize }: Pipeline, buffers: Buffers, options: RunOptions): SizeHints {
  const likely = [...buffers.values()].flatMap(({ size }) => size ?? []);
  const extent = options.invocations ?? options.workgroups?.map((count, axis) => count * workgroupSize[axis]);
  if (extent && extent.length > 1) likely.push({ width: extent[0], height: extent[1] });
  return { asked: options.size, likely };
}

async function dispatch(kernel: Kernel, buffers: Buffers, options: RunOptions): Promise<void> {
  const { invocations, workgroups = invocations ? undefined : [1], timeout } = options;
  const bindings = Object.fromEntries([...buffers.values()].map(({ name, bytes }) => [name, bytes]));
  const controller = new AbortController();
  const { signal } = controller;
  const interrupt = (): void => controller.abort(new Interruption());
  const expire = (): void => controller.abort(new HeddleError('aborted', `the run timed out after ${timeout} s`));
  const timer = timeout === undefined ? undefined : setTimeout(expire, timeout * 1000);
  const bar = new ProgressBar();
  process.once('SIGINT', interrupt);
  try {
    await kernel.run(bindings, { workgroups, invocations, signal, onProgress: bar.update.bind(bar) });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    process.off('SIGINT', interrupt);
    clearTimeout(timer);
    bar.stop();
  }
}

function printWritten(pipeline: Pipeline, buffers: Buffers): void {
  const written = [...buffers].filter(([variable]) => variable.writable && pipeline.bindings.includes(variable));
  const members = written.map(([, { name, layout, bytes }]) => `${JSON.stringify(name)}:${formatJson(layout, bytes)}`);
  process.stdout.write(`{${members.join(',')}}\n`);
}
