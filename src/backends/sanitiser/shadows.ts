/** Who has accessed each part of the shared memories. */
import type { Memory } from '../../ir/values.ts';

const PAGE_BITS = 12;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/** Where a cell's record lies in its page. */
export const slotOf = (cell: number) => (cell & PAGE_MASK) << 1;

/** One access for each cell, in two words: its invocation's number plus one, and a stamp. Pages are made on demand. */
export class Records {
  readonly #pages: (Uint32Array | undefined)[];

  constructor(cells: number) {
    this.#pages = new Array<Uint32Array | undefined>((cells >>> PAGE_BITS) + 1).fill(undefined);
  }

  find(cell: number): Uint32Array | undefined {
    return this.#pages[cell >>> PAGE_BITS];
  }

  pageOf(cell: number): Uint32Array {
    return (this.#pages[cell >>> PAGE_BITS] ??= new Uint32Array(2 << PAGE_BITS));
  }
}

/** Memories that share bytes, and where each starts among them. */
export interface Overlap {
  readonly starts: ReadonlyMap<Memory, number>;
  readonly length: number;
}

/** Each memory is in just one of the results. */
export function findOverlaps(memories: readonly Memory[], bindings: readonly Uint8Array[]): Overlap[] {
  const overlaps = memories
    .filter(({ slot }) => slot < 0)
    .map((memory) => ({ starts: new Map([[memory, 0]]), length: memory.size }));
  const open = new Map<ArrayBufferLike, { from: number; overlap: (typeof overlaps)[number] }>();
  const bound = memories.filter(({ slot }) => slot >= 0);
  for (const memory of bound.sort((a, b) => bindings[a.slot].byteOffset - bindings[b.slot].byteOffset)) {
    const { buffer, byteOffset, length } = bindings[memory.slot];
    let run = open.get(buffer);
    if (!run || byteOffset >= run.from + run.overlap.length) {
      open.set(buffer, (run = { from: byteOffset, overlap: { starts: new Map(), length: 0 } }));
      overlaps.push(run.overlap);
    }
    run.overlap.starts.set(memory, byteOffset - run.from);
    run.overlap.length = Math.max(run.overlap.length, byteOffset - run.from + length);
  }
  return overlaps;
}
