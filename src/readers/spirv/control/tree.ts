/** A tree that grows by its leaves, and finds a common ancestor in logarithmic time. */
export class TreeNode<Item> {
  readonly item: Item;
  readonly #parent: TreeNode<Item>;
  /** A further ancestor. The lengths of these leaps are the digits of a skew binary number. */
  readonly #leap: TreeNode<Item>;
  readonly #depth: number;

  constructor(item: Item, parent: TreeNode<Item> | undefined) {
    this.item = item;
    this.#parent = this.#leap = parent ?? this;
    this.#depth = parent ? parent.#depth + 1 : 0;
    if (!parent) return;
    const [near, far] = [parent.#leap, parent.#leap.#leap];
    if (parent.#depth - near.#depth === near.#depth - far.#depth) this.#leap = far;
  }

  /** A node is its own ancestor. */
  isAncestorOf(other: TreeNode<Item>): boolean {
    return other.#ancestorAt(this.#depth) === this;
  }

  commonAncestor(other: TreeNode<Item>): TreeNode<Item> {
    let [a, b] = [this.#ancestorAt(other.#depth), other.#ancestorAt(this.#depth)];
    while (a !== b) [a, b] = a.#leap === b.#leap ? [a.#parent, b.#parent] : [a.#leap, b.#leap];
    return a;
  }

  #ancestorAt(depth: number): TreeNode<Item> {
    if (this.#depth <= depth) return this;
    let node = this.#leap.#depth < depth ? this.#parent : this.#leap;
    while (node.#depth > depth) node = node.#leap.#depth < depth ? node.#parent : node.#leap;
    return node;
  }
}

/** Undefined if there are no nodes. */
export function commonAncestor<Item>(nodes: readonly TreeNode<Item>[]): TreeNode<Item> | undefined {
  return nodes.length > 0 ? nodes.reduce((a, b) => a.commonAncestor(b)) : undefined;
}
