import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { partCount } from '../ir/types.ts';
import type { Scalars } from './expansion.ts';
import { sumOfProducts } from './geometry.ts';

function columnsOf(matrix: Scalars, rowCount: number): Value[][] {
  const count = matrix.length / rowCount;
  return Array.from({ length: count }, (_, column) => matrix.slice(column * rowCount, (column + 1) * rowCount));
}

function rowsOf(matrix: Scalars, columnCount: number): Value[][] {
  const columns = columnsOf(matrix, matrix.length / columnCount);
  return columns[0].map((_, row) => columns.map((column) => column[row]));
}

export function transpose(_: Builder, [matrix]: readonly Scalars[], __: ScalarType, [type]: readonly Type[]): Value[] {
  return rowsOf(matrix, partCount(type)).flat();
}

/** A vector is one row on the left, and one column on the right. */
export function product(builder: Builder, [a, b]: readonly Scalars[], _: ScalarType, [left]: readonly Type[]): Value[] {
  const inner = partCount(left);
  const rows = rowsOf(a, inner);
  return columnsOf(b, inner).flatMap((column) => rows.map((row) => sumOfProducts(builder, row, column)));
}

/** By cofactors, from the last column to the first. Minors that several cofactors share are worked out once. */
export function determinant(builder: Builder, [matrix]: readonly Scalars[]): Value[] {
  const size = Math.sqrt(matrix.length);
  const columns = columnsOf(matrix, size);
  const minors = new Map<string, Value>();

  /** The determinant of these rows of as many of the last columns. */
  function minor(rows: readonly number[]): Value {
    const column = columns[size - rows.length];
    if (rows.length === 1) return column[rows[0]];
    const known = minors.get(rows.join());
    if (known) return known;
    const terms = rows.map((row) => builder.mul(column[row], minor(rows.filter((other) => other !== row))));
    const sum = terms.reduce((total, term, index) => builder.apply(index % 2 === 0 ? 'add' : 'sub', total, term));
    minors.set(rows.join(), sum);
    return sum;
  }

  return [minor(columns.map((_, row) => row))];
}
