/** The graph of uniformity analysis. A node is uniform only if all that it depends on are. */

import type { Span } from '../../../base/source.ts';
import type { Root } from '../tree.ts';

/** A reason why invocations may differ. */
export interface Origin {
  readonly what: string;
  readonly span: Span;
}

export class Node {
  readonly dependencies: Node[];
  readonly origin: Origin | undefined;

  constructor(dependencies: Node[] = [], origin?: Origin) {
    this.dependencies = dependencies;
    this.origin = origin;
  }
}

export function nonUniform(what: string, span: Span): Node {
  return new Node([], { what, span });
}

/** The nodes without dependencies that `root` depends on, leaving out whatever is in `seen` already. */
export function leavesOf(root: Node, seen = new Set<Node>()): Node[] {
  const leaves: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    if (node.dependencies.length === 0) leaves.push(node);
    for (const dependency of node.dependencies) pending.push(dependency);
  }
  return leaves;
}

export type Assignments = ReadonlyMap<Root, Node>;

/** What a function's variables hold, as a stack of changes, so that a branch costs only as much as it assigns. */
export class Contents {
  readonly #assigned = new Map<Root, Node>();
  readonly #outer: Contents | undefined;
  readonly #startsIteration: boolean;

  /** At the start of an iteration each variable gets a node of its own, which the end of the loop adds to. */
  constructor(outer?: Contents, startsIteration = false) {
    this.#outer = outer;
    this.#startsIteration = startsIteration;
  }

  /** Absent for a variable that is declared further in. */
  get(variable: Root): Node | undefined {
    const own = this.#assigned.get(variable);
    if (own) return own;
    const outer = this.#outer?.get(variable);
    if (!outer || !this.#startsIteration) return outer;
    const head = new Node([outer]);
    this.#assigned.set(variable, head);
    return head;
  }

  set(variable: Root, node: Node): void {
    this.#assigned.set(variable, node);
  }

  changesSince(base: Contents): Map<Root, Node> {
    if (this === base) return new Map();
    const changes = (this.#outer as Contents).changesSince(base);
    for (const [variable, node] of this.#assigned) changes.set(variable, node);
    return changes;
  }

  /** Where several paths from here meet: each variable that one of them changes may hold what any of them left. */
  join(paths: readonly Assignments[]): Map<Root, Node> {
    const joined = new Map<Root, Node>();
    for (const path of paths) {
      for (const [variable, node] of path) {
        if (!joined.has(variable)) joined.set(variable, new Node());
        joined.get(variable)?.dependencies.push(node);
      }
    }
    for (const [variable, { dependencies }] of joined) {
      const unchanged = dependencies.length < paths.length && this.get(variable);
      if (unchanged) dependencies.push(unchanged);
    }
    return joined;
  }

  setAll(assignments: Assignments): void {
    for (const [variable, node] of assignments) this.#assigned.set(variable, node);
  }
}
