/**
 * Orders names so that each follows those that it needs, without recursion. A need that is not among the names is
 * passed over. `refuse` gets a cycle, in which each needs the next and the last needs the first.
 */
export function inDependencyOrder(
  needs: ReadonlyMap<string, readonly string[]>,
  refuse: (cycle: string[]) => never,
): string[] {
  const ordered = new Set<string>();
  const entered = new Set<string>();
  const path: { name: string; waitsFor: string[] }[] = [];

  function enter(name: string): void {
    const waitsFor = needs.get(name);
    if (!waitsFor || ordered.has(name)) return;
    if (entered.has(name)) {
      const names = path.map((step) => step.name);
      refuse(names.slice(names.indexOf(name)));
    }
    entered.add(name);
    path.push({ name, waitsFor: waitsFor.toReversed() });
  }

  for (const name of needs.keys()) {
    enter(name);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = step.waitsFor.pop();
      if (next !== undefined) enter(next);
      else {
        ordered.add(step.name);
        path.pop();
      }
    }
  }
  return [...ordered];
}
