/**
 * Arithmetic on `f16`, which is done in `f32` and rounded after each op that can be inexact. An `f32` has over twice
 * the precision, so rounding twice gives what rounding once would.
 */
import { roundToHalf } from '../../builtins/half.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, i32 } from '../../ir/types.ts';
import type { Holder } from './holder.ts';

const INEXACT: readonly OpName[] = ['add', 'sub', 'mul', 'div', 'sqrt', 'fma'];

export function computeWithHalves(builder: Holder, op: OpName, type: Type, operands: readonly Value[]): Value {
  const words = operands.flatMap((operand) => builder.wordsOf(operand));
  if (type === bool) return builder.emit(op, bool, words);
  const result = op === 'fma' ? multiplyAddToOdd(builder, words[0], words[1], words[2]) : builder.emit(op, f32, words);
  return builder.held(type, INEXACT.includes(op) ? roundToHalf(builder, result) : result);
}

/**
 * `a × b + c`, where an inexact result is the neighbour whose last bit is one. It then cannot be mistaken for a tie
 * when it is rounded again. The product of two `f16` values is exact, and so is the sum's error as found here.
 */
function multiplyAddToOdd(builder: Builder, a: Value, b: Value, c: Value): Value {
  const product = builder.mul(a, b);
  const sum = builder.add(product, c);
  const partOfC = builder.sub(sum, product);
  const error = builder.add(builder.sub(product, builder.sub(sum, partOfC)), builder.sub(c, partOfC));
  const bits = builder.bitcast(sum, i32);
  const overshoot = builder.shr(builder.apply('xor', bits, builder.bitcast(error, i32)), 31);
  const odd = builder.bitcast(builder.or(builder.add(bits, overshoot), 1), f32);
  return builder.select(builder.compare('gt', builder.apply('abs', error), 0), odd, sum);
}
