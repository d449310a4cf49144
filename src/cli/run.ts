/** `heddle run`. All that can be checked is checked before the run, and files are written only after it succeeds. */
import type { Bindings, LaunchOptions } from '../api/index.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { throwFindings } from '../base/findings-log.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { ImageSize } from '../formats/pixels.ts';
import type { SettingOptions } from '../runtime/index.ts';
import { prepareRuntime } from '../runtime/index.ts';
import type { Assignments } from './arguments.ts';
import { readSettings, UsageError } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import { bindingsOf, loadBuffers, planFiles, printBuffers, printerBeside, writtenOf } from './buffers.ts';
import type { DataFile, SizeHints } from './data.ts';
import { findBinding, openKernel } from './kernel.ts';
import type { ArgumentSource } from './opencl.ts';
import { loadArguments } from './opencl.ts';
import type { PipelineOptions } from './shader-file.ts';
import { supervise } from './supervise.ts';

export interface RunOptions extends PipelineOptions, SettingOptions {
  readonly workgroups?: readonly number[];
  readonly invocations?: readonly number[];
  readonly global?: readonly number[];
  readonly local?: readonly number[];
  readonly offset?: readonly number[];
  readonly trace?: readonly number[];
  readonly bind?: Assignments<ArgumentSource>;
  readonly out?: Assignments<DataFile>;
  readonly size?: ImageSize;
}

export async function run(path: string, options: RunOptions): Promise<void> {
  const settings = readSettings(options);
  prepareRuntime(settings);
  const [kernel, pipeline] = await openKernel(path, options, settings);
  const launch = pipeline.entryPoint.signature ? kernelLaunch(options) : shaderLaunch(options);
  const [buffers, bindings] = loadBindings(pipeline, options.bind ?? new Map());
  const files = [...(options.out ?? [])].map(([key, file]) => {
    const buffer = buffers.get(findBinding(pipeline, key));
    if (!buffer) throw new HeddleError('invalid-binding', `the binding '${key}' is missing: add --bind ${key}=zeros:N`);
    if (!('bytes' in buffer)) throw new UsageError(`'${key}' is a sampler, which holds nothing to write to a file`);
    return { buffer, file };
  });
  const writeFiles = planFiles(files, sizeHints(pipeline, buffers, options));
  const output = { onPrint: printerBeside(files), trace: options.trace };
  const { findings } = await supervise(settings, (controls) =>
    kernel.run(bindings, { ...launch, ...output, ...controls }),
  );
  if (files.length === 0) printBuffers(writtenOf(pipeline, buffers));
  else writeFiles();
  throwFindings(findings);
}

function shaderLaunch(options: RunOptions): LaunchOptions {
  if (options.global ?? options.local ?? options.offset)
    throw new UsageError('--global, --local and --offset are for OpenCL: use --workgroups or --invocations');
  const { invocations, workgroups = invocations ? undefined : [1] } = options;
  return { workgroups, invocations };
}

function kernelLaunch({ workgroups, invocations, global, local, offset }: RunOptions): LaunchOptions {
  if (workgroups ?? invocations)
    throw new UsageError('an OpenCL kernel takes --global and --local, not --workgroups or --invocations');
  return { global: global ?? local ?? 1, local, offset };
}

function loadBindings(pipeline: Pipeline, bind: Assignments<ArgumentSource>): [Buffers, Bindings] {
  const { signature } = pipeline.entryPoint;
  if (signature) return loadArguments(signature, bind);
  const sources = [...bind].map(([key, source]) => {
    if (source.kind === 'local') throw new UsageError(`local:BYTES, given for '${key}', is for OpenCL kernels`);
    return [key, source] as const;
  });
  const buffers = loadBuffers(pipeline, sources);
  return [buffers, bindingsOf(buffers)];
}

/** A picture probably has the size of another one, or of a two-dimensional dispatch. */
function sizeHints({ workgroupSize }: Pipeline, buffers: Buffers, options: RunOptions): SizeHints {
  const likely = [...buffers.values()].flatMap((loaded) => ('size' in loaded && loaded.size) || []);
  const extent =
    options.global ?? options.invocations ?? options.workgroups?.map((count, axis) => count * workgroupSize[axis]);
  if (extent && extent.length > 1) likely.push({ width: extent[0], height: extent[1] });
  return { asked: options.size, likely };
}
