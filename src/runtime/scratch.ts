import { heap } from './heap.ts';

/** More than this is given back after each job, so that one huge kernel does not hold it for good. */
const MOST_KEPT_BYTES = 1 << 20;

/** One thread's private and workgroup memory. Kernels initialise what they use of it. */
export class Scratch {
  #address = 0;
  #byteLength = 0;

  /** The address of at least that many bytes, until the next call. */
  reserve(byteLength: number): number {
    if (byteLength > this.#byteLength) {
      this.free();
      this.#address = heap.allocateUncleared(byteLength);
      this.#byteLength = byteLength;
    }
    return this.#address;
  }

  trim(): void {
    if (this.#byteLength > MOST_KEPT_BYTES) this.free();
  }

  free(): void {
    if (this.#byteLength > 0) heap.free(this.#address);
    this.#address = this.#byteLength = 0;
  }
}
