import type { HeapRange } from '../runtime/heap.ts';
import { heap } from '../runtime/heap.ts';

/** Whoever gives one frees what it makes. */
export type ArenaMaker = (size: number) => Arena;

/** Memory that a pass fills from its start, again and again. Places and sizes are in words. */
export class Arena {
  address: number;
  words: Int32Array;
  floats: Float32Array;
  /** Where the free part starts. */
  top = 0;

  constructor(size: number) {
    this.address = heap.allocateUncleared(4 * size);
    this.words = new Int32Array(heap.bytes.buffer, this.address, size);
    this.floats = new Float32Array(heap.bytes.buffer, this.address, size);
  }

  get room(): number {
    return this.words.length - this.top;
  }

  /** Gives where they start. There must be room. */
  take(size: number): number {
    return (this.top += size) - size;
  }

  range(start: number, size: number): HeapRange {
    return { address: this.address + 4 * start, byteLength: 4 * size };
  }

  /** Makes room, if need be by moving elsewhere, after which earlier ranges and views are stale. */
  reserve(size: number): void {
    if (size <= this.room) return;
    const { address, words, floats } = new Arena(2 * this.words.length + size);
    words.set(this.words.subarray(0, this.top));
    this.free();
    this.address = address;
    this.words = words;
    this.floats = floats;
  }

  free(): void {
    heap.free(this.address);
  }
}
