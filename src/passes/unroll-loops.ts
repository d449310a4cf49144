import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import type { Trips } from '../analysis/valuation.ts';
import { Valuation } from '../analysis/valuation.ts';
import type { Builder } from '../ir/builder.ts';
import type { Func, Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { countNodes, memoryOf, walkOperations } from '../ir/walk.ts';
import { IterationCopier } from './iteration-copier.ts';
import { rebuild } from './rebuild.ts';

/** The most trips, and the most instructions afterwards, for each reason to unroll. */
const BUDGETS = {
  /** The counter becomes a constant, and the tests go. */
  exact: { trips: 32, cost: 768 },
  /** The tests stay. */
  bounded: { trips: 8, cost: 192 },
  /** Each copy of a barrier makes another phase. */
  barriers: { trips: 4, cost: 96 },
  /** A private array whose indices all become constants moves to registers. */
  promoting: { trips: 128, cost: 1500 },
};

/** No function is unrolled beyond this many instructions, however often the pass runs. */
const MOST_FUNCTION_COST = 12_000;
const MOST_PROMOTED_BYTES = 1024;

/**
 * Replaces loops that have few trips with a copy of the body for each. Unrolling may give a loop inside it a known
 * trip count, so it is worth repeating while it reports a change.
 */
export function unrollLoops(func: Func): boolean {
  const nest = new LoopNest([func]);
  if (nest.loops.length === 0) return false;
  const plan = planUnrolling(func, nest, new Valuation(nest, { patience: BUDGETS.promoting.trips }));
  if (plan.size > 0) rebuild(func, (builder) => new Unroller(builder, nest, plan));
  return plan.size > 0;
}

function planUnrolling(func: Func, nest: LoopNest, valuation: Valuation): Map<Loop, Trips> {
  const promoting = loopsThatIndexArrays(func, nest, valuation);
  const plan = new Map<Loop, Trips>();
  const costs = new Map<Loop, number>();
  let room = MOST_FUNCTION_COST - countNodes(func.body);
  for (const loop of nest.loops.toReversed()) {
    const trips = valuation.trips(loop);
    const exact = trips.least === trips.greatest;
    const reason = promoting.has(loop) ? 'promoting' : loop.hasBarrier ? 'barriers' : exact ? 'exact' : 'bounded';
    const once = loop.loops.reduce((cost, inner) => cost + (costs.get(inner) ?? 0), loop.cost);
    const unrolled = once * Math.max(1, trips.greatest);
    // Beside a loop that stays, the overhead of the one around it is nothing, unless it decides that loop's trips.
    const pays =
      reason === 'promoting' || loop.loops.every((inner) => plan.has(inner) || isCountedBy(nest, inner, loop));
    const fits = trips.greatest <= BUDGETS[reason].trips && unrolled <= BUDGETS[reason].cost && unrolled - once <= room;
    const unrolls = (pays && fits) || trips.greatest === 0 || (exact && trips.greatest === 1);
    if (unrolls) {
      plan.set(loop, trips);
      room -= unrolled - once;
    }
    costs.set(loop, unrolls ? unrolled : once);
  }
  return plan;
}

/** The loops that must be unrolled for the value to become a constant, if that is enough. */
function loopsBehind(nest: LoopNest, value: Value): ReadonlySet<Loop> | undefined {
  const origins = nest.originsOf([value]);
  return origins?.leaves.length === 0 ? origins.loops : undefined;
}

function isCountedBy(nest: LoopNest, inner: Loop, outer: Loop): boolean {
  return inner.tests.some((test) => loopsBehind(nest, test.value)?.has(outer));
}

/** The loops whose unrolling leaves a small private memory with constant offsets only. */
function loopsThatIndexArrays(func: Func, nest: LoopNest, valuation: Valuation): Set<Loop> {
  const needs = new Map<Memory, Loop[] | undefined>();
  walkOperations(func.body, (operation) => {
    const memory = memoryOf(operation);
    const offset = operation.operands.at(1);
    if (memory?.space !== 'private' || memory.size > MOST_PROMOTED_BYTES || !offset) return;
    if (!needs.has(memory)) needs.set(memory, []);
    const known = needs.get(memory);
    const loops = known && loopsBehind(nest, offset);
    if (loops) known.push(...loops);
    else needs.set(memory, undefined);
  });
  const isShort = (loop: Loop) => valuation.trips(loop).greatest <= BUDGETS.promoting.trips;
  return new Set([...needs.values()].flatMap((loops) => (loops?.every(isShort) ? loops : [])));
}

class Unroller extends IterationCopier {
  private readonly nest: LoopNest;
  private readonly plan: ReadonlyMap<Loop, Trips>;

  constructor(builder: Builder, nest: LoopNest, plan: ReadonlyMap<Loop, Trips>) {
    super(builder);
    this.nest = nest;
    this.plan = plan;
  }

  protected override copyRegion(region: Region): Value[] {
    const loop = this.nest.loopOf(region);
    const trips = loop && this.plan.get(loop);
    if (!trips) return super.copyRegion(region);
    const types = typesOf(region.results);
    return this.builder.block(types, (block) => {
      this.targets.set(region, block);
      let parameters = this.valuesOf(region.operands);
      for (let trip = 0; trip < trips.greatest && this.builder.reachable; trip++)
        parameters = this.copyIteration(loop, parameters);
      if (this.builder.reachable)
        this.copyIteration(loop, parameters, trips.limit && { guard: trips.limit, stays: false });
    });
  }
}
