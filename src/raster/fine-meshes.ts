/** Has the set-up kernel take the easy triangles of a batch's larger pieces, on every thread. */
import { primitiveSize } from '../compiler/render/records.ts';
import { SETUP_JOB, setupPipeline } from '../compiler/render/setup-pipeline.ts';
import { roundUp } from '../ir/layout.ts';
import { engineFor } from '../runtime/engines.ts';
import { RunnableKernel } from '../runtime/kernel.ts';
import type { Sequence } from '../runtime/sequence.ts';
import type { Settings } from '../runtime/settings.ts';
import type { Arena } from './arena.ts';
import type { Piece } from './batch.ts';
import type { Drawing } from './drawing.ts';

/** Where the kernel has left a piece's results: words of the primitives' arena. */
export interface Prepared {
  readonly records: number;
  readonly outcomes: number;
}

/** A smaller piece is set up sooner than a dispatch is. */
const LEAST_TRIANGLES = 64;
/** Setting up this many without the kernel takes about as long as compiling it. */
const TRIANGLES_THAT_EARN_KERNEL = 50_000;
const STRAND_TRIANGLES = 512;
/** No target has more lanes, and it is a cache line of words. */
const PADDING = 16;

const meshes = new WeakMap<Settings, FineMeshes>();

export function fineMeshesFor(settings: Settings): FineMeshes {
  const known = meshes.get(settings) ?? new FineMeshes(settings);
  meshes.set(settings, known);
  return known;
}

class FineMeshes {
  readonly #settings: Settings;
  #kernel: RunnableKernel | undefined;
  #triangles = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Takes room among the primitives for the results, which are there once the sequence has run. */
  prepare(drawing: Drawing, corners: Arena, sequence: Sequence): void {
    const { vertices } = drawing;
    const { primitives, columns } = drawing.bins;
    const pieces = drawing.pieces.filter(isFine);
    const sizeOf = (piece: Piece) => roundUp(piece.primitives * piece.instances, PADDING);
    const triangles = pieces.reduce((sum, piece) => sum + sizeOf(piece), 0);
    const kernel = triangles > 0 && this.#kernelFor(triangles);
    if (!kernel) return;
    primitives.reserve(pieces.length * SETUP_JOB.size + triangles * (primitiveSize(3) + 1));
    const [lanes] = kernel.pipeline.workgroupSize;
    let assigned = 0;
    for (const piece of pieces) {
      const size = sizeOf(piece);
      const job = primitives.take(SETUP_JOB.size);
      const [records, outcomes] = [primitives.take(size * primitiveSize(3)), primitives.take(size)];
      describe(piece, columns, primitives.words, job);
      piece.prepared = { records, outcomes };
      const bindings = [
        primitives.range(job, SETUP_JOB.size),
        corners.range(piece.firstCorner, 3 * piece.primitives),
        vertices.range(0, vertices.top),
        primitives.range(records, outcomes - records),
        primitives.range(outcomes, size),
      ];
      sequence.begin(kernel, bindings, [size / lanes, 1, 1], true);
      assigned = sequence.spread(assigned, STRAND_TRIANGLES / lanes);
    }
  }

  /** The results are the same without it, so it waits until it would have paid for itself. */
  #kernelFor(triangles: number): RunnableKernel | undefined {
    const settings = this.#settings;
    this.#triangles += triangles;
    if (settings.backend === 'interpreter' || settings.effort === 'quick') return undefined;
    if (settings.effort === 'auto' && this.#triangles < TRIANGLES_THAT_EARN_KERNEL) return undefined;
    const once: Settings = { ...settings, effort: 'full', specialize: false };
    return (this.#kernel ??= new RunnableKernel(setupPipeline(engineFor(settings).target.lanes), once));
  }
}

function isFine({ draw: { pipeline }, primitives, instances }: Piece): boolean {
  return pipeline.corners === 3 && !pipeline.isBiased && primitives * instances >= LEAST_TRIANGLES;
}

function describe(piece: Piece, columns: number, words: Int32Array, job: number): void {
  const { view } = piece;
  const { layout, clockwise = -1, counterClockwise = -1, sampleInset } = piece.draw.pipeline;
  words[job + SETUP_JOB.total] = piece.primitives * piece.instances;
  words[job + SETUP_JOB.triangles] = piece.primitives;
  words[job + SETUP_JOB.firstIndex] = piece.firstIndex;
  words[job + SETUP_JOB.firstVertex] = 4 * piece.firstVertex;
  words[job + SETUP_JOB.vertexSize] = 4 * layout.size;
  words[job + SETUP_JOB.instanceSize] = 4 * layout.size * piece.vertexCount;
  words[job + SETUP_JOB.clockwise] = clockwise;
  words[job + SETUP_JOB.counterClockwise] = counterClockwise;
  words[job + SETUP_JOB.sampleInset] = sampleInset;
  words[job + SETUP_JOB.columns] = columns;
  words[job + SETUP_JOB.start] = view.left;
  words[job + SETUP_JOB.start + 1] = view.top;
  words[job + SETUP_JOB.end] = view.right;
  words[job + SETUP_JOB.end + 1] = view.bottom;
}
