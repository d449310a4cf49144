/** Where each node is computed: in the innermost arm of a switch that holds all of its uses, and nowhere if it has none. */
import type { CheckedGraph, CheckedNode, Feed } from './check.ts';

/** Passes recurse on the nesting of regions. An arm that would lie deeper is computed before its switch. */
const MOST_DEPTH = 64;

export interface Scope {
  readonly parent: Scope | undefined;
  readonly depth: number;
  /** Each follows those that it needs. */
  readonly nodes: CheckedNode[];
}

export interface Schedule {
  readonly body: Scope;
  readonly arms: ReadonlyMap<Feed, Scope>;
}

function enclosingBoth(first: Scope, second: Scope): Scope {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.depth >= b.depth) a = a.parent as Scope;
    else b = b.parent as Scope;
  }
  return a;
}

export function schedule({ nodes, outputs }: CheckedGraph): Schedule {
  const body: Scope = { parent: undefined, depth: 0, nodes: [] };
  const arms = new Map<Feed, Scope>();
  const scopes = new Map<CheckedNode, Scope>();
  const use = ({ origin }: Feed, scope: Scope) => {
    if (origin.kind === 'node') scopes.set(origin.node, enclosingBoth(scopes.get(origin.node) ?? scope, scope));
  };

  for (const feed of outputs.values()) use(feed, body);
  // Backwards, all of a node's uses are known when it is reached.
  for (const node of nodes.toReversed()) {
    const scope = scopes.get(node);
    if (!scope) continue;
    for (const [name, feed] of node.inputs) {
      if (node.definition.arms?.includes(name) && scope.depth < MOST_DEPTH)
        arms.set(feed, { parent: scope, depth: scope.depth + 1, nodes: [] });
      use(feed, arms.get(feed) ?? scope);
    }
  }
  for (const node of nodes) scopes.get(node)?.nodes.push(node);
  return { body, arms };
}
