import type { Module } from '../../ir/module.ts';
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { rootOf } from './pointers.ts';

/**
 * Uses a value itself where a variable only ever holds a copy of it that the author did not ask for: that of a
 * parameter or an input, or one that glslang made for an argument. It runs after `sinkVariables`.
 */
export function forwardCopies(module: Module): Module {
  return rewriteBodies(module, (builder, modules) => new CopyForwarder(builder, modules));
}

function isCopy({ name, operands }: Operation, func: Func): boolean {
  const initial = operands.at(0);
  if (initial?.kind === 'parameter' && func.parameters.includes(initial)) return true;
  return initial !== undefined && (name === undefined || name === 'param' || isOp(initial, 'input'));
}

class CopyForwarder extends FunctionCopier {
  readonly #copies = new Set<Value>();

  override copyFunction(old: Func, copy: Func): void {
    walk(old.body, (node) => {
      if (node.kind === 'operation' && node.op === 'variable' && isCopy(node, old)) this.#copies.add(node);
      if (node.kind === 'operation' && (node.op === 'load' || node.op === 'access')) return;
      for (const operand of node.operands) this.#copies.delete(rootOf(operand));
    });
    super.copyFunction(old, copy);
  }

  protected override copyOperation(operation: Operation): Value {
    const { op, operands } = operation;
    if (!this.#copies.has(rootOf(op === 'load' ? operands[0] : operation))) return super.copyOperation(operation);
    if (operation.name === 'param') operation.name = undefined;
    const [whole, index] = this.valuesOf(operands);
    return op === 'access' ? this.builder.extract(whole, index) : whole;
  }
}
