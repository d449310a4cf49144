/** Interval arithmetic for the primitives. */
import { integerLimits } from '../ir/bits.ts';
import type { OpName } from '../ir/ops/index.ts';
import { OPS } from '../ir/ops/index.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { isInteger } from '../ir/types.ts';

/** The least and greatest `Bits` of a value, so a float's is an interval of encodings. 64-bit types have no bounds. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

const UNBOUNDED: Interval = { low: -Infinity, high: Infinity };
const EITHER: Interval = { low: 0, high: 1 };

export function point(value: number): Interval {
  return { low: value, high: value };
}

export function isPoint({ low, high }: Interval): boolean {
  return low === high;
}

export function hull(a: Interval, b: Interval): Interval {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

export function hasIntervals(type: Type): type is ScalarType {
  return type.kind === 'scalar' && type.bits <= 32;
}

/** Everything that the type can hold. */
export function anyOf(type: Type): Interval {
  if (!hasIntervals(type)) return UNBOUNDED;
  if (type.family === 'bool') return EITHER;
  const [low, high] = integerLimits(type);
  return { low, high };
}

/** What an interval of whole numbers wraps to in `type`. */
export function wrapped(type: Type, { low, high }: Interval): Interval {
  const all = anyOf(type);
  if (low >= all.low && high <= all.high) return { low, high };
  if (!Number.isSafeInteger(low) || !Number.isSafeInteger(high)) return all;
  const modulus = all.high - all.low + 1;
  const shift = Math.floor((low - all.low) / modulus) * modulus;
  return high - shift <= all.high ? { low: low - shift, high: high - shift } : all;
}

export function sum(a: Interval, b: Interval): Interval {
  return { low: a.low + b.low, high: a.high + b.high };
}

export function negation({ low, high }: Interval): Interval {
  return { low: 0 - high, high: 0 - low };
}

export function product(a: Interval, b: Interval): Interval {
  return corners(a, b, (x, y) => x * y);
}

/** For a function that is monotonic in each argument. */
function corners(a: Interval, b: Interval, compute: (x: number, y: number) => number): Interval {
  const values = [compute(a.low, b.low), compute(a.low, b.high), compute(a.high, b.low), compute(a.high, b.high)];
  return { low: Math.min(...values) + 0, high: Math.max(...values) + 0 };
}

/** The result of a primitive. `from` is the type of its first operand. */
export function intervalOf(op: OpName, from: Type, type: Type, operands: readonly Interval[]): Interval {
  const { evaluate } = OPS[op];
  if (!evaluate || !hasIntervals(from) || !hasIntervals(type)) return anyOf(type);
  const [a, b = a, c = a] = operands;
  if (operands.every(isPoint)) return point(Number(evaluate(from, type)(a.low, b.low, c.low)));
  if (op === 'select') return isPoint(a) ? (a.low ? b : c) : hull(b, c);
  if (op === 'bitcast') return wrapped(type, a);
  if (from.family === 'float' || type.family === 'float') return anyOf(type);
  const result = isInteger(type) ? arithmetic(op, type, a, b) : truth(op, a, b);
  return result ? wrapped(type, result) : anyOf(type);
}

function arithmetic(op: OpName, type: ScalarType, a: Interval, b: Interval): Interval | undefined {
  switch (op) {
    case 'convert':
      return a;
    case 'add':
      return sum(a, b);
    case 'sub':
      return sum(a, negation(b));
    case 'neg':
      return negation(a);
    case 'mul':
      return product(a, b);
    case 'min':
    case 'max':
      return corners(a, b, Math[op]);
    case 'abs':
      return { low: Math.max(0, a.low, -a.high), high: Math.max(-a.low, a.high) };
    case 'div':
      return b.low < 0 ? undefined : corners(a, b, (x, y) => Math.trunc(x / (y || 1)));
    case 'rem': {
      const most = Math.max(1, b.high, -b.low) - 1;
      return { low: Math.min(0, Math.max(a.low, -most)), high: Math.max(0, Math.min(a.high, most)) };
    }
    case 'shl':
      return b.high < type.bits ? corners(a, b, (x, y) => x * 2 ** y) : undefined;
    case 'shr':
      return corners(a, b.high < type.bits ? b : { low: 0, high: type.bits }, (x, y) => Math.floor(x / 2 ** y));
    default:
      return bitwise(op, type, a, b);
  }
}

function bitwise(op: OpName, type: ScalarType, a: Interval, b: Interval): Interval | undefined {
  switch (op) {
    case 'and': {
      const high = Math.min(a.low < 0 ? Infinity : a.high, b.low < 0 ? Infinity : b.high);
      return high === Infinity ? undefined : { low: 0, high };
    }
    case 'or':
    case 'xor':
      if (a.low < 0 || b.low < 0) return undefined;
      return { low: 0, high: 2 ** (32 - Math.clz32(a.high | b.high)) - 1 };
    case 'countLeadingZeros':
    case 'countTrailingZeros':
    case 'countOneBits':
      return { low: 0, high: type.bits };
    default:
      return undefined;
  }
}

function truth(op: OpName, a: Interval, b: Interval): Interval | undefined {
  const decided = (always: boolean, never: boolean) => ({ low: always ? 1 : 0, high: never ? 0 : 1 });
  const apart = a.high < b.low || b.high < a.low;
  switch (op) {
    case 'and':
      return corners(a, b, Math.min);
    case 'or':
      return corners(a, b, Math.max);
    case 'eq':
      return decided(false, apart);
    case 'ne':
      return decided(apart, false);
    case 'lt':
      return decided(a.high < b.low, a.low >= b.high);
    case 'le':
      return decided(a.high <= b.low, a.low > b.high);
    case 'gt':
      return truth('lt', b, a);
    case 'ge':
      return truth('le', b, a);
    default:
      return undefined;
  }
}
