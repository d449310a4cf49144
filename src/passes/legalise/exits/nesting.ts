/**
 * Does without the early exits of a `block` by moving what they skip into the other arm:
 *
 *     block { if c { A; exit } B }   →   block { if c { A } else { B } }
 *
 * That takes an `if` of which only one arm goes on. No code is copied.
 */
import type { Block, Jump, Node, Region } from '../../../ir/nodes.ts';
import { blockOf, exitOf, holdsJump, leaves } from './jumps.ts';

/** Says whether the only exit now ends the block's body. If not, nothing has changed. Each move nests one deeper. */
export function nestExits(block: Region, mostMoves: number): boolean {
  const newArms = new Map<Region, Block[]>();
  const isExit = (jump: Jump) => leaves(jump, block);

  const nest = (nodes: Node[], end: Jump, moves: number): Block | undefined => {
    const at = nodes.findIndex((node) => holdsJump(node, isExit));
    if (at < 0) return blockOf(nodes, end);
    const fork = nodes[at] as Region;
    if (fork.form !== 'if') return undefined;
    const rest = nodes.slice(at + 1);
    const isLast = rest.length === 0 && (isExit(end) || end.form === 'unreachable');
    if (!isLast && (moves === 0 || fork.bodies.every((arm) => leaves(arm.end, fork)))) return undefined;
    const arms: Block[] = [];
    for (const arm of fork.bodies) {
      const nested = leaves(arm.end, fork)
        ? nest([...arm.nodes, ...rest], end, isLast ? moves : moves - 1)
        : nest(arm.nodes, arm.end, moves);
      if (!nested) return undefined;
      arms.push(isExit(nested.end) ? blockOf(nested.nodes, exitOf(fork)) : nested);
    }
    newArms.set(fork, arms);
    return blockOf(nodes.slice(0, at + 1), exitOf(block));
  };

  const body = nest(block.bodies[0].nodes, block.bodies[0].end, mostMoves);
  if (!body) return false;
  block.bodies = [body];
  for (const [fork, arms] of newArms) fork.bodies = arms;
  return true;
}
