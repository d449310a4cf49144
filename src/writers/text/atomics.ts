/** GLSL and HLSL have no atomic load, store or subtraction, and make them of the other operations. */
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { Type } from '../../ir/types.ts';
import { zero } from '../../ir/values.ts';
import { capitalised } from '../../passes/legalise/builtins/subgroups.ts';
import type { Dialect } from './dialect.ts';
import type { Expression } from './expression.ts';
import { unary } from './expression.ts';

/** Gives the name of the operation to use, such as `Exchange`, and its operands after the place. */
export function nearestAtomic(
  dialect: Dialect,
  operation: AtomicOperation,
  held: Type,
  values: readonly Expression[],
): readonly [string, readonly Expression[]] {
  if (operation === 'load') return ['Or', [dialect.leaf(zero(held))]];
  if (operation === 'sub') return ['Add', [unary('-', values[0])]];
  return [operation === 'store' ? 'Exchange' : capitalised(operation), values];
}
