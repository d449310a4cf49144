import type { Evaluator } from '../../ir/ops/definition.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { OPS } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';

export function evaluatorOf(op: OpName, operand: ScalarType, result = operand): Evaluator {
  const { evaluate } = OPS[op];
  if (!evaluate) throw new Error(`'${op}' is not a primitive`);
  return evaluate(operand, result);
}
