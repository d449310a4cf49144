/** Decides whether what follows the block that a source `continue` leaves can stay its loop's continuing part. */
import type { Jump, Node, Region } from '../../../ir/nodes.ts';
import { jumpsOutOf } from '../../../ir/walk.ts';
import { holdsJump, leaves } from './jumps.ts';
import { nestExits } from './nesting.ts';

/** Gives the block that precedes the loop's continuing part if that is needed and can stay. If not, it is unmarked. */
export function settleContinuing(loop: Region): Region | undefined {
  const [body] = loop.bodies;
  const block = body.nodes.find((node): node is Region => node.kind === 'region' && node.precedesContinuing);
  if (!block) return undefined;
  block.precedesContinuing = false;
  if (nestExits(block, 0)) return undefined;

  // The loop's condition comes before the first `continue`, and is found more easily outside the block.
  const [{ nodes: inside }] = block.bodies;
  const first = inside.findIndex((node) => holdsJump(node, (jump) => leaves(jump, block)));
  const at = body.nodes.indexOf(block);
  const continuing = body.nodes.slice(at + 1);
  body.nodes = [...body.nodes.slice(0, at), ...inside.splice(0, first), block, ...continuing];

  const repeats = (jump: Jump) => jump.form === 'continue' && jump.target === loop;
  if (continuing.length === 0 || !repeats(body.end) || body.nodes.some((node) => holdsJump(node, repeats)))
    return undefined;
  block.precedesContinuing = staysInside(continuing, loop);
  return block.precedesContinuing ? block : undefined;
}

function staysInside(continuing: readonly Node[], loop: Region): boolean {
  const rest = isBreakIf(continuing[continuing.length - 1], loop) ? continuing.slice(0, -1) : continuing;
  return jumpsOutOf(rest).length === 0 && !rest.some((node) => holdsJump(node, ({ form }) => form === 'return'));
}

function isBreakIf(node: Node, loop: Region): boolean {
  if (node.kind !== 'region' || node.form !== 'if' || node.bodies.some(({ nodes }) => nodes.length > 0)) return false;
  return leaves(node.bodies[0].end, loop) && leaves(node.bodies[1].end, node);
}
