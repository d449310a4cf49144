/** The lists of primitives that wait to be drawn: one for each tile and each group of draws that share all state. */
import { PRIMITIVE, TILE_SIZE } from '../compiler/render/records.ts';
import { Arena } from './arena.ts';

/** In words. Once they are used, the lists are drawn. */
const CAPACITY = 1 << 20;
/** In words. Most primitives that come after the capacity is reached fit in here. */
const OVERFLOW = 1 << 16;
/** No primitive lies at offset 0, which ends a list. */
const FIRST_PRIMITIVE = 16;

export class Bins {
  readonly primitives = new Arena(CAPACITY + OVERFLOW);
  readonly columns: number;
  readonly rows: number;
  /** By list: its tile, the word of its first primitive, and how many pixels its primitives' rectangles have. */
  readonly tiles: number[] = [];
  readonly firsts: number[] = [];
  readonly pixels: number[] = [];
  /** By tile: its latest list, and the word of that list's last primitive. */
  readonly #lists: Int32Array;
  readonly #lasts: Int32Array;
  #firstOfGroup = 0;

  constructor(width: number, height: number) {
    this.columns = Math.ceil(width / TILE_SIZE);
    this.rows = Math.ceil(height / TILE_SIZE);
    this.#lists = new Int32Array(this.columns * this.rows);
    this.#lasts = new Int32Array(this.columns * this.rows);
    this.clear();
  }

  get isFull(): boolean {
    return this.primitives.top >= CAPACITY;
  }

  clear(): void {
    this.primitives.top = FIRST_PRIMITIVE;
    this.tiles.length = this.firsts.length = this.pixels.length = this.#firstOfGroup = 0;
    this.#lists.fill(-1);
  }

  /** From now on primitives go into new lists. Gives the number of the first. */
  startGroup(): number {
    return (this.#firstOfGroup = this.tiles.length);
  }

  append(tile: number, primitive: number, pixels: number): void {
    const { words } = this.primitives;
    const list = this.#lists[tile];
    words[primitive + PRIMITIVE.next] = 0;
    if (list >= this.#firstOfGroup) {
      words[this.#lasts[tile] + PRIMITIVE.next] = 4 * primitive;
      this.pixels[list] += pixels;
    } else {
      this.#lists[tile] = this.tiles.push(tile) - 1;
      this.firsts.push(primitive);
      this.pixels.push(pixels);
    }
    this.#lasts[tile] = primitive;
  }
}
