import type { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import { ELEMENT_INDEX } from '../../ir/module.ts';
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { isOp, Parameter } from '../../ir/nodes.ts';
import { FunctionCopier, ModuleCopier } from './module-copier.ts';
import { functionsReaching } from './reach.ts';

/** Only `map` knows an element's index, so a function that asks for it, or calls one that does, takes it last. */
export function passElementIndex(module: Module): Module {
  const askers = functionsReaching(module, isIndex);
  return askers.size > 0 ? new IndexPasser(askers).copy(module) : module;
}

function isIndex(operation: Operation): boolean {
  return isOp(operation, 'input') && operation.attribute === ELEMENT_INDEX;
}

class IndexPasser extends ModuleCopier {
  readonly #askers: ReadonlySet<Func>;

  constructor(askers: ReadonlySet<Func>) {
    super();
    this.#askers = askers;
  }

  protected override copySignature(old: Func): Func {
    const copy = super.copySignature(old);
    if (this.#askers.has(old)) copy.parameters.push(new Parameter(ELEMENT_INDEX.type, ELEMENT_INDEX.name));
    return copy;
  }

  protected override copierFor(builder: Builder, old: Func): FunctionCopier {
    const index = this.func(old).parameters.slice(old.parameters.length);
    return index.length > 0 ? new IndexUser(builder, this, index[0]) : super.copierFor(builder, old);
  }
}

class IndexUser extends FunctionCopier {
  readonly #index: Parameter;

  constructor(builder: Builder, modules: ModuleCopier, index: Parameter) {
    super(builder, modules);
    this.#index = index;
  }

  protected override copyOperation(operation: Operation): Value {
    if (isIndex(operation)) return this.#index;
    const copy = super.copyOperation(operation);
    if (isOp(copy, 'call') && copy.attribute.parameters.length > copy.operands.length) copy.operands.push(this.#index);
    return copy;
  }
}
