/** Module-scope declarations may come in any order, but must not depend on themselves. */

import { fail } from '../errors.ts';
import type { Global } from '../syntax/ast.ts';

export function globalsByName(globals: readonly Global[]): Map<string, Global> {
  const byName = new Map<string, Global>();
  for (const global of globals) {
    const { declaration } = global;
    if (declaration.kind === 'assertion') continue;
    if (byName.has(declaration.name)) fail(`'${declaration.name}' is already declared`, declaration.span);
    byName.set(declaration.name, global);
  }
  return byName;
}

/** `roots` and all that they depend on, each after its dependencies. */
export function inDependencyOrder(roots: readonly Global[], byName: ReadonlyMap<string, Global>): Global[] {
  const done = new Set<Global>();
  const entered = new Set<Global>();
  const path: { global: Global; next: number }[] = [];
  const enter = (global: Global) => {
    entered.add(global);
    path.push({ global, next: 0 });
  };
  for (const root of roots) {
    if (!done.has(root)) enter(root);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const use = step.global.freeNames.at(step.next++);
      const dependency = use && byName.get(use.name);
      if (!use) {
        done.add(step.global);
        path.pop();
      } else if (dependency && !done.has(dependency)) {
        if (entered.has(dependency)) fail(`'${use.name}' depends on itself, and WGSL has no recursion`, use.span);
        enter(dependency);
      }
    }
  }
  return [...done];
}
