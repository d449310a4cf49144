/** Copies of lowered code, since most passes change theirs in place. */
import { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { Func, isOp } from '../ir/nodes.ts';

export function cloneKernel(kernel: Kernel): Kernel {
  const clones = new Map<Func, Func>();
  for (const callee of kernel.callees) clones.set(callee, cloneFunc(callee, clones));
  return { ...kernel, callees: [...clones.values()], entry: cloneFunc(kernel.entry, clones) };
}

/** A copy that passes may change. It shares the parameters, and calls the `clones` of its callees. */
export function cloneFunc(func: Func, clones: ReadonlyMap<Func, Func> = new Map()): Func {
  const clone = new Func(func.name, [...func.parameters], func.resultTypes);
  clone.span = func.span;
  new Cloner(new Builder(clone.body), clones).copyBlock(func.body);
  return clone;
}

class Cloner extends Copier {
  readonly #clones: ReadonlyMap<Func, Func>;

  constructor(builder: Builder, clones: ReadonlyMap<Func, Func>) {
    super(builder);
    this.#clones = clones;
  }

  protected override copyOperation(operation: Operation): Value {
    if (!isOp(operation, 'call')) return super.copyOperation(operation);
    const callee = this.#clones.get(operation.attribute) ?? operation.attribute;
    return this.builder.emit('call', operation.type, this.valuesOf(operation.operands), callee);
  }
}
