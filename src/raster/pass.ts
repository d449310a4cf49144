/**
 * Runs a render pass, a batch at a time: shade the vertices, bin the primitives, draw the tiles. A thread takes a
 * tile through its clears, all the batch's draws and its resolves, so the tile stays in that thread's cache.
 */
import { LIST } from '../compiler/render/records.ts';
import type { HeapRange } from '../runtime/heap.ts';
import { abortError } from '../runtime/request.ts';
import { Sequence } from '../runtime/sequence.ts';
import type { Settings } from '../runtime/settings.ts';
import type { Steps } from '../runtime/steps.ts';
import { inTurn, runSteps } from '../runtime/steps.ts';
import { Arena } from './arena.ts';
import type { TileJob } from './attachments.ts';
import { bindAttachments, jobsAfterDraws, jobsBeforeDraws } from './attachments.ts';
import type { Piece } from './batch.ts';
import { Batch } from './batch.ts';
import { Bins } from './bins.ts';
import type { RenderPass } from './draws.ts';
import { fineMeshesFor } from './fine-meshes.ts';
import type { RenderPipeline } from './pipeline.ts';
import { Setup } from './setup.ts';

/** Pieces in a row that one dispatch of the tile kernel can draw. */
interface Group {
  /** The first of them. */
  readonly piece: Piece;
  readonly firstList: number;
}

/** Loads, draws, resolves and stores. Gives `undefined` if that is done already, and otherwise a promise. */
export function runRenderPass(pass: RenderPass, settings: Settings, signal: AbortSignal): Promise<void> | undefined {
  return runSteps(stepsOf(pass, settings, signal));
}

function* stepsOf(pass: RenderPass, settings: Settings, signal: AbortSignal): Steps {
  const arenas: Arena[] = [];
  try {
    yield* new Painter(pass, settings, (size) => arenas[arenas.push(new Arena(size)) - 1]).steps(signal);
  } finally {
    for (const arena of arenas) arena.free();
  }
}

class Painter {
  readonly #pass: RenderPass;
  readonly #batch: Batch;
  readonly #setup: Setup;
  readonly #bins: Bins;
  readonly #settings: Settings;
  readonly #shading: Sequence;
  readonly #tiles: Sequence;
  readonly #groups: Group[] = [];
  readonly #boundAttachments = new Map<RenderPipeline, HeapRange[]>();
  /** How far the batch has been binned. */
  #piece = 0;
  #primitive = 0;
  #hasMoreBatches = true;

  constructor(pass: RenderPass, settings: Settings, makeArena: (size: number) => Arena) {
    this.#pass = pass;
    this.#batch = new Batch(pass, makeArena);
    this.#bins = new Bins(pass.attachments.width, pass.attachments.height, makeArena);
    this.#setup = new Setup(this.#batch, this.#bins);
    this.#settings = settings;
    this.#shading = new Sequence(settings);
    this.#tiles = new Sequence(settings);
  }

  *steps(signal: AbortSignal): Steps {
    const { attachments } = this.#pass;
    const { pieces } = this.#batch;
    this.#addJobs(jobsBeforeDraws(attachments, this.#settings));
    while (this.#hasMoreBatches) {
      if (signal.aborted) throw abortError(signal);
      yield inTurn(() => this.#fillBatch());
      yield this.#shading.run(signal);
      this.#bins.startBatch(() => fineMeshesFor(this.#settings).prepare(this.#batch, this.#bins, this.#shading));
      yield this.#shading.run(signal);
      do {
        yield inTurn(() => this.#bin());
        const table = this.#addGroups();
        if (!this.#hasMoreBatches && this.#piece === pieces.length)
          this.#addJobs(jobsAfterDraws(attachments, this.#settings));
        yield this.#tiles.run(signal);
        this.#countSamples(table);
      } while (this.#piece < pieces.length);
    }
  }

  #fillBatch(): void {
    this.#hasMoreBatches = this.#batch.fill(this.#shading);
    this.#piece = this.#primitive = 0;
  }

  #addJobs(jobs: readonly TileJob[]): void {
    const { columns, rows } = this.#bins;
    for (const { kernel, bindings } of jobs) {
      this.#tiles.begin(kernel, bindings, [columns, rows, 1], true);
      for (let tile = 0; tile < columns * rows; tile++) this.#tiles.assign(tile, 1, 1);
    }
  }

  /** Until the batch ends or the bins are full. */
  #bin(): void {
    const { pieces } = this.#batch;
    const groups = this.#groups;
    groups.length = 0;
    this.#bins.clear();
    for (; this.#piece < pieces.length; this.#piece++, this.#primitive = 0) {
      const piece = pieces[this.#piece];
      if (groups.length === 0 || !drawAlike(groups[groups.length - 1].piece, piece))
        groups.push({ piece, firstList: this.#bins.startGroup() });
      this.#primitive = this.#setup.run(piece, this.#primitive);
      if (this.#primitive < piece.primitives * piece.instances) return;
    }
  }

  /** Gives the word at which the table of lists starts. */
  #addGroups(): number {
    const { primitives, tiles, firsts, quads } = this.#bins;
    const { vertices } = this.#batch;
    primitives.reserve(tiles.length * LIST.size);
    const { words, top: table } = primitives;
    const [records, shaded] = [primitives.range(0, table), vertices.range(0, vertices.top)];
    this.#forEachGroup(({ draw, view, viewRange }, start, end) => {
      const { pipeline } = draw;
      const kernel = pipeline.tileKernel(view.state.occlusion !== undefined);
      const lists = primitives.range(table + start * LIST.size, (end - start) * LIST.size);
      const bindings = draw.fragmentResources.slice();
      bindings.push(viewRange, lists, records, shaded, ...this.#attachmentsOf(pipeline));
      this.#tiles.begin(kernel, bindings, [end - start, 1, 1], !pipeline.writesResources);
      for (let list = start; list < end; list++) {
        words[table + list * LIST.size + LIST.first] = 4 * firsts[list];
        // Each block that the kernel visits has one of the quads at least.
        this.#tiles.assign(tiles[list], 1, quads[list]);
      }
    });
    return table;
  }

  #attachmentsOf(pipeline: RenderPipeline): HeapRange[] {
    const known = this.#boundAttachments;
    let ranges = known.get(pipeline);
    if (!ranges) known.set(pipeline, (ranges = bindAttachments(this.#pass.attachments, pipeline.output)));
    return ranges;
  }

  #countSamples(table: number): void {
    const { words } = this.#bins.primitives;
    this.#forEachGroup(({ view: { state } }, start, end) => {
      for (let list = start; state.occlusion && list < end; list++)
        state.occlusion.samples += words[table + list * LIST.size + LIST.samples] >>> 0;
    });
  }

  /** Those that have any lists, with the range of these. */
  #forEachGroup(visit: (piece: Piece, start: number, end: number) => void): void {
    const groups = this.#groups;
    for (let index = 0; index < groups.length; index++) {
      const { piece, firstList } = groups[index];
      const end = index + 1 < groups.length ? groups[index + 1].firstList : this.#bins.tiles.length;
      if (end > firstList) visit(piece, firstList, end);
    }
  }
}

function drawAlike({ draw: a, view }: Piece, { draw: b, view: otherView }: Piece): boolean {
  if (a.pipeline !== b.pipeline || view !== otherView) return false;
  return a.fragmentResources.every((resource, slot) => resource === b.fragmentResources[slot]);
}
