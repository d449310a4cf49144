/**
 * What the stages of a draw hand to each other in the heap: shaded vertices, and for each tile a list of primitives.
 * Offsets of fields are in 32-bit words. Where a field holds an offset, that is in bytes from the start of a binding.
 */
import { errorAt } from '../../base/diagnostics.ts';
import { roundUp } from '../../ir/layout.ts';
import type { StageVariable } from '../../ir/module.ts';
import type { Type } from '../../ir/types.ts';
import { partCount, partType } from '../../ir/types.ts';

/** A tile is a square of pixels whose corner is at multiples of its size. */
export const TILE_SHIFT = 6;
export const TILE_SIZE = 1 << TILE_SHIFT;

/** Positions are snapped to this many steps in a pixel. */
export const SUBPIXEL_SHIFT = 8;
export const SUBPIXELS = 1 << SUBPIXEL_SHIFT;

/**
 * Primitives are clipped to this square, in pixels. It holds the largest framebuffer, and is small enough that an
 * edge's value changes by less than 2^30 across a tile.
 */
export const GUARD_BAND = { least: -8000, greatest: 24000 } as const;

/** Where the samples of a pixel lie, in eighths of a pixel from its top left corner. */
export function samplePositions(sampleCount: number): (readonly [number, number])[] {
  // prettier-ignore
  return sampleCount === 1 ? [[4, 4]] : [[3, 1], [7, 3], [1, 5], [5, 7]];
}

export const VERTEX = {
  /** A bit of {@link CLIP_PLANE} for each plane that it is outside. Unless that is 0, the next four mean nothing. */
  outside: 0,
  /** Two `i32`, in subpixels of the framebuffer. */
  x: 1,
  y: 2,
  /** In the viewport's range of depths, unclamped. */
  depth: 3,
  inverseW: 4,
  /** The shader's own x, y, z and w. */
  position: 5,
  w: 8,
  /** Then come the clip distances. */
  varyings: 9,
} as const;

/** A vertex has at most this many clip distances, and as many cull distances. */
const MOST_DISTANCES = 8;

/**
 * Bit numbers, in the order of clipping. The guard band leaves nothing behind the eye, so that plane has only rounding
 * left to cut. `notFinite` discards every primitive that has the vertex. SPIR-V's cull distances cut nothing, and only
 * discard what is wholly outside.
 */
export const CLIP_PLANE = {
  near: 0,
  far: 1,
  left: 2,
  right: 3,
  top: 4,
  bottom: 5,
  eye: 6,
  notFinite: 7,
  distances: 8,
  cullDistances: 8 + MOST_DISTANCES,
} as const;

/** Where the plane `eye` lies, so that 1/w is finite. */
export const LEAST_W = 2 ** -100;

/** What the vertex kernel shades. Invocation (x, y) writes vertex number `y * count + x`. */
export const VERTEX_JOB = {
  count: 0,
  /** It is added to each of the indices. */
  baseVertex: 1,
  /** The instance of row 0. */
  instance: 2,
  baseInstance: 3,
  /** For each buffer that is bound, how many elements it holds. Then come `count` indices. */
  limits: 4,
} as const;

/**
 * One primitive's part in one tile. It is convex: a triangle or a piece of a clipped one with three edges, or a line
 * or a point with four.
 */
export const PRIMITIVE = {
  /** The offset of the next one in the tile, or 0. */
  next: 0,
  /** A rectangle of the framebuffer, within the tile and never empty. No pixel outside it is covered. */
  left: 1,
  top: 2,
  right: 3,
  bottom: 4,
  /** Bits of {@link PRIMITIVE_FLAG}. */
  flags: 5,
  /** What `primitive_index` gives. */
  index: 6,
  /** The offsets of three vertices, of which the first provokes. Lines and points repeat one. */
  vertices: 7,
  /** Two `i32`: the pixel that the planes are measured from. It is the same in every tile. */
  originX: 10,
  originY: 11,
  /**
   * Planes of depth, of 1/w, and of the weights of the second and the third vertex, each divided by w. So a varying is
   * `v0 + (second * (v1 - v0) + third * (v2 - v0)) / inverseW`. Without perspective, the weight of a vertex is its
   * plane times its own `w`. Depth has its bias, and is not clamped.
   */
  depth: 12,
  inverseW: 15,
  second: 18,
  third: 21,
  edges: 24,
} as const;

/** In words. */
export function primitiveSize(edges: number): number {
  return PRIMITIVE.edges + edges * EDGE.size;
}

/** `whole`: every sample in the rectangle is covered, as the edges would also tell. */
export const PRIMITIVE_FLAG = { frontFacing: 1, whole: 2 } as const;

/** Three `f32`. At the centre of pixel (x, y) it is `value + dx * (x - originX) + dy * (y - originY)`. */
export const PLANE = { value: 0, dx: 1, dy: 2, size: 3 } as const;

/**
 * Four `i32`. With x and y counted from the tile's corner, the sample at (i, j) eighths of a pixel is inside if
 *
 *     value + dx * x + dy * y + ((fraction + dx * i + dy * j) >> 3) >= 0
 *
 * which is exact, has the top-left rule in it, and overflows nowhere in the tile.
 */
export const EDGE = { value: 0, dx: 1, dy: 2, fraction: 3, size: 4 } as const;

/** Workgroup x of the tile kernel draws the list that entry x of `lists` starts. It has at least one primitive. */
export const LIST = {
  /** The offset of the first primitive. */
  first: 0,
  /** If it counts samples, the kernel writes here how many passed. */
  samples: 1,
  size: 2,
} as const;

/** The binding `draw`, which both kernels have. All are `f32` but the stencil reference and the width. */
export const DRAW = {
  /** From normalised device coordinates to subpixels: `x * scale + offset`, for x and then y. */
  scale: 0,
  offset: 2,
  /** The guard band in normalised device coordinates: left, right, top and bottom. */
  guardBand: 4,
  minDepth: 8,
  maxDepth: 9,
  stencilReference: 10,
  /** The attachments' width in pixels, unpadded. */
  width: 11,
  blendConstant: 12,
  size: 16,
} as const;

/**
 * The tile kernel's slots, counted from the end of the fragment shader's own. They are `storage`, so that no variant
 * is made for their values.
 */
export const TILE_SLOT = { draw: 0, lists: 1, primitives: 2, vertices: 3, attachments: 4 } as const;

/** Where a pipeline's varyings lie. Each scalar takes a word, and an `f16` is held as an `f32`. */
export interface VertexLayout {
  /** By `4 * location + component`, the word of the vertex. It has those that the fragment stage takes. */
  readonly words: ReadonlyMap<number, number>;
  readonly firstClipDistance: number;
  readonly clipDistances: number;
  /** These are not stored. */
  readonly cullDistances: number;
  /** In words. */
  readonly size: number;
}

export function layOutVertex(
  vertexOutputs: readonly StageVariable[],
  fragmentInputs: readonly StageVariable[],
): VertexLayout {
  const words = new Map<number, number>();
  for (const place of fragmentInputs.flatMap(placesOf))
    if (!words.has(place)) words.set(place, VERTEX.varyings + words.size);
  const [clipDistances, cullDistances] = ['clip_distances', 'cull_distances'].map((name) =>
    countDistances(vertexOutputs, name),
  );
  const firstClipDistance = VERTEX.varyings + words.size;
  return {
    words,
    firstClipDistance,
    clipDistances,
    cullDistances,
    size: roundUp(firstClipDistance + clipDistances, 4),
  };
}

/** Of `clip_distances` or `cull_distances`. Should a module list one twice, there is room for either. */
function countDistances(vertexOutputs: readonly StageVariable[], name: string): number {
  const listed = vertexOutputs.filter(({ builtin }) => builtin === name);
  const count = Math.max(0, ...listed.map(({ type }) => partCount(type)));
  if (count <= MOST_DISTANCES) return count;
  throw errorAt('invalid-argument', `the vertex stage has ${count} ${name}, and may have at most ${MOST_DISTANCES}`);
}

/** `4 * location + component` for each scalar of the variable, in order. A builtin has none. */
export function placesOf({ type, location, component = 0 }: StageVariable): number[] {
  if (location === undefined) return [];
  return rowsOf(type).flatMap((count, row) =>
    Array.from({ length: count }, (_, index) => 4 * (location + row) + component + index),
  );
}

/** How many scalars the type has in each of its locations. */
function rowsOf(type: Type): number[] {
  if (type.kind === 'vector') return [type.count];
  if (type.kind !== 'array' && type.kind !== 'matrix' && type.kind !== 'struct') return [1];
  return Array.from({ length: partCount(type) }, (_, index) => rowsOf(partType(type, index))).flat();
}
