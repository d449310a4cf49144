/** One batch on its way from shaded vertices to dispatches of the tile kernel. */
import { LIST } from '../compiler/render/records.ts';
import type { HeapRange } from '../runtime/heap.ts';
import type { Sequence } from '../runtime/sequence.ts';
import type { Arena, ArenaMaker } from './arena.ts';
import type { Attachments } from './attachments.ts';
import { bindAttachments } from './attachments.ts';
import type { Piece } from './batch.ts';
import { Bins } from './bins.ts';
import type { RenderPipeline } from './pipeline.ts';
import { Setup } from './setup.ts';

/** Pieces in a row that one dispatch of the tile kernel can draw. */
interface Group {
  /** The first of them. */
  readonly piece: Piece;
  readonly firstList: number;
}

const VERTEX_WORDS = 1 << 19;

export class Drawing {
  readonly vertices: Arena;
  readonly bins: Bins;
  pieces: readonly Piece[] = [];
  readonly #attachments: Attachments;
  readonly #boundAttachments = new Map<RenderPipeline, HeapRange[]>();
  readonly #setup: Setup;
  readonly #groups: Group[] = [];
  /** How far the pieces have been binned. */
  #piece = 0;
  #primitive = 0;
  /** The word at which the table of lists starts. */
  #table = 0;

  constructor(attachments: Attachments, corners: Arena, makeArena: ArenaMaker) {
    this.#attachments = attachments;
    this.vertices = makeArena(VERTEX_WORDS);
    this.bins = new Bins(attachments.width, attachments.height, makeArena);
    this.#setup = new Setup(this.vertices, corners.words, this.bins);
  }

  get isBinned(): boolean {
    return this.#piece === this.pieces.length;
  }

  start(pieces: readonly Piece[]): void {
    this.pieces = pieces;
    this.#piece = this.#primitive = 0;
  }

  /** Fills the bins anew, until the pieces end or the bins are full. */
  bin(): void {
    const groups = this.#groups;
    groups.length = 0;
    this.bins.clear();
    for (; !this.isBinned; this.#piece++, this.#primitive = 0) {
      const piece = this.pieces[this.#piece];
      if (groups.length === 0 || !drawAlike(groups[groups.length - 1].piece, piece))
        groups.push({ piece, firstList: this.bins.startGroup() });
      this.#primitive = this.#setup.run(piece, this.#primitive);
      if (this.#primitive < piece.primitives * piece.instances) return;
    }
  }

  /** Has the sequence draw what is in the bins. Its strands are the tiles. */
  addTo(sequence: Sequence): void {
    const { primitives, tiles, firsts, quads } = this.bins;
    primitives.reserve(tiles.length * LIST.size);
    const { words } = primitives;
    const table = (this.#table = primitives.top);
    const [records, shaded] = [primitives.range(0, table), this.vertices.range(0, this.vertices.top)];
    this.#forEachGroup(({ draw, view, viewRange }, start, end) => {
      const { pipeline } = draw;
      const kernel = pipeline.tileKernel(view.state.occlusion !== undefined);
      const lists = primitives.range(table + start * LIST.size, (end - start) * LIST.size);
      const bindings = draw.fragmentResources.slice();
      bindings.push(viewRange, lists, records, shaded, ...this.#attachmentsOf(pipeline));
      sequence.begin(kernel, bindings, [end - start, 1, 1], !pipeline.writesResources);
      for (let list = start; list < end; list++) {
        words[table + list * LIST.size + LIST.first] = 4 * firsts[list];
        // Each block that the kernel visits has one of the quads at least.
        sequence.assign(tiles[list], 1, quads[list]);
      }
    });
  }

  /** Call once the bins have been drawn. */
  countSamples(): void {
    const { words } = this.bins.primitives;
    this.#forEachGroup(({ view: { state } }, start, end) => {
      for (let list = start; state.occlusion && list < end; list++)
        state.occlusion.samples += words[this.#table + list * LIST.size + LIST.samples] >>> 0;
    });
  }

  #attachmentsOf(pipeline: RenderPipeline): HeapRange[] {
    const known = this.#boundAttachments;
    let ranges = known.get(pipeline);
    if (!ranges) known.set(pipeline, (ranges = bindAttachments(this.#attachments, pipeline.output)));
    return ranges;
  }

  /** Those that have any lists, with the range of these. */
  #forEachGroup(visit: (piece: Piece, start: number, end: number) => void): void {
    const groups = this.#groups;
    for (let index = 0; index < groups.length; index++) {
      const { piece, firstList } = groups[index];
      const end = index + 1 < groups.length ? groups[index + 1].firstList : this.bins.tiles.length;
      if (end > firstList) visit(piece, firstList, end);
    }
  }
}

function drawAlike({ draw: a, view }: Piece, { draw: b, view: otherView }: Piece): boolean {
  if (a.pipeline !== b.pipeline || view !== otherView) return false;
  return a.fragmentResources.every((resource, slot) => resource === b.fragmentResources[slot]);
}
