/** Works out the few instructions that one constant expression becomes. */
import { foldNode } from '../../ir/folding.ts';
import type { Block, Node, Value } from '../../ir/nodes.ts';
import type { Literal, Override } from '../../ir/values.ts';
import type { Instruction } from './binary.ts';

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
    results.set(node, foldNode(node, node.operands.map(literal)) ?? instruction.refuse('this constant expression'));
  return literal(result);
}
