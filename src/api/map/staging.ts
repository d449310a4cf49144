/** Packed copies, in the heap, of just the selected elements of a column. */
import { hasPadding } from '../../compiler/map-layouts.ts';
import type { HeapRange } from '../../runtime/index.ts';
import { heap } from '../../runtime/index.ts';
import type { Column } from './columns.ts';
import { checkAttached, isNarrow } from './columns.ts';
import type { Selection } from './selection.ts';

type Units = Int32Array | Uint8Array;

/** A column and its copy in the widest units that suit both. */
interface Transfer {
  readonly spread: Units;
  readonly packed: Units;
  readonly width: number;
  readonly stride: number;
}

export class StagedColumn implements HeapRange {
  readonly address: number;
  readonly byteLength: number;
  readonly #column: Column;
  readonly #selection: Selection;

  /** An output is filled too if the code will leave gaps in it. */
  constructor(column: Column, selection: Selection) {
    this.#column = column;
    this.#selection = selection;
    this.byteLength = selection.count * column.layout.size;
    this.address = heap.allocateUncleared(this.byteLength);
    if (!column.writes || hasPadding(column.layout)) gather(this.#transfer(), selection);
  }

  writeBack(): void {
    if (!this.#column.writes) return;
    checkAttached(this.#column);
    scatter(this.#transfer(), this.#selection);
  }

  free(): void {
    heap.free(this.address);
  }

  #transfer(): Transfer {
    const { bytes, size, stride } = this.#column;
    const copy = heap.view(this.address, this.byteLength);
    if (isNarrow(this.#column)) return { spread: bytes, packed: wordsOf(copy), width: size, stride };
    if ((bytes.byteOffset | size | stride) % 4 !== 0) return { spread: bytes, packed: copy, width: size, stride };
    return { spread: wordsOf(bytes), packed: wordsOf(copy), width: size / 4, stride: stride / 4 };
  }
}

function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length / 4);
}

function gather({ spread, packed, width, stride }: Transfer, { count, first, list }: Selection): void {
  if (!list && width === stride) return packed.set(spread.subarray(first * width, (first + count) * width));
  for (let position = 0, to = 0; position < count; position++) {
    const from = (list ? list[position] : first + position) * stride;
    for (let unit = 0; unit < width; unit++) packed[to++] = spread[from + unit];
  }
}

function scatter({ spread, packed, width, stride }: Transfer, { count, first, list }: Selection): void {
  if (!list && width === stride) return spread.set(packed, first * width);
  for (let position = 0, from = 0; position < count; position++) {
    const to = (list ? list[position] : first + position) * stride;
    for (let unit = 0; unit < width; unit++) spread[to + unit] = packed[from++];
  }
}
