/** A group is a register space, and a binding a register. */
import type { BindingPoint, Variable } from '../../ir/values.ts';

export type RegisterClass = 'b' | 's' | 't' | 'u';

export function classOf({ type, writable }: Variable): RegisterClass | undefined {
  if (type.kind === 'handle')
    return type.handle.kind === 'sampler' ? 's' : type.handle.kind === 'storage-texture' ? 'u' : 't';
  if (type.space === 'storage') return writable ? 'u' : 't';
  return type.space === 'uniform' ? 'b' : undefined;
}

const registersIn = ({ type }: Variable) =>
  type.kind === 'handle' ? (type.lengths ?? []).reduce((product, length) => product * length, 1) : 1;

/**
 * An array takes a register for each element, and push constants and added uniforms have no binding. These go after
 * the last binding of their space. No number serves two classes, so the registers are also valid bindings in Vulkan.
 */
export function assignRegisters(resources: readonly Variable[]): Map<Variable, BindingPoint> {
  const ends = new Map<number, number>();
  for (const { bindingPoint } of resources) {
    if (bindingPoint)
      ends.set(bindingPoint.group, Math.max(ends.get(bindingPoint.group) ?? 0, bindingPoint.binding + 1));
  }
  function registerOf(variable: Variable): BindingPoint {
    const { bindingPoint: point } = variable;
    if (point && point.group >= 0 && point.element === undefined && registersIn(variable) === 1) return point;
    const group = Math.max(point?.group ?? 0, 0);
    const binding = ends.get(group) ?? 0;
    ends.set(group, binding + registersIn(variable));
    return { group, binding };
  }
  return new Map(resources.map((variable) => [variable, registerOf(variable)]));
}
