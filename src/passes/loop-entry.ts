import { expressionOf } from '../analysis/conditions.ts';
import { isMovable } from '../analysis/dispatch-facts.ts';
import type { Loop, LoopNest } from '../analysis/loops.ts';
import type { Copier } from '../ir/copier.ts';
import type { Value } from '../ir/nodes.ts';

/** Computes, ahead of the copy of a loop's body, what values of the body will be in an iteration. */
export class LoopEntry {
  private readonly copier: Copier;
  private readonly nest: LoopNest;
  private readonly loop: Loop;
  private readonly parameters: ReadonlyMap<Value, Value>;

  /** `parameters` are the iteration's. */
  constructor(copier: Copier, nest: LoopNest, loop: Loop, parameters: readonly Value[]) {
    this.copier = copier;
    this.nest = nest;
    this.loop = loop;
    this.parameters = new Map(loop.region.parameters.map((parameter, index) => [parameter, parameters[index]]));
  }

  /** Do the values follow from the loop's parameters and what precedes the loop, in a few instructions? */
  static canCompute(nest: LoopNest, loop: Loop, values: readonly Value[]): boolean {
    const expression = expressionOf(values, (operation) => isMovable(operation) && !nest.isOutside(operation, loop));
    const parameters: readonly Value[] = loop.region.parameters;
    return expression?.leaves.every((leaf) => nest.isOutside(leaf, loop) || parameters.includes(leaf)) ?? false;
  }

  value(old: Value, computed = new Map<Value, Value>()): Value {
    const known = this.parameters.get(old) ?? computed.get(old);
    if (known) return known;
    if (old.kind !== 'operation' || this.nest.isOutside(old, this.loop)) return this.copier.value(old);
    const operands = old.operands.map((operand) => this.value(operand, computed));
    const copy = this.copier.builder.emit(old.op, old.type, operands, old.attribute);
    computed.set(old, copy);
    return copy;
  }
}
