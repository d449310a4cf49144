/** Products of vectors and matrices, and the inverse. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT, lengthOf } from '../../../ir/ops/definition.ts';
import type { Type } from '../../../ir/types.ts';
import { matrix, scalarOf, vector } from '../../../ir/types.ts';
import { direct, onFloats } from './arithmetic.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';

function scale(emitter: Emitter, column: Value, factor: Value): Value {
  return emitter.mul(column, emitter.splat(factor, lengthOf(column.type)));
}

const outerProduct: ValueReader = (emitter, type) => {
  const [column, row] = emitter.values(FLOAT);
  if (row.type.kind !== 'vector') emitter.fail('an outer product takes two vectors');
  const columns = emitter.partsOf(row).map((factor) => scale(emitter, column, factor));
  return emitter.emit('construct', type, columns);
};

function determinant(emitter: Emitter, columns: readonly Value[][]): Value {
  const size = columns.length;
  if (size === 1) return columns[0][0];
  const scalar = scalarOf(columns[0][0].type);
  const vectors = columns.map((column) => emitter.emit('construct', vector(scalar, size), column));
  return emitter.emit('determinant', scalar, [emitter.emit('construct', matrix(scalar, size, size), vectors)]);
}

/** The transposed cofactors over the determinant. */
export function matrixInverse(emitter: Emitter, type: Type): Value {
  if (type.kind !== 'matrix' || type.count !== type.element.count) emitter.fail('only a square matrix has an inverse');
  const columns = emitter.partsOf(emitter.typed(0, type)).map((column) => emitter.partsOf(column));
  const cofactor = (column: number, row: number) => {
    const others = columns.toSpliced(column, 1).map((each) => each.toSpliced(row, 1));
    const minor = determinant(emitter, others);
    return (column + row) % 2 === 0 ? minor : emitter.apply('neg', minor);
  };
  const adjugate = columns.map((_, column) => columns.map((_, row) => cofactor(row, column)));
  const whole = columns[0]
    .map((value, row) => emitter.mul(value, adjugate[row][0]))
    .reduce((a, b) => emitter.add(a, b));
  const vectors = adjugate.map((column) => emitter.emit('construct', type.element, column));
  const reciprocal = emitter.div(emitter.operand(whole.type, 1), whole);
  return emitter.emit('matrixScale', type, [emitter.emit('construct', type, vectors), reciprocal]);
}

export const matrixReaders = (): ValueReaders => ({
  VectorTimesScalar: onFloats(scale),
  MatrixTimesScalar: direct('matrixScale'),
  VectorTimesMatrix: direct('matrixMul'),
  MatrixTimesVector: direct('matrixMul'),
  MatrixTimesMatrix: direct('matrixMul'),
  OuterProduct: outerProduct,
  Transpose: direct('transpose'),
});
