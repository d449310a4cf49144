import { fuseDoubles, fuseSingles } from '../builtins/fused-multiply-add.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Node, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { f16, f32 } from '../ir/types.ts';
import { someNode } from '../ir/walk.ts';
import { rebuildPlainly } from './rebuild.ts';

/**
 * Replaces each `fma` by arithmetic with the same result, for a target that lacks the instruction.
 *
 * That takes doubles, so it runs before values are held in words. An `f16` one never needs the instruction.
 */
export function emulateFma(func: Func): void {
  if (someNode(func.body, needsInstruction)) rebuildPlainly(func, (builder) => new Emulator(builder));
}

const needsInstruction = (node: Node) => isOp(node, 'fma') && node.type !== f16;

class Emulator extends Copier {
  protected override copyOperation(operation: Operation): Value {
    if (!needsInstruction(operation)) return super.copyOperation(operation);
    return (operation.type === f32 ? fuseSingles : fuseDoubles)(this.builder, this.valuesOf(operation.operands));
  }
}
