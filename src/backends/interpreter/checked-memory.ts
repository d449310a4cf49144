import type { Bits } from '../../ir/bits.ts';
import { readBits, writeBits } from '../../ir/bits.ts';
import type { ScalarType } from '../../ir/types.ts';
import type { Memory } from '../../ir/values.ts';

/** The bytes of one memory, for every lane. It throws on each access that compiled code could not be trusted with. */
export class CheckedMemory {
  /** As one lane sees it. */
  readonly size: number;
  readonly #name: string;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  /** Each lane has a private memory of its own, and shares any other. */
  readonly #laneStride: number;
  /** Private and workgroup memory: 1 for each byte that has a value. */
  readonly #written: Uint8Array | undefined;

  constructor(memory: Memory, bindings: readonly Uint8Array[], lanes: number) {
    const given = memory.slot >= 0 ? bindings[memory.slot] : memory.data;
    this.size = given?.length ?? memory.size;
    this.#name = memory.name;
    this.#laneStride = memory.space === 'private' ? memory.size : 0;
    this.#bytes = given ?? new Uint8Array(memory.size + this.#laneStride * (lanes - 1));
    this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
    this.#written = given ? undefined : new Uint8Array(this.#bytes.length);
  }

  declare(lane: number, zeroed: boolean): void {
    const start = lane * this.#laneStride;
    if (zeroed) this.#bytes.fill(0, start, start + this.size);
    this.#written?.fill(zeroed ? 1 : 0, start, start + this.size);
  }

  read(lane: number, offset: number, type: ScalarType): Bits {
    const start = this.#locate(lane, offset, type);
    for (let at = start; this.#written && at < start + type.bits / 8; at++)
      if (!this.#written[at]) this.#fail(offset, type, 'is read before it is written');
    return readBits(this.#view, start, type);
  }

  write(lane: number, offset: number, type: ScalarType, bits: Bits): void {
    const start = this.#locate(lane, offset, type);
    for (let at = start; this.#written && at < start + type.bits / 8; at++) this.#written[at] = 1;
    writeBits(this.#view, start, type, bits);
  }

  #locate(lane: number, offset: number, type: ScalarType): number {
    const bytes = type.bits / 8;
    if (offset + bytes > this.size) this.#fail(offset, type, `is outside its ${this.size} bytes`);
    if (offset % bytes !== 0) this.#fail(offset, type, 'is misaligned');
    return lane * this.#laneStride + offset;
  }

  #fail(offset: number, type: ScalarType, problem: string): never {
    throw new Error(`the ${type.name} at byte ${offset} of the memory '${this.#name}' ${problem}`);
  }
}
