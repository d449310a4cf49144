/**
 * The one memory that every thread and every kernel shares. Its bookkeeping lives outside it, so no kernel can
 * damage that, and a page that nobody writes is never touched and costs nothing.
 *
 * It is a shared memory even where there is one thread, since growing any other kind would detach every view. Browsers
 * allow that without cross-origin isolation, and refuse only to send it to a worker.
 */
import { HEAP_MARGIN, MEMORY_ALIGNMENT } from '../backends/abi.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { roundUp } from '../ir/layout.ts';
import { FreeList } from './free-list.ts';

export interface HeapRange {
  readonly address: number;
  readonly byteLength: number;
}

const PAGE_BYTES = 1 << 16;
const MOST_PAGES = 1 << 16;
/** A phone's browser may refuse to set aside the whole address space. */
const LEAST_RESERVED_PAGES = 1 << 12;
/** Growing interrupts every thread, so the heap at least doubles. */
const FIRST_PAGES = 256;
/** Kept from buffers, so that kernels still run once those have filled the heap. */
const RUNTIME_RESERVE = 16 << 20;
/** Reused memory is cleared in pieces of this many bytes. A piece that is zero already may never have been touched. */
const CLEARING_PIECE = 1 << 16;

interface Views {
  readonly memory: WebAssembly.Memory;
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly data: DataView;
  /** Shared memory is filled an element at a time, so wide elements are faster. */
  readonly doubles: Float64Array;
}

export class Heap {
  #views: Views | undefined;
  readonly #buffers = new WeakSet<ArrayBufferLike>();
  readonly #sizes = new Map<number, number>();
  readonly #free = new FreeList();
  /** Nothing from here on is allocated or on the free list. */
  #top: number = HEAP_MARGIN;
  /** Nothing from here on has ever been allocated, so it is zero. */
  #pristine: number = HEAP_MARGIN;
  #allocatedBytes = 0;
  #mostPages = MOST_PAGES;

  get memory(): WebAssembly.Memory {
    return this.#current().memory;
  }

  /** The whole heap. A view stays valid when the heap grows, but does not reach the new part. */
  get bytes(): Uint8Array {
    return this.#current().bytes;
  }

  /** The whole heap, like {@link bytes}. Index it by `address >>> 2`. */
  get words(): Int32Array {
    return this.#current().words;
  }

  /** The whole heap, like {@link bytes}. */
  get data(): DataView {
    return this.#current().data;
  }

  get allocatedBytes(): number {
    return this.#allocatedBytes;
  }

  /** A view that stays valid until its range is freed. */
  view(address: number, byteLength: number): Uint8Array {
    return new Uint8Array(this.bytes.buffer, address, byteLength);
  }

  /** Whether this is the `buffer` of a view of the heap, from before or after it grew. */
  owns(buffer: ArrayBufferLike): boolean {
    return this.#buffers.has(buffer);
  }

  /** The address of zeroed bytes, aligned to 64. Throws `out-of-memory`, and then nothing has changed. */
  allocate(byteLength: number): number {
    const pristine = this.#pristine;
    const address = this.#claim(byteLength, RUNTIME_RESERVE);
    this.#clear(address, Math.min(pristine, address + roundUp(byteLength, MEMORY_ALIGNMENT)));
    return address;
  }

  /** Like {@link allocate}, for the runtime's own needs. The bytes are whatever was there before. */
  allocateUncleared(byteLength: number): number {
    return this.#claim(byteLength, 0);
  }

  free(address: number): void {
    const size = this.#sizes.get(address);
    if (size === undefined) throw new Error(`nothing is allocated at ${address}`);
    this.#sizes.delete(address);
    this.#allocatedBytes -= size;
    if (address + size === this.#top) this.#top = this.#free.takeEndingAt(address);
    else this.#free.add(address, address + size);
  }

  #claim(byteLength: number, reserve: number): number {
    const size = roundUp(Math.max(1, byteLength), MEMORY_ALIGNMENT);
    this.#current();
    const capacity = this.#mostPages * PAGE_BYTES;
    const limit = capacity - HEAP_MARGIN - reserve;
    let address = size <= limit ? this.#free.take(size) : undefined;
    if (address === undefined) {
      address = this.#top;
      if (address + size > limit || !this.#reach(address + size + HEAP_MARGIN)) {
        const message = `there is no room for ${byteLength} bytes: ${this.#allocatedBytes} of the heap's ${capacity / 2 ** 30} GiB are in use`;
        throw new HeddleError('out-of-memory', message);
      }
      this.#top = address + size;
      this.#pristine = Math.max(this.#pristine, this.#top);
    }
    this.#sizes.set(address, size);
    this.#allocatedBytes += size;
    return address;
  }

  #reach(end: number): boolean {
    const pages = this.bytes.length / PAGE_BYTES;
    const needed = Math.ceil(end / PAGE_BYTES);
    if (needed <= pages) return true;
    return this.#grow(Math.min(this.#mostPages, needed * 2) - pages) || this.#grow(needed - pages);
  }

  #grow(pages: number): boolean {
    try {
      this.memory.grow(pages);
    } catch {
      return false;
    }
    this.#look(this.memory);
    return true;
  }

  #clear(start: number, end: number): void {
    const { words, doubles } = this.#current();
    for (let from = start; from < end; from += CLEARING_PIECE) {
      const to = Math.min(end, from + CLEARING_PIECE);
      if (to - from < CLEARING_PIECE || !isZero(words, from / 4, to / 4)) doubles.fill(0, from / 8, to / 8);
    }
  }

  #current(): Views {
    return this.#views ?? this.#look(this.#createMemory());
  }

  #createMemory(): WebAssembly.Memory {
    for (let maximum = MOST_PAGES; ; maximum /= 2) {
      try {
        const memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum, shared: true });
        this.#mostPages = maximum;
        return memory;
      } catch (cause) {
        if (maximum > LEAST_RESERVED_PAGES) continue;
        throw new HeddleError('out-of-memory', 'the system refused the address space for the heap', { cause });
      }
    }
  }

  #look(memory: WebAssembly.Memory): Views {
    const { buffer } = memory;
    this.#buffers.add(buffer);
    const bytes = new Uint8Array(buffer);
    const data = new DataView(buffer);
    return (this.#views = { memory, bytes, data, words: new Int32Array(buffer), doubles: new Float64Array(buffer) });
  }
}

function isZero(words: Int32Array, start: number, end: number): boolean {
  for (let index = start; index < end; index += 4)
    if ((words[index] | words[index + 1] | words[index + 2] | words[index + 3]) !== 0) return false;
  return true;
}

/** The process's heap. Its memory is made at first use. */
export const heap = new Heap();
