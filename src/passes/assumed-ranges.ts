/** What the passes over assumptions share: a few checks that stand for a comparison at many values. */
import type { Condition, Relation } from '../analysis/conditions.ts';
import { conjunctsOf, relationOf } from '../analysis/conditions.ts';
import { anyOf } from '../analysis/intervals.ts';
import { isWord } from '../analysis/ranges.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Operation, Value } from '../ir/nodes.ts';

/** The values that one pair of checks covers are less than this far apart. No array has as many elements. */
export const REACH = 2 ** 30;

export function conjunctsOfAssumption(assumption: Operation): Condition[] {
  return conjunctsOf({ value: assumption.operands[0], holds: true });
}

/** The condition as `<`, `<=`, `>` or `>=` of words. */
export function orderingOf(condition: Condition): Relation | undefined {
  const relation = relationOf(condition);
  return relation && relation.op !== 'eq' && relation.op !== 'ne' && isWord(relation.left.type) ? relation : undefined;
}

/**
 * Assumes `x op right` for every `x` from `left + below` up to `left + above`, which are less than `REACH` apart.
 * If the lowest is far enough from the end of its type nothing wraps, and then one end decides for all.
 */
export function assumeAcross(
  builder: Builder,
  { op, left, right }: Relation,
  below: Value | number,
  above: Value | number,
): void {
  const lowest = builder.add(left, below);
  const decisive = op === 'lt' || op === 'le' ? builder.add(left, above) : lowest;
  builder.perform('assume', [builder.compare(op, decisive, right)]);
  builder.perform('assume', [builder.compare('le', lowest, anyOf(left.type).greatest - REACH)]);
}

/** A copier that leaves out the parts of assumptions that are made elsewhere. */
export class AssumptionCopier extends Copier {
  /** The conjuncts that stay, for each assumption that loses any. */
  private readonly remaining: ReadonlyMap<Operation, readonly Condition[]>;

  constructor(builder: Builder, remaining: ReadonlyMap<Operation, readonly Condition[]>) {
    super(builder);
    this.remaining = remaining;
  }

  protected override copyOperation(operation: Operation): Value {
    const conjuncts = this.remaining.get(operation);
    if (!conjuncts) return super.copyOperation(operation);
    for (const { value, holds } of conjuncts) this.builder.perform('assume', [this.truthOf(this.value(value), holds)]);
    return operation;
  }

  protected truthOf(value: Value, holds: boolean): Value {
    return holds ? value : this.builder.not(value);
  }
}
