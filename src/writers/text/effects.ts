/** What an instruction does that limits where it may be printed, as a set of bits. */
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import { walkOperations } from '../../ir/walk.ts';
import { rootOf } from '../../passes/legalise/pointers.ts';

/** A local variable is one of this function's that no call is given. All other memory is shared. */
export const READS_LOCAL = 1;
export const READS_SHARED = 2;
export const WRITES_LOCAL = 4;
export const WRITES_SHARED = 8;
/** It involves neighbouring invocations, so it must not come under a condition. */
export const CONVERGES = 16;

export const WRITES = WRITES_LOCAL | WRITES_SHARED;
export const EVERYTHING = READS_LOCAL | READS_SHARED | WRITES | CONVERGES;

export class Effects {
  readonly #ofCalls = new Map<Func, number>();
  readonly #lent = new Set<Value>();

  /** Takes note of a function, which must come after those that it calls. */
  learn(func: Func): void {
    let effects = 0;
    walkOperations(func.body, (operation) => {
      effects |= this.of(operation);
    });
    this.#ofCalls.set(func, effects & ~(READS_LOCAL | WRITES_LOCAL));
    walkOperations(func.body, ({ op, operands }) => {
      if (op !== 'call') return;
      for (const operand of operands) if (operand.type.kind === 'pointer') this.#lent.add(rootOf(operand));
    });
  }

  of(operation: Operation): number {
    if (isOp(operation, 'call')) return this.#ofCalls.get(operation.attribute) ?? EVERYTHING & ~WRITES_LOCAL;
    if (isOp(operation, 'texture')) {
      const { builtin } = operation.attribute;
      return /^texture(Store|Atomic)/.test(builtin) ? WRITES_SHARED : READS_SHARED | CONVERGES;
    }
    const { op, operands } = operation;
    if (op === 'variable') return 0;
    if (op === 'load' || op === 'store') {
      const root = rootOf(operands[0]);
      const isLocal = isOp(root, 'variable') && !this.#lent.has(root);
      if (op === 'store') return isLocal ? WRITES_LOCAL : WRITES_SHARED;
      return isLocal ? READS_LOCAL : root.kind === 'variable' && !root.writable ? 0 : READS_SHARED;
    }
    const { effect } = OPS[op];
    return effect === 'none' ? 0 : effect === 'read' ? READS_SHARED | CONVERGES : WRITES_SHARED;
  }
}
