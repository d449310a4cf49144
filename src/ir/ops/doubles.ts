/** What is left of `f64` once every value is held in words. */
import type { Bits } from '../bits.ts';
import type { ScalarType } from '../types.ts';
import { f32, f64, scalarOf, u32, withScalar } from '../types.ts';
import type { OpDefinition } from './definition.ts';
import { LOW } from './definition.ts';
import { PRIMITIVES } from './primitives.ts';

export interface DoubleOperation {
  /** Arithmetic that rounds, `min`, `max`, a comparison, or `convert` to or from `f32`. */
  readonly op: keyof typeof PRIMITIVES;
  /** One word of a result that is an `f64`, or all of any other. */
  readonly gives: 'low' | 'high' | 'all';
}

export const DOUBLE_OPS = {
  /**
   * A primitive on doubles, each given as its low and its high word. A lone `f32` operand is converted to a double.
   * The two words of a result come from two instructions, so that every value stays a plain word.
   */
  double: {
    levels: LOW,
    effect: 'none',
    accepts: (operands, result) =>
      [1, 2, 4, 6].includes(operands.length) &&
      scalarOf(result).bits === 32 &&
      operands.every((type) => type === withScalar(result, operands.length === 1 ? f32 : u32)),
  },
} satisfies Record<string, OpDefinition>;

export function evaluateDouble({ op, gives }: DoubleOperation, type: ScalarType, words: readonly Bits[]): Bits {
  const pairAt = (index: number) => BigInt(words[index]) | (BigInt(words[index + 1]) << 32n);
  const [a, b = a, c = a] = words.length === 1 ? words : [0, 2, 4].slice(0, words.length / 2).map(pairAt);
  const result = PRIMITIVES[op].evaluate?.(words.length === 1 ? f32 : f64, gives === 'all' ? type : f64)(a, b, c) ?? 0;
  return gives === 'all' ? result : Number(BigInt.asUintN(32, BigInt(result) >> (gives === 'low' ? 0n : 32n)));
}
