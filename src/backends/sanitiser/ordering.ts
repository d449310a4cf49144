/** Which earlier accesses of other invocations are ordered before those that are made now. */
import type { BarrierCheck } from '../../ir/checks.ts';
import { SUBGROUP_SIZE } from '../../ir/module.ts';
import type { SharedMemory } from '../../ir/ops/execution.ts';
import type { Lanes, State } from '../interpreter/state.ts';

/** What an invocation has done towards handing its accesses on through an atomic, or taking those of others. */
const [FENCED, RELEASED, ACQUIRED] = [1, 2, 4];

const subgroupOf = (index: number) => Math.floor(index / SUBGROUP_SIZE);

/** For one kind of memory. Times count a workgroup's barriers. */
class Order {
  /** The workgroup's accesses before this time are ordered, and each subgroup's before its own. */
  before = 0;
  readonly beforeInSubgroup: Uint32Array;
  /** A fence has the next barrier order this memory too. */
  isFenced = false;
  /** By local invocation index. */
  readonly progress: Uint8Array;
  hasAcquired = false;
  /** The workgroups that have made an atomic access after a fence. */
  readonly released = new Set<number>();

  constructor(size: number) {
    this.beforeInSubgroup = new Uint32Array(subgroupOf(size) + 1);
    this.progress = new Uint8Array(size);
  }

  restart(): void {
    this.before = 0;
    this.isFenced = this.hasAcquired = false;
    this.beforeInSubgroup.fill(0);
    this.progress.fill(0);
  }
}

/**
 * Barriers are followed exactly. Fences round atomics are taken on trust: whoever has made an atomic access after a
 * fence comes before whoever has made any atomic access, whichever atomics those were.
 */
export class Ordering {
  time = 0;
  /** The number of the current workgroup's first invocation. */
  first = 0;
  readonly #state: State;
  readonly #size: number;
  readonly #orders: Record<SharedMemory, Order>;
  #hasFenced = false;

  constructor(state: State, size: number) {
    this.#state = state;
    this.#size = size;
    this.#orders = { workgroup: new Order(size), storage: new Order(size), texture: new Order(size) };
  }

  /** Call before anything else in each step. */
  catchUp(): void {
    const first = this.#state.finished * this.#size;
    if (first === this.first) return;
    this.first = first;
    if (this.time > 0 || this.#hasFenced) for (const order of Object.values(this.#orders)) order.restart();
    this.time = 0;
  }

  passBarrier({ scope, orders }: BarrierCheck, lanes: Lanes): void {
    this.time++;
    for (const [memory, order] of Object.entries(this.#orders)) {
      if (!order.isFenced && !orders.includes(memory as SharedMemory)) continue;
      if (scope === 'subgroup') for (const lane of lanes) order.beforeInSubgroup[subgroupOf(lane)] = this.time;
      else [order.before, order.isFenced] = [this.time, false];
    }
  }

  passFence(memory: SharedMemory, lanes: Lanes): void {
    const order = this.#orders[memory];
    this.#hasFenced = order.isFenced = true;
    for (const lane of lanes) order.progress[this.#state.firstIndex + lane] |= FENCED;
  }

  passAtomic(lanes: Lanes): void {
    if (!this.#hasFenced) return;
    const { firstIndex, finished } = this.#state;
    for (const order of Object.values(this.#orders)) {
      order.hasAcquired = true;
      for (const lane of lanes) {
        const hasFenced = order.progress[firstIndex + lane] & FENCED;
        order.progress[firstIndex + lane] |= hasFenced ? RELEASED | ACQUIRED : ACQUIRED;
        if (hasFenced) order.released.add(finished);
      }
    }
  }

  /** The time before which every access of this workgroup is ordered. */
  settledBefore(memory: SharedMemory): number {
    return this.#orders[memory].before;
  }

  /** Is what the invocation `earlier` did at `time` ordered before what another, `later`, does now? */
  isOrdered(memory: SharedMemory, earlier: number, time: number, later: number): boolean {
    const order = this.#orders[memory];
    if (earlier < this.first) return order.hasAcquired && order.released.has(Math.floor(earlier / this.#size));
    const [from, to] = [earlier - this.first, later - this.first];
    if (time < order.before) return true;
    if (subgroupOf(from) === subgroupOf(to) && time < order.beforeInSubgroup[subgroupOf(to)]) return true;
    return (order.progress[from] & RELEASED) !== 0 && (order.progress[to] & ACQUIRED) !== 0;
  }
}
