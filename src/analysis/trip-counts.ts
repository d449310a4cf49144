/** Closed forms for the iteration in which a comparison of a counter first fails. */
import type { Comparison } from '../ir/builder.ts';
import type { Interval } from './intervals.ts';
import { isPoint, negation, point, wrapped } from './intervals.ts';
import { u32 } from '../ir/types.ts';

/** A count whose parts are known as intervals. */
export interface Progression {
  readonly op: Comparison;
  /** All that the counter's type can hold. */
  readonly limits: Interval;
  readonly start: Interval;
  /** Signed. */
  readonly slope: Interval;
  readonly bound: Interval;
  /** Modulo 2^32. */
  readonly gaps: readonly Interval[];
}

const MODULUS = 2 ** 32;
const UNKNOWN: Interval = { low: 0, high: Infinity };

/** The least and the greatest number of times in a row that the comparison holds. */
export function passesOf(progression: Progression): Interval {
  const { op, slope } = progression;
  const descends = op === 'gt' || op === 'ge' || (op === 'ne' && slope.high < 0);
  return passesUpwards(descends ? reflected(progression) : progression);
}

/** Counting down is counting up in the negated numbers. */
function reflected({ op, limits, start, slope, bound, gaps }: Progression): Progression {
  return {
    op: op === 'gt' ? 'lt' : op === 'ge' ? 'le' : op,
    limits: negation(limits),
    start: negation(start),
    slope: negation(slope),
    bound: negation(bound),
    gaps: gaps.map(negation),
  };
}

function passesUpwards(progression: Progression): Interval {
  const { op, start, slope, bound } = progression;
  const estimate = op === 'eq' ? UNKNOWN : op === 'ne' ? passesUntilEqual(progression) : passesUntilAbove(progression);
  if (isPoint(estimate) || !isPoint(start) || !isPoint(slope) || !isPoint(bound)) return estimate;
  return point(exactPasses(progression));
}

function passesUntilAbove({ op, limits, start, slope, bound, gaps }: Progression): Interval {
  const extra = op === 'le' ? 1 : 0;
  if (start.low >= bound.high + extra) return point(0);
  // A counter that can step over the end of its type goes round again.
  if (slope.low <= 0 || bound.high + extra - 1 + slope.high > limits.high) return UNKNOWN;
  const farthest = Math.min(bound.high - start.low, ...gaps.map((gap) => wrapped(u32, gap).high));
  return {
    low: Math.max(0, Math.ceil((bound.low + extra - start.high) / slope.high)),
    high: Math.ceil((farthest + extra) / slope.low),
  };
}

function passesUntilEqual({ slope, gaps }: Progression): Interval {
  if (gaps.length === 0 || !isPoint(slope) || slope.low <= 0) return UNKNOWN;
  const gap = wrapped(u32, gaps[0]);
  if (slope.low === 1) return gap;
  return isPoint(gap) && gap.low % slope.low === 0 ? point(gap.low / slope.low) : UNKNOWN;
}

/** With everything known, and however often the counter wraps. */
function exactPasses({ op, limits, start, slope, bound }: Progression): number {
  const modulo = (value: number) => BigInt(((value % MODULUS) + MODULUS) % MODULUS);
  // The values that fail the comparison are `width` neighbours from `first` upwards, modulo 2^32.
  const first = op === 'le' || op === 'eq' ? bound.low + 1 : bound.low;
  const width = op === 'ne' ? 1 : op === 'eq' ? MODULUS - 1 : limits.high - first + 1;
  if (width === 0) return Infinity;
  if (modulo(start.low - first) < width) return 0;
  const low = modulo(first - start.low);
  return Number(firstMultipleIn(modulo(slope.low), BigInt(MODULUS), low, low + BigInt(width - 1)) ?? Infinity);
}

/**
 * The least `k` with `low <= k × step mod modulus <= high`, where `0 < low <= high < modulus`. If no multiple of the
 * step lies in the range, finding how often it must wrap first is the same problem in smaller numbers, as in Euclid's
 * algorithm.
 */
function firstMultipleIn(step: bigint, modulus: bigint, low: bigint, high: bigint): bigint | undefined {
  if (step === 0n) return undefined;
  const stepsTo = (target: bigint) => (target + step - 1n) / step;
  if (stepsTo(low) * step <= high) return stepsTo(low);
  const wraps = firstMultipleIn(modulus % step, step, step - (high % step), step - (low % step));
  return wraps === undefined ? undefined : stepsTo(low + modulus * wraps);
}
