/** 4×4 matrices, which act on column vectors. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32, matrix as matrixType } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { construct, convert, IR_TYPES } from '../sockets.ts';
import { node } from './definition.ts';
import { divideOrZero } from './maths.ts';
import { scaled } from './vectors.ts';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const ONE_MATRIX = { matrix: ['matrix', IDENTITY] } as const;

const homogeneous = (builder: Builder, vector: Value, w: number) =>
  construct(builder, 'color', [...builder.partsOf(vector), constant(f32, w)]);

const withoutW = (builder: Builder, column: Value) => convert(builder, column, 'color', 'vector');

const applied = (builder: Builder, matrix: Value, vector: Value, w: number) =>
  builder.emit('matrixMul', IR_TYPES.color, [matrix, homogeneous(builder, vector, w)]);

function affine(builder: Builder, axes: readonly Value[], translation: Value): Value {
  const columns = axes.map((axis) => homogeneous(builder, axis, 0));
  return construct(builder, 'matrix', [...columns, homogeneous(builder, translation, 1)]);
}

/** The images of the three axes, after turns about x, then y, then z. */
function rotatedAxes(builder: Builder, angles: Value): Value[] {
  const [sinX, sinY, sinZ] = builder.partsOf(builder.apply('sin', angles));
  const [cosX, cosY, cosZ] = builder.partsOf(builder.apply('cos', angles));
  const vector = (...parts: Value[]) => construct(builder, 'vector', parts);
  const x = vector(builder.mul(cosZ, cosY), builder.mul(sinZ, cosY), builder.apply('neg', sinY));
  const y = vector(builder.apply('neg', sinZ), cosZ, constant(f32, 0));
  const z = vector(builder.mul(cosZ, sinY), builder.mul(sinZ, sinY), cosY);
  return [
    x,
    builder.add(scaled(builder, y, cosX), scaled(builder, z, sinX)),
    builder.sub(scaled(builder, z, cosX), scaled(builder, y, sinX)),
  ];
}

/** The adjugate over the determinant. */
function invert(builder: Builder, matrix: Value): Value {
  const elements = builder.partsOf(matrix).map((column) => builder.partsOf(column));
  const cofactor = (column: number, row: number) => {
    const rest = elements.toSpliced(column, 1).map((parts) => construct(builder, 'vector', parts.toSpliced(row, 1)));
    const minor = builder.emit('determinant', f32, [builder.emit('construct', matrixType(f32, 3, 3), rest)]);
    return (column + row) % 2 === 0 ? minor : builder.apply('neg', minor);
  };
  const adjugate = elements.map((parts, column) => parts.map((_, row) => cofactor(row, column)));
  const columns = adjugate.map((parts) => construct(builder, 'color', parts));
  const factor = divideOrZero(builder, constant(f32, 1), builder.emit('determinant', f32, [matrix]));
  return builder.emit('matrixScale', matrix.type, [construct(builder, 'matrix', columns), factor]);
}

export const transformNodes = () => ({
  transform: node({
    summary: 'The matrix that scales, then turns about x, y and z in that order, then translates',
    inputs: { translation: ['vector', 0], rotation: ['vector', 0], scale: ['vector', 1] },
    outputs: { value: 'matrix' },
    emit(builder, { translation, rotation, scale }) {
      const axes = rotatedAxes(builder, rotation).map((axis, at) => scaled(builder, axis, builder.extract(scale, at)));
      return affine(builder, axes, translation);
    },
  }),
  transformPoint: node({
    summary: 'matrix × (point, 1)',
    inputs: { ...ONE_MATRIX, point: ['vector', 0] },
    outputs: { value: 'vector' },
    emit: (builder, { matrix, point }) => withoutW(builder, applied(builder, matrix, point, 1)),
  }),
  transformDirection: node({
    summary: 'matrix × (direction, 0)',
    inputs: { ...ONE_MATRIX, direction: ['vector', 0] },
    outputs: { value: 'vector' },
    emit: (builder, { matrix, direction }) => withoutW(builder, applied(builder, matrix, direction, 0)),
  }),
  projectPoint: node({
    summary: 'matrix × (point, 1), divided by its fourth component',
    inputs: { ...ONE_MATRIX, point: ['vector', 0] },
    outputs: { value: 'vector' },
    emit(builder, { matrix, point }) {
      const product = applied(builder, matrix, point, 1);
      return builder.div(withoutW(builder, product), builder.splat(builder.extract(product, 3), 3));
    },
  }),
  matrixMultiply: node({
    summary: 'a × b, which applies b first',
    inputs: { a: ['matrix', IDENTITY], b: ['matrix', IDENTITY] },
    outputs: { value: 'matrix' },
    emit: (builder, { a, b }) => builder.apply('matrixMul', a, b),
  }),
  transpose: node({
    summary: 'Rows for columns',
    inputs: ONE_MATRIX,
    outputs: { value: 'matrix' },
    emit: (builder, { matrix }) => builder.apply('transpose', matrix),
  }),
  invert: node({
    summary: 'The inverse; zeros where the determinant is 0',
    inputs: ONE_MATRIX,
    outputs: { value: 'matrix' },
    emit: (builder, { matrix }) => invert(builder, matrix),
  }),
  determinant: node({
    summary: 'The determinant',
    inputs: ONE_MATRIX,
    outputs: { value: 'float' },
    emit: (builder, { matrix }) => builder.emit('determinant', f32, [matrix]),
  }),
  combineMatrix: node({
    summary: 'An affine matrix from its columns',
    inputs: {
      x: ['vector', [1, 0, 0]],
      y: ['vector', [0, 1, 0]],
      z: ['vector', [0, 0, 1]],
      translation: ['vector', 0],
    },
    outputs: { value: 'matrix' },
    emit: (builder, { x, y, z, translation }) => affine(builder, [x, y, z], translation),
  }),
  separateMatrix: node({
    summary: "A matrix's columns, without the last row",
    inputs: ONE_MATRIX,
    outputs: { x: 'vector', y: 'vector', z: 'vector', translation: 'vector' },
    emit: (builder, { matrix }) => builder.partsOf(matrix).map((column) => withoutW(builder, column)),
  }),
});
