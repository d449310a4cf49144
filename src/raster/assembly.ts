/** From a draw's indices to primitives, a bounded piece at a time, each with a list of the vertices that it needs. */
import { heap } from '../runtime/heap.ts';
import type { Draw } from './draws.ts';

/** Remembers where recent indices are in the list, by their low bits. Whatever it holds is checked before use. */
const RECENT_INDICES = 1 << 13;
let recent: Int32Array | undefined;

export class Assembler {
  /** The draw's numbers. */
  instanceCount = 0;
  firstInstance = 0;
  baseVertex = 0;
  /** How far the current instance has come, in indices and in primitives. */
  position = 0;
  primitiveIndex = 0;
  /** The length of the last piece's list. */
  vertexCount = 0;
  readonly #corners: Int32Array;
  readonly #recent = (recent ??= new Int32Array(RECENT_INDICES));
  #count = 0;
  #cornerCount = 3;
  #isStrip = false;
  /** 0 if the draw is not indexed. */
  #indexBytes = 0;
  #indexAddress = 0;
  /** The indices since the strip began, and the last two of them. */
  #stripLength = 0;
  #older = 0;
  #newer = 0;

  /** `corners` takes each primitive's vertices, as places in the list. The first one provokes. */
  constructor(corners: Int32Array) {
    this.#corners = corners;
  }

  get indicesLeft(): number {
    return this.#count - this.position;
  }

  /** Says whether the draw has anything in it. One whose indices reach past their buffer has not. */
  start(draw: Draw): boolean {
    const { indexBuffer, pipeline } = draw;
    const { count, first, instanceCount, firstInstance, baseVertex } = draw.indirect ? readIndirect(draw) : draw;
    this.#cornerCount = pipeline.corners;
    this.#isStrip = pipeline.isStrip;
    this.#count = this.#isStrip ? count : count - (count % this.#cornerCount);
    this.#indexBytes = indexBuffer ? (indexBuffer.format === 'uint16' ? 2 : 4) : 0;
    this.#indexAddress = indexBuffer ? indexBuffer.address + first * this.#indexBytes : 0;
    this.baseVertex = indexBuffer ? baseVertex : first;
    this.instanceCount = instanceCount;
    this.firstInstance = firstInstance;
    this.rewind();
    if (indexBuffer && (first + count) * this.#indexBytes > indexBuffer.byteLength) return false;
    return this.#count >= this.#cornerCount && instanceCount > 0;
  }

  /** Goes back to the first index, for another instance. */
  rewind(): void {
    this.position = this.primitiveIndex = this.#stripLength = 0;
  }

  /**
   * Makes at most `most` primitives, and gives their number. Their corners go from `corner` on, and the indices of
   * their vertices into `list` from `start` on.
   */
  assemble(most: number, corner: number, list: Int32Array, start: number): number {
    this.vertexCount = 0;
    const length = Math.min(this.indicesLeft, this.#isStrip ? most : most * this.#cornerCount);
    if (this.#isStrip) return this.#advance(this.#assembleStrip(length, corner, list, start), length);
    const corners = this.#corners;
    const { position } = this;
    if (this.#indexBytes === 0) {
      for (let at = 0; at < length; at++) list[start + (corners[corner + at] = at)] = position + at;
      this.vertexCount = length;
    } else {
      const { data } = heap;
      for (let at = 0; at < length; at++)
        corners[corner + at] = this.#place(this.#indexAt(data, position + at), list, start);
    }
    return this.#advance(length / this.#cornerCount, length);
  }

  #advance(primitives: number, indices: number): number {
    this.position += indices;
    this.primitiveIndex += primitives;
    return primitives;
  }

  #assembleStrip(length: number, firstCorner: number, list: Int32Array, start: number): number {
    const corners = this.#corners;
    const { position } = this;
    const { data } = heap;
    const restart = this.#indexBytes === 2 ? 0xffff : -1;
    let corner = firstCorner;
    for (let at = 0; at < length; at++) {
      const index = this.#indexBytes === 0 ? (position + at) | 0 : this.#indexAt(data, position + at);
      this.#stripLength = index === restart ? 0 : this.#stripLength + 1;
      if (this.#stripLength >= this.#cornerCount) {
        if (this.#cornerCount === 3) corners[corner++] = this.#place(this.#older, list, start);
        // Every other triangle has its last two corners swapped, so that all wind one way.
        const swap = this.#cornerCount === 3 && this.#stripLength % 2 === 0 ? 1 : 0;
        corners[corner + swap] = this.#place(this.#newer, list, start);
        corners[corner + 1 - swap] = this.#place(index, list, start);
        corner += 2;
      }
      this.#older = this.#newer;
      this.#newer = index;
    }
    return (corner - firstCorner) / this.#cornerCount;
  }

  #indexAt(data: DataView, position: number): number {
    if (this.#indexBytes === 2) return data.getUint16(this.#indexAddress + 2 * position, true);
    return data.getInt32(this.#indexAddress + 4 * position, true);
  }

  #place(index: number, list: Int32Array, start: number): number {
    const known = this.#recent[index & (RECENT_INDICES - 1)];
    if (known < this.vertexCount && list[start + known] === index) return known;
    const place = this.vertexCount++;
    list[start + place] = index;
    return (this.#recent[index & (RECENT_INDICES - 1)] = place);
  }
}

function readIndirect({
  indirect,
  indexBuffer,
}: Draw): Pick<Draw, 'count' | 'first' | 'instanceCount' | 'firstInstance' | 'baseVertex'> {
  const { words } = heap;
  const at = (indirect?.address ?? 0) >>> 2;
  return {
    count: words[at] >>> 0,
    instanceCount: words[at + 1] >>> 0,
    first: words[at + 2] >>> 0,
    baseVertex: indexBuffer ? words[at + 3] : 0,
    firstInstance: words[at + (indexBuffer ? 4 : 3)] >>> 0,
  };
}
