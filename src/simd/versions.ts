/** The versions of a phase: wide fast code for the usual vector, and narrow general code for the rest. */
import type { Shape } from '../analysis/lane-shape.ts';
import { isStrided, linear, trailingZeros, UNIFORM } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import type { Func } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { someNode, walkOperations } from '../ir/walk.ts';
import { cloneFunc } from '../passes/clone.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { hoistAssumptions } from '../passes/hoist-assumptions.ts';
import { hoistInvariants } from '../passes/hoist-invariants.ts';
import { mergeAssumptions } from '../passes/merge-assumptions.ts';
import { simplify } from '../passes/simplify.ts';
import { unrollPartly } from '../passes/unroll-partly.ts';
import { makeGuesses } from './guesses.ts';
import { packComponents } from './packs.ts';
import type { Phase } from './phases.ts';
import { mergeRecords } from './records.ts';
import { findRestartable } from './restartable.ts';
import { hoistOverRuns } from './runs.ts';
import { canRunAsScalars } from './scalar-code.ts';
import { assumeShortLoops } from './short-loops.ts';
import type { Target } from './target.ts';
import { peelWholeVectors } from './whole-vectors.ts';
import { chooseWidth, costOfEachLane, costOfScalars, hotBlocks, isScattered } from './width.ts';

export interface VersionContext {
  readonly target: Target;
  /** The private memories that outlive a phase. */
  readonly lasting: ReadonlySet<Memory>;
  /** The width of the general code. */
  readonly narrow: number;
  /** The most that the fast code may have; 0 for no fast code. */
  readonly widest: number;
  /** The least that the fast code's vectors may have, if that is less than `narrow`. */
  readonly least?: number;
  /** Overrides the choice of the fast code's width. */
  readonly lanes?: number | undefined;
}

export interface Version {
  /** Has the phase's parameters. If there is a `reach`, the position at which the run began follows them. */
  readonly func: Func;
  readonly width: number;
  readonly shapes: Shapes;
  /** Has the phase's parameters, and gives the number of positions from that one for which `func` may run. */
  readonly reach?: Func | undefined;
}

/** With fewer vectors in a row than this, checking each costs less than working out how many will pass. */
const SHORTEST_RUN = 16;
/** With fewer scattered words than this, vectors across invocations are always the faster. */
const FEWEST_SCATTERED_TO_PACK = 12;
/** What splits a position into a row and a column. */
const ROW_OPS = ['div', 'rem', 'shr', 'and'] as const;

function parametersAt(width: number, phase: Phase): Shape[] {
  return [width === 1 ? UNIFORM : linear(1, trailingZeros(width)), ...phase.uniforms, UNIFORM];
}

function shapesAt(width: number, phase: Phase, func: Func): Shapes {
  return new Shapes(func, { across: width, parameters: parametersAt(width, phase) });
}

export function plainVersion(phase: Phase, width: number): Version {
  return { func: phase.func, width, shapes: shapesAt(width, phase, phase.func) };
}

function tidied(phase: Phase, func: Func, width: number): Version {
  removeDeadCode(func);
  return { func, width, shapes: shapesAt(width, phase, func) };
}

function finish(phase: Phase, func: Func, width: number, reach?: Func): Version {
  if (width > 1) mergeRecords(func, tidied(phase, func, width).shapes);
  return { ...tidied(phase, func, width), reach };
}

export function generalVersion(phase: Phase, width: number): Version {
  const { compact } = phase;
  // An array that unrolling turned into values is still a memory in the compact code.
  const func = cloneFunc(compact && (width > 1 || canRunAsScalars(compact)) ? compact : phase.func);
  hoistInvariants(func);
  return finish(phase, func, width);
}

function guess({ lasting }: VersionContext, phase: Phase, width: number): Version {
  const func = cloneFunc(phase.func);
  hoistInvariants(func);
  if (width > 1) peelWholeVectors(func, shapesAt(width, phase, func));
  // Even one invocation guesses as a vector does, so that the checks can be hoisted over a run.
  makeGuesses(func, width, [linear(1, trailingZeros(width)), ...phase.uniforms], lasting);
  return tidied(phase, func, width);
}

/** A row that is too short for a wide vector may still fill a narrower one, and then nothing need be gathered. */
function guessAtBestWidth(context: VersionContext, phase: Phase): Version {
  const { narrow, widest, lanes, target } = context;
  const narrowest = guess(context, phase, narrow);
  const wanted = lanes ?? chooseWidth(narrowest.func, narrowest.shapes, target);
  if (wanted === 1 && canRunAsScalars(phase.func)) return packed(context, phase);
  if (!lanes && countScattered(narrowest) >= FEWEST_SCATTERED_TO_PACK && canRunAsScalars(phase.func)) {
    const single = packed(context, phase);
    if (costOfScalars(single.func) < costOfEachLane(narrowest.func.body, narrowest.shapes, narrow)) return single;
  }
  const partial = lanes ? undefined : guessInPartOfARegister(context, phase, narrowest);
  if (partial) return partial;
  for (let width = Math.min(widest, wanted); width > narrow; width /= 2) {
    const wide = guess(context, phase, width);
    if (lanes || countScattered(wide) <= countScattered(narrowest)) return wide;
  }
  return narrowest;
}

/** Rows of 24 are gathered in 16 lanes, but are contiguous in 8, which is worth an idle half of each register. */
function guessInPartOfARegister(context: VersionContext, phase: Phase, whole: Version): Version | undefined {
  const { least = whole.width } = context;
  const hotCost = ({ func, shapes, width }: Version) =>
    hotBlocks(func).reduce((sum, block) => sum + costOfEachLane(block, shapes, width), 0);
  let [best, last] = [whole, whole];
  while (last.width > least && countScattered(last) > 0 && dividesPositions(last)) {
    last = guess(context, phase, last.width / 2);
    if (hotCost(last) < hotCost(best)) best = last;
  }
  return best === whole ? undefined : best;
}

/** Whether lanes may fall in different rows, where guessing has not ruled that out. */
function dividesPositions({ func, shapes }: Version): boolean {
  return someNode(func.body, (node) => ROW_OPS.some((op) => isOp(node, op)) && isStrided(shapes.of(node.operands[0])));
}

function packed(context: VersionContext, phase: Phase): Version {
  const { func } = guess(context, phase, 1);
  packComponents(func, () => shapesAt(1, phase, func), context.target.lanes);
  return tidied(phase, func, 1);
}

function countScattered({ func, shapes }: Version): number {
  let count = 0;
  walkOperations(func.body, (operation) => (count += Number(isScattered(operation, shapes))));
  return count;
}

/** `positions` is about how many invocations the phase runs in a row. */
export function fastVersion(context: VersionContext, phase: Phase, positions: number): Version {
  const { func, width } = guessAtBestWidth(context, phase);
  hoistInvariants(func);
  hoistAssumptions(func);
  removeDeadCode(func);
  // One invocation's loops are short and uneven, so a loop for the remainder would be one more branch to mispredict.
  if (width === 1) assumeShortLoops(func, findRestartable(func, context.lasting).together);
  else if (unrollPartly(func, shapesAt(width, phase, func).splitting)) mergeAssumptions(func);
  hoistInvariants(func);
  simplify(func);
  return finish(phase, func, width, positions >= SHORTEST_RUN * width ? hoistOverRuns(func) : undefined);
}
