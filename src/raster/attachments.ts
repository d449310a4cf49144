/** What a pass does to its attachments before its first draw and after its last. */
import type { OutputState } from '../builtins/output/state.ts';
import { usedAttachments } from '../builtins/output/state.ts';
import {
  ATTACHMENT_JOB,
  encodeClearValue,
  fillLanes,
  fillPipeline,
  resolvePipeline,
} from '../compiler/render/attachment-pipelines.ts';
import { TILE_SIZE } from '../compiler/render/records.ts';
import type { Pipeline } from '../compiler/shader.ts';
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
    clearValue ? [fill(surface, encodeClearValue(surface.format, clearValue), settings)] : [],
  );
}

/** The resolves and the discards. Right after a tile's draws, they find it in the cache. */
export function jobsAfterDraws(attachments: Attachments, settings: Settings): TileJob[] {
  return listed(attachments).flatMap(({ surface, resolveTarget, discards }) => [
    ...(resolveTarget ? [resolve(surface, resolveTarget, settings)] : []),
    ...(discards ? [fill(surface, [0], settings)] : []),
  ]);
}

function listed({ colors, depth, stencil }: Attachments): Attachment[] {
  return [...colors, depth, stencil].filter((attachment) => attachment !== undefined);
}

/** `texel` is in words, and is repeated. */
function fill(surface: Surface, texel: readonly number[], settings: Settings): TileJob {
  const { format, samples, imageBytes } = surface;
  const lanes = fillLanes(format);
  const job = describeJob(surface, format.bytes / 4);
  job[ATTACHMENT_JOB.samples] = samples;
  job[ATTACHMENT_JOB.imageBytes] = imageBytes;
  for (let lane = 0; lane < lanes; lane++)
    job[ATTACHMENT_JOB.pattern + lane] = repeatInWord(texel[lane % texel.length], format.bytes);
  const kernel = kernelFor(settings, `fill ${lanes}`, () => fillPipeline(lanes));
  return { kernel, bindings: [new Uint8Array(job.buffer), memoryOf(surface)] };
}

function repeatInWord(word: number, bytes: number): number {
  return bytes === 1 ? (word & 0xff) * 0x01010101 : bytes === 2 ? (word & 0xffff) * 0x00010001 : word;
}

function resolve(source: Surface, target: Surface, settings: Settings): TileJob {
  const { format, samples } = source;
  const kernel = kernelFor(settings, `resolve ${format.name} ${samples}`, () => resolvePipeline(format, samples));
  return { kernel, bindings: [new Uint8Array(describeJob(source, 1).buffer), memoryOf(source), memoryOf(target)] };
}

/** Lengths are in the kernel's units, of which a texel has `texelLength`. */
function describeJob({ pitch, height }: Surface, texelLength: number): Uint32Array {
  const job = new Uint32Array(ATTACHMENT_JOB.size);
  job[ATTACHMENT_JOB.rowLength] = 2 * pitch * texelLength;
  job[ATTACHMENT_JOB.tileLength] = 2 * Math.min(pitch, TILE_SIZE) * texelLength;
  job[ATTACHMENT_JOB.rows] = Math.ceil(height / 2);
  return job;
}

function memoryOf({ address, imageBytes, samples }: Surface): HeapRange {
  return { address, byteLength: imageBytes * samples };
}

const kernels = new WeakMap<Settings, Map<string, RunnableKernel>>();

/** They are small and run for every pixel, so each is compiled once, in full. */
function kernelFor(settings: Settings, key: string, make: () => Pipeline): RunnableKernel {
  const known = kernels.get(settings) ?? new Map<string, RunnableKernel>();
  const kernel = known.get(key) ?? new RunnableKernel(make(), { ...settings, effort: 'full', specialize: false });
  kernels.set(settings, known.set(key, kernel));
  return kernel;
}
