/** Takes conditions and expressions apart. */
import type { Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED, NEGATED } from '../ir/comparisons.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { isInteger } from '../ir/types.ts';
import type { Guard } from './guards.ts';

/** That `value` is true, or that it is false. */
export interface Condition {
  readonly value: Value;
  readonly holds: boolean;
}

export interface Relation {
  readonly op: Comparison;
  readonly left: Value;
  readonly right: Value;
}

export interface Expression {
  /** Each comes after its operands. */
  readonly operations: readonly Operation[];
  /** What they start from, constants aside. */
  readonly leaves: readonly Value[];
}

/** Larger conditions and expressions are left whole, which keeps the work for each constant. */
const MOST_CONJUNCTS = 32;
const MOST_EXPRESSION_VALUES = 128;

/** What taking the step says, if it is a branch. */
export function conditionOf({ kind, region }: Guard): Condition | undefined {
  return region && (kind === 'then' || kind === 'else')
    ? { value: region.operands[0], holds: kind === 'then' }
    : undefined;
}

/** Conditions that together say the same as the given one. `splitOther` may know more ways to split one. */
export function conjunctsOf(
  condition: Condition,
  splitOther?: (part: Condition) => Condition[] | undefined,
): Condition[] {
  const conjuncts: Condition[] = [];
  const pending = [condition];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const parts = conjuncts.length + pending.length < MOST_CONJUNCTS && (split(next) ?? splitOther?.(next));
    if (parts) pending.push(...parts.reverse());
    else conjuncts.push(next);
  }
  return conjuncts;
}

function split({ value, holds }: Condition): Condition[] | undefined {
  if (isOp(value, 'not')) return [{ value: value.operands[0], holds: !holds }];
  return isOp(value, holds ? 'and' : 'or') ? value.operands.map((part) => ({ value: part, holds })) : undefined;
}

/** The condition as a comparison of integers. Those of floats cannot be negated, because of NaN. */
export function relationOf({ value, holds }: Condition): Relation | undefined {
  if (value.kind !== 'operation' || !isComparison(value.op)) return undefined;
  const [left, right] = value.operands;
  return isInteger(left.type) ? { op: holds ? value.op : NEGATED[value.op], left, right } : undefined;
}

export function mirrored({ op, left, right }: Relation): Relation {
  return { op: MIRRORED[op], left: right, right: left };
}

/** How `roots` are computed, through the instructions that `isInner` accepts. Undefined if that is large. */
export function expressionOf(
  roots: readonly Value[],
  isInner: (operation: Operation) => boolean,
): Expression | undefined {
  const operations: Operation[] = [];
  const leaves: Value[] = [];
  const seen = new Set<Value>();
  const visit = (value: Value): boolean => {
    if (value.kind === 'constant' || value.kind === 'memory' || seen.has(value)) return true;
    if (seen.add(value).size > MOST_EXPRESSION_VALUES) return false;
    if (value.kind !== 'operation' || !isInner(value)) leaves.push(value);
    else if (value.operands.every(visit)) operations.push(value);
    else return false;
    return true;
  };
  return roots.every(visit) ? { operations, leaves } : undefined;
}
