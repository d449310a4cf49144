/** From the shaded vertices of points, lines and triangles to shapes on the screen: clipping, culling and outlines. */
import { CLIP_PLANE, PRIMITIVE_FLAG, primitiveSize, SUBPIXELS, VERTEX } from '../compiler/render/records.ts';
import { OUTCOME } from '../compiler/render/setup-pipeline.ts';
import type { Arena } from './arena.ts';
import type { Piece } from './batch.ts';
import type { Bins } from './bins.ts';
import { Clipper, CORNER } from './clipping.ts';
import type { Prepared } from './fine-meshes.ts';
import { ShapeWriter } from './shapes.ts';

const HALF_PIXEL = SUBPIXELS / 2;

export class Setup {
  readonly #vertices: Arena;
  readonly #corners: Int32Array;
  readonly #bins: Bins;
  readonly #shapes: ShapeWriter;
  readonly #clipper: Clipper;

  constructor(vertices: Arena, corners: Int32Array, bins: Bins) {
    this.#vertices = vertices;
    this.#corners = corners;
    this.#bins = bins;
    this.#shapes = new ShapeWriter(bins);
    this.#clipper = new Clipper(vertices, this.#shapes.corners);
  }

  /** Bins the piece's primitives, through all its instances, from number `start` on. Gives where it had to stop. */
  run(piece: Piece, start: number): number {
    const end = piece.primitives * piece.instances;
    this.#shapes.use(piece.draw.pipeline, piece.view);
    let number = start;
    for (; number < end && !this.#bins.isFull; number++) {
      if (piece.prepared) number = this.#binPrepared(piece.prepared, number, end);
      if (number === end) break;
      this.#setUp(piece, number);
    }
    return number;
  }

  /** Stops at the first triangle that the kernel has left over, and gives its number. */
  #binPrepared({ records, outcomes }: Prepared, start: number, end: number): number {
    const bins = this.#bins;
    const { words } = bins.primitives;
    const { dropped, leftOver, quadShift } = OUTCOME;
    const size = primitiveSize(3);
    for (let number = start; number < end; number++) {
      const outcome = words[outcomes + number];
      if (outcome === leftOver) return number;
      if (outcome !== dropped)
        bins.append(outcome & ((1 << quadShift) - 1), records + number * size, outcome >> quadShift);
    }
    return end;
  }

  #setUp(piece: Piece, number: number): void {
    const { words } = this.#vertices;
    const corners = this.#corners;
    const shapes = this.#shapes;
    const { corners: count, layout } = piece.draw.pipeline;
    const instance = (number / piece.primitives) | 0;
    const primitive = number - instance * piece.primitives;
    const base = piece.firstVertex + instance * piece.vertexCount * layout.size;
    const corner = piece.firstCorner + primitive * count;
    const a = (shapes.first = base + corners[corner] * layout.size);
    const b = (shapes.second = count > 1 ? base + corners[corner + 1] * layout.size : a);
    const c = (shapes.third = count > 2 ? base + corners[corner + 2] * layout.size : a);
    shapes.index = (piece.firstIndex + primitive) | 0;
    const planes = words[a + VERTEX.outside] | words[b + VERTEX.outside] | words[c + VERTEX.outside];
    if (planes !== 0) this.#clip(piece, planes);
    else if (count === 3) this.#wholeTriangle(piece, words, a, b, c);
    else if (count === 2) this.#wholeLine(a, b);
    else this.#point(a);
  }

  /** Most small triangles face away or miss every sample, so that is found out first. */
  #wholeTriangle({ draw }: Piece, words: Int32Array, a: number, b: number, c: number): void {
    const ax = words[a + VERTEX.x];
    const ay = words[a + VERTEX.y];
    const bx = words[b + VERTEX.x];
    const by = words[b + VERTEX.y];
    const cx = words[c + VERTEX.x];
    const cy = words[c + VERTEX.y];
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    if (area === 0) return;
    const flags = area > 0 ? draw.pipeline.clockwise : draw.pipeline.counterClockwise;
    if (flags === undefined) return;
    if (!(area > 0 ? this.#outlineTriangle(ax, ay, bx, by, cx, cy) : this.#outlineTriangle(ax, ay, cx, cy, bx, by)))
      return;
    this.#clipper.load(0, a, 0, 0);
    this.#clipper.load(1, b, 1, 0);
    this.#clipper.load(2, c, 0, 1);
    this.#shapes.write(1, flags);
  }

  /** Says whether it may cover anything. */
  #outlineTriangle(ax: number, ay: number, bx: number, by: number, cx: number, cy: number): boolean {
    const shapes = this.#shapes;
    const { outline } = shapes;
    outline[0] = outline[6] = ax;
    outline[1] = outline[7] = ay;
    outline[2] = bx;
    outline[3] = by;
    outline[4] = cx;
    outline[5] = cy;
    return shapes.bound(Math.min(ax, bx, cx), Math.min(ay, by, cy), Math.max(ax, bx, cx), Math.max(ay, by, cy));
  }

  #clip({ draw, view }: Piece, planes: number): void {
    const { words } = this.#vertices;
    const { first, second, third } = this.#shapes;
    const shared = words[first + VERTEX.outside] & words[second + VERTEX.outside] & words[third + VERTEX.outside];
    if (shared !== 0 || planes & (1 << CLIP_PLANE.notFinite)) return;
    const { corners, layout } = draw.pipeline;
    const count = this.#clipper.clip(corners === 3 ? [first, second, third] : [first, second], planes, view, layout);
    if (corners === 3) this.#fan(draw.pipeline, count);
    else if (count === 2) this.#line();
  }

  /** Snapping can turn a sliver of the polygon over. The triangles beside it then cover it, so it is left out. */
  #fan({ clockwise, counterClockwise }: Piece['draw']['pipeline'], count: number): void {
    const shapes = this.#shapes;
    const x = (corner: number) => shapes.corners[corner * CORNER.size + CORNER.x] | 0;
    const y = (corner: number) => shapes.corners[corner * CORNER.size + CORNER.y] | 0;
    const areaAt = (at: number) => (x(at) - x(0)) * (y(at + 1) - y(0)) - (x(at + 1) - x(0)) * (y(at) - y(0));
    let area = 0;
    for (let corner = 1; corner + 1 < count; corner++) area += areaAt(corner);
    const flags = area > 0 ? clockwise : counterClockwise;
    for (let corner = 1; corner + 1 < count && flags !== undefined; corner++) {
      const [b, c] = area > 0 ? [corner, corner + 1] : [corner + 1, corner];
      if (areaAt(corner) * area > 0 && this.#outlineTriangle(x(0), y(0), x(b), y(b), x(c), y(c)))
        shapes.write(corner, flags);
    }
  }

  #wholeLine(a: number, b: number): void {
    this.#clipper.load(0, a, 0, 0);
    this.#clipper.load(1, b, 1, 0);
    this.#line();
  }

  /** A rectangle one pixel wide, from corner 0 to corner 1. Its values change only along its length. */
  #line(): void {
    const { corners } = this.#shapes;
    const x = corners[CORNER.x] | 0;
    const y = corners[CORNER.y] | 0;
    const alongX = (corners[CORNER.size + CORNER.x] | 0) - x;
    const alongY = (corners[CORNER.size + CORNER.y] | 0) - y;
    if (alongX === 0 && alongY === 0) return;
    const scale = HALF_PIXEL / Math.sqrt(alongX * alongX + alongY * alongY);
    const sideX = Math.round(-alongY * scale) | 0;
    const sideY = Math.round(alongX * scale) | 0;
    this.#repeatFirstCorner(2, -alongY, alongX);
    this.#parallelogram(x - sideX, y - sideY, alongX, alongY, 2 * sideX, 2 * sideY);
  }

  #point(vertex: number): void {
    const { words } = this.#vertices;
    this.#clipper.load(0, vertex, 0, 0);
    this.#repeatFirstCorner(1, SUBPIXELS, 0);
    this.#repeatFirstCorner(2, 0, SUBPIXELS);
    const [x, y] = [words[vertex + VERTEX.x], words[vertex + VERTEX.y]];
    this.#parallelogram(x - HALF_PIXEL, y - HALF_PIXEL, SUBPIXELS, 0, 0, SUBPIXELS);
  }

  #repeatFirstCorner(number: number, stepX: number, stepY: number): void {
    const { corners } = this.#shapes;
    const at = number * CORNER.size;
    for (let field = 0; field < CORNER.size; field++) corners[at + field] = corners[field];
    corners[at + CORNER.x] += stepX;
    corners[at + CORNER.y] += stepY;
  }

  /** From a corner, and two sides of which the second is clockwise from the first. */
  #parallelogram(x: number, y: number, ux: number, uy: number, vx: number, vy: number): void {
    const shapes = this.#shapes;
    const { outline } = shapes;
    outline[0] = outline[8] = x;
    outline[1] = outline[9] = y;
    outline[2] = x + ux;
    outline[3] = y + uy;
    outline[4] = x + ux + vx;
    outline[5] = y + uy + vy;
    outline[6] = x + vx;
    outline[7] = y + vy;
    const leastX = x + Math.min(ux, 0) + Math.min(vx, 0);
    const leastY = y + Math.min(uy, 0) + Math.min(vy, 0);
    if (shapes.bound(leastX, leastY, leastX + Math.abs(ux) + Math.abs(vx), leastY + Math.abs(uy) + Math.abs(vy)))
      shapes.write(1, PRIMITIVE_FLAG.frontFacing);
  }
}
