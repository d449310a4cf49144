import { collectGarbage } from '../host/collector.ts';
import { heap } from '../runtime/index.ts';
import type { Timeline } from './timeline.ts';
import { demandTurn } from './turns.ts';

/** Until the heap holds this much, dropped memory may wait for whenever the collector happens to run. */
const BYTES_BEFORE_BALLAST = 256 << 20;
const LEAST_BALLAST = 64 << 10;
/** Past this the collector is not waited for, since on a busy machine it may not finish before the heap is full. */
const BYTES_BEFORE_COLLECTING = 2 ** 31;
const BYTES_BETWEEN_COLLECTIONS = 256 << 20;

let bytesSinceCollection = 0;

const collected = new FinalizationRegistry<Allocation>((allocation) => allocation.reclaim());

export interface Memory {
  /** Ends what JavaScript can see of it. */
  unmap?(): void;
  free(): void;
}

/**
 * A buffer's or a texture's part of the heap. It lasts until it is destroyed or its owner is collected, and so it must
 * not lead back to that owner, as a reference to the device could.
 */
export class Allocation<M extends Memory = Memory> {
  readonly memory: M;
  destroyed = false;
  readonly #siblings: Set<Allocation>;
  /**
   * The collector cannot see the heap fill up, and would leave dropped buffers alone until it was full. It does count
   * an `ArrayBuffer`, whose pages cost nothing while they are untouched.
   */
  ballast: ArrayBuffer | undefined;

  /** It stays in `siblings` while it lasts. */
  constructor(owner: object, size: number, siblings: Set<Allocation>, allocate: () => M) {
    if (size >= LEAST_BALLAST && heap.allocatedBytes > BYTES_BEFORE_BALLAST) {
      this.ballast = createBallast(size);
      // Finalisers run only between turns.
      demandTurn();
    }
    if (heap.allocatedBytes > BYTES_BEFORE_COLLECTING) collectIfDue(size);
    this.memory = allocate();
    this.#siblings = siblings.add(this);
    collected.register(owner, this);
  }

  /** Ends the mapping now, and frees the memory after the work that is on the timeline. */
  destroy(timeline: Timeline): void {
    this.memory.unmap?.();
    if (this.#retire()) timeline.afterWork(() => this.memory.free());
  }

  /** Work would have kept the owner alive, so there is none. A mapped range is a copy, and stays readable. */
  reclaim(): void {
    if (this.#retire()) this.memory.free();
  }

  #retire(): boolean {
    this.destroyed = true;
    this.ballast = undefined;
    return this.#siblings.delete(this);
  }
}

function collectIfDue(size: number): void {
  bytesSinceCollection += size;
  if (bytesSinceCollection < BYTES_BETWEEN_COLLECTIONS) return;
  bytesSinceCollection = 0;
  collectGarbage();
  demandTurn();
}

function createBallast(size: number): ArrayBuffer | undefined {
  try {
    return new ArrayBuffer(size);
  } catch {
    return undefined;
  }
}
