/** The walk over the blocks of one primitive in one tile, and which of their samples it covers. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { bool, i32, u32 } from '../../../ir/types.ts';
import { TRUE } from '../../../ir/values.ts';
import { EDGE, PRIMITIVE, PRIMITIVE_FLAG, samplePositions, TILE_SIZE } from '../records.ts';
import type { TilePlan } from './plan.ts';
import type { WordRecord } from './record.ts';
import type { EdgeSlopes, Span } from './spans.ts';
import { prepareSpans } from './spans.ts';

export interface Point {
  readonly x: Value;
  readonly y: Value;
}

interface Edge extends EdgeSlopes {
  /** At the first sample of the lane's pixel, in the tile's first block. */
  readonly value: Value;
  /** By sample, what it has more than the first. */
  readonly steps: readonly Value[];
}

/** The rectangle along one axis, counted from the tile's corner. All are `u32`. */
interface Extent extends Span {
  readonly corner: Value;
}

export class Coverage {
  readonly #builder: Builder;
  readonly #plan: TilePlan;
  readonly #lane: Point;
  readonly #edges: readonly Edge[];
  readonly #columns: Extent;
  readonly #rows: Extent;
  /** Whether all of every block is covered. */
  readonly #fillsBlocks: Value;

  /** `lane` is the invocation's pixel in its block, in `i32`. */
  constructor(builder: Builder, plan: TilePlan, primitive: WordRecord, lane: Point) {
    this.#builder = builder;
    this.#plan = plan;
    this.#lane = lane;
    this.#edges = Array.from({ length: plan.edges }, (_, edge) => this.#edge(primitive, edge));
    this.#columns = this.#extent(primitive.read(u32, PRIMITIVE.left), primitive.read(u32, PRIMITIVE.right));
    this.#rows = this.#extent(primitive.read(u32, PRIMITIVE.top), primitive.read(u32, PRIMITIVE.bottom));
    const misfit = ({ start, end }: Extent, size: number) => builder.and(builder.or(start, end), size - 1);
    const isCut = builder.and(builder.not(primitive.read(u32, PRIMITIVE.flags)), PRIMITIVE_FLAG.whole);
    const flaws = builder.or(builder.or(misfit(this.#columns, plan.lanes / 2), misfit(this.#rows, 2)), isCut);
    this.#fillsBlocks = builder.compare('eq', flaws, 0);
  }

  /**
   * `startRow` takes the framebuffer's row at which a row of blocks starts. What it gives takes each block's first
   * column, and whether each sample is covered. Blocks that cover nothing are left out.
   */
  forEachBlock(startRow: (y: Value) => (x: Value, covered: readonly Value[]) => void): void {
    const builder = this.#builder;
    const [columns, rows, width] = [this.#columns, this.#rows, this.#plan.lanes / 2];
    const spanAt = prepareSpans(builder, this.#edges, columns);
    builder.count(builder.and(rows.start, -2), rows.end, 2, (y) => {
      const visit = startRow(builder.add(rows.corner, y));
      const outside = this.#outside(rows, y, this.#lane.y);
      const values = this.#edges.map(({ value, dy }) => builder.add(value, builder.mul(dy, builder.bitcast(y, i32))));
      const { start, end } = spanAt(y);
      builder.count(builder.and(start, -width), end, width, (x) => {
        builder.block([], (block) => {
          const all = samplePositions(this.#plan.output.sampleCount).map(() => TRUE);
          const test = () => {
            const covered = this.#cover(x, values, outside);
            builder.exitIf(builder.not(builder.emit('inAnyLane', bool, [anyOf(builder, covered)])), block);
            return covered;
          };
          const types = all.map(() => bool);
          visit(
            builder.add(columns.corner, x),
            builder.if(this.#fillsBlocks, types, () => all, test),
          );
        });
      });
    });
  }

  /** Each term is negative where it rules a sample out, so one test of a sign does for all. */
  #cover(x: Value, rowValues: readonly Value[], outsideRows: Value): Value[] {
    const builder = this.#builder;
    const outside = builder.or(outsideRows, this.#outside(this.#columns, x, this.#lane.x));
    const values = this.#edges.map(({ dx }, edge) =>
      builder.add(rowValues[edge], builder.mul(dx, builder.bitcast(x, i32))),
    );
    return samplePositions(this.#plan.output.sampleCount).map((_, sample) => {
      const terms = this.#edges.map(({ steps }, edge) => builder.add(values[edge], steps[sample]));
      return builder.compare(
        'ge',
        terms.reduce((a, b) => builder.or(a, b), outside),
        0,
      );
    });
  }

  /** Negative where the lane's pixel is outside the extent. */
  #outside({ start, end }: Extent, block: Value, lane: Value): Value {
    const builder = this.#builder;
    const signed = (value: Value) => builder.bitcast(value, i32);
    const [after, before] = [builder.sub(lane, signed(start)), builder.add(builder.not(lane), signed(end))];
    return builder.or(builder.add(after, signed(block)), builder.sub(before, signed(block)));
  }

  #extent(start: Value, end: Value): Extent {
    const builder = this.#builder;
    const corner = builder.and(start, -TILE_SIZE);
    // The limit shows the optimiser that the loops are short.
    return {
      corner,
      start: builder.and(start, TILE_SIZE - 1),
      end: builder.apply('min', builder.sub(end, corner), TILE_SIZE),
    };
  }

  #edge(primitive: WordRecord, edge: number): Edge {
    const builder = this.#builder;
    const field = (word: number) => primitive.read(i32, PRIMITIVE.edges + edge * EDGE.size + word);
    const [dx, dy, fraction] = [EDGE.dx, EDGE.dy, EDGE.fraction].map(field);
    const change = (x: Value | number, y: Value | number) => builder.add(builder.mul(dx, x), builder.mul(dy, y));
    const offsets = samplePositions(this.#plan.output.sampleCount).map(([x, y]) =>
      builder.shr(builder.add(fraction, change(x, y)), 3),
    );
    const value = builder.add(builder.add(field(EDGE.value), offsets[0]), change(this.#lane.x, this.#lane.y));
    const greatest = builder.add(
      field(EDGE.value),
      offsets.reduce((a, b) => builder.apply('max', a, b)),
    );
    return { dx, dy, greatest, value, steps: offsets.map((offset) => builder.sub(offset, offsets[0])) };
  }
}

export function anyOf(builder: Builder, conditions: readonly Value[]): Value {
  return conditions.reduce((a, b) => builder.or(a, b));
}
