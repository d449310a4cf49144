/**
 * From operands to the buffers of one dispatch.
 *
 * Columns that interleave, or that are the very same, become one buffer of records. An invocation touches only its own
 * record and loads before it stores, so that is safe in place. A column that shares memory with something written in
 * any other way is staged, which keeps every input as it was.
 */
import { hasPadding } from '../../compiler/map-layouts.ts';
import type { BufferShape, Field } from '../../compiler/map-pipeline.ts';
import { roundUp } from '../../ir/layout.ts';
import type { Binding } from '../../runtime/index.ts';
import { heap, overlap } from '../../runtime/index.ts';
import type { Column } from './columns.ts';
import { isNarrow } from './columns.ts';
import type { Operand, Single } from './operands.ts';
import type { Selection } from './selection.ts';
import { StagedColumn } from './staging.ts';

/** Bytes that the dispatch works on where they are. */
export interface Claim {
  readonly bytes: Uint8Array;
  readonly writes: boolean;
}

/** Columns within one record, by rising offset. */
type Group = readonly Column[];

/** Up to this share of the elements, picking them out is cheaper than copying all. */
const SPARSE_SHARE = 0.25;

export function conflicts(a: Claim, b: Claim): boolean {
  return (a.writes || b.writes) && overlap(a.bytes, b.bytes);
}

export class MapBuffers {
  readonly shapes: BufferShape[] = [];
  readonly bindings: Binding[] = [];
  /** The buffers that need not be copied in. */
  readonly overwritten: number[] = [];
  readonly #selection: Selection;
  readonly #fields = new Map<Operand, Field>();
  readonly #staged: StagedColumn[] = [];

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  /** Gives the field of each operand. `copies` says that arrays outside the heap may be copied whole. */
  place(operands: readonly Operand[], others: readonly Claim[], copies: boolean): Field[] {
    const { count, span } = this.#selection;
    const columns = operands.filter((operand) => operand.kind === 'column');
    const claims = [...others];
    const picksOut = copies && count <= span * SPARSE_SHARE;
    for (const group of groupsOf(columns)) {
      const claim = this.#claimOf(group);
      const isPickedOut = picksOut && !heap.owns(claim.bytes.buffer);
      if (isPickedOut || !isAddressable(group, claim) || claims.some((other) => conflicts(claim, other))) {
        for (const column of group) this.#stage(column);
      } else {
        claims.push(claim);
        this.#bind(group, claim);
      }
    }
    this.#addSingles(operands.filter((operand) => operand.kind === 'single'));
    return operands.map((operand) => this.#fields.get(operand) as Field);
  }

  writeBack(): void {
    for (const staged of this.#staged) staged.writeBack();
  }

  free(): void {
    for (const staged of this.#staged) staged.free();
  }

  /** From the first selected record to the last. */
  #claimOf(group: Group): Claim {
    const { first, span } = this.#selection;
    const [{ bytes, stride }] = group;
    const extent = Math.max(...group.map((column) => offsetIn(group, column) + column.size));
    const part = new Uint8Array(bytes.buffer, bytes.byteOffset + first * stride, (span - 1) * stride + extent);
    return { bytes: part, writes: group.some(({ writes }) => writes) };
  }

  #bind(group: Group, { bytes, writes }: Claim): void {
    const [{ name, layout, stride }] = group;
    const hasGaps = this.#selection.list !== undefined;
    const buffer = this.#add({ name, stride, writable: writes, hasGaps }, bytes);
    for (const column of group) this.#locate(column, buffer, offsetIn(group, column));
    if (writes && !hasGaps && group.length === 1 && stride === layout.size && !hasPadding(layout))
      this.overwritten.push(buffer);
  }

  #stage(column: Column): void {
    const { name, layout, writes } = column;
    const staged = new StagedColumn(column, this.#selection);
    this.#staged.push(staged);
    this.#locate(column, this.#add({ name, stride: layout.size, writable: writes, hasGaps: false }, staged), 0);
  }

  #addSingles(singles: readonly Single[]): void {
    if (singles.length === 0) return;
    let end = 0;
    const offsets = singles.map(({ layout }) => (end = roundUp(end, layout.align) + layout.size) - layout.size);
    const bytes = new Uint8Array(end);
    const buffer = this.#add({ name: 'the single values', stride: 0, writable: false, hasGaps: false }, bytes);
    singles.forEach((single, index) => {
      bytes.set(single.bytes, offsets[index]);
      this.#locate(single, buffer, offsets[index]);
    });
  }

  #add(shape: BufferShape, binding: Binding): number {
    this.bindings.push(binding);
    return this.shapes.push(shape) - 1;
  }

  #locate(operand: Operand, buffer: number, offset: number): void {
    this.#fields.set(operand, { type: operand.layout.type, buffer, offset });
  }
}

function offsetIn([head]: Group, column: Column): number {
  return column.bytes.byteOffset - head.bytes.byteOffset;
}

/** Whether code can work on the group where it is. */
function isAddressable(group: Group, { bytes }: Claim): boolean {
  const isAligned = (column: Column) => column.bytes.byteOffset % column.layout.align === 0;
  return bytes.byteOffset % 4 === 0 && group.every((column) => isAligned(column) && !isNarrow(column));
}

/**
 * Written groups come first, so that they are the ones to stay in place. Otherwise the order is that of the operands
 * and not of the addresses, so that other arrays of the same shapes find the same code.
 */
function groupsOf(columns: readonly Column[]): Group[] {
  const groups: Column[][] = [];
  for (const column of columns.toSorted((a, b) => a.bytes.byteOffset - b.bytes.byteOffset)) {
    const { store, stride, size } = column;
    const fits = (group: Group) =>
      group[0].store === store && group[0].stride === stride && offsetIn(group, column) + size <= stride;
    const group = groups.find(fits);
    if (group) group.push(column);
    else groups.push([column]);
  }
  const rank = (group: Group) => columns.indexOf(group[0]) + (group.some(({ writes }) => writes) ? 0 : columns.length);
  return groups.sort((a, b) => rank(a) - rank(b));
}
