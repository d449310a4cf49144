/**
 * Decides where each vertex's code goes. One with a single way in goes where that edge is. Any other follows the
 * nearest construct that holds all the ways in, so lanes join again as early as they can, and a selection's merge hint
 * has nothing to add. A loop's hint does: it tells the code before a `break`, which runs in its own iteration, from
 * the code after the loop, which waits for every lane. Without one, all that cannot repeat a loop comes after it.
 */
import type { Vertex } from './graph.ts';
import { commonAncestor, TreeNode } from './tree.ts';

/** A vertex's branch, or its whole loop. */
interface Construct {
  /** What comes after the construct, in order. A follower may jump to later ones. */
  readonly followers: Vertex[];
  /** The header of the innermost loop around it. */
  readonly loop: Vertex | undefined;
}

export interface Placement {
  readonly branch: TreeNode<Construct>;
  readonly loop: TreeNode<Construct> | undefined;
  readonly predecessorCount: number;
  readonly isInline: boolean;
  /** The vertex in whose constructs it lies. */
  readonly owner: Vertex | undefined;
  /** The size of its code, with that of the vertices that it owns. */
  weight: number;
}

/** By each vertex's index. */
export function placeVertices(order: readonly Vertex[]): Placement[] {
  const placements: Placement[] = [];
  const owners = new Map<TreeNode<Construct> | undefined, Vertex>();
  for (const vertex of order) {
    const { predecessors } = vertex;
    const nearest = commonAncestor(predecessors.map(({ index }) => placements[index].branch));
    const parent = nearest && outsideEndedLoops(nearest, vertex, placements);
    const isInline = predecessors.length === 1 && parent === nearest;
    if (!isInline) parent?.item.followers.push(vertex);
    const around = parent?.item.loop;
    const loop = vertex.loopEnd === undefined ? undefined : new TreeNode({ followers: [], loop: around }, parent);
    const branch = new TreeNode<Construct>({ followers: [], loop: loop ? vertex : around }, loop ?? parent);
    owners.set(branch, vertex);
    if (loop) owners.set(loop, vertex);
    const [owner, weight] = [owners.get(parent), vertex.code.nodes.length + 1];
    placements.push({ branch, loop, predecessorCount: predecessors.length, isInline, owner, weight });
  }
  for (const { owner, weight } of placements.toReversed()) if (owner) placements[owner.index].weight += weight;
  return placements;
}

function outsideEndedLoops(
  nearest: TreeNode<Construct>,
  vertex: Vertex,
  placements: readonly Placement[],
): TreeNode<Construct> {
  let parent = nearest;
  for (let header = nearest.item.loop; header && !header.loopHolds(vertex);) {
    const loop = placements[header.index].loop as TreeNode<Construct>;
    const merge = header.isDispatcher ? undefined : header.block.merge;
    if (merge === undefined || merge === vertex.block.label) parent = loop;
    header = loop.item.loop;
  }
  return parent;
}
