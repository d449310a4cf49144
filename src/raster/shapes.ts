/**
 * Turns a convex shape on the screen into a record in each tile that it touches. Positions are whole subpixels below
 * 2^23, so every product here is exact.
 */
import {
  EDGE,
  PLANE,
  PRIMITIVE,
  PRIMITIVE_FLAG,
  primitiveSize,
  SUBPIXEL_SHIFT,
  SUBPIXELS,
  TILE_SHIFT,
  TILE_SIZE,
} from '../compiler/render/records.ts';
import type { Bins } from './bins.ts';
import { CORNER, MOST_CORNERS } from './clipping.ts';
import type { RenderPipeline } from './pipeline.ts';
import type { View } from './view.ts';

const PLANES = 4;
/** An edge's value is cut off here. It is then too far from zero to change sign within a tile. */
const MOST_EDGE_VALUE = 2 ** 30 - 1;

export class ShapeWriter {
  /** The values at the shape's corners. Three of them give its planes. */
  readonly corners = new Float64Array(MOST_CORNERS * CORNER.size);
  /** x and y of each corner of the outline, clockwise on the screen, and then of the first again. */
  readonly outline = new Int32Array(10);
  /** The words of the primitive's three shaded vertices, and its `primitive_index`. */
  first = 0;
  second = 0;
  third = 0;
  index = 0;
  readonly #bins: Bins;
  #view!: View;
  #pipeline!: RenderPipeline;
  #edges = 3;
  #size = 0;
  /** How far the nearest sample is from a pixel's side, in subpixels. */
  #inset = 0;
  #left = 0;
  #top = 0;
  #right = 0;
  #bottom = 0;

  constructor(bins: Bins) {
    this.#bins = bins;
  }

  use(pipeline: RenderPipeline, view: View): void {
    this.#pipeline = pipeline;
    this.#view = view;
    this.#edges = pipeline.edges;
    this.#size = primitiveSize(pipeline.edges);
    this.#inset = pipeline.sampleInset;
  }

  /** Takes the next shape's extent in subpixels, and says whether any sample that may be drawn lies in it. */
  bound(leastX: number, leastY: number, greatestX: number, greatestY: number): boolean {
    const view = this.#view;
    const inset = this.#inset;
    this.#left = Math.max(view.left, (leastX + inset - 1) >> SUBPIXEL_SHIFT);
    this.#top = Math.max(view.top, (leastY + inset - 1) >> SUBPIXEL_SHIFT);
    this.#right = Math.min(view.right, (greatestX - inset + SUBPIXELS - 1) >> SUBPIXEL_SHIFT);
    this.#bottom = Math.min(view.bottom, (greatestY - inset + SUBPIXELS - 1) >> SUBPIXEL_SHIFT);
    return this.#left < this.#right && this.#top < this.#bottom;
  }

  /** Writes the shape that was bounded last. Its planes go through corner 0 and the two from `corner` on. */
  write(corner: number, flags: number): void {
    const { primitives, columns } = this.#bins;
    const column = this.#left >> TILE_SHIFT;
    const row = this.#top >> TILE_SHIFT;
    const across = ((this.#right - 1) >> TILE_SHIFT) - column + 1;
    const down = ((this.#bottom - 1) >> TILE_SHIFT) - row + 1;
    primitives.reserve((across * down + 1) * this.#size);
    const { words, floats, top: record } = primitives;
    primitives.top += this.#size;
    words[record + PRIMITIVE.flags] = flags;
    words[record + PRIMITIVE.index] = this.index;
    words[record + PRIMITIVE.vertices] = 4 * this.first;
    words[record + PRIMITIVE.vertices + 1] = 4 * this.second;
    words[record + PRIMITIVE.vertices + 2] = 4 * this.third;
    this.#writePlanes(words, floats, record, corner * CORNER.size);
    if (across * down === 1)
      this.#place(record, row * columns + column, this.#left, this.#top, this.#right, this.#bottom);
    else for (let y = row; y < row + down; y++) for (let x = column; x < column + across; x++) this.#copy(record, x, y);
  }

  #writePlanes(words: Int32Array, floats: Float32Array, record: number, b: number): void {
    const { corners } = this;
    const c = b + CORNER.size;
    const x = corners[CORNER.x];
    const y = corners[CORNER.y];
    const bx = corners[b + CORNER.x] - x;
    const by = corners[b + CORNER.y] - y;
    const cx = corners[c + CORNER.x] - x;
    const cy = corners[c + CORNER.y] - y;
    const scale = SUBPIXELS / (bx * cy - cx * by);
    const toCentreX = 0.5 - (x & (SUBPIXELS - 1)) / SUBPIXELS;
    const toCentreY = 0.5 - (y & (SUBPIXELS - 1)) / SUBPIXELS;
    words[record + PRIMITIVE.originX] = x >> SUBPIXEL_SHIFT;
    words[record + PRIMITIVE.originY] = y >> SUBPIXEL_SHIFT;
    for (let plane = 0; plane < PLANES; plane++) {
      const value = corners[CORNER.depth + plane];
      const toB = corners[b + CORNER.depth + plane] - value;
      const toC = corners[c + CORNER.depth + plane] - value;
      const dx = (toB * cy - toC * by) * scale;
      const dy = (toC * bx - toB * cx) * scale;
      const at = record + PRIMITIVE.depth + plane * PLANE.size;
      floats[at + PLANE.value] = value + dx * toCentreX + dy * toCentreY;
      floats[at + PLANE.dx] = dx;
      floats[at + PLANE.dy] = dy;
    }
    if (this.#pipeline.isBiased) this.#bias(floats, record + PRIMITIVE.depth, b);
  }

  #bias(floats: Float32Array, plane: number, b: number): void {
    const { corners } = this;
    const slope = Math.max(Math.abs(floats[plane + PLANE.dx]), Math.abs(floats[plane + PLANE.dy]));
    let greatest = Math.abs(corners[CORNER.depth]);
    for (let at = b; at <= b + CORNER.size; at += CORNER.size)
      greatest = Math.max(greatest, Math.abs(corners[at + CORNER.depth]));
    floats[plane + PLANE.value] += this.#pipeline.depthBias(slope, greatest);
  }

  /** Gives the tile a copy of the record, unless the shape misses it. */
  #copy(original: number, column: number, row: number): void {
    const { primitives, columns } = this.#bins;
    const left = Math.max(this.#left, column * TILE_SIZE);
    const top = Math.max(this.#top, row * TILE_SIZE);
    const right = Math.min(this.#right, (column + 1) * TILE_SIZE);
    const bottom = Math.min(this.#bottom, (row + 1) * TILE_SIZE);
    const cover = this.#cover(left, top, right, bottom);
    if (cover === 'none') return;
    const { words, top: record } = primitives;
    primitives.top += this.#size;
    for (let word: number = PRIMITIVE.flags; word < PRIMITIVE.edges; word++)
      words[record + word] = words[original + word];
    if (cover === 'whole') words[record + PRIMITIVE.flags] |= PRIMITIVE_FLAG.whole;
    this.#place(record, row * columns + column, left, top, right, bottom);
  }

  /** Each edge is tried at the rectangle's outermost samples. */
  #cover(left: number, top: number, right: number, bottom: number): 'none' | 'part' | 'whole' {
    const { outline } = this;
    const inset = this.#inset;
    const width = (right - left) * SUBPIXELS - 2 * inset;
    const height = (bottom - top) * SUBPIXELS - 2 * inset;
    let isWhole = true;
    for (let at = 0; at < 2 * this.#edges; at += 2) {
      const dx = outline[at + 1] - outline[at + 3];
      const dy = outline[at + 2] - outline[at];
      const value = dx * (left * SUBPIXELS + inset - outline[at]) + dy * (top * SUBPIXELS + inset - outline[at + 1]);
      if (value + Math.max(dx, 0) * width + Math.max(dy, 0) * height < 0) return 'none';
      if (value + Math.min(dx, 0) * width + Math.min(dy, 0) * height <= 0) isWhole = false;
    }
    return isWhole ? 'whole' : 'part';
  }

  #place(record: number, tile: number, left: number, top: number, right: number, bottom: number): void {
    const { outline } = this;
    const { words } = this.#bins.primitives;
    words[record + PRIMITIVE.next] = 0;
    words[record + PRIMITIVE.left] = left;
    words[record + PRIMITIVE.top] = top;
    words[record + PRIMITIVE.right] = right;
    words[record + PRIMITIVE.bottom] = bottom;
    const x = (left & -TILE_SIZE) << SUBPIXEL_SHIFT;
    const y = (top & -TILE_SIZE) << SUBPIXEL_SHIFT;
    for (let at = 0, edge = record + PRIMITIVE.edges; at < 2 * this.#edges; at += 2, edge += EDGE.size) {
      const dx = outline[at + 1] - outline[at + 3];
      const dy = outline[at + 2] - outline[at];
      // A sample on the edge is inside only if that is a left edge, or else a top one: 2 * dx outweighs the sign of dy.
      const isOpen = (2 * dx + (dy >> 31)) >> 31;
      const eighths = Math.floor((dx * (x - outline[at]) + dy * (y - outline[at + 1]) + isOpen) / (SUBPIXELS / 8));
      const value = Math.floor(eighths / 8);
      words[edge + EDGE.value] =
        value > MOST_EDGE_VALUE ? MOST_EDGE_VALUE : value < -MOST_EDGE_VALUE ? -MOST_EDGE_VALUE : value;
      words[edge + EDGE.dx] = dx;
      words[edge + EDGE.dy] = dy;
      words[edge + EDGE.fraction] = eighths - 8 * value;
    }
    this.#bins.append(tile, record, (((right + 1) >> 1) - (left >> 1)) * (((bottom + 1) >> 1) - (top >> 1)));
  }
}
