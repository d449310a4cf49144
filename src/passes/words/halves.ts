/**
 * Arithmetic on `f16`, which is done in `f32` and rounded after each op that can be inexact. An `f32` has over twice
 * the precision, so rounding twice gives what rounding once would.
 */
import { sumToOdd } from '../../builtins/fused-multiply-add.ts';
import { roundToHalf } from '../../builtins/half.ts';
import type { Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32 } from '../../ir/types.ts';
import type { Holder } from './holder.ts';

const INEXACT: readonly OpName[] = ['add', 'sub', 'mul', 'div', 'sqrt', 'fma'];

export function computeWithHalves(builder: Holder, op: OpName, type: Type, operands: readonly Value[]): Value {
  const words = operands.flatMap((operand) => builder.wordsOf(operand));
  if (type === bool) return builder.emit(op, bool, words);
  const [a, b, c] = words;
  // The product of two `f16` values is exact.
  const result = op === 'fma' ? sumToOdd(builder, builder.mul(a, b), c) : builder.emit(op, f32, words);
  return builder.held(type, INEXACT.includes(op) ? roundToHalf(builder, result) : result);
}
