/**
 * Sets up the triangles of a fine mesh, a vector of them at a time. It takes the easy ones: whole, small, and within
 * one tile. For those it writes the very bits that `raster/shapes.ts` would, and it leaves the others to that.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { f32, f64, i32, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Pipeline } from '../shader.ts';
import { boundWords, fixedPipeline } from './fixed-pipeline.ts';
import { primitiveSize, SUBPIXEL_SHIFT, SUBPIXELS, TILE_SHIFT, TILE_SIZE, VERTEX } from './records.ts';
import { WordRecord } from './tile/record.ts';

/** Invocation n takes triangle n, counted through all instances. Sizes and places are in bytes. */
export const SETUP_JOB = {
  total: 0,
  /** The triangles of one instance. */
  triangles: 1,
  firstIndex: 2,
  firstVertex: 3,
  vertexSize: 4,
  instanceSize: 5,
  /** The flags of a triangle that winds so, or -1 if it is culled. */
  clockwise: 6,
  counterClockwise: 7,
  sampleInset: 8,
  columns: 9,
  /** The pixels that may be drawn: the least x and y, then their ends. */
  start: 10,
  end: 12,
  size: 16,
} as const;

/** What became of a triangle. Any other value is its tile, with the quads of its rectangle in the upper half. */
export const OUTCOME = { dropped: 0, leftOver: -1, quadShift: 16 } as const;

/** In subpixels. With no longer side, an edge's value at the tile's corner fits in a word. */
const MOST_EXTENT = TILE_SIZE * SUBPIXELS;

type Pair = readonly [Value, Value];

interface Corner {
  readonly offset: Value;
  readonly place: Pair;
  readonly outside: Value;
  readonly depth: Value;
  readonly inverseW: Value;
}

/** Binds the job, the corners, the shaded vertices, and then a primitive and an outcome for each invocation. */
export function setupPipeline(lanes: number): Pipeline {
  const inputs = ['the job', 'the corners', 'the vertices'].map((name) => boundWords(name, false));
  const outputs = ['the primitives', 'the outcomes'].map((name) => boundWords(name, true));
  const pipeline = fixedPipeline(`set-up ${lanes}`, [...inputs, ...outputs], lanes, (builder, memories) =>
    new TriangleSetup(builder, memories, lanes).run(),
  );
  return { ...pipeline, module: { ...pipeline.module, forbidsFusing: true } };
}

class TriangleSetup {
  readonly #builder: Builder;
  readonly #memories: readonly Value[];
  readonly #job: WordRecord;
  readonly #invocation: Value;
  readonly #triangle: Value;
  readonly #corners: readonly Corner[];

  constructor(builder: Builder, memories: readonly Value[], lanes: number) {
    this.#builder = builder;
    this.#memories = memories;
    const job = (this.#job = new WordRecord(builder, memories[0], 0));
    const group = builder.mul(builder.emit('id', u32, [], { of: 'workgroup', axis: 0 }), lanes);
    this.#invocation = builder.add(group, builder.emit('id', u32, [], { of: 'index', axis: 0, below: lanes }));
    // Spare lanes repeat the last triangle.
    const number = builder.apply('min', this.#invocation, builder.sub(job.read(u32, SETUP_JOB.total), 1));
    const instance = builder.div(number, job.read(u32, SETUP_JOB.triangles));
    this.#triangle = builder.sub(number, builder.mul(instance, job.read(u32, SETUP_JOB.triangles)));
    const base = builder.mul(instance, job.read(u32, SETUP_JOB.instanceSize));
    const first = builder.add(base, job.read(u32, SETUP_JOB.firstVertex));
    const places = new WordRecord(builder, memories[1], builder.mul(this.#triangle, 12));
    this.#corners = [0, 1, 2].map((corner) =>
      this.#cornerAt(builder.add(first, builder.mul(places.read(u32, corner), job.read(u32, SETUP_JOB.vertexSize)))),
    );
  }

  #cornerAt(offset: Value): Corner {
    const vertex = new WordRecord(this.#builder, this.#memories[2], offset);
    return {
      offset,
      place: [vertex.read(i32, VERTEX.x), vertex.read(i32, VERTEX.y)],
      outside: vertex.read(u32, VERTEX.outside),
      depth: vertex.read(f32, VERTEX.depth),
      inverseW: vertex.read(f32, VERTEX.inverseW),
    };
  }

  run(): void {
    const builder = this.#builder;
    const [a, b, c] = this.#corners;
    const [x, y] = [this.#span(0), this.#span(1)];
    const [toB, toC] = [this.#side(a.place, b.place), this.#side(a.place, c.place)];
    const area = builder.sub(builder.mul(toB[0], toC[1]), builder.mul(toC[0], toB[1]));
    const isClockwise = builder.compare('gt', area, 0);
    const flags = builder.select(isClockwise, this.#word(SETUP_JOB.clockwise), this.#word(SETUP_JOB.counterClockwise));
    const isWhole = builder.compare('eq', builder.or(builder.or(a.outside, b.outside), c.outside), 0);
    const isUnseen = builder.compare('ne', builder.and(builder.and(a.outside, b.outside), c.outside), 0);
    const isEasy = this.#all(isWhole, x.isSmall, y.isSmall);
    const isKept = this.#all(builder.compare('ne', area, 0), builder.compare('ge', flags, 0), x.isSeen, y.isSeen);
    const isLeftOver = builder.select(isEasy, isKept, builder.not(isUnseen));
    const [outcome] = builder.if(
      this.#all(isEasy, isKept, x.isInOneTile, y.isInOneTile),
      [i32],
      () => {
        const head = [constant(u32, 0), x.start, y.start, x.end, y.end, flags, ...this.#names()];
        const edges = this.#edges(isClockwise, [x.start, y.start]);
        this.#store([...head, ...this.#planes(toB, toC, area), ...edges]);
        const tile = builder.add(builder.mul(y.tile, this.#word(SETUP_JOB.columns)), x.tile);
        return [builder.or(tile, builder.shl(builder.mul(x.quads, y.quads), OUTCOME.quadShift))];
      },
      () => [builder.select(isLeftOver, constant(i32, OUTCOME.leftOver), OUTCOME.dropped)],
    );
    builder.write(this.#memories[4], builder.mul(this.#invocation, 4), outcome);
  }

  #word(field: number): Value {
    return this.#job.read(i32, field);
  }

  #all(...conditions: Value[]): Value {
    return conditions.reduce((a, b) => this.#builder.and(a, b));
  }

  #side(from: Pair, to: Pair): Pair {
    return [this.#builder.sub(to[0], from[0]), this.#builder.sub(to[1], from[1])];
  }

  /** The pixels along one axis whose samples it may cover. */
  #span(axis: 0 | 1) {
    const builder = this.#builder;
    const places = this.#corners.map(({ place }) => place[axis]);
    const [least, greatest] = (['min', 'max'] as const).map((op) => places.reduce((a, b) => builder.apply(op, a, b)));
    const inset = this.#word(SETUP_JOB.sampleInset);
    const first = builder.shr(builder.add(least, builder.sub(inset, 1)), SUBPIXEL_SHIFT);
    const past = builder.shr(builder.sub(greatest, builder.sub(inset, SUBPIXELS - 1)), SUBPIXEL_SHIFT);
    const start = builder.apply('max', first, this.#word(SETUP_JOB.start + axis));
    const end = builder.apply('min', past, this.#word(SETUP_JOB.end + axis));
    const tile = builder.shr(start, TILE_SHIFT);
    return {
      start,
      end,
      tile,
      quads: builder.sub(builder.shr(builder.add(end, 1), 1), builder.shr(start, 1)),
      isSmall: builder.compare('lt', builder.sub(greatest, least), MOST_EXTENT),
      isSeen: builder.compare('lt', start, end),
      isInOneTile: builder.compare('eq', tile, builder.shr(builder.sub(end, 1), TILE_SHIFT)),
    };
  }

  /** The words from `index` to `originY`. */
  #names(): Value[] {
    const builder = this.#builder;
    const index = builder.add(this.#triangle, this.#job.read(u32, SETUP_JOB.firstIndex));
    const origin = this.#corners[0].place.map((at) => builder.shr(at, SUBPIXEL_SHIFT));
    return [index, ...this.#corners.map(({ offset }) => offset), ...origin];
  }

  #planes(toB: Pair, toC: Pair, area: Value): Value[] {
    const builder = this.#builder;
    const wide = (value: Value) => builder.convert(value, f64);
    const [bx, by, cx, cy] = [...toB, ...toC].map(wide);
    const scale = builder.div(constant(f64, SUBPIXELS), wide(area));
    const [toCentreX, toCentreY] = this.#corners[0].place.map((at) =>
      builder.mul(wide(builder.sub(constant(i32, SUBPIXELS / 2), builder.and(at, SUBPIXELS - 1))), 1 / SUBPIXELS),
    );
    const plane = ([value, atB, atC]: readonly Value[]): Value[] => {
      const [riseB, riseC] = [builder.sub(atB, value), builder.sub(atC, value)];
      const dx = builder.mul(builder.sub(builder.mul(riseB, cy), builder.mul(riseC, by)), scale);
      const dy = builder.mul(builder.sub(builder.mul(riseC, bx), builder.mul(riseB, cx)), scale);
      const centre = builder.add(builder.add(value, builder.mul(dx, toCentreX)), builder.mul(dy, toCentreY));
      return [centre, dx, dy].map((each) => builder.convert(each, f32));
    };
    const inverseWs = this.#corners.map(({ inverseW }) => wide(inverseW));
    const weights = [1, 2].map((own) => inverseWs.map((value, corner) => (corner === own ? value : constant(f64, 0))));
    return [this.#corners.map(({ depth }) => wide(depth)), inverseWs, ...weights].flatMap(plane);
  }

  #edges(isClockwise: Value, start: Pair): Value[] {
    const builder = this.#builder;
    const [a, b, c] = this.#corners.map(({ place }) => place);
    const either = (p: Pair, q: Pair): Pair => [
      builder.select(isClockwise, p[0], q[0]),
      builder.select(isClockwise, p[1], q[1]),
    ];
    const outline = [a, either(b, c), either(c, b), a];
    const [x, y] = start.map((at) => builder.shl(builder.and(at, -TILE_SIZE), SUBPIXEL_SHIFT));
    return [0, 1, 2].flatMap((edge) => {
      const [from, to] = [outline[edge], outline[edge + 1]];
      const [dx, dy] = [builder.sub(from[1], to[1]), builder.sub(to[0], from[0])];
      const [toX, toY] = this.#side(from, [x, y]);
      const isOpen = builder.shr(builder.add(builder.shl(dx, 1), builder.shr(dy, 31)), 31);
      const value = builder.add(builder.add(builder.mul(dx, toX), builder.mul(dy, toY)), isOpen);
      return [builder.shr(value, SUBPIXEL_SHIFT), dx, dy, builder.and(builder.shr(value, SUBPIXEL_SHIFT - 3), 7)];
    });
  }

  #store(words: readonly Value[]): void {
    const builder = this.#builder;
    const start = builder.mul(this.#invocation, 4 * primitiveSize(3));
    words.forEach((value, word) => builder.write(this.#memories[3], builder.add(start, 4 * word), value));
  }
}
