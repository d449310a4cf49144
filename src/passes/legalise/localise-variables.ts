import { append } from '../../base/lists.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { pointer } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { walk } from '../../ir/walk.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { isIn, rootOf } from './pointers.ts';

/**
 * Makes locals of the private variables that only an entry point's own function uses, as most of SPIR-V's inputs and
 * outputs are. WGSL takes every private variable to differ between invocations, but follows what a local holds.
 */
export function localiseVariables(module: Module): Module {
  const entries = new Set(module.entryPoints.map(({ func }) => func));
  const owners = new Map<Value, Func | undefined>();
  for (const func of module.functions) {
    walk(func.body, (node) => {
      const isPlain = entries.has(func) && node.kind === 'operation' && node.op !== 'call';
      for (const root of node.operands.map(rootOf)) {
        if (root.kind !== 'variable' || !isIn(root, 'private')) continue;
        owners.set(root, isPlain && (!owners.has(root) || owners.get(root) === func) ? func : undefined);
      }
    });
  }
  const stays = (variable: Variable) => !owners.get(variable);
  const owned = new Map<Func | undefined, Variable[]>();
  for (const variable of module.variables) append(owned, owners.get(variable), variable);
  const copy = rewriteBodies(module, (builder, modules, old) => new Localiser(builder, modules, owned.get(old) ?? []));
  const entryPoints = copy.entryPoints.map((each) => ({ ...each, variables: each.variables.filter(stays) }));
  return { ...copy, variables: copy.variables.filter(stays), entryPoints };
}

class Localiser extends FunctionCopier {
  readonly #variables: readonly Variable[];

  constructor(builder: Builder, modules: ModuleCopier, variables: readonly Variable[]) {
    super(builder, modules);
    this.#variables = variables;
  }

  override copyFunction(old: Func, copy: Func): void {
    for (const variable of this.#variables) {
      const { type, name, initializer, span } = variable;
      if (type.kind !== 'pointer') continue;
      this.builder.span = span;
      const local = this.builder.emit('variable', pointer('function', type.layout), initializer ? [initializer] : []);
      this.values.set(variable, Object.assign(local, { name }));
    }
    super.copyFunction(old, copy);
  }

  protected override copyOperation(operation: Operation): Value {
    if (operation.op !== 'access') return super.copyOperation(operation);
    const [base, index] = this.valuesOf(operation.operands);
    return this.builder.access(base, index);
  }
}
