import type { Table } from '../../src/formats/table.ts';
import { rowsIn, tableOf } from '../../src/formats/table.ts';
import type { Layout } from '../../src/ir/layout.ts';
import { hasArray } from './defaults.ts';

export interface PlacedTable extends Table {
  readonly rows: number;
  readonly view: DataView;
}

/** A buffer as one table, or as one for each member of a struct that holds arrays. */
export function tablesIn(name: string, layout: Layout, bytes: Uint8Array): PlacedTable[] {
  if (layout.kind === 'struct' && hasArray(layout))
    return layout.members.flatMap((part) => tablesIn(`${name}.${part.name}`, part.layout, bytes.subarray(part.offset)));
  const table = tableOf(layout, name);
  return [{ ...table, rows: rowsIn(table, bytes), view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) }];
}
