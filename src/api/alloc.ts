/** Arrays in Heddle's own memory. */
import { HeddleError } from '../base/diagnostics.ts';
import type { HeapRange } from '../runtime/index.ts';
import { heap } from '../runtime/index.ts';
import { invalidArgument } from './arguments.ts';
import { whenUnused } from './ordering.ts';

export interface TypedArrayConstructor<Result> {
  new (buffer: SharedArrayBuffer, byteOffset: number, length: number): Result;
  readonly BYTES_PER_ELEMENT: number;
}

const allocationsByAddress = new Map<number, HeapRange>();
/** Keeps freed arrays too, so that one is not mistaken for whatever took its place. */
const allocationsByArray = new WeakMap<object, HeapRange>();

/** A zeroed array that kernels use without a copy. It lives until {@link free}, and its `buffer` is the whole heap. */
export function alloc<Result extends ArrayBufferView>(type: TypedArrayConstructor<Result>, length: number): Result {
  if (typeof type !== 'function' || !Number.isInteger(type.BYTES_PER_ELEMENT))
    throw invalidArgument("alloc's first argument", 'a typed array constructor such as Float32Array', type);
  if (!Number.isInteger(length) || length < 0) throw invalidArgument("alloc's length", 'a whole number', length);
  const byteLength = length * type.BYTES_PER_ELEMENT;
  const allocation = { address: heap.allocate(byteLength), byteLength };
  const array = new type(heap.bytes.buffer as SharedArrayBuffer, allocation.address, length);
  allocationsByAddress.set(allocation.address, allocation);
  allocationsByArray.set(array, allocation);
  return array;
}

/** Gives back an array from {@link alloc}. Runs that use it already still finish. */
export function free(array: ArrayBufferView): void {
  const allocation = allocationsByArray.get(array);
  if (!allocation) throw invalidArgument("free's argument", 'the very array that alloc gave', array);
  if (!isLive(allocation)) throw new HeddleError('invalid-argument', 'the array has been freed already');
  allocationsByAddress.delete(allocation.address);
  whenUnused(allocation, () => {
    heap.free(allocation.address);
  });
}

function isLive(allocation: HeapRange): boolean {
  return allocationsByAddress.get(allocation.address) === allocation;
}

/** The live allocation that holds the whole of a view of the heap. */
export function allocationOf(view: ArrayBufferView): HeapRange | undefined {
  const own = allocationsByArray.get(view);
  if (own) return isLive(own) ? own : undefined;
  for (const allocation of allocationsByAddress.values()) {
    const offset = view.byteOffset - allocation.address;
    if (offset >= 0 && offset + view.byteLength <= allocation.byteLength) return allocation;
  }
  return undefined;
}
