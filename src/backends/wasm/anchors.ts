/**
 * Keeps computations where they are written.
 *
 * V8's sea-of-nodes compiler keeps only the order of loads and stores, and computes all else as late as it can. So it
 * moves an invariant into the loop that uses it, and does all the loads of an unrolled loop before any arithmetic,
 * spilling each. Storing a value to a spare address, its anchor, makes it be computed by then.
 */
import { append } from '../../base/lists.ts';
import { TYPE } from './instructions.ts';
import type { Local } from './locals.ts';

/** `position` is a byte of the function's body, and `time` is as for locals. */
export interface Point {
  readonly position: number;
  readonly time: number;
}

export interface Loop {
  readonly start: Point;
  readonly end: number;
  /** Locals from outside, which every iteration needs. A loop inside another has only those made in between. */
  readonly held: ReadonlySet<Local>;
}

export interface Anchor {
  readonly position: number;
  readonly locals: readonly Local[];
}

/** Of the 16 vector registers, how many may fill up with loads and their results before these are anchored. */
const CROWDED = 12;

/** In order of position. */
export function findAnchors(locals: readonly Local[], loops: readonly Loop[], vectorLoads: readonly Point[]): Anchor[] {
  const anchored = new Set<Local>();
  const beforeLoops = loops.map(({ start, held }) => ({
    position: start.position,
    locals: [...held].filter((local) => local.isComputed && !anchored.has(local) && anchored.add(local)),
  }));
  const loopEdges = new Set(loops.flatMap(({ start, end }) => [start.time, end]));
  return [...beforeLoops, ...anchorsBetweenLoads(locals, vectorLoads, loopEdges)].sort(
    (a, b) => a.position - b.position,
  );
}

/** Anchors the results so far where that frees more registers than it costs stores. */
function anchorsBetweenLoads(
  locals: readonly Local[],
  loads: readonly Point[],
  loopEdges: ReadonlySet<number>,
): Anchor[] {
  const anchors: Anchor[] = [];
  const expiring = new Map<number, Local[]>();
  const results = new Set<Local>();
  let spentLoads = 0;
  const startAfresh = () => {
    expiring.clear();
    results.clear();
    spentLoads = 0;
  };
  for (let time = 0, next = 0; next < loads.length; time++) {
    if (loopEdges.has(time)) startAfresh();
    for (const local of expiring.get(time) ?? []) if (!results.delete(local)) spentLoads++;
    const local = locals[time];
    if (loads[next].time === time) {
      const { position } = loads[next++];
      if (spentLoads > results.size && spentLoads + results.size >= CROWDED) {
        anchors.push({ position, locals: [...results] });
        startAfresh();
      }
    } else if (local.isComputed && local.isUsed && local.type === TYPE.v128) results.add(local);
    else continue;
    append(expiring, local.expires, local);
  }
  return anchors;
}
