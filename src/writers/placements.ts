/** Where the targets that number things alike put a module's overrides and bindings. */
import type { Override, Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import type { Placement } from './target.ts';

/** For the declared ones. One that has no id, or none below `limit`, takes the least that is free. */
export function numberOverrides(overrides: readonly Override[], limit = Infinity): Map<Override, number> {
  const taken = new Set(overrides.map(({ declaration }) => declaration?.id));
  const ids = new Map<Override, number>();
  let free = 0;
  for (const override of overrides) {
    if (!override.declaration) continue;
    const { id = limit } = override.declaration;
    while (taken.has(free)) free++;
    ids.set(override, id < limit ? id : free++);
  }
  return ids;
}

/** Vulkan keeps each binding where the author put it. */
export function vulkanPlacements(variables: readonly Variable[], nameOf: (variable: Variable) => string): Placement[] {
  return variables.flatMap((variable) => {
    if (!variable.bindingPoint) return [];
    const { group, binding } = variable.bindingPoint;
    return { variable, name: nameOf(variable), ...(group !== PUSH_CONSTANTS.group && { group, binding }) };
  });
}
