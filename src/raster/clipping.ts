/**
 * Cuts a primitive down to the part that may be drawn. A new corner is only a position and the weights of the
 * primitive's vertices, so no varying is touched.
 */
import type { VertexLayout } from '../compiler/render/records.ts';
import { CLIP_PLANE, DRAW, GUARD_BAND, LEAST_W, SUBPIXELS, VERTEX } from '../compiler/render/records.ts';
import type { Arena } from './arena.ts';
import type { View } from './view.ts';

/** A projected corner: subpixels, and then the values that become planes, in their order in a primitive. */
export const CORNER = { x: 0, y: 1, depth: 2, inverseW: 3, second: 4, third: 5, size: 6 } as const;

/** Each plane adds at most one corner. */
export const MOST_CORNERS = 24;

interface Point {
  /** x, y, z and w, the weights of the second and the third vertex, and the clip distances. */
  readonly values: readonly number[];
  /** The shaded vertex that it is, unless it was made by a cut. */
  readonly vertex?: number;
}

const SECOND = 4;
const THIRD = 5;
const DISTANCES = 6;

export class Clipper {
  readonly #vertices: Arena;
  readonly #corners: Float64Array;

  constructor(vertices: Arena, corners: Float64Array) {
    this.#vertices = vertices;
    this.#corners = corners;
  }

  /** Sets a corner to a vertex that is inside. The weights are 0 or 1. */
  load(number: number, vertex: number, second: number, third: number): void {
    const { words, floats } = this.#vertices;
    const corners = this.#corners;
    const at = number * CORNER.size;
    const inverseW = floats[vertex + VERTEX.inverseW];
    corners[at + CORNER.x] = words[vertex + VERTEX.x];
    corners[at + CORNER.y] = words[vertex + VERTEX.y];
    corners[at + CORNER.depth] = floats[vertex + VERTEX.depth];
    corners[at + CORNER.inverseW] = inverseW;
    corners[at + CORNER.second] = second * inverseW;
    corners[at + CORNER.third] = third * inverseW;
  }

  /** Sets the corners to what is left of a line or a triangle inside `planes`, and gives their number. */
  clip(vertices: readonly number[], planes: number, view: View, layout: VertexLayout): number {
    let points = vertices.map((vertex, number) => this.#pointOf(vertex, number, layout));
    for (let plane = 0; plane < CLIP_PLANE.distances + layout.clipDistances; plane++)
      if (planes & (1 << plane)) points = cut(points, plane, view.floats, vertices.length > 2);
    if (points.length > MOST_CORNERS) return 0;
    return points.every((point, number) => this.#project(point, number, view.floats)) ? points.length : 0;
  }

  #pointOf(vertex: number, number: number, { firstClipDistance, clipDistances }: VertexLayout): Point {
    const { floats } = this.#vertices;
    const at = vertex + VERTEX.position;
    const values = [
      floats[at],
      floats[at + 1],
      floats[at + 2],
      floats[at + 3],
      Number(number === 1),
      Number(number === 2),
    ];
    for (let index = 0; index < clipDistances; index++) values.push(floats[vertex + firstClipDistance + index]);
    return { values, vertex };
  }

  /** Says whether it could. A vertex keeps the place that it has in its other primitives. */
  #project({ values, vertex }: Point, number: number, draw: Float32Array): boolean {
    if (vertex !== undefined && this.#vertices.words[vertex + VERTEX.outside] === 0) {
      this.load(number, vertex, values[SECOND], values[THIRD]);
      return true;
    }
    const corners = this.#corners;
    const at = number * CORNER.size;
    const w = values[3];
    for (let axis = 0; axis < 2; axis++) {
      const snapped = Math.round((values[axis] / w) * draw[DRAW.scale + axis] + draw[DRAW.offset + axis]);
      corners[at + axis] = Math.min(Math.max(snapped, GUARD_BAND.least * SUBPIXELS), GUARD_BAND.greatest * SUBPIXELS);
    }
    corners[at + CORNER.depth] = draw[DRAW.minDepth] + (values[2] / w) * (draw[DRAW.maxDepth] - draw[DRAW.minDepth]);
    corners[at + CORNER.inverseW] = 1 / w;
    corners[at + CORNER.second] = values[SECOND] / w;
    corners[at + CORNER.third] = values[THIRD] / w;
    return w > 0;
  }
}

function cut(points: readonly Point[], plane: number, draw: Float32Array, isClosed: boolean): Point[] {
  const kept: Point[] = [];
  const distances = points.map(({ values }) => distanceFrom(plane, values, draw));
  for (let index = 0; index < points.length; index++) {
    const next = (index + 1) % points.length;
    const isInside = distances[index] >= 0;
    if (isInside) kept.push(points[index]);
    if (isInside === distances[next] >= 0 || (next === 0 && !isClosed)) continue;
    // Always from the inside outwards, so that both triangles of an edge get the same point.
    const [inner, outer] = isInside ? [index, next] : [next, index];
    const span = distances[inner] - distances[outer];
    const [innerWeight, outerWeight] = [-distances[outer] / span, distances[inner] / span];
    const { values } = points[outer];
    kept.push({ values: points[inner].values.map((value, at) => value * innerWeight + values[at] * outerWeight) });
  }
  return kept;
}

function distanceFrom(plane: number, values: readonly number[], draw: Float32Array): number {
  const w = values[3];
  switch (plane) {
    case CLIP_PLANE.eye:
      return w - LEAST_W;
    case CLIP_PLANE.near:
      return values[2];
    case CLIP_PLANE.far:
      return w - values[2];
    case CLIP_PLANE.left:
      return values[0] - w * draw[DRAW.guardBand];
    case CLIP_PLANE.right:
      return w * draw[DRAW.guardBand + 1] - values[0];
    case CLIP_PLANE.top:
      return w * draw[DRAW.guardBand + 2] - values[1];
    case CLIP_PLANE.bottom:
      return values[1] - w * draw[DRAW.guardBand + 3];
    default:
      return values[DISTANCES + plane - CLIP_PLANE.distances];
  }
}
