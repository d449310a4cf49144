import type { Condition, Relation } from '../analysis/conditions.ts';
import { conditionOf, mirrored } from '../analysis/conditions.ts';
import type { Guard } from '../analysis/guards.ts';
import { stepsBetween } from '../analysis/guards.ts';
import type { Count } from '../analysis/induction.ts';
import { affineOf, countsOf } from '../analysis/induction.ts';
import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import type { Polynomial } from '../analysis/polynomials.ts';
import { constantOf, emitPolynomial, factorsOf } from '../analysis/polynomials.ts';
import type { Builder } from '../ir/builder.ts';
import { NEGATED } from '../ir/comparisons.ts';
import type { Func, Operation, Region, Value } from '../ir/nodes.ts';
import { i32, scalarOf, u32 } from '../ir/types.ts';
import { constant, TRUE } from '../ir/values.ts';
import { walkOperations } from '../ir/walk.ts';
import { assumeAcross, AssumptionCopier, conjunctsOfAssumption, orderingOf, REACH } from './assumed-ranges.ts';
import { LoopEntry } from './loop-entry.ts';
import { mergeAssumptions } from './merge-assumptions.ts';
import { rebuild } from './rebuild.ts';

/** Each round lifts assumptions out of one loop, and may double them. */
const MOST_ROUNDS = 4;

/** The assumptions that leave a loop from one place in it. */
interface Batch {
  /** What the first iteration must pass to get to that place, as far as it can be told beforehand. */
  readonly entry: readonly Condition[];
  /** The loop's counts, if they tell which iteration is the last to get there. */
  readonly counts: readonly { readonly count: Count; readonly precedes: boolean }[] | undefined;
  readonly invariant: Condition[];
  /** `left` moves by `slope` in each iteration, and `right` stays. */
  readonly affine: { readonly relation: Relation; readonly slope: Polynomial }[];
}

type Batches = Map<Loop, Map<Guard, Batch | undefined>>;

/**
 * Makes assumptions once, before their loops, for the whole range of the counters:
 *
 *     for (i = 0; i < k; i++) { assume base + i < n }
 *
 * becomes, with checks that nothing wraps,
 *
 *     if (0 < k) { assume base + (k - 1) < n }  for (i = 0; i < k; i++) {}
 *
 * Assuming more than the loop would have is always correct, but failing is slow. So an assumption stays if a condition
 * that changes in the loop may skip it, or if the loop may end early on its data.
 */
export function hoistAssumptions(func: Func): void {
  mergeAssumptions(func);
  for (let round = 0; round < MOST_ROUNDS && hoistOnce(func); round++) mergeAssumptions(func);
}

function hoistOnce(func: Func): boolean {
  const nest = new LoopNest([func]);
  const batches: Batches = new Map(nest.loops.map((loop) => [loop, new Map<Guard, Batch | undefined>()]));
  const remaining = new Map<Operation, Condition[]>();
  walkOperations(func.body, (operation) => {
    const loop = operation.op === 'assume' && nest.homeOf(operation);
    const byGuard = loop && batches.get(loop);
    if (!byGuard) return;
    const guard = nest.guards.of(operation);
    if (!byGuard.has(guard)) byGuard.set(guard, openBatch(nest, loop, guard));
    const batch = byGuard.get(guard);
    const conjuncts = conjunctsOfAssumption(operation);
    const kept = conjuncts.filter((conjunct) => !batch || !addToBatch(nest, loop, batch, conjunct));
    if (kept.length < conjuncts.length) remaining.set(operation, kept);
  });
  if (remaining.size > 0) rebuild(func, (builder) => new AssumptionHoister(builder, remaining, nest, batches));
  return remaining.size > 0;
}

function openBatch(nest: LoopNest, loop: Loop, guard: Guard): Batch | undefined {
  const steps = stepsBetween(nest.guards.of(loop.block), guard);
  const entry: Condition[] = [];
  for (const step of steps) {
    const condition = conditionOf(step);
    if (!condition) return undefined;
    if (!nest.isInvariant(condition.value, loop) && !loop.tests.some((test) => test.guard === step)) return undefined;
    if (LoopEntry.canCompute(nest, loop, [condition.value])) entry.push(condition);
  }
  const isUsable = ({ op, counter, bound, slope }: Count) =>
    op !== 'eq' && LoopEntry.canCompute(nest, loop, [counter, bound, ...factorsOf(slope)]);
  const counts = countsOf(nest, loop);
  const placed = counts?.map((count, index) => ({ count, precedes: steps.includes(loop.tests[index].guard) }));
  return { entry, counts: counts?.every(isUsable) ? placed : undefined, invariant: [], affine: [] };
}

function addToBatch(nest: LoopNest, loop: Loop, batch: Batch, conjunct: Condition): boolean {
  if (!LoopEntry.canCompute(nest, loop, [conjunct.value])) return false;
  if (nest.isInvariant(conjunct.value, loop)) {
    batch.invariant.push(conjunct);
    return true;
  }
  const ordering = batch.counts && orderingOf(conjunct);
  const relation = ordering && [ordering, mirrored(ordering)].find(({ right }) => nest.isInvariant(right, loop));
  const slope = relation && affineOf(nest, loop, relation.left)?.slope;
  if (!slope || !LoopEntry.canCompute(nest, loop, factorsOf(slope))) return false;
  batch.affine.push({ relation, slope });
  return true;
}

class AssumptionHoister extends AssumptionCopier {
  private readonly nest: LoopNest;
  private readonly batches: Batches;

  constructor(
    builder: Builder,
    remaining: ReadonlyMap<Operation, readonly Condition[]>,
    nest: LoopNest,
    batches: Batches,
  ) {
    super(builder, remaining);
    this.nest = nest;
    this.batches = batches;
  }

  protected override copyRegion(region: Region): Value[] {
    const loop = this.nest.loopOf(region);
    if (loop) {
      const first = new LoopEntry(this, this.nest, loop, this.valuesOf(region.operands));
      for (const batch of this.batches.get(loop)?.values() ?? []) if (batch) this.emitBatch(batch, first);
    }
    return super.copyRegion(region);
  }

  private emitBatch({ entry, counts = [], invariant, affine }: Batch, first: LoopEntry): void {
    if (invariant.length + affine.length === 0) return;
    const { builder } = this;
    const atFirst = ({ value, holds }: Condition) => this.truthOf(first.value(value), holds);
    const enters = entry.map(atFirst).reduce((a, b) => builder.and(a, b), TRUE);
    builder.if(enters, [], () => {
      for (const conjunct of invariant) builder.perform('assume', [atFirst(conjunct)]);
      const indirect = affine.filter(({ relation }) => !this.assumeOfBound(relation, counts, first));
      if (indirect.length === 0) return;
      const lasts = counts.map(({ count, precedes }) => builder.sub(this.emitPasses(count, first), precedes ? 1 : 0));
      const last = lasts.reduce((a, b) => builder.apply('min', a, b));
      for (const { relation, slope } of indirect) this.assumeUpTo(last, relation, slope, first);
    });
  }

  /** Behind the test `i < end`, the assumption `i < n` needs only `end <= n`, and nothing can wrap. */
  private assumeOfBound(
    { op, left, right }: Relation,
    counts: NonNullable<Batch['counts']>,
    first: LoopEntry,
  ): boolean {
    const test = counts.find(({ count, precedes }) => precedes && count.op === 'lt' && count.counter === left);
    if (op !== 'lt' || !test) return false;
    this.builder.perform('assume', [this.builder.compare('le', first.value(test.count.bound), first.value(right))]);
    return true;
  }

  /** The iteration in which the count's test fails. That it does is assumed, which covers every way to wrap. */
  private emitPasses({ op, counter, bound, slope }: Count, first: LoopEntry): Value {
    const { builder } = this;
    const [start, end] = [first.value(counter), first.value(bound)];
    const step = emitPolynomial(builder, slope, (factor) => first.value(factor));
    const ascends = op === 'ne' ? (constantOf(slope) ?? 1) > 0 : op === 'lt' || op === 'le';
    const distance = builder.bitcast(ascends ? builder.sub(end, start) : builder.sub(start, end), u32);
    const covered = builder.sub(distance, op === 'le' || op === 'ge' ? 0 : 1);
    const ifAny = builder.add(builder.div(covered, ascends ? step : builder.apply('neg', step)), 1);
    const passes = builder.select(builder.compare(op, start, end), ifAny, 0);
    const final = builder.add(start, builder.bitcast(builder.mul(passes, step), scalarOf(start.type)));
    const cannotMiss = op !== 'le' && op !== 'ge' && constantOf(slope) === (ascends ? 1 : -1);
    if (!cannotMiss) builder.perform('assume', [builder.compare(NEGATED[op], final, end)]);
    return passes;
  }

  private assumeUpTo(last: Value, { op, left, right }: Relation, slope: Polynomial, first: LoopEntry): void {
    const { builder } = this;
    const emitted = emitPolynomial(builder, slope, (factor) => first.value(factor));
    const step = builder.bitcast(emitted, i32);
    const mostIterations = builder.div(constant(u32, REACH - 1), builder.bitcast(builder.apply('abs', step), u32));
    builder.perform('assume', [builder.compare('le', last, mostIterations)]);
    const [below, above] = (['min', 'max'] as const).map((side) => {
      const travel = builder.mul(last, builder.bitcast(builder.apply(side, step, 0), u32));
      return builder.bitcast(travel, scalarOf(left.type));
    });
    assumeAcross(builder, { op, left: first.value(left), right: first.value(right) }, below, above);
  }
}
