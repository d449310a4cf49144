/** Bounds on the values of 32-bit integers. */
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

/** The range after wrapping. It survives if both ends wrap the same number of times. */
function wrapped(type: Type, least: number, greatest: number): Range {
  const full = fullRange(type);
  if (least < -(2 ** 52) || greatest > 2 ** 52) return full;
  const shift = Math.floor((least - full.least) / 2 ** 32) * 2 ** 32;
  return greatest - shift <= full.greatest ? { least: least - shift, greatest: greatest - shift } : full;
}

function product(type: Type, a: Range, b: Range): Range {
  const corners = [a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest];
  return wrapped(type, Math.min(...corners), Math.max(...corners));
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
    case 'select': {
      const [a, b] = [rangeOf(operands[1]), rangeOf(operands[2])];
      return { least: Math.min(a.least, b.least), greatest: Math.max(a.greatest, b.greatest) };
    }
    case 'bitcast': {
      if (!isWord(operands[0].type)) return undefined;
      const { least, greatest } = rangeOf(operands[0]);
      return wrapped(type, least, greatest);
    }
    default:
      if (operands.length !== 2 || operands[0].type !== type) return undefined;
      return rangeOfBinary(operation, rangeOf(operands[0]), rangeOf(operands[1]));
  }
}

function rangeOfBinary({ op, type }: Operation, a: Range, b: Range): Range | undefined {
  const scale = b.least === b.greatest ? 2 ** (b.least & 31) : undefined;
  switch (op) {
    case 'add':
      return wrapped(type, a.least + b.least, a.greatest + b.greatest);
    case 'sub':
      return wrapped(type, a.least - b.greatest, a.greatest - b.least);
    case 'mul':
      return product(type, a, b);
    case 'mulHigh':
      return type === u32 ? { least: 0, greatest: Math.floor((a.greatest * b.greatest) / 2 ** 32) } : undefined;
    case 'shl':
      return scale ? wrapped(type, a.least * scale, a.greatest * scale) : undefined;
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
