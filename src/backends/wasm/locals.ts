/** Virtual locals, and their assignment to the few real ones that a function may have. */
import type { ValueType } from './instructions.ts';

/** Time is counted in locals made: one lives from when it is made until it is last mentioned. */
export class Local {
  readonly kind = 'local';
  readonly type: ValueType;
  readonly born: number;
  /** The first local that may take its place. */
  expires: number;
  /** Lives for the whole function. */
  pinned = false;
  /** Holds the result of an instruction that has no effect, which the engine is free to move. */
  isComputed = false;
  isUsed = false;
  index = -1;

  constructor(type: ValueType, born: number) {
    this.type = type;
    this.born = born;
    this.expires = born + 1;
  }
}

/**
 * Gives each local an index, reusing those that have expired, and returns the type of each index. Engines copy their
 * table of locals at every branch, so fewer also compile faster. Parameters come first, and are pinned.
 */
export function assignIndices(locals: readonly Local[]): ValueType[] {
  const types: ValueType[] = [];
  const free: Partial<Record<ValueType, number[]>> = {};
  const expiring = new Array<Local[] | undefined>(locals.length + 1);
  for (let time = 0; time < locals.length; time++) {
    const expired = expiring[time];
    if (expired) for (const { type, index } of expired) (free[type] ??= []).push(index);
    const local = locals[time];
    local.index = (local.pinned ? undefined : free[local.type]?.pop()) ?? types.push(local.type) - 1;
    if (!local.pinned) (expiring[local.expires] ??= []).push(local);
  }
  return types;
}
