/** The free ranges of an address space. Neighbours merge, and a range is found by its size in constant time. */

/** Ranges of one class differ in size by at most an eighth. */
function sizeClass(size: number): number {
  const magnitude = 31 - Math.clz32(size);
  return magnitude * 8 + ((size >>> Math.max(0, magnitude - 3)) & 7);
}

/** Ranges in a request's own class may be too small, so only this many are tried before a larger class. */
const MOST_TRIES = 32;

export class FreeList {
  readonly #endOf = new Map<number, number>();
  readonly #startOf = new Map<number, number>();
  readonly #startsByClass: (Set<number> | undefined)[] = [];

  /** Takes `size` bytes from the start of a range that has them. */
  take(size: number): number | undefined {
    for (let index = sizeClass(size); index < this.#startsByClass.length; index++) {
      const starts = this.#startsByClass[index];
      if (!starts?.size) continue;
      let tries = 0;
      for (const start of starts) {
        const end = this.#endOf.get(start) ?? start;
        if (end - start >= size) {
          this.#remove(start, end);
          if (end - start > size) this.#insert(start + size, end);
          return start;
        }
        if (++tries === MOST_TRIES) break;
      }
    }
    return undefined;
  }

  add(start: number, end: number): void {
    const mergedStart = this.takeEndingAt(start);
    const mergedEnd = this.#endOf.get(end);
    if (mergedEnd !== undefined) this.#remove(end, mergedEnd);
    this.#insert(mergedStart, mergedEnd ?? end);
  }

  /** Takes the range that ends at `end` and gives its start, which is `end` if there is none. */
  takeEndingAt(end: number): number {
    const start = this.#startOf.get(end);
    if (start === undefined) return end;
    this.#remove(start, end);
    return start;
  }

  #insert(start: number, end: number): void {
    this.#endOf.set(start, end);
    this.#startOf.set(end, start);
    (this.#startsByClass[sizeClass(end - start)] ??= new Set()).add(start);
  }

  #remove(start: number, end: number): void {
    this.#endOf.delete(start);
    this.#startOf.delete(end);
    this.#startsByClass[sizeClass(end - start)]?.delete(start);
  }
}
