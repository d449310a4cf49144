/** Arithmetic on `f64`, by the op `double`. */
import { SIGN_BIT } from '../../builtins/expansion.ts';
import type { Value } from '../../ir/nodes.ts';
import type { OpName, PrimitiveName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { f64, u32 } from '../../ir/types.ts';
import type { Holder } from './holder.ts';

export function computeWithDoubles(builder: Holder, name: OpName, type: Type, operands: readonly Value[]): Value {
  const op = name as PrimitiveName;
  const words = operands.flatMap((operand) => builder.wordsOf(operand));
  const [low, high] = words;
  if (op === 'neg') return builder.held(f64, low, builder.apply('xor', high, SIGN_BIT));
  if (op === 'abs') return builder.held(f64, low, builder.and(high, SIGN_BIT - 1));
  if (type !== f64) return builder.emit('double', type, words, { op, gives: 'all' });
  const wordOf = (gives: 'low' | 'high') => builder.emit('double', u32, [...words], { op, gives });
  return builder.held(f64, wordOf('low'), wordOf('high'));
}
