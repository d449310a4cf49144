/** What some items need. A `Use` is one item's mention of another, such as a call or a link. */
export interface Dependencies<Item, Use> {
  usesIn(item: Item): readonly Use[];
  /** `undefined` for a use that has no bearing on the order. */
  targetOf(use: Use): Item | undefined;
  /** In `cycle` each needs the next, and the last needs the first by the use `closing`. */
  refuseCycle(closing: Use, cycle: Item[]): never;
}

/** `roots` and all that they need, each after what it needs. A chain may be long, so this keeps a stack of its own. */
export function inDependencyOrder<Item, Use>(roots: Iterable<Item>, dependencies: Dependencies<Item, Use>): Item[] {
  const ordered = new Set<Item>();
  const entered = new Set<Item>();
  const path: { readonly item: Item; readonly uses: readonly Use[]; next: number }[] = [];
  const enter = (item: Item) => {
    entered.add(item);
    path.push({ item, uses: dependencies.usesIn(item), next: 0 });
  };
  const follow = (use: Use) => {
    const target = dependencies.targetOf(use);
    if (target === undefined || ordered.has(target)) return;
    if (!entered.has(target)) return enter(target);
    const items = path.map(({ item }) => item);
    dependencies.refuseCycle(use, items.slice(items.indexOf(target)));
  };

  for (const root of roots) {
    if (!entered.has(root)) enter(root);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      if (step.next < step.uses.length) follow(step.uses[step.next++]);
      else {
        ordered.add(step.item);
        path.pop();
      }
    }
  }
  return [...ordered];
}
