/** Where in a row of blocks a primitive may cover anything, so that the blocks to its left and right cost nothing. */
import { clampToNumber, divideInto, float } from '../../../builtins/expansion.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { typesOf } from '../../../ir/nodes.ts';
import { f32, i32, u32 } from '../../../ir/types.ts';
import { TILE_SIZE } from '../records.ts';

/** Columns from the tile's corner, as `u32`. */
export interface Span {
  readonly start: Value;
  readonly end: Value;
}

export interface EdgeSlopes {
  readonly dx: Value;
  readonly dy: Value;
  /** The greatest value at any sample of the tile's first pixel. */
  readonly greatest: Value;
}

/** In a rectangle up to this wide, testing every block costs less. */
const WIDEST_UNTRIMMED = 12;
/** Makes a level edge a left one, which then rules out a whole row or nothing. */
const TILT = 2 ** -20;
/** The column after the crossing, with room for rounding errors. */
const PAST = 1 + 2 ** -10;

/** Gives the span for the two rows from `y`. It never leaves out a covered sample. */
export function prepareSpans(builder: Builder, edges: readonly EdgeSlopes[], whole: Span): (y: Value) => Span {
  const isWide = builder.compare('gt', builder.sub(whole.end, whole.start), WIDEST_UNTRIMMED);
  const unused = edges.flatMap(() => [float(0), float(0), float(0)]);
  const factors = builder.if(
    isWide,
    typesOf(unused),
    () => edges.flatMap(({ dx }) => factorsOf(builder, dx)),
    () => unused,
  );
  const trim = (y: Value) => {
    const crossings = edges.map(({ dy, greatest }, edge) => {
      const [left, right, margin] = factors.slice(3 * edge);
      const better = builder.add(builder.bitcast(y, i32), builder.convert(builder.compare('gt', dy, 0), i32));
      const value = builder.convert(builder.add(greatest, builder.mul(dy, better)), f32);
      return { start: builder.mul(value, left), end: builder.add(builder.mul(value, right), margin) };
    });
    return (['start', 'end'] as const).map((side) => {
      const inner = (a: Value, b: Value) => builder.apply(side === 'start' ? 'max' : 'min', a, b);
      const column = clampToNumber(builder, crossings.map((crossing) => crossing[side]).reduce(inner), 0, TILE_SIZE);
      return inner(builder.bitcast(builder.emit('convertInRange', i32, [column]), u32), whole[side]);
    });
  };
  return (y) => {
    const [start, end] = builder.if(
      isWide,
      [u32, u32],
      () => trim(y),
      () => [whole.start, whole.end],
    );
    return { start, end };
  };
}

/**
 * An edge crosses the row at `value / -dx`. With the first factor that is a left limit, and with the second and the
 * margin a right one. On the side that the edge does not bound, they give the tile's border or more.
 */
function factorsOf(builder: Builder, dx: Value): Value[] {
  const slope = builder.add(builder.convert(dx, f32), TILT);
  const factor = divideInto(builder, -1, slope);
  const margin = builder.apply('max', builder.mul(slope, TILE_SIZE / TILT), PAST);
  return [builder.apply('min', factor, 0), builder.apply('max', factor, 0), margin];
}
