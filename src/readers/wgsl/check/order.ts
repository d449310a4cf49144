/** Module-scope declarations may come in any order, but must not depend on themselves. */

import { inDependencyOrder } from '../../../base/dependency-order.ts';
import { fail } from '../errors.ts';
import type { Global, Identifier } from '../syntax/ast.ts';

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
export function orderGlobals(roots: readonly Global[], byName: ReadonlyMap<string, Global>): Global[] {
  return inDependencyOrder<Global, Identifier>(roots, {
    usesIn: ({ freeNames }) => freeNames,
    targetOf: ({ name }) => byName.get(name),
    refuseCycle: ({ name, span }) => fail(`'${name}' depends on itself, and WGSL has no recursion`, span),
  });
}
