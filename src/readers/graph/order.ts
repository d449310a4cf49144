import { inDependencyOrder } from '../../base/dependency-order.ts';

/**
 * Orders names so that each follows those that it needs. A need that is not among the names is passed over. `refuse`
 * gets a cycle, in which each needs the next and the last needs the first.
 */
export function orderNames(
  needs: ReadonlyMap<string, readonly string[]>,
  refuse: (cycle: string[]) => never,
): string[] {
  return inDependencyOrder(needs.keys(), {
    usesIn: (name) => needs.get(name) ?? [],
    targetOf: (name: string) => (needs.has(name) ? name : undefined),
    refuseCycle: (_, cycle) => refuse(cycle),
  });
}
