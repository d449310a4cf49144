/** A primitive's depth and varyings, at any point of a pixel. */
import type { Builder } from '../../../ir/builder.ts';
import type { StageVariable } from '../../../ir/module.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { ScalarType, Type } from '../../../ir/types.ts';
import { f32, i32, scalarOf, u32 } from '../../../ir/types.ts';
import { scalarTypes } from '../../../passes/lower/places.ts';
import { PLANE, placesOf, PRIMITIVE, VERTEX } from '../records.ts';
import type { Point } from './coverage.ts';
import type { TilePlan } from './plan.ts';
import { WordRecord } from './record.ts';

const PLANE_NAMES = ['depth', 'inverseW', 'second', 'third'] as const;
type PlaneName = (typeof PLANE_NAMES)[number];

/** The value of each plane at some point. */
export type Planes = Readonly<Record<PlaneName, Value>>;

interface Varying {
  readonly type: ScalarType;
  /** At the first vertex. */
  readonly first: Value;
  /** What the second and the third vertex have more. A flat one has neither. */
  readonly differences: readonly Value[];
}

/** The type in which a word holds a scalar of a stage's interface. */
export function wordTypeOf(type: Type): ScalarType {
  const { family } = scalarOf(type);
  return family === 'float' ? f32 : family === 'signed' ? i32 : u32;
}

/** It reads all that it may need when it is made, outside the loops over pixels. What is never used is dead code. */
export class Interpolation {
  readonly #builder: Builder;
  readonly #fuses: boolean;
  readonly #origin: Point;
  readonly #value: Planes;
  readonly #dx: Planes;
  readonly #dy: Planes;
  /** Of the second and the third vertex. */
  readonly #ws: readonly Value[];
  readonly #varyings = new Map<StageVariable, Varying[]>();

  constructor(builder: Builder, plan: TilePlan, primitive: WordRecord, vertexMemory: Value) {
    const { entryPoint, layout } = plan;
    this.#builder = builder;
    this.#fuses = plan.fusesPlanes;
    this.#origin = { x: primitive.read(i32, PRIMITIVE.originX), y: primitive.read(i32, PRIMITIVE.originY) };
    [this.#value, this.#dx, this.#dy] = [PLANE.value, PLANE.dx, PLANE.dy].map((word) =>
      eachPlane((name) => primitive.read(f32, PRIMITIVE[name] + word)),
    );
    const [provoking, ...others] = [0, 1, 2].map(
      (vertex) => new WordRecord(builder, vertexMemory, primitive.read(u32, PRIMITIVE.vertices + vertex)),
    );
    this.#ws = others.map((vertex) => vertex.read(f32, VERTEX.w));
    for (const input of entryPoint.inputs) {
      const types = scalarTypes(input.type).map(scalarOf);
      const varyings = placesOf(input).map((place, index) => {
        const [type, word] = [types[index], layout.words.get(place) as number];
        const first = provoking.read(wordTypeOf(type), word);
        const blended = input.interpolation?.type === 'flat' || type.family !== 'float' ? [] : others;
        return { type, first, differences: blended.map((vertex) => builder.sub(vertex.read(f32, word), first)) };
      });
      this.#varyings.set(input, varyings);
    }
  }

  /**
   * For a row of blocks: what gives the planes at the centres of a block's pixels. Each value is made from the pixel's
   * own coordinates, so it is the same whatever the block. `lane` is in `f32`.
   */
  alongRow(y: Value, lane: Point): (x: Value) => Planes {
    const builder = this.#builder;
    const distance = (block: Value, axis: keyof Point) =>
      builder.add(builder.convert(builder.sub(builder.bitcast(block, i32), this.#origin[axis]), f32), lane[axis]);
    const row = this.#advance(this.#value, this.#dy, distance(y, 'y'));
    return (x) => this.#advance(row, this.#dx, distance(x, 'x'));
  }

  /** `offset` is in pixels. */
  moved(planes: Planes, offset: Point): Planes {
    const builder = this.#builder;
    const alongX = eachPlane((name) => builder.mul(this.#dx[name], offset.x));
    const change = this.#advance(alongX, this.#dy, offset.y);
    return eachPlane((name) => builder.add(planes[name], change[name]));
  }

  valueOf(input: StageVariable, { inverseW, second, third }: Planes): Value[] {
    const builder = this.#builder;
    const w = builder.div(builder.operand(f32, 1), inverseW);
    const factors = input.interpolation?.type === 'linear' ? this.#ws : [w, w];
    const weights = [second, third].map((plane, vertex) => builder.mul(plane, factors[vertex]));
    return (this.#varyings.get(input) as Varying[]).map(({ type, first, differences }) => {
      const terms = differences.map((difference, vertex) => builder.mul(weights[vertex], difference));
      return builder.convert(
        terms.reduce((sum, term) => builder.add(term, sum), first),
        type,
      );
    });
  }

  #advance(planes: Planes, slopes: Planes, distance: Value): Planes {
    const builder = this.#builder;
    if (this.#fuses) return eachPlane((name) => builder.apply('fma', distance, slopes[name], planes[name]));
    return eachPlane((name) => builder.add(builder.mul(distance, slopes[name]), planes[name]));
  }
}

function eachPlane(make: (name: PlaneName) => Value): Planes {
  return Object.fromEntries(PLANE_NAMES.map((name) => [name, make(name)])) as Planes;
}
