import { errorAt } from '../../base/diagnostics.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Variable } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import { deriveVariable, ModuleCopier } from '../../passes/legalise/module-copier.ts';
import { rootOf } from '../../passes/legalise/pointers.ts';

/** WGSL gives a vertex stage nothing writable, and GLSL's buffers are so unless the author says otherwise. */
export function makeVertexBindingsReadOnly(module: Module): Module {
  const used = module.entryPoints.flatMap(({ stage, variables }) => (stage === 'vertex' ? variables : []));
  const writable = new Set<Value>(used.filter((variable) => variable.bindingPoint && variable.writable));
  if (writable.size === 0) return module;
  for (const { body } of module.functions) {
    walkOperations(body, (operation) => {
      const root = writes(operation) ? rootOf(operation.operands[0]) : undefined;
      if (root?.kind === 'variable' && writable.has(root))
        throw errorAt(
          'unsupported',
          `in WGSL '${root.name}' cannot be written, since a vertex stage uses it`,
          operation.span,
        );
    });
  }
  return new Narrower(writable).copy(module);
}

function writes(operation: Operation): boolean {
  if (isOp(operation, 'texture')) return operation.attribute.roles.includes('value');
  return operation.op === 'store' || operation.op === 'atomic';
}

class Narrower extends ModuleCopier {
  readonly #variables: ReadonlySet<Value>;

  constructor(variables: ReadonlySet<Value>) {
    super();
    this.#variables = variables;
  }

  protected override copyVariable(old: Variable): Variable {
    if (!this.#variables.has(old)) return old;
    const { type } = old;
    if (type.kind === 'pointer' || type.handle.kind !== 'storage-texture')
      return deriveVariable(old, { writable: false });
    return deriveVariable(old, { writable: false, type: { ...type, handle: { ...type.handle, access: 'read' } } });
  }
}
