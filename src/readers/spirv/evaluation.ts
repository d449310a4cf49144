/** Works out the few instructions that one constant expression becomes. */
import type { Block, Node, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import { partCount, scalarOf } from '../../ir/types.ts';
import type { Constant, Literal, Override } from '../../ir/values.ts';
import { Composite, constantFromBits } from '../../ir/values.ts';
import type { Instruction } from './binary.ts';

/** A scalar stands for all components. */
const partOf = (literal: Literal, index: number) => (literal.kind === 'composite' ? literal.part(index) : literal);

function evaluate(node: Node, operands: readonly Literal[]): Literal | undefined {
  if (node.kind === 'region') return undefined;
  const { op, type } = node;
  const [first, second] = operands;
  if (op === 'construct') return new Composite(type, operands);
  if (op === 'extract')
    return second.kind === 'constant' && second.value < partCount(first.type) ? partOf(first, second.value) : undefined;
  if (isOp(node, 'shuffle'))
    return new Composite(
      type,
      node.attribute.map((index) => partOf(first, index)),
    );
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

export function evaluateBlock(
  instruction: Instruction,
  block: Block,
  result: Value,
  overrides: ReadonlyMap<Override, Literal>,
): Literal {
  const results = new Map<Value | Node, Literal>();
  const literal = (value: Value) =>
    (value.kind === 'override' ? overrides.get(value) : (results.get(value) ?? value)) as Literal;
  for (const node of block.nodes)
    results.set(node, evaluate(node, node.operands.map(literal)) ?? instruction.refuse('this constant expression'));
  return literal(result);
}
