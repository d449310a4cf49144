/**
 * What JavaScript sees of a buffer's contents. A part of the heap cannot be detached, so each mapped range is a copy,
 * which is written back when a mapping for writing ends.
 */
import { detach } from '../host/detach.ts';
import { heap } from '../runtime/index.ts';
import { operationError } from './webidl.ts';

export interface MappedRange {
  readonly start: number;
  readonly end: number;
  /** At creation the buffer is all zero, so there is nothing to copy out of it. */
  readonly purpose: 'read' | 'write' | 'creation';
}

interface View {
  readonly start: number;
  readonly end: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export class Mapping {
  /** Whether the queue may not use the buffer. A request that is going to be refused does not stop it. */
  holdsBuffer = false;
  /** An invalid buffer has none, and can still be mapped at creation. */
  readonly #address: number | undefined;
  #rejectRequest: ((reason: DOMException) => void) | undefined;
  #range: MappedRange | undefined;
  #views: View[] = [];

  constructor(address: number | undefined) {
    this.#address = address;
  }

  get state(): GPUBufferMapState {
    if (this.#range) return 'mapped';
    return this.isRequested ? 'pending' : 'unmapped';
  }

  get isRequested(): boolean {
    return this.#rejectRequest !== undefined;
  }

  map(range: MappedRange): void {
    this.holdsBuffer = true;
    this.#range = range;
  }

  /** Is pending until `ready` resolves, and then takes what `decide` gives, unless `unmap` came first. */
  request(ready: Promise<void>, decide: () => MappedRange | DOMException): Promise<undefined> {
    return new Promise((resolve, reject) => {
      this.#rejectRequest = reject;
      void ready.then(() => {
        if (this.#rejectRequest !== reject) return;
        this.#rejectRequest = undefined;
        const outcome = decide();
        if (!('purpose' in outcome)) return reject(outcome);
        this.map(outcome);
        resolve(undefined);
      });
    });
  }

  view(start: number, size: number): ArrayBuffer {
    const range = this.#range;
    const end = start + size;
    if (!range) throw operationError('the buffer is not mapped');
    if (start % 8 !== 0) throw operationError(`the offset, ${start}, is not a multiple of 8`);
    if (size % 4 !== 0) throw operationError(`the size, ${size}, is not a multiple of 4`);
    if (start < range.start || end > range.end)
      throw operationError(`bytes ${start} to ${end} are not within the mapped bytes, ${range.start} to ${range.end}`);
    if (this.#views.some((view) => start < view.end && view.start < end))
      throw operationError(`bytes ${start} to ${end} overlap a range that was given out earlier`);
    const bytes = new Uint8Array(new ArrayBuffer(size));
    if (this.#address !== undefined && range.purpose !== 'creation') bytes.set(heap.view(this.#address + start, size));
    this.#views.push({ start, end, bytes });
    return bytes.buffer;
  }

  unmap(): void {
    this.#rejectRequest?.(new DOMException('the buffer was unmapped before mapAsync had finished', 'AbortError'));
    for (const { start, end, bytes } of this.#views) {
      // Nothing can stop a program from transferring the copy away, which leaves it empty.
      if (bytes.length !== end - start) continue;
      if (this.#address !== undefined && this.#range?.purpose !== 'read') heap.bytes.set(bytes, this.#address + start);
      detach(bytes.buffer);
    }
    this.holdsBuffer = false;
    this.#rejectRequest = undefined;
    this.#range = undefined;
    this.#views = [];
  }
}
