/** How a loop's parameters advance, and which of its exits they decide. */
import type { Span } from '../base/source.ts';
import type { Comparison } from '../ir/builder.ts';
import type { Parameter, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { isInteger } from '../ir/types.ts';
import { FALSE, TRUE } from '../ir/values.ts';
import type { Condition, Relation } from './conditions.ts';
import { conditionOf, conjunctsOf, expressionOf, mirrored, relationOf } from './conditions.ts';
import { isMovable } from './dispatch-facts.ts';
import type { Guard } from './guards.ts';
import { stepsBetween } from './guards.ts';
import type { Loop, LoopNest } from './loops.ts';
import type { Polynomial } from './polynomials.ts';
import { factorsOf, minus, plus, times, variable } from './polynomials.ts';
import { isWord } from './ranges.ts';

const STEP_OPS = ['add', 'sub', 'mul', 'div', 'shl', 'shr'] as const;

/** A parameter to which each iteration applies one operation, with a step that does not change in the loop. */
export type Induction = { readonly parameter: Parameter; readonly start: Value } & (
  | { readonly op: 'stride'; readonly stride: Polynomial }
  | { readonly op: (typeof STEP_OPS)[number]; readonly step: Value; readonly span: Span | undefined }
);

/**
 * A parameter whose next value depends on nothing else that changes, so that it can be simulated. Every induction
 * variable is one, and so is `i = c - i`.
 */
export interface Recurrence {
  readonly start: Value;
  readonly next: Value;
}

/** A value that is `start + slope × k` in iteration `k`, modulo 2^32. */
export interface Affine {
  readonly start: Polynomial;
  readonly slope: Polynomial;
}

/** The loop goes on while `counter op bound`. */
export interface Count extends Affine {
  readonly op: Comparison;
  readonly counter: Value;
  readonly bound: Value;
  /** Invariant values that the counter cannot pass, each less its start. They are small in `i = x; i < x + 4`. */
  readonly gaps: readonly Polynomial[];
}

export interface ExitTest extends Condition {
  /** The branch that makes the test, perhaps together with others. */
  readonly guard: Guard;
  readonly count: Count | undefined;
  /** The recurrences that it depends on. */
  readonly drivers: readonly Value[];
}

export function findInductions(nest: LoopNest, loop: Loop): Map<Value, Induction> {
  const inductions = new Map<Value, Induction>();
  loop.region.parameters.forEach((parameter, index) => {
    const [start, next] = [loop.region.operands[index], loop.block.end.operands[index]];
    const stride = isWord(parameter.type) && minus(nest.polynomials.of(next), variable(parameter));
    if (stride && factorsOf(stride).every((factor) => nest.isInvariant(factor, loop))) {
      inductions.set(parameter, { parameter, start, op: 'stride', stride });
      return;
    }
    const update = withoutBitcasts(next);
    const op = STEP_OPS.find((name) => isOp(update, name));
    if (!op || update.kind !== 'operation') return;
    const [a, b] = update.operands;
    const step = withoutBitcasts(a) === parameter ? b : OPS[op].commutative && withoutBitcasts(b) === parameter && a;
    if (step && nest.isInvariant(step, loop))
      inductions.set(parameter, { parameter, start, op, step, span: update.span });
  });
  return inductions;
}

function withoutBitcasts(value: Value): Value {
  while (isOp(value, 'bitcast') && isInteger(value.type) && isInteger(value.operands[0].type))
    value = value.operands[0];
  return value;
}

/** The values that change in the loop and that `value` is computed from. */
function changingLeaves(nest: LoopNest, loop: Loop, value: Value): Value[] | undefined {
  const expression = expressionOf([value], (operation) => isMovable(operation) && !nest.isInvariant(operation, loop));
  return expression?.leaves.filter((leaf) => !nest.isInvariant(leaf, loop));
}

export function findRecurrences(nest: LoopNest, loop: Loop): Map<Value, Recurrence> {
  const recurrences = new Map<Value, Recurrence>();
  loop.region.parameters.forEach((parameter, index) => {
    const [start, next] = [loop.region.operands[index], loop.block.end.operands[index]];
    if (changingLeaves(nest, loop, next)?.every((leaf) => leaf === parameter))
      recurrences.set(parameter, { start, next });
  });
  return recurrences;
}

export function affineOf(nest: LoopNest, loop: Loop, value: Value): Affine | undefined {
  if (!isWord(value.type)) return undefined;
  let start: Polynomial = [];
  let slope: Polynomial = [];
  for (const term of nest.polynomials.of(value)) {
    const changing = term.factors.filter((factor) => !nest.isInvariant(factor, loop));
    if (changing.length === 0) {
      start = plus(start, [term]);
      continue;
    }
    const induction = loop.inductions.get(changing[0]);
    if (changing.length > 1 || induction?.op !== 'stride') return undefined;
    const rest = [{ ...term, factors: term.factors.filter((factor) => factor !== changing[0]) }];
    start = plus(start, times(rest, nest.polynomials.of(induction.start)));
    slope = plus(slope, times(rest, induction.stride));
  }
  return { start, slope };
}

export function findExitTests(nest: LoopNest, loop: Loop): Pick<Loop, 'tests' | 'hasOtherExits'> {
  const tests: ExitTest[] = [];
  let hasOtherExits = false;
  for (const guard of stepsBetween(nest.guards.of(loop.block), nest.guards.of(loop.block.end))) {
    const whole = conditionOf(guard);
    hasOtherExits ||= !whole;
    for (const condition of whole ? conjunctsOf(whole, (part) => shortCircuited(nest, part)) : []) {
      const relation = relationOf(condition);
      const count = relation && countOf(nest, loop, relation);
      const leaves = changingLeaves(nest, loop, condition.value) ?? [];
      tests.push({ ...condition, guard, count, drivers: leaves.filter((leaf) => loop.recurrences.has(leaf)) });
    }
  }
  return { tests, hasOtherExits };
}

/** The two sides of a `&&` or `||` that is still an `if`, because its second side is costly. */
function shortCircuited(nest: LoopNest, { value, holds }: Condition): Condition[] | undefined {
  const region = nest.regionOf(value);
  if (region?.form !== 'if' || region.exits.length !== 2 || region.bodies.some(({ end }) => end.target !== region))
    return undefined;
  const arms = region.bodies.map(({ end }) => end.operands[region.results.findIndex((result) => result === value)]);
  const failing = arms.indexOf(holds ? FALSE : TRUE);
  if (failing < 0) return undefined;
  return [
    { value: region.operands[0], holds: failing === 1 },
    { value: arms[1 - failing], holds },
  ];
}

/** The comparison is never rearranged: `i + 1 < n` is not `i < n - 1`, which wraps when `n` is 0. */
function countOf(nest: LoopNest, loop: Loop, relation: Relation): Count | undefined {
  const [left, right] = [relation.left, relation.right].map((side) => {
    const affine = affineOf(nest, loop, side);
    return affine?.slope.length ? affine : undefined;
  });
  const affine = left ?? right;
  if (!affine || (left && right)) return undefined;
  const { op, left: counter, right: bound } = left ? relation : mirrored(relation);
  const tighter = op === 'lt' || op === 'le' ? 'min' : op === 'gt' || op === 'ge' ? 'max' : undefined;
  const limits = tighter && isOp(bound, tighter) ? bound.operands : [bound];
  const gaps = limits
    .filter((limit) => nest.isInvariant(limit, loop))
    .map((limit) => minus(nest.polynomials.of(limit), affine.start));
  return { ...affine, op, counter, bound, gaps };
}

/** The loop's counts, if they alone end it and their bounds do not change in it. */
export function countsOf(nest: LoopNest, loop: Loop): Count[] | undefined {
  const counts = loop.tests.flatMap(({ count }) => (count && nest.isInvariant(count.bound, loop) ? [count] : []));
  return !loop.hasOtherExits && counts.length > 0 && counts.length === loop.tests.length ? counts : undefined;
}
