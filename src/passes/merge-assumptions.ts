import type { Condition, Relation } from '../analysis/conditions.ts';
import { mirrored } from '../analysis/conditions.ts';
import type { Guard } from '../analysis/guards.ts';
import { Guards } from '../analysis/guards.ts';
import { constantTerm, keyOfVariablePart, Polynomials } from '../analysis/polynomials.ts';
import { append } from '../base/lists.ts';
import type { Builder } from '../ir/builder.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { walkOperations } from '../ir/walk.ts';
import { assumeAcross, AssumptionCopier, conjunctsOfAssumption, orderingOf, REACH } from './assumed-ranges.ts';
import { rebuild } from './rebuild.ts';

/** A conjunct of an assumption, read as `base + displacement op right`. */
interface Member {
  readonly assumption: Operation;
  readonly conjunct: Condition;
  readonly relation: Relation;
  readonly displacement: number;
}

interface Merged {
  /** The first member's. */
  readonly relation: Relation;
  readonly below: number;
  readonly above: number;
}

/**
 * Replaces assumptions that differ only by a constant, as unrolling leaves them, with two at the first one's place.
 * They must have the same guard: one that a branch may skip is often one that would fail.
 */
export function mergeAssumptions(func: Func): boolean {
  const conjuncts = new Map<Operation, Condition[]>();
  walkOperations(func.body, (operation) => {
    if (operation.op === 'assume') conjuncts.set(operation, conjunctsOfAssumption(operation));
  });
  const taken = new Set<Condition>();
  const merges = new Map<Operation, Merged[]>();
  // A conjunct is in a family for each of its sides, and joins the larger.
  for (const family of findFamilies(func, conjuncts).sort((a, b) => b.length - a.length)) {
    const free = family.filter((member) => !taken.has(member.conjunct));
    const distance = (member: Member) => (member.displacement - free[0].displacement) | 0;
    const members = free.filter((member) => Math.abs(distance(member)) < REACH / 2);
    if (members.length < 2) continue;
    for (const { conjunct } of members) taken.add(conjunct);
    const distances = members.map(distance).sort((a, b) => a - b);
    const [{ assumption, relation }] = members;
    append(merges, assumption, { relation, below: distances[0], above: distances[distances.length - 1] });
  }
  if (merges.size === 0) return false;
  const remaining = new Map(
    [...conjuncts].map(([assumption, all]) => [assumption, all.filter((part) => !taken.has(part))]),
  );
  rebuild(func, (builder) => new Merger(builder, remaining, merges));
  return true;
}

function findFamilies(func: Func, conjuncts: ReadonlyMap<Operation, readonly Condition[]>): Member[][] {
  const guards = new Guards([func]);
  const polynomials = new Polynomials();
  const guardNumbers = new Map<Guard, number>();
  const families = new Map<string, Member[]>();
  for (const [assumption, all] of conjuncts) {
    const guard = guardNumbers.get(guards.of(assumption)) ?? guardNumbers.size;
    guardNumbers.set(guards.of(assumption), guard);
    for (const conjunct of all) {
      const ordering = orderingOf(conjunct);
      for (const relation of ordering ? [ordering, mirrored(ordering)] : []) {
        const left = polynomials.of(relation.left);
        const key = `${guard} ${keyOfVariablePart(left)} ${relation.op} ${relation.right.id}`;
        append(families, key, { assumption, conjunct, relation, displacement: constantTerm(left) });
      }
    }
  }
  return [...families.values()];
}

class Merger extends AssumptionCopier {
  private readonly merges: ReadonlyMap<Operation, readonly Merged[]>;

  constructor(builder: Builder, remaining: ReadonlyMap<Operation, readonly Condition[]>, merges: Merger['merges']) {
    super(builder, remaining);
    this.merges = merges;
  }

  protected override copyOperation(operation: Operation): Value {
    for (const { relation, below, above } of this.merges.get(operation) ?? []) {
      const [left, right] = this.valuesOf([relation.left, relation.right]);
      assumeAcross(this.builder, { op: relation.op, left, right }, below, above);
    }
    return super.copyOperation(operation);
  }
}
