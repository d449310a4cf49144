/** What a pass does to its attachments before its first draw and after its last. */
import type { OutputState } from '../builtins/output/state.ts';
import { usedAttachments } from '../builtins/output/state.ts';
import { ATTACHMENT_JOB, clearPipeline, resolvePipeline } from '../compiler/render/attachment-pipelines.ts';
import type { HeapRange } from '../runtime/heap.ts';
import { RunnableKernel } from '../runtime/kernel.ts';
import type { Binding } from '../runtime/request.ts';
import type { Settings } from '../runtime/settings.ts';
import type { Surface } from '../runtime/textures.ts';

/** One aspect of a view. A read-only one has no `clearValue`, and is not discarded. */
export interface Attachment {
  /** In `quads` order. */
  readonly surface: Surface;
  /** Red, green, blue and alpha, or the one depth or stencil value. Without it, what is there is kept. */
  readonly clearValue: readonly number[] | undefined;
  /** It reads as zeros after the pass. */
  readonly discards: boolean;
  readonly resolveTarget?: Surface | undefined;
}

/** All have the same size and number of samples. */
export interface Attachments {
  readonly width: number;
  readonly height: number;
  /** By location. */
  readonly colors: readonly (Attachment | undefined)[];
  readonly depth: Attachment | undefined;
  readonly stencil: Attachment | undefined;
}

/** A kernel whose workgroup (x, y) works on that tile alone. Jobs on one tile must run in order. */
export interface TileJob {
  readonly kernel: RunnableKernel;
  readonly bindings: readonly Binding[];
}

/** What the tile kernel of a pipeline with these outputs binds. */
export function bindAttachments(attachments: Attachments, state: OutputState): HeapRange[] {
  return usedAttachments(state).map((name) => {
    const attachment = typeof name === 'number' ? attachments.colors[name] : attachments[name];
    return memoryOf((attachment as Attachment).surface);
  });
}

/** The clears. */
export function jobsBeforeDraws(attachments: Attachments, settings: Settings): TileJob[] {
  return listed(attachments).flatMap(({ surface, clearValue }) =>
    clearValue ? [clear(surface, clearValue, settings)] : [],
  );
}

/** The resolves and the discards. Right after a tile's draws, they find it in the cache. */
export function jobsAfterDraws(attachments: Attachments, settings: Settings): TileJob[] {
  return listed(attachments).flatMap(({ surface, resolveTarget, discards }) => [
    ...(resolveTarget ? [resolve(surface, resolveTarget, settings)] : []),
    ...(discards ? [clear(surface, [], settings)] : []),
  ]);
}

function listed({ colors, depth, stencil }: Attachments): Attachment[] {
  return [...colors, depth, stencil].filter((attachment) => attachment !== undefined);
}

function clear(surface: Surface, value: readonly number[], settings: Settings): TileJob {
  const { format, samples } = surface;
  const job = describeJob(surface);
  const isInteger = format.encoding === 'uint' || format.encoding === 'sint';
  (isInteger ? job : new Float32Array(job.buffer)).set(value, ATTACHMENT_JOB.value);
  const kernel = kernelFor(settings, `clear ${format.name} ${samples}`, () => clearPipeline(format, samples));
  return { kernel, bindings: [new Uint8Array(job.buffer), memoryOf(surface)] };
}

function resolve(source: Surface, target: Surface, settings: Settings): TileJob {
  const { format, samples } = source;
  const kernel = kernelFor(settings, `resolve ${format.name} ${samples}`, () => resolvePipeline(format, samples));
  return { kernel, bindings: [new Uint8Array(describeJob(source).buffer), memoryOf(source), memoryOf(target)] };
}

function describeJob({ pitch, height }: Surface): Int32Array {
  const job = new Int32Array(ATTACHMENT_JOB.size);
  job[ATTACHMENT_JOB.rowLength] = 2 * pitch;
  job[ATTACHMENT_JOB.rows] = Math.ceil(height / 2);
  return job;
}

function memoryOf({ address, imageBytes, samples }: Surface): HeapRange {
  return { address, byteLength: imageBytes * samples };
}

const kernels = new WeakMap<Settings, Map<string, RunnableKernel>>();

function kernelFor(settings: Settings, key: string, make: () => RunnableKernel['pipeline']): RunnableKernel {
  const known = kernels.get(settings) ?? new Map<string, RunnableKernel>();
  const kernel = known.get(key) ?? new RunnableKernel(make(), settings);
  kernels.set(settings, known.set(key, kernel));
  return kernel;
}
