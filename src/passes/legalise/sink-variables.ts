import { append } from '../../base/lists.ts';
import type { Module } from '../../ir/module.ts';
import type { Block, Jump, Node, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';

interface Position {
  readonly block: Block;
  readonly node: Node | Jump;
  readonly isInLoop: boolean;
}

/**
 * Declares each variable where it is first needed, since SPIR-V has them all at the top of the function.
 *
 * It moves to the innermost block that holds all its uses. If the first of those stores the whole of it, that becomes
 * its initial value. If not, it stays outside every loop, since it may carry a value from one iteration to the next.
 */
export function sinkVariables(module: Module): Module {
  for (const { body } of module.functions) sink(body);
  return module;
}

function sink(body: Block): void {
  const bare = new Set<Value>();
  for (const node of body.nodes) if (isOp(node, 'variable') && node.operands.length === 0) bare.add(node);
  const before = new Map<Node | Jump, Operation[]>();
  const replacing = new Map<Node | Jump, Operation>();
  const blocks = new Set<Block>();
  const paths = firstUses(body, bare);
  body.nodes = body.nodes.filter((node) => node.kind === 'region' || !paths.has(node));
  for (const [variable, path] of paths) {
    const first = path[path.length - 1].node;
    const isAssigned = first.kind === 'operation' && first.op === 'store';
    const { block, node } = path.findLast(({ isInLoop }) => isAssigned || !isInLoop) as Position;
    blocks.add(block);
    if (isAssigned) replacing.set(node, Object.assign(variable, { operands: [first.operands[1]] }));
    else append(before, node, variable);
  }
  for (const block of blocks) {
    const nodes = block.nodes.flatMap((node) => [...(before.get(node) ?? []), replacing.get(node) ?? node]);
    block.nodes = [...nodes, ...(before.get(block.end) ?? [])];
  }
}

/** For each variable, the way to its first use, as far as the innermost block that holds all the others too. */
function firstUses(body: Block, variables: ReadonlySet<Value>): Map<Operation, Position[]> {
  const paths = new Map<Operation, Position[]>();
  const here: Position[] = [];
  let carriesPointers = false;
  const visit = (block: Block, isInLoop: boolean) => {
    for (const node of [...block.nodes, block.end]) {
      here.push({ block, node, isInLoop });
      for (const operand of node.operands) {
        carriesPointers ||= node.kind === 'jump' && operand.type.kind === 'pointer';
        if (operand.kind !== 'operation' || !variables.has(operand)) continue;
        const path = paths.get(operand) ?? here;
        paths.set(
          operand,
          path.filter((position, depth) => position.block === here.at(depth)?.block),
        );
      }
      if (node.kind === 'region') for (const inner of node.bodies) visit(inner, isInLoop || node.form === 'loop');
      here.pop();
    }
  };
  if (variables.size > 0) visit(body, false);
  // A pointer that leaves a region would outlive a variable that had moved into it.
  if (carriesPointers) paths.clear();
  return paths;
}
