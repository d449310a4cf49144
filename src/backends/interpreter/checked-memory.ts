import type { Bits } from '../../ir/bits.ts';
import { readBits, wrap, writeBits } from '../../ir/bits.ts';
import { roundUp } from '../../ir/layout.ts';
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
  /** Private and workgroup memory: a bit for each byte, set if the byte has a value. */
  readonly #written: Uint8Array | undefined;

  constructor(memory: Memory, bindings: readonly Uint8Array[], lanes: number) {
    const given = memory.slot >= 0 ? bindings[memory.slot] : memory.data;
    this.size = given?.length ?? memory.size;
    this.#name = memory.name;
    this.#laneStride = memory.space === 'private' ? roundUp(memory.size, 8) : 0;
    this.#bytes = given ?? new Uint8Array(memory.size + this.#laneStride * (lanes - 1));
    this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
    this.#written = given ? undefined : new Uint8Array(Math.ceil(this.#bytes.length / 8));
  }

  declare(lane: number, zeroed: boolean): void {
    const start = lane * this.#laneStride;
    if (zeroed) fill(this.#bytes, 0, start, start + this.size);
    if (this.#written) fill(this.#written, zeroed ? 0xff : 0, start >>> 3, (start + this.size + 7) >>> 3);
  }

  read(lane: number, offset: number, type: ScalarType): Bits {
    return readBits(this.#view, this.#toRead(lane, offset, type), type);
  }

  write(lane: number, offset: number, type: ScalarType, bits: Bits): void {
    writeBits(this.#view, this.#toWrite(lane, offset, type), type, bits);
  }

  /** `read` for each lane, of a type of 32 bits. */
  readWords(
    lanes: readonly number[],
    offsets: Uint32Array,
    valid: Uint32Array,
    type: ScalarType,
    words: Int32Array,
  ): void {
    const [view, isShared] = [this.#view, this.#laneStride === 0];
    // Neighbours often read the same word, as they do a uniform.
    for (let index = 0, last = -1, word = 0; index < lanes.length; index++) {
      const lane = lanes[index];
      if (valid[lane] && offsets[lane] !== last) {
        word = view.getInt32(this.#toRead(lane, offsets[lane], type), true);
        if (isShared) last = offsets[lane];
      }
      words[lane] = valid[lane] ? word : 0;
    }
  }

  writeWords(
    lanes: readonly number[],
    offsets: Uint32Array,
    valid: Uint32Array,
    type: ScalarType,
    words: Int32Array,
  ): void {
    const view = this.#view;
    for (const lane of lanes)
      if (valid[lane]) view.setInt32(this.#toWrite(lane, offsets[lane], type), words[lane], true);
  }

  /** Whether shared memory has these bits already. */
  holds(offset: number, type: ScalarType, bits: Bits): boolean {
    return readBits(this.#view, offset, type) === wrap(type, bits);
  }

  #toRead(lane: number, offset: number, type: ScalarType): number {
    const start = this.#locate(lane, offset, type);
    if (this.#written && marksOf(start, type) & ~this.#written[start >>> 3])
      this.#fail(offset, type, 'is read before it is written');
    return start;
  }

  #toWrite(lane: number, offset: number, type: ScalarType): number {
    const start = this.#locate(lane, offset, type);
    if (this.#written) this.#written[start >>> 3] |= marksOf(start, type);
    return start;
  }

  #locate(lane: number, offset: number, type: ScalarType): number {
    const bytes = type.bits >> 3;
    if (offset + bytes > this.size) this.#fail(offset, type, `is outside its ${this.size} bytes`);
    if (offset & (bytes - 1)) this.#fail(offset, type, 'is misaligned');
    return (lane * this.#laneStride + offset) >>> 0;
  }

  #fail(offset: number, type: ScalarType, problem: string): never {
    throw new Error(`the ${type.name} at byte ${offset} of the memory '${this.#name}' ${problem}`);
  }
}

/** Most variables are so small that calling the array's own `fill` takes longer. */
function fill(bytes: Uint8Array, value: number, start: number, end: number): void {
  if (end - start > 64) bytes.fill(value, start, end);
  else for (let at = start; at < end; at++) bytes[at] = value;
}

/** An access is aligned, so its bits all lie in one element of the marks. */
function marksOf(start: number, type: ScalarType): number {
  return ((1 << (type.bits >> 3)) - 1) << (start & 7);
}
