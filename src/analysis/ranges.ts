/** Ranges of whole numbers, and those that instructions on 32-bit integers give. */
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { Type } from '../ir/types.ts';
import { i32, u32 } from '../ir/types.ts';
import { memoryOf } from '../ir/walk.ts';

/** Both ends are included. */
export interface Range {
  readonly least: number;
  readonly greatest: number;
}

export type RangeOf = (value: Value) => Range;

export const GREATEST_SIGNED = 2 ** 31 - 1;

/** Up to here a double is exact, with room for the sums that wrapping takes. */
const EXACT_LIMIT = 2 ** 52;

const EVERY_SIGNED: Range = { least: -(2 ** 31), greatest: GREATEST_SIGNED };
const EVERY_UNSIGNED: Range = { least: 0, greatest: 2 ** 32 - 1 };

export function isWord(type: Type): boolean {
  return type === u32 || type === i32;
}

export function fullRange(type: Type): Range {
  return type === i32 ? EVERY_SIGNED : EVERY_UNSIGNED;
}

export function isNatural({ least, greatest }: Range): boolean {
  return least >= 0 && greatest <= GREATEST_SIGNED;
}

export function point(value: number): Range {
  return { least: value, greatest: value };
}

export function isPoint({ least, greatest }: Range): boolean {
  return least === greatest;
}

export function hull(a: Range, b: Range): Range {
  return { least: Math.min(a.least, b.least), greatest: Math.max(a.greatest, b.greatest) };
}

export function sum(a: Range, b: Range): Range {
  return { least: a.least + b.least, greatest: a.greatest + b.greatest };
}

export function negation({ least, greatest }: Range): Range {
  return { least: 0 - greatest, greatest: 0 - least };
}

export function product(a: Range, b: Range): Range {
  const corners = [a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest];
  return { least: Math.min(...corners), greatest: Math.max(...corners) };
}

/** What whole numbers wrap to in a type of 32 bits that holds `all`. The range survives if both ends wrap alike. */
export function wrappedInto(all: Range, { least, greatest }: Range): Range {
  const isExact = least >= -EXACT_LIMIT && greatest <= EXACT_LIMIT;
  if (!isExact) return all;
  const shift = Math.floor((least - all.least) / 2 ** 32) * 2 ** 32;
  // Adding zero takes the sign off a zero.
  return greatest - shift <= all.greatest ? { least: least - shift + 0, greatest: greatest - shift + 0 } : all;
}

/** What an instruction of a word type can give, if more is known than its type says. */
export function rangeOfOperation(operation: Operation, rangeOf: RangeOf): Range | undefined {
  const { op, type, operands } = operation;
  if (isOp(operation, 'id')) return { least: 0, greatest: (operation.attribute.below ?? GREATEST_SIGNED) - 1 };
  switch (op) {
    case 'workgroupCount':
      return { least: 1, greatest: GREATEST_SIGNED };
    case 'byteLength':
      return { least: memoryOf(operation)?.size ?? 0, greatest: GREATEST_SIGNED };
    case 'countLeadingZeros':
    case 'countTrailingZeros':
    case 'countOneBits':
      return { least: 0, greatest: 32 };
    case 'select':
      return hull(rangeOf(operands[1]), rangeOf(operands[2]));
    case 'bitcast':
      return isWord(operands[0].type) ? wrappedInto(fullRange(type), rangeOf(operands[0])) : undefined;
    default:
      if (operands.length !== 2 || operands[0].type !== type) return undefined;
      return rangeOfBinary(operation, rangeOf(operands[0]), rangeOf(operands[1]));
  }
}

function rangeOfBinary({ op, type }: Operation, a: Range, b: Range): Range | undefined {
  const all = fullRange(type);
  const scale = isPoint(b) ? 2 ** (b.least & 31) : undefined;
  switch (op) {
    case 'add':
      return wrappedInto(all, sum(a, b));
    case 'sub':
      return wrappedInto(all, sum(a, negation(b)));
    case 'mul':
      return wrappedInto(all, product(a, b));
    case 'mulHigh':
      return type === u32 ? { least: 0, greatest: Math.floor((a.greatest * b.greatest) / 2 ** 32) } : undefined;
    case 'shl':
      return scale ? wrappedInto(all, { least: a.least * scale, greatest: a.greatest * scale }) : undefined;
    case 'shr':
      if (scale) return { least: Math.floor(a.least / scale), greatest: Math.floor(a.greatest / scale) };
      return a.least >= 0 ? { least: 0, greatest: a.greatest } : undefined;
    case 'min':
      return { least: Math.min(a.least, b.least), greatest: Math.min(a.greatest, b.greatest) };
    case 'max':
      return { least: Math.max(a.least, b.least), greatest: Math.max(a.greatest, b.greatest) };
    case 'and':
      if (a.least < 0 && b.least < 0) return undefined;
      return { least: 0, greatest: Math.min(a.least < 0 ? Infinity : a.greatest, b.least < 0 ? Infinity : b.greatest) };
    case 'or':
    case 'xor':
      if (a.least < 0 || b.least < 0) return undefined;
      return { least: 0, greatest: 2 ** (32 - Math.clz32(Math.max(a.greatest, b.greatest))) - 1 };
    case 'div':
      if (a.least < 0 || b.least < 0) return undefined;
      return { least: Math.floor(a.least / (b.greatest || 1)), greatest: Math.floor(a.greatest / (b.least || 1)) };
    case 'rem':
      if (a.least < 0 || b.least < 0) return undefined;
      return { least: 0, greatest: Math.min(a.greatest, Math.max(b.greatest - 1, 0)) };
    default:
      return undefined;
  }
}
