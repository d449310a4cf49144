import type { Builder } from '../../ir/builder.ts';
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

/** Where an entry point wraps a function, that function's inputs and outputs become the variables that stand for them. */
export function useStandIns(module: Module): Module {
  const standIns = new Map(module.entryPoints.flatMap((entryPoint) => [...(entryPoint.standIns ?? [])]));
  if (standIns.size === 0) return module;
  const rewritten = rewriteBodies(module, (builder, modules) => new StandInUser(builder, modules, standIns));
  return { ...rewritten, entryPoints: rewritten.entryPoints.map((entry) => ({ ...entry, standIns: undefined })) };
}

class StandInUser extends FunctionCopier {
  readonly #standIns: ReadonlyMap<StageVariable, Value>;

  constructor(builder: Builder, modules: ModuleCopier, standIns: ReadonlyMap<StageVariable, Value>) {
    super(builder, modules);
    this.#standIns = standIns;
  }

  protected override copyOperation(operation: Operation): Value {
    const standIn = (isOp(operation, 'input') || isOp(operation, 'output')) && this.#standIns.get(operation.attribute);
    if (!standIn) return super.copyOperation(operation);
    const op = operation.op === 'input' ? 'load' : 'store';
    return this.builder.emit(op, operation.type, [standIn, ...this.valuesOf(operation.operands)]);
  }
}
