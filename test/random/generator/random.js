/** A seeded source of choices. The generator is Mulberry32. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  word() {
    let mixed = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), mixed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  }

  fraction() {
    return this.word() / 2 ** 32;
  }

  /** Both ends are included. */
  between(least, greatest) {
    return least + Math.floor(this.fraction() * (greatest - least + 1));
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Each option is `[weight, make]`, and a weight of `false` rules it out. Gives what the chosen one makes. */
  choose(...options) {
    let rest = this.fraction() * options.reduce((total, [weight]) => total + (weight || 0), 0);
    return options.find(([weight]) => (rest -= weight || 0) < 0)[1]();
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
