/** A compiled variant of a kernel, ready for any thread. */
import type { KernelData } from '../backends/abi.ts';
import type { Entry } from './chunks.ts';
import { heap } from './heap.ts';

/** What a back end makes of a kernel. */
export interface Compiled extends KernelData {
  /** Sent to a worker, which makes its own entry from it. */
  readonly shipment: unknown;
  /** Which of the worker's functions does that. */
  readonly linker: 'wasm' | 'native' | 'strands';
  /** Makes this thread's entry. */
  link(): Entry;
  /** Gives back what the collector cannot. */
  free?(): void;
}

let nextId = 1;

/** By id, the code that this thread has linked. */
export const linkedEntries = new Map<number, Entry>();

export class Code {
  readonly id = nextId++;
  readonly compiled: Compiled;
  /** The heap address of the kernel's constants, or 0 if it has none. */
  readonly constants: number = 0;

  constructor(compiled: Compiled) {
    this.compiled = compiled;
    if (compiled.constants.length === 0) return;
    this.constants = heap.allocateUncleared(compiled.constants.length);
    heap.bytes.set(compiled.constants, this.constants);
  }

  /** This thread's entry. */
  link(): Entry {
    let entry = linkedEntries.get(this.id);
    if (!entry) linkedEntries.set(this.id, (entry = this.compiled.link()));
    return entry;
  }

  /** No job may be running it. */
  free(): void {
    linkedEntries.delete(this.id);
    if (this.constants !== 0) heap.free(this.constants);
    this.compiled.free?.();
  }
}
