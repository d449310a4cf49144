/** What constants show about an integer at a glance, so that no guard is written where a reader would see no need. */
import type { Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Literal } from '../../ir/values.ts';

export function isLiteral(value: Value): value is Literal {
  return value.kind === 'constant' || value.kind === 'composite';
}

/** The components of a scalar or a vector, if all are constants. */
export function constantComponents(value: Value): number[] | undefined {
  if (value.kind === 'constant') return [value.value];
  const count = lengthOf(value.type);
  let parts: Value[];
  if (value.kind === 'composite') parts = Array.from({ length: count }, (_, at) => value.part(at));
  else if (isOp(value, 'splat') || isOp(value, 'construct')) parts = value.operands;
  else return undefined;
  const numbers = parts.flatMap((part) => (part.kind === 'constant' ? [part.value] : []));
  return numbers.length === parts.length ? numbers : undefined;
}

/** Is every component at least zero and less than `limit`? */
export function isEvidentlyBelow(value: Value, limit: number): boolean {
  const below = (operand: Value, bound: number) =>
    constantComponents(operand)?.every((number) => number >= 0 && number < bound) ?? false;
  if (below(value, limit)) return true;
  if (value.kind !== 'operation') return false;
  const isUnsigned = scalarOf(value.type).family === 'unsigned';
  if (value.op === 'and' || (value.op === 'min' && isUnsigned))
    return value.operands.some((each) => below(each, limit));
  return value.op === 'rem' && isUnsigned && below(value.operands[1], limit + 1);
}
