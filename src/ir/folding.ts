/** High level: what an instruction gives for literals, where it only rearranges them or is exactly rounded. */
import type { Node } from './nodes.ts';
import { isOp } from './nodes.ts';
import { OPS } from './ops/index.ts';
import { partCount, scalarOf } from './types.ts';
import type { Constant, Literal } from './values.ts';
import { Composite, constantFromBits } from './values.ts';

/** A scalar stands for all components. */
const partOf = (literal: Literal, index: number) => (literal.kind === 'composite' ? literal.part(index) : literal);

export function foldNode(node: Node, operands: readonly Literal[]): Literal | undefined {
  if (node.kind === 'region') return undefined;
  const { op, type } = node;
  const [first, second] = operands;
  if (op === 'construct') return new Composite(type, operands);
  if (op === 'extract')
    return second.kind === 'constant' && second.value >= 0 && second.value < partCount(first.type)
      ? partOf(first, second.value)
      : undefined;
  if (isOp(node, 'shuffle')) {
    const count = partCount(first.type);
    const chosen = node.attribute.map((index) => partOf(operands[Math.floor(index / count)], index % count));
    return new Composite(type, chosen);
  }
  const each = (component: (index: number) => Literal) =>
    type.kind === 'vector'
      ? new Composite(
          type,
          Array.from({ length: type.count }, (_, index) => component(index)),
        )
      : component(0);
  if (op === 'splat') return each(() => first);
  const evaluator = OPS[op].evaluate?.(scalarOf(first.type), scalarOf(type));
  if (!evaluator) return undefined;
  return each((index) => {
    const [a, b, c] = operands.map((operand) => (partOf(operand, index) as Constant).bits);
    return constantFromBits(scalarOf(type), evaluator(a, b, c));
  });
}
