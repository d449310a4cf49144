/** Vectors as wholes, and their components. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32, partCount } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { construct } from '../sockets.ts';
import { node } from './definition.ts';
import { divideOrZero } from './maths.ts';

const ONE_VECTOR = { x: ['vector', 0] } as const;
const TWO_VECTORS = { a: ['vector', 0], b: ['vector', 0] } as const;

const dot = (builder: Builder, a: Value, b: Value) => builder.emit('dot', f32, [a, b]);

export const scaled = (builder: Builder, vector: Value, factor: Value) =>
  builder.mul(vector, builder.splat(factor, partCount(vector.type)));

function normalize(builder: Builder, vector: Value): Value {
  return scaled(builder, vector, divideOrZero(builder, constant(f32, 1), builder.emit('length', f32, [vector])));
}

/** Rodrigues' formula. */
function rotate(builder: Builder, vector: Value, axis: Value, turn: Value): Value {
  const angle = builder.select(builder.compare('ne', dot(builder, axis, axis), 0), turn, 0);
  const unit = normalize(builder, axis);
  const along = scaled(builder, unit, dot(builder, unit, vector));
  const kept = scaled(builder, builder.sub(vector, along), builder.apply('cos', angle));
  const turned = scaled(builder, builder.apply('cross', unit, vector), builder.apply('sin', angle));
  return builder.add(along, builder.add(kept, turned));
}

export const vectorNodes = () => ({
  dot: node({
    summary: 'The dot product',
    inputs: TWO_VECTORS,
    outputs: { value: 'float' },
    emit: (builder, { a, b }) => dot(builder, a, b),
  }),
  cross: node({
    summary: 'The cross product',
    inputs: TWO_VECTORS,
    outputs: { value: 'vector' },
    emit: (builder, { a, b }) => builder.apply('cross', a, b),
  }),
  distance: node({
    summary: 'The length of a − b',
    inputs: TWO_VECTORS,
    outputs: { value: 'float' },
    emit: (builder, { a, b }) => builder.emit('distance', f32, [a, b]),
  }),
  length: node({
    summary: 'The length',
    inputs: ONE_VECTOR,
    outputs: { value: 'float' },
    emit: (builder, { x }) => builder.emit('length', f32, [x]),
  }),
  normalize: node({
    summary: 'The same direction with length 1; zero stays zero',
    inputs: ONE_VECTOR,
    outputs: { value: 'vector' },
    emit: (builder, { x }) => normalize(builder, x),
  }),
  project: node({
    summary: 'The part of a that lies along b',
    inputs: TWO_VECTORS,
    outputs: { value: 'vector' },
    emit: (builder, { a, b }) => scaled(builder, b, divideOrZero(builder, dot(builder, a, b), dot(builder, b, b))),
  }),
  reflect: node({
    summary: 'Mirrors x in the plane with this normal, of any length',
    inputs: { ...ONE_VECTOR, normal: ['vector', [0, 0, 1]] },
    outputs: { value: 'vector' },
    emit: (builder, { x, normal }) => builder.apply('reflect', x, normalize(builder, normal)),
  }),
  rotate: node({
    summary: 'Turns x anticlockwise about an axis of any length; a zero axis leaves it alone',
    inputs: { ...ONE_VECTOR, axis: ['vector', [0, 0, 1]], angle: ['float', 0] },
    outputs: { value: 'vector' },
    emit: (builder, { x, axis, angle }) => rotate(builder, x, axis, angle),
  }),
  combineVector: node({
    summary: 'A vector from its components',
    inputs: { x: ['float', 0], y: ['float', 0], z: ['float', 0] },
    outputs: { value: 'vector' },
    emit: (builder, { x, y, z }) => construct(builder, 'vector', [x, y, z]),
  }),
  separateVector: node({
    summary: "A vector's components",
    inputs: { vector: ['vector', 0] },
    outputs: { x: 'float', y: 'float', z: 'float' },
    emit: (builder, { vector }) => builder.partsOf(vector),
  }),
});
