/** A cache that keeps only the entries that were used last. */
export class Recent<Value> {
  readonly #capacity: number;
  /** A map iterates in order of insertion, so its first entry is the stalest. */
  readonly #entries = new Map<string, Value>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string, make: () => Value): Value {
    const value = this.#entries.get(key) ?? make();
    this.#entries.delete(key);
    this.#entries.set(key, value);
    for (const stalest of this.#entries.keys()) {
      if (this.#entries.size <= this.#capacity) break;
      this.#entries.delete(stalest);
    }
    return value;
  }

  values(): Iterable<Value> {
    return this.#entries.values();
  }
}
