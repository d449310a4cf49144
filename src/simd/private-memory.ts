import { errorAt } from '../base/diagnostics.ts';
import { roundUp } from '../ir/layout.ts';
import { Memory } from '../ir/values.ts';

export interface Interleaved {
  readonly memory: Memory;
  /** Invocations that it has room for. The word at `offset` of each lies in a row, from `offset × copies`. */
  readonly copies: number;
  /** Whether it has a copy for each invocation of the workgroup, and not just for each lane of a vector. */
  readonly lasting: boolean;
}

/** The widest vector; a lasting memory has room for a whole number of them. */
export const MOST_LANES = 64;

/** Gives private memories a copy for each invocation, interleaved so that a vector's accesses are contiguous. */
export class PrivateMemories {
  readonly #lasting: ReadonlySet<Memory>;
  readonly #invocations: number;
  readonly #made = new Map<Memory, Interleaved[]>();

  /** `lasting` are those that live across a barrier. */
  constructor(lasting: ReadonlySet<Memory>, invocations: number) {
    this.#lasting = lasting;
    this.#invocations = invocations;
  }

  interleave(original: Memory, width: number): Interleaved {
    const lasting = this.#lasting.has(original);
    const copies = lasting ? roundUp(this.#invocations, MOST_LANES) : width;
    const made = this.#made.get(original) ?? [];
    this.#made.set(original, made);
    const size = roundUp(original.size, 4) * copies;
    if (size >= 2 ** 31)
      throw errorAt('limit-exceeded', `a workgroup's copies of '${original.name}' take 2 GiB or more`);
    return (made[copies] ??= { memory: new Memory('private', original.name, size), copies, lasting });
  }
}
