import type { Guard } from '../analysis/guards.ts';
import type { Count } from '../analysis/induction.ts';
import { countsOf } from '../analysis/induction.ts';
import { anyOf } from '../analysis/intervals.ts';
import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import { constantOf } from '../analysis/polynomials.ts';
import { Valuation } from '../analysis/valuation.ts';
import type { Builder } from '../ir/builder.ts';
import type { Func, Operation, Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import { IterationCopier } from './iteration-copier.ts';
import { LoopEntry } from './loop-entry.ts';
import { rebuild } from './rebuild.ts';

/** The most instructions in the unrolled body. */
const MOST_COST = 96;
const FACTORS = [4, 2];
const MOST_STEP = 1 << 20;

interface Plan {
  readonly factor: number;
  readonly count: Count;
  /** Signed. */
  readonly step: number;
  readonly guard: Guard;
}

/**
 * Puts before each small, counted, innermost loop one that does several of its iterations behind one test. The
 * original then does those that remain. Run it once: it would unroll its own loops again.
 *
 * `divergent` are loops to leave alone: lanes that left the first loop at different times would have unrelated counters.
 */
export function unrollPartly(func: Func, divergent: ReadonlySet<Region> = new Set()): boolean {
  const nest = new LoopNest([func]);
  const valuation = new Valuation(nest);
  const plans = new Map<Loop, Plan>();
  for (const loop of nest.loops) {
    const plan = !divergent.has(loop.region) && planFor(nest, loop);
    if (plan && valuation.trips(loop).greatest >= 2 * plan.factor) plans.set(loop, plan);
  }
  if (plans.size > 0) rebuild(func, (builder) => new PartialUnroller(builder, nest, plans));
  return plans.size > 0;
}

function planFor(nest: LoopNest, loop: Loop): Plan | undefined {
  const counts = countsOf(nest, loop);
  const factor = FACTORS.find((copies) => copies * loop.cost <= MOST_COST);
  if (counts?.length !== 1 || !factor || loop.hasBarrier || loop.loops.length + loop.calls.length > 0) return undefined;
  const [count] = counts;
  const step = constantOf(count.slope) ?? 0;
  const approaches = step > 0 ? count.op === 'lt' || count.op === 'le' : count.op === 'gt' || count.op === 'ge';
  if (step === 0 || !approaches || Math.abs(step) > MOST_STEP) return undefined;
  return LoopEntry.canCompute(nest, loop, [count.counter, count.bound])
    ? { factor, count, step, guard: loop.tests[0].guard }
    : undefined;
}

class PartialUnroller extends IterationCopier {
  private readonly nest: LoopNest;
  private readonly plans: ReadonlyMap<Loop, Plan>;
  private dropsPolls = false;

  constructor(builder: Builder, nest: LoopNest, plans: ReadonlyMap<Loop, Plan>) {
    super(builder);
    this.nest = nest;
    this.plans = plans;
  }

  protected override copyOperation(operation: Operation): Value {
    return operation.op === 'poll' && this.dropsPolls ? operation : super.copyOperation(operation);
  }

  protected override copyRegion(region: Region): Value[] {
    const loop = this.nest.loopOf(region);
    const plan = loop && this.plans.get(loop);
    if (!plan) return super.copyRegion(region);
    const reached = this.copyUnrolled(loop, plan);
    const types = typesOf(region.results);
    return this.builder.loop(reached, types, (copy) => this.copyBody(region, loop.block, copy));
  }

  /** Gives the parameters of the first iteration that it leaves undone. */
  private copyUnrolled(loop: Loop, plan: Plan): Value[] {
    const { builder, nest } = this;
    const { factor, count, step, guard } = plan;
    const initial = this.valuesOf(loop.region.operands);
    const bound = this.nearerBound(new LoopEntry(this, nest, loop, initial).value(count.bound), plan);
    const types = typesOf(initial);
    return builder.loop(initial, types, (unrolled) => {
      let parameters: Value[] = unrolled.parameters;
      const counter = new LoopEntry(this, nest, loop, parameters).value(count.counter);
      builder.exitIf(builder.compare(step > 0 ? 'ge' : 'le', counter, bound), unrolled, parameters);
      for (let copy = 1; copy <= factor && builder.reachable; copy++) {
        this.dropsPolls = copy < factor;
        parameters = this.copyIteration(loop, parameters, { guard, stays: true });
      }
      this.dropsPolls = false;
      return parameters;
    });
  }

  /** A counter short of this passes the test in all the copies. It saturates, so nothing wraps. */
  private nearerBound(bound: Value, { factor, count, step }: Plan): Value {
    const inclusive = count.op === 'le' || count.op === 'ge';
    const reach = (factor - 1) * step - (inclusive ? Math.sign(step) : 0);
    const { least, greatest } = anyOf(bound.type);
    const clamped =
      step > 0 ? this.builder.apply('max', bound, least + reach) : this.builder.apply('min', bound, greatest + reach);
    return this.builder.sub(clamped, reach);
  }
}
