import type { BindingPoint, Variable } from '../../ir/values.ts';

/** Hands out the bindings that follow the author's last one in each group. */
export class FreeBindings {
  readonly #next = new Map<number, number>();

  constructor(variables: readonly Variable[]) {
    for (const { bindingPoint: point } of variables)
      if (point) this.#next.set(point.group, Math.max(point.binding + 1, this.#next.get(point.group) ?? 0));
  }

  /** The first of `count` neighbours in the group of `near`. Push constants, and what has no group, go to group 0. */
  take(near: BindingPoint | undefined, count = 1): BindingPoint {
    const group = Math.max(near?.group ?? 0, 0);
    const binding = this.#next.get(group) ?? 0;
    this.#next.set(group, binding + count);
    return { group, binding };
  }
}
