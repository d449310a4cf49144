/** Keeps names apart by numbering the later ones: `x`, `x_1`, `x_2`. */
export class UniqueNames {
  readonly #separator: string;
  /** Every name that is taken, with the last number that it has been given. */
  readonly #repeats = new Map<string, number>();

  constructor(separator = '_') {
    this.#separator = separator;
  }

  take(wanted: string): string {
    let name = wanted;
    let repeats = this.#repeats.get(wanted) ?? 0;
    while (this.#repeats.has(name)) name = `${wanted}${this.#separator}${++repeats}`;
    this.#repeats.set(name, 0).set(wanted, repeats);
    return name;
  }
}
