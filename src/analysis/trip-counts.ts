/** Closed forms for the iteration in which a comparison of a counter first fails. */
import type { Comparison } from '../ir/builder.ts';
import { u32 } from '../ir/types.ts';
import { wrapped } from './intervals.ts';
import type { Range } from './ranges.ts';
import { isPoint, negation, point } from './ranges.ts';

/** A count whose parts are known as ranges. */
export interface Progression {
  readonly op: Comparison;
  /** All that the counter's type can hold. */
  readonly limits: Range;
  readonly start: Range;
  /** Signed. */
  readonly slope: Range;
  readonly bound: Range;
  /** Modulo 2^32. */
  readonly gaps: readonly Range[];
}

const MODULUS = 2 ** 32;
const UNKNOWN: Range = { least: 0, greatest: Infinity };

/** The least and the greatest number of times in a row that the comparison holds. */
export function passesOf(progression: Progression): Range {
  const { op, slope } = progression;
  const descends = op === 'gt' || op === 'ge' || (op === 'ne' && slope.greatest < 0);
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

function passesUpwards(progression: Progression): Range {
  const { op, start, slope, bound } = progression;
  const estimate = op === 'eq' ? UNKNOWN : op === 'ne' ? passesUntilEqual(progression) : passesUntilAbove(progression);
  if (isPoint(estimate) || !isPoint(start) || !isPoint(slope) || !isPoint(bound)) return estimate;
  return point(exactPasses(progression));
}

function passesUntilAbove({ op, limits, start, slope, bound, gaps }: Progression): Range {
  const extra = op === 'le' ? 1 : 0;
  if (start.least >= bound.greatest + extra) return point(0);
  // A counter that can step over the end of its type goes round again.
  if (slope.least <= 0 || bound.greatest + extra - 1 + slope.greatest > limits.greatest) return UNKNOWN;
  const farthest = Math.min(bound.greatest - start.least, ...gaps.map((gap) => wrapped(u32, gap).greatest));
  return {
    least: Math.max(0, Math.ceil((bound.least + extra - start.greatest) / slope.greatest)),
    greatest: Math.ceil((farthest + extra) / slope.least),
  };
}

function passesUntilEqual({ slope, gaps }: Progression): Range {
  if (gaps.length === 0 || !isPoint(slope) || slope.least <= 0) return UNKNOWN;
  const gap = wrapped(u32, gaps[0]);
  if (slope.least === 1) return gap;
  return isPoint(gap) && gap.least % slope.least === 0 ? point(gap.least / slope.least) : UNKNOWN;
}

/** With everything known, and however often the counter wraps. */
function exactPasses({ op, limits, start, slope, bound }: Progression): number {
  const modulo = (value: number) => BigInt(((value % MODULUS) + MODULUS) % MODULUS);
  // The values that fail the comparison are `width` neighbours from `first` upwards, modulo 2^32.
  const first = op === 'le' || op === 'eq' ? bound.least + 1 : bound.least;
  const width = op === 'ne' ? 1 : op === 'eq' ? MODULUS - 1 : limits.greatest - first + 1;
  if (width === 0) return Infinity;
  if (modulo(start.least - first) < width) return 0;
  const least = modulo(first - start.least);
  return Number(firstMultipleIn(modulo(slope.least), BigInt(MODULUS), least, least + BigInt(width - 1)) ?? Infinity);
}

/**
 * The least `k` with `least <= k × step mod modulus <= greatest`, where `0 < least <= greatest < modulus`. If no multiple of the
 * step lies in the range, finding how often it must wrap first is the same problem in smaller numbers, as in Euclid's
 * algorithm.
 */
function firstMultipleIn(step: bigint, modulus: bigint, least: bigint, greatest: bigint): bigint | undefined {
  if (step === 0n) return undefined;
  const stepsTo = (target: bigint) => (target + step - 1n) / step;
  if (stepsTo(least) * step <= greatest) return stepsTo(least);
  const wraps = firstMultipleIn(modulus % step, step, step - (greatest % step), step - (least % step));
  return wraps === undefined ? undefined : stepsTo(least + modulus * wraps);
}
