/** How many invocations a phase's fast code runs at once. */
import { offsetOf } from '../analysis/aliasing.ts';
import { valuesDefinedBy } from '../analysis/definitions.ts';
import { isVarying } from '../analysis/lane-shape.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Block, Func, Operation, Region, Value } from '../ir/nodes.ts';
import { f32 } from '../ir/types.ts';
import { countNodes, loopsOf, walk, walkOperations } from '../ir/walk.ts';
import { canRunAsScalars } from './scalar-code.ts';
import type { Target } from './target.ts';

/** Past this many instructions, repeating each for several registers costs more in compile time than it gains. */
const LARGEST_WIDENED = 1500;
/** A phase that is larger than this has too much other work to give up vectors for the sake of its loops. */
const LARGEST_SCALAR = 120;
/** Counting its offset and its bounds check. */
const INSTRUCTIONS_IN_A_GATHER = 5;
/** For each lane and each word of a record: its share of the loads, the transposing and the spills that they cause. */
const SCATTERED_WORD_COST = 2;
const STRIDED_WORD_COST = 1;

/**
 * Several registers for each value hide the latency of each instruction, and share the scalar work. That pays until
 * the values that the inner loops keep alive no longer fit.
 */
export function chooseWidth(func: Func, shapes: Shapes, { lanes, registers }: Target): number {
  const size = countNodes(func.body);
  if (size > LARGEST_WIDENED) return lanes;
  const innermost = innermostLoops(func);
  const onlyChases = innermost.length > 0 && innermost.every((loop) => chasesIndices(loop, shapes));
  if (onlyChases && size <= LARGEST_SCALAR && canRunAsScalars(func)) return 1;
  // A loop whose lanes leave one by one also keeps a mask, and what those that have left take with them.
  const waiting = innermost.some((loop) => shapes.splitting.has(loop)) ? 2 : 0;
  const pressure = waiting + hotBlocks(func).reduce((most, block) => Math.max(most, pressureIn(block, shapes)), 0);
  if (pressure * 4 <= registers * 1.5) return lanes * 4;
  // Only a loop is held up by latency, and so worth spilling for. Straight code overlaps with the next vector's.
  return pressure * 2 <= registers * (innermost.length > 0 ? 3 : 1.5) ? lanes * 2 : lanes;
}

const innermostLoops = (func: Func) => loopsOf(func.body).filter((loop) => loopsOf(loop.bodies[0]).length === 0);

/** Where the time is likely to go. */
export function hotBlocks(func: Func): Block[] {
  const innermost = innermostLoops(func);
  return innermost.length > 0 ? innermost.map((loop) => loop.bodies[0]) : [func.body];
}

/**
 * A loop whose lanes end at different times, and which does little but load from scattered places, as in a sparse
 * matrix product. Its vectors would be half empty and loaded lane by lane, so one invocation at a time is faster.
 */
function chasesIndices(loop: Region, shapes: Shapes): boolean {
  let [scattered, others] = [0, 0];
  walkOperations(loop.bodies[0], (operation) => {
    if (isScattered(operation, shapes)) scattered++;
    else if (isVarying(shapes.of(operation))) others++;
  });
  return shapes.splitting.has(loop) && scattered > 0 && others <= scattered * INSTRUCTIONS_IN_A_GATHER;
}

export function isScattered(operation: Operation, shapes: Shapes): boolean {
  const offset = offsetOf(operation);
  return offset !== undefined && isVarying(shapes.of(offset));
}

/** About how many machine instructions straight code takes for one invocation, when it runs in vectors. */
export function costOfEachLane(block: Block, shapes: Shapes, width: number): number {
  let cost = 0;
  walkOperations(block, (operation) => {
    const offset = offsetOf(operation);
    const { stride } = shapes.of(offset ?? operation);
    if (offset && stride !== 0 && stride !== 4) cost += stride === undefined ? SCATTERED_WORD_COST : STRIDED_WORD_COST;
    else if (!isFree(operation)) cost += 1 / width;
  });
  return cost;
}

/** The same, when it runs one invocation at a time. */
export function costOfScalars(func: Func): number {
  let cost = 0;
  walkOperations(func.body, (operation) => (cost += isFree(operation) ? 0 : 1));
  return cost;
}

/** These mostly become part of another instruction. */
function isFree({ op, type, operands }: Operation): boolean {
  if (op === 'add') return operands[1].kind === 'constant' && type !== f32;
  return op === 'bitcast' || op === 'splat' || op === 'extract' || op === 'assume';
}

/** The most varying values that are alive at once. One from before the block counts as alive all through it. */
function pressureIn(block: Block, shapes: Shapes): number {
  const lives = new Map<Value, { start: number; end: number }>();
  let now = 0;
  walk(block, (node) => {
    now++;
    for (const operand of node.operands) {
      const life = lives.get(operand) ?? { start: 0, end: Infinity };
      life.end = Math.max(life.end, now);
      lives.set(operand, life);
    }
    if (node.kind !== 'jump') for (const value of valuesDefinedBy(node)) lives.set(value, { start: now, end: now });
  });
  const changes = new Array<number>(now + 2).fill(0);
  for (const [value, { start, end }] of lives) {
    if (!isVarying(shapes.of(value))) continue;
    changes[start]++;
    changes[Math.min(end, now + 1)]--;
  }
  let alive = 0;
  return changes.reduce((most, change) => Math.max(most, (alive += change)), 0);
}
