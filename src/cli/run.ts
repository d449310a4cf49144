/** `heddle run`. All that can be checked is checked before the run, and files are written only after it succeeds. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { ImageSize } from '../formats/pixels.ts';
import type { SettingOptions } from '../runtime/index.ts';
import { prepareRuntime } from '../runtime/index.ts';
import type { Assignments } from './arguments.ts';
import { readSettings } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import { bindingsOf, loadBuffers, planFiles, printBuffers, writtenOf } from './buffers.ts';
import type { DataFile, DataSource, SizeHints } from './data.ts';
import { findBinding, openKernel } from './kernel.ts';
import type { PipelineOptions } from './shader-file.ts';
import { supervise } from './supervise.ts';

export interface RunOptions extends PipelineOptions, SettingOptions {
  readonly workgroups?: readonly number[];
  readonly invocations?: readonly number[];
  readonly bind?: Assignments<DataSource>;
  readonly out?: Assignments<DataFile>;
  readonly size?: ImageSize;
  readonly timeout?: number;
}

export async function run(path: string, options: RunOptions): Promise<void> {
  const settings = readSettings(options);
  prepareRuntime(settings);
  const [kernel, pipeline] = await openKernel(path, options, settings);
  const buffers = loadBuffers(pipeline, options.bind ?? []);
  const files = [...(options.out ?? [])].map(([key, file]) => {
    const buffer = buffers.get(findBinding(pipeline, key));
    if (!buffer) throw new HeddleError('invalid-binding', `the binding '${key}' is missing: add --bind ${key}=zeros:N`);
    return { buffer, file };
  });
  const writeFiles = planFiles(files, sizeHints(pipeline, buffers, options));
  const { invocations, workgroups = invocations ? undefined : [1], timeout } = options;
  await supervise(timeout, (controls) => kernel.run(bindingsOf(buffers), { workgroups, invocations, ...controls }));
  if (files.length === 0) printBuffers(writtenOf(pipeline, buffers));
  else writeFiles();
}

/** A picture probably has the size of another one, or of a two-dimensional dispatch. */
function sizeHints({ workgroupSize }: Pipeline, buffers: Buffers, options: RunOptions): SizeHints {
  const likely = [...buffers.values()].flatMap(({ size }) => size ?? []);
  const extent = options.invocations ?? options.workgroups?.map((count, axis) => count * workgroupSize[axis]);
  if (extent && extent.length > 1) likely.push({ width: extent[0], height: extent[1] });
  return { asked: options.size, likely };
}
