import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Variable } from '../../ir/values.ts';
import { walk, walkOperations } from '../../ir/walk.ts';
import { deriveVariable, ModuleCopier } from './module-copier.ts';

/**
 * A copy that passes may change, with only these entry points and what they use. Without any it is a library, and
 * keeps the `roots` and what those use.
 */
export function selectEntryPoints(
  module: Module,
  entryPoints: readonly EntryPoint[],
  roots: readonly Func[] = entryPoints.map(({ func }) => func),
): Module {
  const reached = new Set(roots);
  for (const { body } of reached) walkOperations(body, (node) => isOp(node, 'call') && reached.add(node.attribute));
  // A binding that only the language's rules call used stays, because a pipeline's layout is made from it.
  const used = new Set(entryPoints.flatMap(({ variables }) => variables));
  for (const { body } of reached) {
    walk(body, ({ operands }) => {
      for (const operand of operands) if (operand.kind === 'variable') used.add(operand);
    });
  }
  const listed = module.variables.filter((variable) => used.has(variable));
  const functions = module.functions.filter((func) => reached.has(func));
  return new Cloner().copy({ ...module, functions, variables: [...new Set([...listed, ...used])], entryPoints });
}

class Cloner extends ModuleCopier {
  protected override copyVariable(old: Variable): Variable {
    return deriveVariable(old);
  }
}
