/** The digits of integers. Suffixes, and what has no digits, are each language's. */
import type { Constant } from '../../ir/values.ts';

/** Large unsigned numbers are masks and hashes, and so are in hexadecimal unless they are round. */
export function integerDigits({ type, bits }: Constant): string {
  const decimal = String(bits);
  const isPattern = type.family === 'unsigned' && bits >= 0xffff && !decimal.endsWith('000');
  return isPattern ? `0x${bits.toString(16)}` : decimal;
}

/** Such a number has no literal in C, where the minus sign is an operator. */
export function isLeastInteger({ type, bits }: Constant): boolean {
  return type.family === 'signed' && BigInt(bits) === -(1n << BigInt(type.bits - 1));
}
