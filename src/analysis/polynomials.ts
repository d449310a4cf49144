/** 32-bit integers as sums of products of other values, modulo 2^32. Signedness plays no part at that modulus. */
import type { Builder } from '../ir/builder.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { isWord } from './ranges.ts';

export interface Term {
  /** Signed, and never zero. */
  readonly coefficient: number;
  /** In order of their ids. The constant term has none. */
  readonly factors: readonly Value[];
}

/** No two terms have the same factors, and the order of the terms depends on their factors alone. */
export type Polynomial = readonly Term[];

/** A value that would need more than these stands for itself, which keeps the work for each value constant. */
const MOST_TERMS = 16;
const MOST_FACTORS = 5;
const MOST_DEPTH = 48;

export function whole(value: number): Polynomial {
  return (value | 0) === 0 ? [] : [{ coefficient: value | 0, factors: [] }];
}

export function variable(value: Value): Polynomial {
  return [{ coefficient: 1, factors: [value] }];
}

export function constantTerm(polynomial: Polynomial): number {
  return polynomial.find((term) => term.factors.length === 0)?.coefficient ?? 0;
}

/** Its value, if it is a constant. */
export function constantOf(polynomial: Polynomial): number | undefined {
  return polynomial.every((term) => term.factors.length === 0) ? constantTerm(polynomial) : undefined;
}

export function factorsOf(polynomial: Polynomial): Value[] {
  return polynomial.flatMap((term) => term.factors);
}

/** Equal for polynomials that differ by a constant. */
export function keyOfVariablePart(polynomial: Polynomial): string {
  const terms = polynomial.filter((term) => term.factors.length > 0);
  return terms.map((term) => `${term.coefficient}*${term.factors.map((factor) => factor.id).join('*')}`).join('+');
}

function compareFactors({ factors: a }: Term, { factors: b }: Term): number {
  if (a.length !== b.length) return b.length - a.length;
  const at = a.findIndex((factor, index) => factor !== b[index]);
  return at < 0 ? 0 : a[at].id - b[at].id;
}

function collect(terms: Term[]): Polynomial {
  const collected: Term[] = [];
  for (const term of terms.sort(compareFactors)) {
    const last = collected.at(-1);
    if (!last || compareFactors(last, term) !== 0) collected.push(term);
    else collected[collected.length - 1] = { ...last, coefficient: (last.coefficient + term.coefficient) | 0 };
  }
  return collected.filter((term) => term.coefficient !== 0);
}

export function plus(a: Polynomial, b: Polynomial): Polynomial {
  return collect([...a, ...b]);
}

export function minus(a: Polynomial, b: Polynomial): Polynomial {
  return plus(a, times(b, whole(-1)));
}

export function times(a: Polynomial, b: Polynomial): Polynomial {
  const multiply = (x: Term, y: Term): Term => ({
    coefficient: Math.imul(x.coefficient, y.coefficient),
    factors: [...x.factors, ...y.factors].sort((p, q) => p.id - q.id),
  });
  return collect(a.flatMap((x) => b.map((y) => multiply(x, y))));
}

/** Computes it as a `u32`. `valueOf` gives the value to use for a factor. */
export function emitPolynomial(builder: Builder, polynomial: Polynomial, valueOf: (factor: Value) => Value): Value {
  const terms = polynomial.map(({ coefficient, factors }) => {
    const words = factors.map((factor) => builder.bitcast(valueOf(factor), u32));
    if (coefficient !== 1 || words.length === 0) words.push(constant(u32, coefficient));
    return words.reduce((a, b) => builder.mul(a, b));
  });
  return terms.length === 0 ? constant(u32, 0) : terms.reduce((a, b) => builder.add(a, b));
}

/** Finds and remembers the polynomials of values. */
export class Polynomials {
  private readonly known = new Map<Value, Polynomial>();

  of(value: Value, depth = 0): Polynomial {
    if (value.kind === 'constant') return whole(value.value);
    if (value.kind !== 'operation' || depth > MOST_DEPTH) return variable(value);
    let result = this.known.get(value);
    if (!result) {
      result = this.expand(value, depth + 1);
      const tooLarge = (terms: Polynomial) =>
        terms.length > MOST_TERMS || terms.some((term) => term.factors.length > MOST_FACTORS);
      if (!result || tooLarge(result)) result = variable(value);
      this.known.set(value, result);
    }
    return result;
  }

  private expand({ op, operands: [a, b] }: Operation, depth: number): Polynomial | undefined {
    switch (op) {
      case 'add':
        return plus(this.of(a, depth), this.of(b, depth));
      case 'sub':
        return minus(this.of(a, depth), this.of(b, depth));
      case 'mul':
        return times(this.of(a, depth), this.of(b, depth));
      case 'neg':
        return minus([], this.of(a, depth));
      case 'shl':
        return b.kind === 'constant' ? times(this.of(a, depth), whole(1 << b.value)) : undefined;
      case 'bitcast':
      case 'convert':
        return isWord(a.type) ? this.of(a, depth) : undefined;
      default:
        return undefined;
    }
  }
}
