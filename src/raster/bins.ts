/** The lists of primitives that wait to be drawn: one for each tile and each group of draws that share all state. */
import { PRIMITIVE, TILE_SIZE } from '../compiler/render/records.ts';
import type { Arena, ArenaMaker } from './arena.ts';

/** In words. Once they are used, the lists are drawn. */
const CAPACITY = 1 << 19;
/** In words. It has room for that, and for what the set-up kernel writes, so it seldom has to grow. */
const ARENA_SIZE = 3 << 19;
/** No primitive lies at offset 0, which ends a list. */
const FIRST_PRIMITIVE = 16;

export class Bins {
  readonly primitives: Arena;
  readonly columns: number;
  readonly rows: number;
  /** By list: its tile, the word of its first primitive, and how many quads its primitives' rectangles have. */
  readonly tiles: number[] = [];
  readonly firsts: number[] = [];
  readonly quads: number[] = [];
  /** By tile: its latest list, and the word of that list's last primitive. */
  readonly #lists: Int32Array;
  readonly #lasts: Int32Array;
  #firstOfGroup = 0;
  /** What lies below outlasts the lists. */
  #floor = FIRST_PRIMITIVE;

  constructor(width: number, height: number, makeArena: ArenaMaker) {
    this.primitives = makeArena(ARENA_SIZE);
    this.columns = Math.ceil(width / TILE_SIZE);
    this.rows = Math.ceil(height / TILE_SIZE);
    this.#lists = new Int32Array(this.columns * this.rows);
    this.#lasts = new Int32Array(this.columns * this.rows);
  }

  get isFull(): boolean {
    return this.primitives.top - this.#floor >= CAPACITY;
  }

  /** What `prepare` takes from the arena stays until the next batch. */
  startBatch(prepare: () => void): void {
    this.primitives.top = FIRST_PRIMITIVE;
    prepare();
    this.#floor = this.primitives.top;
  }

  clear(): void {
    this.primitives.top = this.#floor;
    this.tiles.length = this.firsts.length = this.quads.length = this.#firstOfGroup = 0;
    this.#lists.fill(-1);
  }

  /** From now on primitives go into new lists. Gives the number of the first. */
  startGroup(): number {
    return (this.#firstOfGroup = this.tiles.length);
  }

  /** The primitive's `next` must be 0. */
  append(tile: number, primitive: number, quads: number): void {
    const { words } = this.primitives;
    const list = this.#lists[tile];
    if (list >= this.#firstOfGroup) {
      words[this.#lasts[tile] + PRIMITIVE.next] = 4 * primitive;
      this.quads[list] += quads;
    } else {
      this.#lists[tile] = this.tiles.push(tile) - 1;
      this.firsts.push(primitive);
      this.quads.push(quads);
    }
    this.#lasts[tile] = primitive;
  }
}
