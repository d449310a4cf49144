import { checkLimit } from '../base/limits.ts';
import { roundUp } from '../ir/layout.ts';
import type { Func, Value } from '../ir/nodes.ts';
import { Memory } from '../ir/values.ts';
import { memoriesOf, walkOperations } from '../ir/walk.ts';
import type { Schedule } from './phases.ts';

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
  #bytes = 0;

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
    if (!made[copies]) this.#bytes += size;
    checkLimit("size of a workgroup's private variables in bytes", this.#bytes, undefined, `'${original.name}'`);
    return (made[copies] ??= { memory: new Memory('private', original.name, size), copies, lasting });
  }
}

/** The private memories that more than one phase uses, or that a phase finds as an earlier run of it left them. */
export function findLasting({ phases }: Schedule, callees: readonly Func[]): Set<Memory> {
  const lasting = new Set(phases.size > 1 ? memoriesOf(callees) : []);
  const seen = new Set<Memory>();
  for (const func of phases.keys()) {
    const declared = new Set<Value>();
    walkOperations(func.body, ({ op, operands }) => op === 'declare' && declared.add(operands[0]));
    for (const memory of memoriesOf([func])) {
      if (memory.space === 'private' && (seen.has(memory) || !declared.has(memory))) lasting.add(memory);
      seen.add(memory);
    }
  }
  return lasting;
}
