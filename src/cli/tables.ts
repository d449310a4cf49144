/** CSV and `.npy` files. */
import { createRequire } from 'node:module';
import type { CsvLibrary } from '../formats/csv-rows.ts';
import { decodeCsv, encodeCsv } from '../formats/csv.ts';
import { decodeNpy, encodeNpy } from '../formats/npy.ts';
import type { TableData } from '../formats/table.ts';
import { product, tableOf } from '../formats/table.ts';
import type { Layout } from '../ir/layout.ts';
import type { BoundBuffer, DataFile, DataSource } from './data.ts';
import { readBytes } from './files.ts';

const csvLibrary = (): CsvLibrary => createRequire(import.meta.url)('papaparse') as CsvLibrary;

export function isTableFile(source: DataSource): source is DataFile & { readonly kind: 'csv' | 'npy' } {
  return source.kind === 'csv' || source.kind === 'npy';
}

export function readTable(name: string, layout: Layout, { kind, path }: DataFile): TableData {
  const [table, file] = [tableOf(layout, name), readBytes(path)];
  return kind === 'csv' ? decodeCsv(csvLibrary(), table, file, path) : decodeNpy(table, file, path);
}

export function tableEncoder(
  { name, layout, bytes, shape }: BoundBuffer,
  { kind }: DataFile,
): () => string | Uint8Array {
  const table = tableOf(layout, name);
  if (kind === 'npy') return () => encodeNpy(table, bytes, shape);
  return () => encodeCsv(csvLibrary(), table, bytes, shape && product(shape.slice(1)));
}
