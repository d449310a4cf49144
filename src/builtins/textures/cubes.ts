/** Sampling a cube, whose faces are +x, -x, +y, -y, +z and -z. A filter reaches across their edges. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { typesOf } from '../../ir/nodes.ts';
import { f32, u32 } from '../../ir/types.ts';
import { constant, Memory } from '../../ir/values.ts';
import { truncateInRange } from '../conversion.ts';
import type { Scalars } from '../expansion.ts';
import { clampToNumber, divideInto, float, smallToFloat, subtractFrom } from '../expansion.ts';
import type { Reach, Sampling } from './call.ts';
import { CUBE_FACES } from './call.ts';
import type { Footprint, Site } from './footprints.ts';
import { chosenLayer } from './footprints.ts';
import type { Level } from './levels.ts';
import { fromCentres, straddle } from './wrapping.ts';

/** What lies beyond an edge is a face in the low bits, and these. */
const FACE_BITS = 7;
/** The edge is a row of that face, and not a column. */
const ROW = 8;
/** It is the last such, and not the first. */
const LAST = 16;
/** The two faces count along it in opposite directions. */
const REVERSED = 32;

/** For each face: beyond its left, right, top and bottom. */
// prettier-ignore
const NEIGHBOURS = [
  4 | LAST, 5, 2 | LAST | REVERSED, 3 | LAST,
  5 | LAST, 4, 2, 3 | REVERSED,
  1 | ROW, 0 | ROW | REVERSED, 5 | ROW | REVERSED, 4 | ROW,
  1 | ROW | LAST | REVERSED, 0 | ROW | LAST, 4 | ROW | LAST, 5 | ROW | LAST | REVERSED,
  1 | LAST, 0, 2 | ROW | LAST, 3 | ROW,
  0 | LAST, 1, 2 | ROW | REVERSED, 3 | ROW | LAST | REVERSED,
];

/** By rows. */
// prettier-ignore
const CORNERS = [[0, 0], [1, 0], [0, 1], [1, 1]] as const;

/** One axis of the four texels around a point. */
interface Span {
  /** Two, which run from -1 to the face's size. */
  readonly indices: Scalars;
  readonly outside: Scalars;
  readonly weight: Value;
}

export class CubeSite implements Site {
  readonly #builder: Builder;
  readonly #texels: Memory;
  readonly #facesX: Value;
  readonly #facesY: Value;
  readonly #face: Value;
  readonly #firstLayer: Value;
  /** The reciprocal of the direction's greatest component, and the other two over that component. */
  readonly #reciprocal: Value;
  readonly #slopes: Scalars;
  /** On the face, from 0 to 1. */
  readonly #coordinates: Scalars;

  constructor(builder: Builder, sampling: Sampling) {
    const { coords } = sampling.operands;
    const [x, y, z] = coords.map((component) => builder.apply('abs', component));
    const avoidsZ = builder.compare('lt', z, builder.apply('max', x, y));
    const favoursX = builder.compare('gt', x, y);
    this.#builder = builder;
    this.#texels = sampling.texture.texels;
    this.#facesX = builder.and(avoidsZ, favoursX);
    this.#facesY = builder.and(avoidsZ, builder.not(favoursX));
    this.#firstLayer = builder.mul(chosenLayer(builder, sampling) ?? constant(u32, 0), CUBE_FACES);

    const [major, ...minors] = this.#sorted(coords);
    const axis = builder.select(this.#facesX, constant(u32, 0), builder.select(this.#facesY, constant(u32, 2), 4));
    this.#face = builder.add(axis, builder.shr(builder.bitcast(major, u32), 31));
    this.#reciprocal = divideInto(builder, 1, major);
    this.#slopes = minors.map((minor) => builder.mul(minor, this.#reciprocal));
    this.#coordinates = this.#orient(major);
  }

  project(step: Scalars): Scalars {
    const builder = this.#builder;
    const [major, ...minors] = this.#sorted(step);
    const scale = builder.mul(this.#reciprocal, 0.5);
    return minors.map((minor, axis) => builder.mul(builder.sub(minor, builder.mul(this.#slopes[axis], major)), scale));
  }

  footprint(level: Level, reach: Reach): Footprint {
    const builder = this.#builder;
    const size = smallToFloat(builder, level.extent(0));
    const positions = this.#coordinates.map((coordinate) => builder.mul(coordinate, size));
    if (reach === 'nearest') {
      const last = builder.sub(size, 1);
      const [x, y] = positions.map((position) =>
        truncateInRange(builder, clampToNumber(builder, position, 0, last), u32),
      );
      return { memory: this.#texels, offset: this.#offsetOf(level, this.#face, x, y) };
    }
    const [across, down] = positions.map((position) => this.#span(level, position, reach));
    const within = CORNERS.map(([x, y]) => this.#offsetOf(level, this.#face, across.indices[x], down.indices[y]));
    const usual = [...within, across.weight, across.weight, down.weight];
    const crosses = [...across.outside, ...down.outside].reduce((any, outside) => builder.or(any, outside));
    const results = builder.if(
      crosses,
      typesOf(usual),
      () => [...this.#offsetsOverEdges(level, across, down, within), ...weightsOverEdges(builder, across, down)],
      () => usual,
    );
    const texels = results.slice(0, 4).map((offset) => ({ memory: this.#texels, offset }));
    const [near, far] = [0, 1].map((y) => ({ near: texels[2 * y], far: texels[2 * y + 1], weight: results[4 + y] }));
    return { near, far, weight: results[6] };
  }

  /** The component that points at the face, then those along its rows and its columns. */
  #sorted([x, y, z]: Scalars): Value[] {
    const builder = this.#builder;
    return [
      builder.select(this.#facesX, x, builder.select(this.#facesY, y, z)),
      builder.select(this.#facesX, z, x),
      builder.select(this.#facesY, z, y),
    ];
  }

  #orient(major: Value): Value[] {
    const builder = this.#builder;
    const signed = builder.select(builder.compare('lt', major, 0), float(-0.5), 0.5);
    const scales = [
      builder.select(this.#facesY, signed, builder.select(this.#facesX, float(-0.5), 0.5)),
      builder.select(this.#facesY, float(0.5), builder.apply('neg', signed)),
    ];
    return this.#slopes.map((slope, axis) => builder.add(builder.mul(slope, scales[axis]), 0.5));
  }

  #span(level: Level, position: Value, reach: 'linear' | Value): Span {
    const builder = this.#builder;
    const size = level.extent(0);
    // It stops short of the edge, which belongs to no texel.
    const inside = clampToNumber(builder, position, 0, builder.mul(smallToFloat(builder, size), 1 - 2 ** -23));
    const { first, weight } = straddle(builder, fromCentres(builder, inside, reach));
    const index = builder.bitcast(first, u32);
    const indices = [index, builder.add(index, 1)];
    return { indices, outside: indices.map((each) => builder.compare('ge', each, size)), weight };
  }

  #offsetOf(level: Level, face: Value, x: Value, y: Value): Value {
    const builder = this.#builder;
    const image = level.layerOffset(builder.add(face, this.#firstLayer));
    return builder.add(level.columnOffset(x), builder.add(level.rowOffset(y), image));
  }

  /** The texel that is missing at a corner of the cube stands for its neighbour in the same column. */
  #offsetsOverEdges(level: Level, across: Span, down: Span, within: Scalars): Value[] {
    const builder = this.#builder;
    const beside = this.#beyond(level, 0, across, down);
    const aboveOrBelow = this.#beyond(level, 1, down, across);
    return CORNERS.map(([x, y], corner) =>
      builder.select(across.outside[x], beside[y], builder.select(down.outside[y], aboveOrBelow[x], within[corner])),
    );
  }

  /** The offsets of the two texels beyond the edge that `crossing` leaves by. */
  #beyond(level: Level, axis: number, crossing: Span, along: Span): Value[] {
    const builder = this.#builder;
    const side = builder.select(crossing.outside[0], constant(u32, 2 * axis), 2 * axis + 1);
    const entry = builder.read(u32, neighbourTable(), builder.mul(builder.add(builder.mul(this.#face, 4), side), 4));
    const has = (flag: number) => builder.compare('eq', builder.and(entry, flag), flag);
    const last = builder.sub(level.extent(0), 1);
    const edge = builder.select(has(LAST), last, 0);
    const inside = [builder.select(along.outside[0], along.indices[1], along.indices[0])];
    inside.push(builder.apply('min', along.indices[1], last));
    return inside.map((index) => {
      const turned = builder.select(has(REVERSED), builder.sub(last, index), index);
      const [x, y] = [builder.select(has(ROW), turned, edge), builder.select(has(ROW), edge, turned)];
      return this.#offsetOf(level, builder.and(entry, FACE_BITS), x, y);
    });
  }
}

let neighbours: Memory | undefined;

function neighbourTable(): Memory {
  if (neighbours) return neighbours;
  neighbours = new Memory('constant', 'the neighbours of faces', 4 * NEIGHBOURS.length);
  neighbours.data = new Uint8Array(Uint32Array.from(NEIGHBOURS).buffer);
  return neighbours;
}

/**
 * The weights along the upper row, along the lower row, and between the rows. Only three texels meet at a corner of
 * the cube, so they share the weight of the fourth.
 */
function weightsOverEdges(builder: Builder, across: Span, down: Span): Value[] {
  const [columns, rows] = [across, down].map(({ weight }) => [subtractFrom(builder, 1, weight), weight]);
  const plain = CORNERS.map(([x, y]) => builder.mul(columns[x], rows[y]));
  const missing = CORNERS.map(([x, y]) => builder.and(across.outside[x], down.outside[y]));
  const spare = plain.reduce((found, weight, corner) => builder.select(missing[corner], weight, found), float(0));
  const third = builder.mul(spare, 1 / 3);
  const shared = plain.map((weight, corner) => builder.select(missing[corner], float(0), builder.add(weight, third)));
  const totals = [0, 2].map((first) => builder.add(shared[first], shared[first + 1]));
  const leastTotal = builder.operand(f32, 2 ** -126);
  return [
    ...totals.map((total, y) => builder.div(shared[2 * y + 1], builder.apply('max', total, leastTotal))),
    totals[1],
  ];
}
