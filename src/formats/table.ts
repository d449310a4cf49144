/**
 * How a buffer's type holds a table: each element of an array is a row, and each scalar in it a column, in the order
 * that JSON has. The array may be a struct's only member. Any other type is one row.
 */
import type { HeddleError } from '../base/diagnostics.ts';
import type { Layout } from '../ir/layout.ts';
import { runtimeArrayOf } from '../ir/layout.ts';
import type { ScalarType } from '../ir/types.ts';
import { partCount, typeName } from '../ir/types.ts';
import { byteLengthFor, runtimeLength } from '../values/index.ts';
import { dataError } from './errors.ts';

/** A binding is smaller than this. */
export const BYTE_LIMIT = 2 ** 31;
const MOST_COLUMNS = 2 ** 20;

export interface Column {
  /** From the row, such as `position.x` or `[2]`. Empty where the row is a scalar. */
  readonly path: string;
  readonly offset: number;
  readonly type: ScalarType;
}

export interface Table {
  readonly name: string;
  readonly layout: Layout;
  readonly row: Layout;
  readonly columns: readonly Column[];
  readonly start: number;
  readonly stride: number;
  readonly isArray: boolean;
  /** `undefined` where the data decides. */
  readonly rowCount: number | undefined;
}

/** A buffer, and the lengths of the axes that its file had. */
export interface TableData {
  readonly bytes: Uint8Array;
  readonly shape: readonly number[];
}

export const product = (lengths: readonly number[]): number => lengths.reduce((all, length) => all * length, 1);

export function describeTable({ name, layout }: Pick<Table, 'name' | 'layout'>): string {
  return `'${name}', of type ${typeName(layout.type)},`;
}

export function tableOf(layout: Layout, name: string): Table {
  const only = layout.kind === 'struct' && layout.members.length === 1 ? layout.members[0] : { offset: 0, layout };
  const array = only.layout.kind === 'sequence' && only.layout.type.kind === 'array' ? only.layout : undefined;
  const fault = (reason: string): HeddleError =>
    dataError(`${describeTable({ name, layout })} is not a table, since ${reason}: use a .json or .bin file`);
  if (!array && runtimeArrayOf(layout)) throw fault('it has other members beside its runtime-sized array');
  const row = array?.element ?? layout;
  const width = scalarCount(row);
  if (width < 1 || width > MOST_COLUMNS) throw fault(`a row would have ${width} columns`);
  const count = array ? array.type.count : 1;
  return {
    name,
    layout,
    row,
    columns: columnsOf(row, '', 0),
    start: array ? only.offset : 0,
    stride: array?.stride ?? layout.size,
    isArray: array !== undefined,
    rowCount: typeof count === 'number' ? count : undefined,
  };
}

function scalarCount(layout: Layout): number {
  if (layout.kind === 'scalar') return 1;
  if (layout.kind === 'sequence') return partCount(layout.type) * scalarCount(layout.element);
  return layout.members.reduce((sum, member) => sum + scalarCount(member.layout), 0);
}

export const memberPath = (path: string, name: string): string => (path === '' ? name : `${path}.${name}`);

function columnsOf(layout: Layout, path: string, offset: number): Column[] {
  if (layout.kind === 'scalar') return [{ path, offset, type: layout.type }];
  if (layout.kind === 'struct')
    return layout.members.flatMap((part) => columnsOf(part.layout, memberPath(path, part.name), offset + part.offset));
  const length = partCount(layout.type);
  const hasLetters = layout.type.kind === 'vector' && length <= 4;
  return Array.from({ length }, (_, index) => {
    const part = hasLetters ? memberPath(path, 'xyzw'[index]) : `${path}[${index}]`;
    return columnsOf(layout.element, part, offset + index * layout.stride);
  }).flat();
}

export type Leaf = Exclude<Layout, { kind: 'sequence' }>;

/** The lengths of the arrays, matrices and vectors that a layout begins with, and the scalar or struct within them. */
export function axesOf(layout: Layout): { axes: number[]; leaf: Leaf } {
  if (layout.kind !== 'sequence') return { axes: [], leaf: layout };
  const { axes, leaf } = axesOf(layout.element);
  return { axes: [partCount(layout.type), ...axes], leaf };
}

export function hasMembers({ row }: Table): boolean {
  return axesOf(row).leaf.kind === 'struct';
}

export function rowsIn({ layout, rowCount }: Table, bytes: Uint8Array): number {
  return rowCount ?? runtimeLength(layout, bytes.length);
}

/** How many values one step along each axis passes over, and then how many there are in all. */
const spansOf = (shape: readonly number[]): number[] => [1, ...shape.map((_, axis) => product(shape.slice(axis)))];

/**
 * How many rows a grid of values makes. Its last axes must be those of a row, though neighbours may be merged, so that
 * a transposed grid is refused. One flat list will do where there is no doubt about padding.
 */
export function rowsOfShape(table: Table, shape: readonly number[], origin: string): number {
  const { row, columns, stride, rowCount } = table;
  const [total, width] = [product(shape), columns.length];
  const { axes, leaf } = axesOf(row);
  const rowShape = leaf.kind === 'struct' ? [...axes, scalarCount(leaf)] : axes;
  const [spans, allowed] = [spansOf(shape), spansOf(rowShape)];
  const isFlat = spans.every((span) => span === 1 || span === total);
  const isUnpadded = leaf.kind === 'scalar' && width * leaf.size === stride;
  const fits =
    isFlat && (isUnpadded || rowCount !== undefined)
      ? total % width === 0
      : spans.includes(width) && spans.every((span) => span > width || allowed.includes(span));
  if (fits || total === 0) return total / width;
  const needed = `${rowShape.join(' × ') || 1} for each ${typeName(row.type)}`;
  throw dataError(`${origin} has ${shape.join(' × ') || 1} values, but ${describeTable(table)} needs ${needed}`);
}

export function allocateRows(table: Table, rows: number, origin: string): Uint8Array {
  const { layout, rowCount = rows, columns } = table;
  if (rows === 0) throw dataError(`${origin} has no values`);
  if (rows !== rowCount) {
    const [given, needed] = [rows * columns.length, rowCount * columns.length];
    throw dataError(`${origin} has ${given} values, but ${describeTable(table)} needs ${needed}`);
  }
  const byteLength = byteLengthFor(layout, rows);
  if (byteLength >= BYTE_LIMIT) throw dataError(`${origin} would take 2 GiB or more, which is too large`);
  return new Uint8Array(byteLength);
}
