/** The ops that targets have, but leave undefined for some operands. */
import { subtractFrom } from '../../../builtins/expansion.ts';
import type { Value } from '../../../ir/nodes.ts';
import { constantIn } from '../../../ir/nodes.ts';
import { lengthOf } from '../../../ir/ops/definition.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import { isFloat, scalarOf } from '../../../ir/types.ts';
import type { Formula } from './builder.ts';

/** A component of a constant. Any other value gives NaN, which fails every test. */
function numberAt(value: Value, index: number): number {
  const scalar = value.kind === 'composite' ? value.part(index) : value;
  return constantIn(scalar)?.value ?? NaN;
}

const everyPair = (a: Value, b: Value, test: (a: number, b: number) => boolean) =>
  Array.from({ length: lengthOf(a.type) }).every((_, index) => test(numberAt(a, index), numberAt(b, index)));

/** Do the operands keep clear of what is undefined? */
export function avoidsEdges(op: OpName, operands: readonly Value[]): boolean {
  const scalar = scalarOf(operands[0].type);
  if (op === 'smoothstep') return everyPair(operands[0], operands[1], (low, high) => low < high);
  const [a, b] = operands.slice(-2);
  if (op === 'clamp') return isFloat(scalar) || everyPair(a, b, (low, high) => low <= high);
  return everyPair(a, b, (offset, count) => offset + count <= scalar.bits);
}

/** The target's own bit field op, with the field cut down to the word. All components have the same field. */
export const withFittedField =
  (op: OpName): Formula =>
  (builder, operands, type) => {
    const { bits } = scalarOf(type);
    const [offset, count] = operands
      .slice(-2)
      .map((each) => (type.kind === 'vector' ? builder.extract(each, 0) : each));
    const start = builder.apply('min', offset, bits);
    const field = [start, builder.apply('min', count, subtractFrom(builder, bits, start))];
    const spread = field.map((each) => (type.kind === 'vector' ? builder.splat(each, type.count) : each));
    return builder.native(op, type, [...operands.slice(0, -2), ...spread]);
  };
