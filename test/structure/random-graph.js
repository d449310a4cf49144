/** Random graphs in SSA form. Each block has a way forward that it takes once the fuel is spent, so all of them end. */
import { u32 } from '../../src/ir/types.ts';
import { LIST } from './graphs.js';

function randomNumbers(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = Math.imul(state, 1664525) + 1013904223;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
}

/** For each block, its successors. The last of them is a later block. */
function randomSuccessors(below, count) {
  const backwards = [0, 4, 10][below(3)];
  return Array.from({ length: count }, (_, at) => {
    if (at === count - 1 || (at > 0 && below(12) === 0)) return [];
    const forward = () => at + 1 + below(Math.min(count - at - 1, below(3) === 0 ? count : 2));
    const any = () => (at > 0 && below(20) < backwards ? 1 + below(at) : forward());
    const others = [0, 0, 1, 1, 1, 1, 3, count > 30 && at < 3 ? 60 : 2][below(8)];
    const spread = () => (others > 3 ? at + 1 + below(count - at - 1) : any());
    return [...Array.from({ length: others }, spread), forward()];
  });
}

/** By the definition: those without which a block cannot be reached. None for an unreachable block. */
function strictDominators(successors) {
  const reachedWithout = (removed) => {
    const reached = new Set(removed === 0 ? [] : [0]);
    for (const at of reached) for (const next of successors[at]) if (next !== removed) reached.add(next);
    return reached;
  };
  const [all, without] = [reachedWithout(-1), successors.map((_, at) => reachedWithout(at))];
  return successors.map((_, at) => [...all].filter((other) => other !== at && all.has(at) && !without[other].has(at)));
}

/** The merge hints are random too: a wrong hint may change the regions, but never the results. */
export function randomGraph(seed) {
  const below = randomNumbers(seed);
  const pick = (items) => items[below(items.length)];
  const successors = randomSuccessors(below, 2 + below(seed % 4 === 0 ? 60 : 14));
  const dominators = strictDominators(successors);
  let nextId = successors.length;
  const defined = successors.map(() => ({ word: [], pointer: [], list: [] }));
  const visible = (at, sort) => pick([0, ...dominators[at], at].flatMap((other) => defined[other][sort]));

  const blocks = successors.map((targets, at) => {
    const block = { label: at, phis: [], steps: [], merge: below(2) ? below(successors.length) : undefined };
    const define = (list, sort, item) => {
      list.push({ id: nextId, ...item });
      defined[at][sort]?.push(nextId);
      return nextId++;
    };
    const step = (sort, kind, a, b, n) => define(block.steps, sort, { kind, a, b, n });
    if (at === 0) {
      const start = step('word', 'seed');
      step('pointer', 'point', start);
      step('list', 'list', start);
    } else {
      for (let left = below(3); left > 0; left--) define(block.phis, 'word', { type: u32, incoming: new Map() });
      if (below(15) === 0) define(block.phis, 'list', { type: LIST, incoming: new Map() });
    }
    if (targets.length === 1 && below(3) === 0) return { ...block, terminator: { kind: 'branch', target: targets[0] } };
    if (defined[at].list.length > 0) step('word', 'item', visible(at, 'list'));
    const hash = step('word', 'mix', visible(at, 'word'), visible(at, 'word'), at);
    if (below(3) === 0) step('none', 'store', visible(at, 'pointer'), hash);
    if (below(3) === 0) step('pointer', 'point', hash);
    if (below(15) === 0) step('list', 'list', hash);
    return { ...block, terminator: terminatorFor(targets, (kind, n) => step('none', kind, hash, undefined, n)) };
  });

  successors.forEach((targets, at) => {
    for (const { type, incoming } of targets.flatMap((target) => blocks[target].phis)) {
      incoming.set(at, visible(at, type === u32 ? 'word' : 'list'));
    }
  });
  return blocks;
}

function terminatorFor(targets, decide) {
  const [first, second] = targets;
  if (targets.length === 0) return { kind: 'return' };
  if (targets.length === 1) return { kind: 'branch', target: first };
  if (targets.length === 2) return { kind: 'conditional', condition: decide('test'), ifTrue: first, ifFalse: second };
  const cases = targets.slice(0, -1).map((target, value) => ({ value, target }));
  return { kind: 'switch', selector: decide('choose', targets.length), cases, otherwise: targets.at(-1) };
}
