/** A group is a register space, and a binding a register. */
import { handleCount } from '../../ir/types.ts';
import type { BindingPoint, Variable } from '../../ir/values.ts';
import { FreeBindings } from '../../passes/legalise/free-bindings.ts';

type RegisterClass = 'b' | 's' | 't' | 'u';

export function classOf({ type, writable }: Variable): RegisterClass | undefined {
  if (type.kind === 'handle')
    return type.handle.kind === 'sampler' ? 's' : type.handle.kind === 'storage-texture' ? 'u' : 't';
  if (type.space === 'storage') return writable ? 'u' : 't';
  return type.space === 'uniform' ? 'b' : undefined;
}

/**
 * An array takes a register for each element, and push constants and added uniforms have no binding. These go after
 * the last binding of their space. No number serves two classes, so the registers are also valid bindings in Vulkan.
 */
export function assignRegisters(resources: readonly Variable[]): Map<Variable, BindingPoint> {
  const free = new FreeBindings(resources);
  function registerOf(variable: Variable): BindingPoint {
    const { bindingPoint: point } = variable;
    const stays = point && point.group >= 0 && point.element === undefined && handleCount(variable.type) === 1;
    return stays ? point : free.take(point, handleCount(variable.type));
  }
  return new Map(resources.map((variable) => [variable, registerOf(variable)]));
}
