import type { Block, Func, Node, Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import { OPS } from '../../../ir/ops/index.ts';
import { countUses, walkOperations } from '../../../ir/walk.ts';

/** Drops variables that are only stored to, and then instructions without effect whose values nothing uses. */
export function removeUnused({ body }: Func): void {
  const uses = countUses(body);
  const count = (value: Value, change: number) => uses.set(value, (uses.get(value) ?? 0) + change);
  const isLocalStore = (node: Node) => isOp(node, 'store') && isOp(node.operands[0], 'variable');
  walkOperations(body, (operation) => isLocalStore(operation) && count(operation.operands[0], -1));
  const unread = new Set<Value>();
  walkOperations(body, (operation) => operation.op === 'variable' && !uses.get(operation) && unread.add(operation));

  const isKept = (node: Node): boolean => {
    if (node.kind === 'region') {
      node.bodies.forEach(sweep);
      return true;
    }
    const isDead =
      OPS[node.op].effect === 'write' ? unread.has(node.op === 'store' ? node.operands[0] : node) : !uses.get(node);
    if (isDead) for (const operand of node.operands) count(operand, -1);
    return !isDead;
  };
  const sweep = (block: Block) => (block.nodes = block.nodes.toReversed().filter(isKept).reverse());
  sweep(body);
}
