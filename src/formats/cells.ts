/** One value of a table, on its way into a buffer. */
import type { Bits } from '../ir/bits.ts';
import type { ScalarType } from '../ir/types.ts';
import { scalarBits } from '../values/index.ts';
import type { Table } from './table.ts';

/** `undefined` if the type cannot hold it. Floats are rounded, but not an integer that even an `f64` would change. */
export function cellBits(type: ScalarType, value: number | bigint): Bits | undefined {
  if (typeof value === 'number') {
    const isWide = type.bits === 64 && type.family !== 'float' && Number.isInteger(value);
    return scalarBits(type, isWide ? BigInt(value) : value);
  }
  const rounded = Number(value);
  if (Number.isFinite(rounded) && BigInt(rounded) === value) return cellBits(type, rounded);
  return type.family === 'float' ? undefined : scalarBits(type, value);
}

/** Says that the table's scalar number `index` cannot hold a value. */
export function misfit({ name, columns, isArray }: Table, index: number, value: string): string {
  const { path, type } = columns[index % columns.length];
  const row = isArray ? `[${Math.floor(index / columns.length)}]` : '';
  const place = `${name}${row}${/^[^[]/.test(path) ? '.' : ''}${path}`;
  return `'${place}', of type ${type.name}, cannot hold ${value}; change the value or the type`;
}
