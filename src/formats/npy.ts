/** Buffers as NumPy's `.npy` arrays. A struct is a structured array, whose fields match its members by name. */
import type { Bits } from '../ir/bits.ts';
import { dataViewOf, decodeFloat, readBits, wrap, writeBits } from '../ir/bits.ts';
import { bool } from '../ir/types.ts';
import { cellBits, misfit } from './cells.ts';
import { matchColumns } from './column-names.ts';
import { dataError } from './errors.ts';
import type { Field, NpyHeader } from './npy-header.ts';
import { readNpyHeader, storedSize, writeNpyHeader } from './npy-header.ts';
import type { Table, TableData } from './table.ts';
import { allocateRows, axesOf, product, rowsIn, rowsOfShape } from './table.ts';

export function decodeNpy(table: Table, file: Uint8Array, origin: string): TableData {
  const header = readNpyHeader(file, origin);
  const { fields, shape } = chooseFields(table, header, origin);
  const rows = rowsOfShape(table, shape, origin);
  const bytes = allocateRows(table, rows, origin);
  const [source, target] = [dataViewOf(file), new DataView(bytes.buffer)];
  const { columns, start, stride } = table;
  const itemOffset = itemOffsets(header);
  for (let index = 0; index < rows * columns.length; index++) {
    const [field, { type, offset }] = [fields[index % fields.length], columns[index % columns.length]];
    let bits: Bits | undefined = readField(source, itemOffset(Math.floor(index / fields.length)), field);
    if (field.type !== type) {
      const value: number | bigint = field.type.family === 'float' ? decodeFloat(field.type, bits) : bits;
      bits = cellBits(type, value);
      if (bits === undefined) throw dataError(`${origin}: ${misfit(table, index, String(value))}`);
    }
    writeBits(target, start + Math.floor(index / columns.length) * stride + offset, type, bits);
  }
  return { bytes, shape: header.shape };
}

/** The fields to take from each item, in order, and the shape that they make. */
function chooseFields(table: Table, header: NpyHeader, origin: string): Pick<NpyHeader, 'fields' | 'shape'> {
  if (!header.isStructured) return header;
  const { leaf } = axesOf(table.row);
  // The axes of an array of structs are among the file's own.
  const item = leaf.kind === 'struct' && leaf !== table.row ? { ...table, columns: leafColumns(table) } : table;
  const names = header.fields.map(({ path }) => path);
  const fields = matchColumns(item, names, origin).map((position) => header.fields[position]);
  return { fields, shape: [...header.shape, fields.length] };
}

function leafColumns({ row, columns }: Table): Table['columns'] {
  const first = columns.slice(0, columns.length / product(axesOf(row).axes));
  return first.map((column) => ({ ...column, path: column.path.replace(/^(\[0\])+\./, '') }));
}

/** Where each item lies, counting with the last axis fastest. In Fortran order, the file has the first axis fastest. */
function itemOffsets({ shape, isFortran, itemSize, dataStart }: NpyHeader): (item: number) => number {
  if (!isFortran) return (item) => dataStart + item * itemSize;
  return (item) => {
    let [position, rest] = [0, item];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      position = position * shape[axis] + (rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    return dataStart + position * itemSize;
  };
}

function readField(view: DataView, item: number, { offset, type, isBigEndian }: Field): Bits {
  const at = item + offset;
  if (type === bool) return view.getUint8(at) === 0 ? 0 : 1;
  if (!isBigEndian || type.bits === 8) return readBits(view, at, type);
  return wrap(
    type,
    type.bits === 64 ? view.getBigUint64(at) : type.bits === 32 ? view.getUint32(at) : view.getUint16(at),
  );
}

/** `outer` arranges the rows, as for a picture. */
export function encodeNpy(table: Table, bytes: Uint8Array, outer?: readonly number[]): Uint8Array {
  const { columns, start, stride } = table;
  const rows = rowsIn(table, bytes);
  const header = writeNpyHeader(outer ?? (table.isArray ? [rows] : []), table.row);
  const rowSize = columns.reduce((sum, { type }) => sum + storedSize(type), 0);
  const file = new Uint8Array(header.length + rows * rowSize);
  file.set(header);
  const [source, target] = [dataViewOf(bytes), new DataView(file.buffer)];
  let end = header.length;
  for (let row = 0; row < rows; row++) {
    for (const { type, offset } of columns) {
      const bits = readBits(source, start + row * stride + offset, type);
      if (type === bool) file[end] = bits === 0 ? 0 : 1;
      else writeBits(target, end, type, bits);
      end += storedSize(type);
    }
  }
  return file;
}
