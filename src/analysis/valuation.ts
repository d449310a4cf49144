/** Bounds on values and on trip counts, from whatever is known about a dispatch. */
import type { Triple } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { InvocationId } from '../ir/ops/execution.ts';
import { i32, u32 } from '../ir/types.ts';
import { memoryOf } from '../ir/walk.ts';
import type { Condition } from './conditions.ts';
import type { UniformSource } from './dispatch-facts.ts';
import { bitsRead, uniformSourceOf } from './dispatch-facts.ts';
import type { Guard } from './guards.ts';
import type { Count, ExitTest } from './induction.ts';
import { anyOf, hasRanges, rangeOfResult, wrapped } from './intervals.ts';
import type { Loop, LoopNest } from './loops.ts';
import type { Polynomial } from './polynomials.ts';
import type { Range } from './ranges.ts';
import { hull, isPoint, point, product, sum } from './ranges.ts';
import { passesOf } from './trip-counts.ts';

export interface Knowledge {
  readonly workgroupSize?: Triple | undefined;
  /** To follow one invocation of each workgroup. */
  readonly localId?: Triple;
  readonly uniform?: (source: UniformSource) => number | undefined;
  /** For how many iterations a loop is simulated where there is no closed form. */
  readonly patience?: number;
}

/** How many times a loop goes round: its body starts once more than that. */
export interface Trips extends Range {
  /** A branch that leaves the loop if it has gone round `greatest` times. */
  readonly limit?: Guard;
}

/** Enough for any shift, and for small loops with a float counter. */
const USUAL_PATIENCE = 256;
const MOST_DEPTH = 200;
const MOST_INCOMING = 16;
const UNKNOWN_TRIPS: Trips = { least: 0, greatest: Infinity };

/** Works on demand and remembers. Its answers hold for every invocation and every iteration. */
export class Valuation {
  private readonly nest: LoopNest;
  private readonly knowledge: Knowledge;
  /** Set where the answers are for one iteration of a loop. */
  private readonly within: { readonly loop: Loop; readonly outer: Valuation } | undefined;
  private readonly ranges = new Map<Value, Range>();
  private readonly knownTrips = new Map<Loop, Trips>();
  /** Shared with the valuations of iterations. */
  private readonly recursion: { depth: number };

  constructor(nest: LoopNest, knowledge: Knowledge = {}, within?: Valuation['within']) {
    this.nest = nest;
    this.knowledge = knowledge;
    this.within = within;
    this.recursion = within?.outer.recursion ?? { depth: 0 };
  }

  range(value: Value): Range {
    if (!hasRanges(value.type)) return anyOf(value.type);
    if (value.kind === 'constant') return point(Number(value.bits));
    let range = this.ranges.get(value);
    if (range) return range;
    if (this.within && (value.kind !== 'operation' || this.nest.isInvariant(value, this.within.loop)))
      return this.within.outer.range(value);
    if (this.recursion.depth > MOST_DEPTH) return anyOf(value.type);
    this.recursion.depth++;
    range = value.kind === 'operation' ? this.rangeOfOperation(value) : this.rangeOfParameter(value);
    this.recursion.depth--;
    this.ranges.set(value, range);
    return range;
  }

  /** Undefined if it may go either way. */
  decide({ value, holds }: Condition): boolean | undefined {
    const range = this.range(value);
    return isPoint(range) ? (range.least === 1) === holds : undefined;
  }

  trips(loop: Loop): Trips {
    let trips = this.knownTrips.get(loop);
    if (!trips) {
      // A bound may depend on a counter, whose range depends on the trips.
      this.knownTrips.set(loop, UNKNOWN_TRIPS);
      this.knownTrips.set(loop, (trips = this.findTrips(loop)));
    }
    return trips;
  }

  /** Each iteration in turn, knowing the given recurrences, until they stop changing. It ignores the loop's exits. */
  *iterations(loop: Loop, followed: Iterable<Value>): Generator<Valuation, void> {
    const recurrences = [...new Set(followed)].flatMap((parameter) => {
      const recurrence = loop.recurrences.get(parameter);
      return recurrence ? [{ parameter, ...recurrence }] : [];
    });
    for (let state = recurrences.map(({ start }) => this.range(start)); ;) {
      const iteration = new Valuation(this.nest, this.knowledge, { loop, outer: this });
      recurrences.forEach(({ parameter }, index) => iteration.ranges.set(parameter, state[index]));
      yield iteration;
      const next = recurrences.map((recurrence) => iteration.range(recurrence.next));
      if (
        next.every(({ least, greatest }, index) => least === state[index].least && greatest === state[index].greatest)
      )
        return;
      state = next;
    }
  }

  private findTrips(loop: Loop): Trips {
    let trips: Trips = { least: loop.hasOtherExits ? 0 : Infinity, greatest: Infinity };
    if (!loop.repeats) return { least: 0, greatest: 0 };
    const uncounted = loop.tests.filter((test) => !test.count);
    for (const { count, guard } of loop.tests) if (count) trips = narrowed(trips, this.passes(count), guard);
    for (const test of uncounted) trips = narrowed(trips, this.simulate(loop, test, trips.greatest), test.guard);
    return trips;
  }

  private passes({ op, counter: { type }, start, slope, bound, gaps }: Count): Range {
    return passesOf({
      op,
      limits: anyOf(type),
      start: wrapped(type, this.evaluate(start)),
      slope: wrapped(i32, this.evaluate(slope)),
      bound: this.range(bound),
      gaps: gaps.map((gap) => this.evaluate(gap)),
    });
  }

  /** How often the test passes, looking no further than the iteration `last`. */
  private simulate(loop: Loop, test: ExitTest, last: number): Range {
    const stop = Math.min(last, this.knowledge.patience ?? USUAL_PATIENCE);
    let doubtful = Infinity;
    let passed = 0;
    for (const iteration of this.iterations(loop, test.drivers)) {
      const passes = iteration.decide(test);
      if (!passes) doubtful = Math.min(doubtful, passed);
      if (passes === false) return { least: doubtful, greatest: passed };
      if (++passed > stop) return { least: Math.min(doubtful, passed), greatest: Infinity };
    }
    return { least: doubtful, greatest: Infinity };
  }

  /** Modulo 2^32. */
  private evaluate(polynomial: Polynomial): Range {
    let total = point(0);
    for (const { coefficient, factors } of polynomial) {
      let term = point(coefficient);
      for (const factor of factors) {
        const range = this.range(factor);
        term = isPoint(term) && isPoint(range) ? point(Math.imul(term.least, range.least)) : product(term, range);
        if (Math.max(-term.least, term.greatest) > 2 ** 40) return anyOf(u32);
      }
      total = sum(total, term);
    }
    return total;
  }

  private rangeOfParameter(value: Value): Range {
    const incoming = this.nest.incomingOf(value);
    if (incoming && incoming.length <= MOST_INCOMING) return incoming.map((other) => this.range(other)).reduce(hull);
    const loop = this.nest.homeOf(value);
    const induction = loop?.inductions.get(value);
    if (!loop || induction?.op !== 'stride') return anyOf(value.type);
    const { greatest } = this.trips(loop);
    if (greatest === Infinity) return anyOf(value.type);
    const travel = product(wrapped(i32, this.evaluate(induction.stride)), { least: 0, greatest });
    return wrapped(value.type, sum(this.range(induction.start), travel));
  }

  private rangeOfOperation(operation: Operation): Range {
    if (operation.op === 'read') return this.rangeOfRead(operation);
    const source = uniformSourceOf(operation);
    const known = source ? this.uniform(source) : isOp(operation, 'id') && this.rangeOfId(operation.attribute);
    return known || rangeOfResult(operation, (operand) => this.range(operand));
  }

  private uniform(source: UniformSource): Range | undefined {
    const value = this.knowledge.uniform?.(source);
    return value === undefined ? undefined : point(value);
  }

  private rangeOfRead(read: Operation): Range {
    const memory = memoryOf(read);
    if (memory?.space !== 'uniform') return anyOf(read.type);
    const [offset, valid] = read.operands.slice(1).map((operand) => this.range(operand));
    if (!isPoint(offset) || valid.least === 0 || offset.least >= memory.size) return anyOf(read.type);
    const word = this.uniform({ kind: 'word', slot: memory.slot, offset: offset.least & ~3 });
    return word ? point(Number(bitsRead(read, offset.least, word.least))) : anyOf(read.type);
  }

  private rangeOfId({ of, axis }: InvocationId): Range | undefined {
    const { workgroupSize: size, localId } = this.knowledge;
    if (!size) return undefined;
    if (of === 'index') return localId && point(localId[0] + size[0] * (localId[1] + size[1] * localId[2]));
    if (of === 'local') return localId && point(localId[axis]);
    const workgroups = this.uniform({ kind: 'workgroupCount', axis });
    return workgroups && { least: 0, greatest: Math.max(0, workgroups.least * (of === 'global' ? size[axis] : 1) - 1) };
  }
}

function narrowed(trips: Trips, passes: Range, guard: Guard): Trips {
  const least = Math.min(trips.least, passes.least);
  return passes.greatest < trips.greatest ? { least, greatest: passes.greatest, limit: guard } : { ...trips, least };
}
