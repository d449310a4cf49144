/**
 * How the runtime calls a compiled kernel, on every back end:
 *
 *     run(arguments, scratch, x, y, z, count)
 *
 * `arguments` is the address of the block below, `scratch` that of memory which only this call uses, and the rest are
 * the parameters of a machine-level kernel. Addresses are 32-bit offsets into the heap for WebAssembly, and pointers
 * for native code. The block has eight bytes for each either way.
 */
import { roundUp } from '../ir/layout.ts';
import type { Kernel } from '../ir/module.ts';
import type { Memory } from '../ir/values.ts';
import { functionsOf, memoriesOf } from '../ir/walk.ts';

/** Byte offsets in the argument block. */
export const ARGUMENTS = {
  /** Three `u32`. */
  workgroupCounts: 0,
  /** A `u32` that is set, atomically, to cancel the dispatch. */
  cancelled: 12,
  /** The address of the kernel's constants. */
  constants: 16,
  bindings: 32,
} as const;

/** For each binding, by slot: its address, then its length as a `u32`. */
export const BINDING = { address: 0, byteLength: 8, size: 16 } as const;

/** The alignment of `scratch` and of the constants. */
export const MEMORY_ALIGNMENT = 64;

/**
 * The heap has at least this many bytes before its first allocation and after its last. WebAssembly code may load a
 * whole vector that overlaps a memory's edge, and then discard the lanes that lie outside.
 */
export const HEAP_MARGIN = 4096;

/** What a kernel needs from the runtime, beside its bindings. */
export interface KernelData {
  readonly scratchBytes: number;
  readonly constants: Uint8Array;
}

export interface Placement extends KernelData {
  /** Where each constant memory lies in the constants, and each private or workgroup memory in the scratch. */
  readonly offsets: ReadonlyMap<Memory, number>;
}

export function placeMemories(kernel: Kernel): Placement {
  const offsets = new Map<Memory, number>();
  const ends = { scratch: 0, constants: 0 };
  for (const memory of memoriesOf(functionsOf(kernel))) {
    if (memory.slot >= 0) continue;
    const area = memory.space === 'constant' ? 'constants' : 'scratch';
    offsets.set(memory, ends[area]);
    ends[area] += roundUp(memory.size, MEMORY_ALIGNMENT);
  }
  const constants = new Uint8Array(ends.constants);
  for (const [memory, offset] of offsets) if (memory.data) constants.set(memory.data, offset);
  return { offsets, scratchBytes: ends.scratch, constants };
}
