/** Puts a dispatch's bindings where compiled code can reach them: in the heap, as copies there, or in place. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Variable } from '../ir/values.ts';
import { bytesOf, isUniform, overlap, startOf, storeOf } from './bindings.ts';
import type { AddressSpace } from './engine.ts';
import { heap } from './heap.ts';
import type { Binding } from './request.ts';
import { isHeapRange } from './request.ts';

/** Bindings that overlap, directly or through each other, and so must stay together. */
interface Cluster {
  readonly slots: number[];
  readonly start: number;
  end: number;
}

export class PlacedBindings {
  /** By slot, as the code sees them. */
  readonly addresses: number[];
  readonly byteLengths: readonly number[];
  readonly heapBase: number;
  /** Whether the code works in place on an array that could be detached. */
  borrowed = false;
  readonly #variables: readonly Variable[];
  readonly #bindings: readonly Binding[];
  readonly #overwritten: readonly number[];
  readonly #allocations: number[] = [];
  readonly #copiedSlots: number[] = [];

  /** `mayBorrow` says that the job's threads can be paused whenever other code runs. */
  constructor(
    variables: readonly Variable[],
    bindings: readonly Binding[],
    space: AddressSpace,
    mayBorrow: boolean,
    overwritten: readonly number[] = [],
  ) {
    this.#overwritten = overwritten;
    this.#variables = variables;
    this.#bindings = bindings;
    this.heapBase = space.heapBase;
    this.byteLengths = bindings.map((binding) => binding.byteLength);
    const isInHeap = bindings.every(isHeapRange);
    this.addresses = isInHeap ? bindings.map(({ address }) => space.heapBase + address) : [];
    if (isInHeap) return;
    try {
      for (const cluster of clustersOf(bindings)) this.#place(cluster, space, mayBorrow);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  get writableBytes(): number {
    return this.byteLengths.reduce(
      (sum, byteLength, slot) => sum + (this.#variables[slot].writable ? byteLength : 0),
      0,
    );
  }

  checkAttached(): void {
    for (let slot = 0; slot < this.#bindings.length; slot++) this.#checkAttached(slot);
  }

  /** Gives a function that undoes all writes from now on. Nothing may be in place outside the heap. */
  snapshot(): () => void {
    const views = this.#variables.flatMap(({ writable }, slot) => (writable ? [this.#placedBytes(slot)] : []));
    const copies = views.map((view) => view.slice());
    return () => {
      for (const [index, view] of views.entries()) view.set(copies[index]);
    };
  }

  copyBack(): void {
    for (const slot of this.#copiedSlots) {
      if (!this.#variables[slot].writable) continue;
      this.#checkAttached(slot);
      bytesOf(this.#bindings[slot]).set(this.#placedBytes(slot));
    }
  }

  free(): void {
    for (const address of this.#allocations) heap.free(address);
  }

  #placedBytes(slot: number): Uint8Array {
    return heap.view(this.addresses[slot] - this.heapBase, this.byteLengths[slot]);
  }

  #checkAttached(slot: number): void {
    checkStillAttached(this.#variables[slot], this.#bindings[slot], this.byteLengths[slot]);
  }

  #place(cluster: Cluster, space: AddressSpace, mayBorrow: boolean): void {
    const { slots, start } = cluster;
    const alignment = Math.max(...slots.map((slot) => this.#variables[slot].alignment));
    const stray = slots.find((slot) => (startOf(this.#bindings[slot]) - start) % alignment !== 0);
    if (stray !== undefined) {
      const names = `'${this.#variables[slots[0]].name}' and '${this.#variables[stray].name}'`;
      throw new HeddleError(
        'invalid-binding',
        `${names} share memory, so must start a multiple of ${alignment} bytes apart`,
      );
    }
    const inPlace = start % alignment === 0 ? this.#addressInPlace(cluster, space, mayBorrow) : undefined;
    const address = inPlace ?? this.#copyIn(cluster);
    for (const slot of slots) this.addresses[slot] = address + startOf(this.#bindings[slot]) - start;
  }

  #addressInPlace({ slots, start }: Cluster, space: AddressSpace, mayBorrow: boolean): number | undefined {
    const first = this.#bindings[slots[0]];
    if (isHeapRange(first) || storeOf(first) === heap) return this.heapBase + start;
    // A copy of the uniforms keeps them as they were when the variant and the plan were chosen.
    if (!space.addressOf || slots.every((slot) => isUniform(this.#variables[slot]))) return undefined;
    const detachable = Object.prototype.toString.call(first.buffer) !== '[object SharedArrayBuffer]';
    if (detachable && !mayBorrow) return undefined;
    this.borrowed ||= detachable;
    return space.addressOf(first);
  }

  #copyIn({ slots, start, end }: Cluster): number {
    const address = heap.allocateUncleared(end - start);
    this.#allocations.push(address);
    for (const slot of slots) {
      const binding = this.#bindings[slot];
      if (!this.#overwritten.includes(slot)) heap.bytes.set(bytesOf(binding), address + startOf(binding) - start);
      this.#copiedSlots.push(slot);
    }
    return this.heapBase + address;
  }
}

export function checkStillAttached({ name }: Variable, binding: Binding, byteLength: number): void {
  if (binding.byteLength === byteLength) return;
  throw new HeddleError('invalid-binding', `the array for '${name}' was detached or resized while the kernel ran`);
}

function clustersOf(bindings: readonly Binding[]): Cluster[] {
  const clusters: Cluster[] = [];
  for (const slot of [...bindings.keys()].sort((a, b) => startOf(bindings[a]) - startOf(bindings[b]))) {
    const binding = bindings[slot];
    const start = startOf(binding);
    let cluster = clusters.find(({ slots }) => slots.some((other) => overlap(bindings[other], binding)));
    if (!cluster) clusters.push((cluster = { slots: [], start, end: start }));
    cluster.slots.push(slot);
    cluster.end = Math.max(cluster.end, start + binding.byteLength);
  }
  return clusters;
}
