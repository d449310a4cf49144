/** Arithmetic on 8- and 16-bit integers. */
import type { Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { bool, i32, scalarOf, u32 } from '../../ir/types.ts';
import type { Holder } from './holder.ts';

/** What gives a result that is properly extended if its operands are. */
const NEVER_WRAPS: readonly OpName[] = ['and', 'or', 'xor', 'min', 'max', 'rem'];

/** The bits of a word that `type` has room for, as a `u32`. */
export function lowBitsOf(builder: Holder, word: Value, { bits }: ScalarType): Value {
  return builder.and(builder.bitcast(word, u32), 2 ** bits - 1);
}

export function wrapToShort(builder: Holder, word: Value, type: ScalarType): Value {
  if (type.family === 'unsigned') return builder.held(type, lowBitsOf(builder, word, type));
  const unused = 32 - type.bits;
  return builder.held(type, builder.shr(builder.shl(builder.bitcast(word, i32), unused), unused));
}

export function computeWithShorts(builder: Holder, op: OpName, result: Type, operands: readonly Value[]): Value {
  const words = operands.flatMap((operand) => builder.wordsOf(operand));
  if (result === bool) return builder.emit(op, bool, words);
  const type = scalarOf(result);
  const word = computeUnwrapped(builder, op, type, words);
  return NEVER_WRAPS.includes(op) ? builder.held(type, word) : wrapToShort(builder, word, type);
}

function computeUnwrapped(builder: Holder, op: OpName, type: ScalarType, words: Value[]): Value {
  const [a, b] = words;
  switch (op) {
    case 'shl':
    case 'shr':
      return builder[op](a, builder.and(b, type.bits - 1));
    case 'mulHigh':
      return builder.shr(builder.mul(a, b), type.bits);
    case 'countLeadingZeros':
      return builder.sub(builder.apply(op, lowBitsOf(builder, a, type)), 32 - type.bits);
    case 'countTrailingZeros':
      return builder.apply(op, builder.or(a, 2 ** type.bits));
    case 'countOneBits':
      return builder.apply(op, lowBitsOf(builder, a, type));
    default:
      return builder.emit(op, a.type, words);
  }
}
