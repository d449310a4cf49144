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

/** What a function's variables hold, as a stack of changes, so that a branch costs only as much as it assigns. */
export class Contents {
  /** Shared by the whole stack: a variable is added each time that what it holds may change. */
  readonly journal: Root[];
  readonly assigned = new Map<Root, Node>();
  readonly #outer: Contents | undefined;
  readonly #startsIteration: boolean;

  /** At the start of an iteration each variable gets a node of its own, which the end of the loop adds to. */
  constructor(outer?: Contents, startsIteration = false) {
    this.journal = outer?.journal ?? [];
    this.#outer = outer;
    this.#startsIteration = startsIteration;
  }

  /** Absent for a variable that is declared further in. */
  get(variable: Root): Node | undefined {
    const own = this.assigned.get(variable);
    if (own) return own;
    const outer = this.#outer?.get(variable);
    if (!outer || !this.#startsIteration) return outer;
    const head = new Node([outer]);
    this.assigned.set(variable, head);
    return head;
  }

  set(variable: Root, node: Node): void {
    this.assigned.set(variable, node);
    this.journal.push(variable);
  }

  /** Undoes the changes since `base`, and gives that. */
  revertTo(base: Contents): Contents {
    if (this === base) return base;
    for (const variable of this.assigned.keys()) this.journal.push(variable);
    return (this.#outer as Contents).revertTo(base);
  }
}

/** Where paths from `base` meet. An arrival costs only as much as has changed since the one before it. */
export class Meeting {
  readonly base: Contents;
  /** Each variable that a path changes may hold what any of them left. */
  readonly joined = new Map<Root, Node>();
  #journalRead: number;
  #isFirst = true;

  constructor(base: Contents) {
    this.base = base;
    this.#journalRead = base.journal.length;
  }

  arrive(contents: Contents): void {
    for (const variable of new Set(contents.journal.slice(this.#journalRead))) {
      const node = contents.get(variable);
      if (node) (this.joined.get(variable) ?? this.#join(variable)).dependencies.push(node);
    }
    this.#journalRead = contents.journal.length;
    this.#isFirst = false;
  }

  #join(variable: Root): Node {
    const onEarlierPaths = this.#isFirst ? undefined : this.base.get(variable);
    const node = new Node(onEarlierPaths && [onEarlierPaths]);
    this.joined.set(variable, node);
    return node;
  }
}
