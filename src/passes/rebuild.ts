/** Passes that work by copying a function through the simplifying builder. */
import { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel } from '../ir/module.ts';
import type { Operation, Region, Value } from '../ir/nodes.ts';
import { Block, Func, isOp, typesOf } from '../ir/nodes.ts';
import { SimplifyingBuilder } from './simplifying-builder.ts';

/** Replaces a function's body by what the copier makes of it. */
export function rebuild(func: Func, makeCopier: (builder: SimplifyingBuilder) => Copier): void {
  const body = new Block();
  makeCopier(new SimplifyingBuilder(body)).copyBlock(func.body);
  func.body = body;
}

/** As `rebuild`, for a copier whose result must keep exactly the shape that it builds. */
export function rebuildPlainly(func: Func, makeCopier: (builder: Builder) => Copier): void {
  const body = new Block();
  makeCopier(new Builder(body)).copyBlock(func.body);
  func.body = body;
}

export function simplify(func: Func): void {
  rebuild(func, (builder) => new Simplifier(builder));
}

/** Adds to the builder's work the rules that need to see a whole loop before it is built. */
class Simplifier extends Copier {
  protected override copyRegion(region: Region): Value[] {
    if (region.form !== 'loop') return super.copyRegion(region);
    const [body] = region.bodies;
    if (body.end.form === 'continue') return super.copyRegion(region);
    // With no way back to its start, a loop is a block.
    this.bind(region.parameters, this.valuesOf(region.operands));
    return this.builder.block(typesOf(region.results), (block) => {
      this.targets.set(region, block);
      this.copyBlock(body);
    });
  }

  /** A parameter that each iteration hands back untouched, or sets to its first value, always has that value. */
  protected override copyBody(region: Region, body: Block, copy: Region): void {
    this.targets.set(region, copy);
    region.parameters.forEach((parameter, index) => {
      const next = body.end.operands[index];
      const isIdle = next === parameter || next === region.operands[index];
      copy.parameters[index].name = parameter.name;
      this.values.set(parameter, isIdle ? copy.operands[index] : copy.parameters[index]);
    });
    this.copyBlock(body);
  }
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

/** A copy that passes may change. It shares the parameters, and calls the `clones` of its callees. */
export function cloneFunc(func: Func, clones: ReadonlyMap<Func, Func> = new Map()): Func {
  const clone = new Func(func.name, [...func.parameters], func.resultTypes);
  clone.span = func.span;
  new Cloner(new Builder(clone.body), clones).copyBlock(func.body);
  return clone;
}

export function cloneKernel(kernel: Kernel): Kernel {
  const clones = new Map<Func, Func>();
  for (const callee of kernel.callees) clones.set(callee, cloneFunc(callee, clones));
  return { ...kernel, callees: [...clones.values()], entry: cloneFunc(kernel.entry, clones) };
}
