/** Where a kernel's own data lies: its memories, and what the generated code needs beside them. */
import type { Kernel } from '../../ir/module.ts';
import type { Memory } from '../../ir/values.ts';
import type { KernelData, Placement } from '../abi.ts';
import { placeMemories } from '../abi.ts';
import { isInScratch, VECTOR_BYTES } from '../machine.ts';
import { concatenate } from './binary.ts';

export const PART_LANES = 4;
export const PART_BYTES = 16;

/**
 * The scratch starts with room for six vectors, and ends with room for one. Lanes that are off store into the first,
 * atomics take their operands from the first five, and anchors store into the sixth. They also let a masked store
 * load, blend and store a whole vector that overlaps the edge of a memory, without touching another thread's bytes.
 */
const SCRATCH_BEFORE = 6 * VECTOR_BYTES;
export const ANCHOR_OFFSET = 5 * VECTOR_BYTES;
const SCRATCH_AFTER = VECTOR_BYTES;

export class DataLayout {
  private readonly placement: Placement;
  private readonly pool: number[] = [];
  private readonly pooled = new Map<string, number>();

  constructor(kernel: Kernel) {
    this.placement = placeMemories(kernel);
  }

  /** From the start of the scratch or of the constants. A binding starts at its own address. */
  offsetOf(memory: Memory): number {
    const offset = this.placement.offsets.get(memory) ?? 0;
    return isInScratch(memory) ? SCRATCH_BEFORE + offset : offset;
  }

  /** Adds four words to the constants, and gives their offset. */
  intern(words: readonly number[]): number {
    const key = words.join();
    let offset = this.pooled.get(key);
    if (offset === undefined) {
      this.pooled.set(key, (offset = this.placement.constants.length + this.pool.length * 4));
      this.pool.push(...words);
    }
    return offset;
  }

  finish(): KernelData {
    return {
      scratchBytes: SCRATCH_BEFORE + this.placement.scratchBytes + SCRATCH_AFTER,
      constants: concatenate([this.placement.constants, new Uint8Array(new Int32Array(this.pool).buffer)]),
    };
  }
}
