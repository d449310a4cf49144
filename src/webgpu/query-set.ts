import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase, innerOf, toInner, usable } from './objects.ts';
import type { Dictionary } from './webidl.ts';
import { optional, toDictionary, toEnum, toLabel, toSize32 } from './webidl.ts';

const MOST_QUERIES = 4096;

export class QuerySet extends DeviceObject {
  readonly type: GPUQueryType;
  readonly results: BigUint64Array;
  destroyed = false;

  constructor(device: Device, label: string, type: GPUQueryType, count: number) {
    super(device, 'query set', label);
    if (count > MOST_QUERIES) refuse(`the count, ${count}, is over ${MOST_QUERIES}`);
    this.type = type;
    this.results = new BigUint64Array(count);
  }

  checkAvailable(): void {
    if (this.destroyed) refuse(`${this.name} is destroyed`);
  }

  checkIndex(index: number): void {
    if (index >= this.results.length) refuse(`${this.name} has ${this.results.length} queries, and none at ${index}`);
  }

  writeTimestamp(index: number): void {
    this.results[index] = BigInt(Math.round(performance.now() * 1e6));
  }
}

export class GPUQuerySet extends GPUObjectBase<QuerySet | Invalid> implements globalThis.GPUQuerySet {
  declare readonly __brand: 'GPUQuerySet';
  readonly #type: GPUQueryType;
  readonly #count: number;

  constructor(inner: QuerySet | Invalid, type: GPUQueryType, count: number) {
    super(inner);
    this.#type = type;
    this.#count = count;
  }

  get type(): GPUQueryType {
    return this.#type;
  }

  get count(): number {
    return this.#count;
  }

  destroy(): undefined {
    const inner = innerOf(this);
    if (inner instanceof QuerySet) inner.destroyed = true;
  }
}

export function createQuerySet(device: Device, descriptor: Dictionary): GPUQuerySet {
  const label = toLabel(descriptor.label);
  const count = toSize32(descriptor.count, 'count');
  const type = toEnum(descriptor.type, 'type', ['occlusion', 'timestamp']);
  if (type === 'timestamp' && !device.features.has('timestamp-query'))
    throw new TypeError("timestamp queries need the feature 'timestamp-query'");
  const inner = device.create('query set', label, () => new QuerySet(device, label, type, count));
  return new GPUQuerySet(inner, type, count);
}

/** Where a pass records the times of its beginning and its end. */
export interface TimestampWrites<Queries = QuerySet> {
  readonly querySet: Queries;
  readonly beginning: number | undefined;
  readonly end: number | undefined;
}

export function toTimestampWrites(value: unknown, name: string): TimestampWrites<QuerySet | Invalid> {
  const writes = toDictionary(value, name);
  return {
    querySet: toInner(writes.querySet, 'querySet', GPUQuerySet),
    beginning: optional(writes.beginningOfPassWriteIndex, 'beginningOfPassWriteIndex', toSize32),
    end: optional(writes.endOfPassWriteIndex, 'endOfPassWriteIndex', toSize32),
  };
}

export function checkTimestampWrites(device: Device, writes: TimestampWrites<QuerySet | Invalid>): TimestampWrites {
  const { beginning, end } = writes;
  const querySet = usable(writes.querySet, device);
  if (querySet.type !== 'timestamp') refuse(`${querySet.name} is not of the type 'timestamp'`);
  if (beginning === end) refuse('timestampWrites needs one index, or two that differ');
  if (beginning !== undefined) querySet.checkIndex(beginning);
  if (end !== undefined) querySet.checkIndex(end);
  return { querySet, beginning, end };
}
