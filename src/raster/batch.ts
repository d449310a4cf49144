/** Takes a pass's draws in order, as many at a time as there is room for, and has their vertices shaded together. */
import { DRAW, VERTEX_JOB } from '../compiler/render/records.ts';
import { roundUp } from '../ir/layout.ts';
import type { HeapRange } from '../runtime/heap.ts';
import type { Sequence } from '../runtime/sequence.ts';
import type { Arena, ArenaMaker } from './arena.ts';
import { Assembler } from './assembly.ts';
import type { Draw, RenderPass } from './draws.ts';
import type { Prepared } from './fine-meshes.ts';
import { View } from './view.ts';

/** A run of one instance's primitives, or all the primitives of several instances. */
export interface Piece {
  readonly draw: Draw;
  readonly view: View;
  /** The binding that describes the view. */
  readonly viewRange: HeapRange;
  readonly instances: number;
  /** These two are for each instance. */
  readonly primitives: number;
  readonly vertexCount: number;
  readonly firstCorner: number;
  /** The `primitive_index` of the first. */
  readonly firstIndex: number;
  /** The word at which its shaded vertices start. */
  readonly firstVertex: number;
  prepared: Prepared | undefined;
}

/** Setting up this many takes a few milliseconds. */
const MOST_PRIMITIVES = 1 << 14;
/** A batch ends when it has room for fewer primitives. Each piece also counts as this many, for its fixed costs. */
const LEAST_PRIMITIVES = 32;
/** In words: a view, a job's header, and what is lost to alignment. */
const PIECE_OVERHEAD = 128;
const CACHE_LINE_WORDS = 16;
/** About this many vertices go to a thread at once. */
const STRAND_VERTICES = 512;

export class Batcher {
  /** The last batch's. */
  readonly corners: Arena;
  isDone = false;
  readonly #pass: RenderPass;
  readonly #assembler: Assembler;
  #run = 0;
  #nextDraw = 0;
  #view: View | undefined;
  #viewRange: HeapRange | undefined;
  /** The draw that is under way, and how many of its instances are done. */
  #draw: Draw | undefined;
  #instance = 0;
  /** Of the batch that is being filled. */
  #vertices!: Arena;
  #pieces: Piece[] = [];
  #primitivesLeft = 0;
  #shadedVertices = 0;

  constructor(pass: RenderPass, makeArena: ArenaMaker) {
    this.#pass = pass;
    this.corners = makeArena(3 * MOST_PRIMITIVES);
    this.#assembler = new Assembler(this.corners.words);
  }

  /** The next batch, whose vertices are there once `shading` has run. */
  next(vertices: Arena, shading: Sequence): Piece[] {
    this.#vertices = vertices;
    this.#pieces = [];
    vertices.top = this.corners.top = this.#shadedVertices = 0;
    this.#primitivesLeft = MOST_PRIMITIVES;
    this.#viewRange = undefined;
    while ((this.#draw ??= this.#startDraw())) {
      const { corners, layout } = this.#draw.pipeline;
      const fitting = Math.floor((vertices.room - PIECE_OVERHEAD) / (corners * (layout.size + 1)));
      const most = Math.min(this.#primitivesLeft, fitting);
      // An instance in one piece is assembled once for many, and shades no vertex twice.
      const wouldSplit = this.#primitivesLeft < MOST_PRIMITIVES / 2 && this.#assembler.indicesLeft > most * corners;
      if (most < LEAST_PRIMITIVES || wouldSplit) return this.#pieces;
      this.#addPiece(this.#draw, most, shading);
    }
    this.isDone = true;
    return this.#pieces;
  }

  #startDraw(): Draw | undefined {
    const { runs, attachments } = this.#pass;
    for (; this.#run < runs.length; this.#run++, this.#nextDraw = 0) {
      const { state, draws } = runs[this.#run];
      if (this.#view?.state !== state) {
        this.#view = new View(state, attachments);
        this.#viewRange = undefined;
      }
      while (this.#nextDraw < draws.length && !this.#view.isEmpty) {
        const draw = draws[this.#nextDraw++];
        this.#instance = 0;
        if (this.#assembler.start(draw)) return draw;
      }
    }
    return undefined;
  }

  #addPiece(draw: Draw, most: number, shading: Sequence): void {
    const vertices = this.#vertices;
    const assembler = this.#assembler;
    const { corners, layout, buffers } = draw.pipeline;
    const view = this.#view as View;
    const viewRange = (this.#viewRange ??= this.#describe(view));
    const { position, primitiveIndex: firstIndex } = assembler;
    const job = vertices.top;
    const list = job + VERTEX_JOB.limits + buffers.length;
    const firstCorner = this.corners.top;
    const primitives = assembler.assemble(most, firstCorner, vertices.words, list);
    const { vertexCount } = assembler;
    const firstVertex = (vertices.top = roundUp(list + vertexCount, CACHE_LINE_WORDS));
    let instances = 1;
    if (position === 0 && assembler.indicesLeft === 0) {
      const fitting = Math.min(this.#primitivesLeft / primitives, vertices.room / (vertexCount * layout.size));
      instances = Math.min(assembler.instanceCount - this.#instance, Math.floor(fitting));
    }
    if (primitives > 0) {
      const piece = {
        draw,
        view,
        viewRange,
        instances,
        primitives,
        vertexCount,
        firstCorner,
        firstIndex,
        firstVertex,
        prepared: undefined,
      };
      this.#pieces.push(piece);
      this.corners.top += primitives * corners;
      vertices.top += instances * vertexCount * layout.size;
      this.#shade(piece, job, shading);
    }
    // Indices that only restart a strip make no primitives, and still take time.
    const read = Math.floor((assembler.position - position) / corners);
    this.#primitivesLeft -= Math.max(primitives * instances, read, LEAST_PRIMITIVES);
    if (assembler.indicesLeft > 0) return;
    assembler.rewind();
    this.#instance += instances;
    if (this.#instance >= assembler.instanceCount) this.#draw = undefined;
  }

  #describe(view: View): HeapRange {
    const vertices = this.#vertices;
    const start = vertices.take(DRAW.size);
    vertices.words.set(view.words, start);
    return vertices.range(start, DRAW.size);
  }

  #shade({ draw, viewRange, instances, vertexCount, firstVertex }: Piece, job: number, shading: Sequence): void {
    const vertices = this.#vertices;
    const { words } = vertices;
    const { baseVertex, firstInstance } = this.#assembler;
    const { buffers, vertexKernel } = draw.pipeline;
    words[job + VERTEX_JOB.count] = vertexCount;
    words[job + VERTEX_JOB.baseVertex] = baseVertex;
    words[job + VERTEX_JOB.instance] = firstInstance + this.#instance;
    words[job + VERTEX_JOB.baseInstance] = firstInstance;
    const bindings = draw.vertexResources.slice();
    bindings.push(
      viewRange,
      vertices.range(job, firstVertex - job),
      vertices.range(firstVertex, vertices.top - firstVertex),
    );
    for (let index = 0; index < buffers.length; index++) {
      const { slot, stride, extent } = buffers[index];
      const buffer = draw.vertexBuffers[slot] as HeapRange;
      const spare = buffer.byteLength - extent;
      words[job + VERTEX_JOB.limits + index] = spare < 0 ? 0 : stride === 0 ? 1 : Math.floor(spare / stride) + 1;
      // A binding has at least a word. Nothing is read past the limit.
      bindings.push(buffer.byteLength < 4 ? { address: buffer.address, byteLength: 4 } : buffer);
    }
    shading.begin(vertexKernel, bindings, [vertexCount, instances, 1], true);
    this.#shadedVertices = shading.spread(this.#shadedVertices, STRAND_VERTICES);
  }
}
