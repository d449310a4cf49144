/** Reads the records of the buffer that `ir/printing.ts` describes, and spells their values. */
import { dataViewOf, decodeFloat, readBits } from '../ir/bits.ts';
import { floatDigits } from '../ir/digits.ts';
import type { Layout } from '../ir/layout.ts';
import { naturalLayout, partLayout } from '../ir/layout.ts';
import type { Triple } from '../ir/module.ts';
import type { NumberedSite, Printing } from '../ir/printing.ts';
import { FAILURE_SLOTS, HEADER, LOG_BYTES, RECORD_HEADER_BYTES } from '../ir/printing.ts';
import type { ScalarType } from '../ir/types.ts';
import { partCount } from '../ir/types.ts';

export interface PrintedRecord {
  readonly site: NumberedSite;
  readonly id: Triple;
  /** The offset of its values. */
  readonly start: number;
}

export const inOrderOfIds = ({ id: a }: PrintedRecord, { id: b }: PrintedRecord) =>
  a[2] - b[2] || a[1] - b[1] || a[0] - b[0];

export class Records {
  readonly printing: Printing;
  readonly view: DataView;

  constructor(printing: Printing, bytes: Uint8Array) {
    this.printing = printing;
    this.view = dataViewOf(bytes);
  }

  /** In the order in which they were claimed, and whether some had no room. */
  log(kind: 'print' | 'step'): { records: PrintedRecord[]; isCut: boolean } {
    const claimed = this.#word(kind === 'print' ? HEADER.printCursor : HEADER.stepCursor);
    const first = this.printing.starts[kind];
    const records: PrintedRecord[] = [];
    for (let at = first; at < first + Math.min(claimed, LOG_BYTES);) {
      const record = this.#recordAt(at);
      if (!record) break;
      records.push(record);
      at += record.site.recordBytes;
    }
    return { records, isCut: claimed > LOG_BYTES };
  }

  /** The first failure of the first invocation that had one. */
  firstFailure(): PrintedRecord | undefined {
    const { starts, failureBytes } = this.printing;
    const length = Math.min(this.#word(HEADER.failureCursor), FAILURE_SLOTS);
    const slots = Array.from({ length }, (_, slot) => this.#recordAt(starts.assertion + slot * failureBytes) ?? []);
    return slots.flat().sort(inOrderOfIds).at(0);
  }

  /** The site's phrase, with the record's values in it. */
  spell({ site, start }: PrintedRecord): string {
    let position = 0;
    const parts = site.phrase.map((part) => {
      if (typeof part === 'string') return part;
      const { layout, offset } = site.layout.members[position++];
      return this.#spellValue(part.readAs ? naturalLayout(part.readAs) : layout, start + offset);
    });
    return parts.join('');
  }

  #spellValue(layout: Layout, at: number): string {
    if (layout.kind === 'scalar') return this.#spellScalar(layout.type, at);
    const parts = Array.from({ length: partCount(layout.type) }, (_, index) => {
      const part = partLayout(layout, index);
      const text = this.#spellValue(part.layout, at + part.offset);
      return layout.kind === 'struct' ? `${layout.members[index].name}: ${text}` : text;
    }).join(', ');
    return layout.kind === 'struct' ? `{${parts}}` : layout.type.kind === 'array' ? `[${parts}]` : `(${parts})`;
  }

  #spellScalar(type: ScalarType, at: number): string {
    const bits = readBits(this.view, at, type);
    if (type.family !== 'float') return String(type.family === 'bool' ? bits !== 0 : bits);
    const value = decodeFloat(type, bits);
    return Number.isFinite(value) ? floatDigits({ type, bits, value }) : String(value);
  }

  #recordAt(at: number): PrintedRecord | undefined {
    const site = this.printing.sites[this.#word(at) - 1] as NumberedSite | undefined;
    if (!site) return undefined;
    const id = [this.#word(at + 4), this.#word(at + 8), this.#word(at + 12)] as const;
    return { site, id, start: at + RECORD_HEADER_BYTES };
  }

  #word(at: number): number {
    return this.view.getUint32(at, true);
  }
}
