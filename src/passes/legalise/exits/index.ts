/**
 * Leaves only the jumps that source languages and SPIR-V have: off the end of a body, `break` from the innermost loop
 * or `switch`, `continue` of the innermost loop, and `return`. The only `block` left precedes a continuing part.
 * Regions must carry no values, but for those that are one expression.
 *
 * A block's exit becomes the first of these that works: the end of an arm; the `break`, `continue` or `return` that
 * follows the block; an `else`; a `break` from a `switch` with only a default. A flag is the last resort.
 */
import type { Module } from '../../../ir/module.ts';
import type { Block, Jump } from '../../../ir/nodes.ts';
import { Region } from '../../../ir/nodes.ts';
import { i32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { settleContinuing } from './continuing.ts';
import { Flags } from './flags.ts';
import { blockOf, blocksLeaving, copyOf, exitOf, leaves, listExits } from './jumps.ts';
import { nestExits } from './nesting.ts';

/** More `else` arms within each other than this read worse than a `switch`. */
const MOST_MOVES = 8;

export function simplifyExits(module: Module): Module {
  for (const { body } of module.functions) {
    wrapLeftIfs(body);
    new ExitSimplifier().rewrite(body, []);
    listExits(body);
  }
  return module;
}

function retarget(from: Region, to: (block: Block) => Jump): void {
  for (const block of blocksLeaving(from))
    if (leaves(block.end, from) && !from.bodies.includes(block)) block.end = to(block);
}

/** An `if` that is left from within an inner region gets a block around it to leave instead. */
function wrapLeftIfs({ nodes }: Block): void {
  nodes.forEach((node, at) => {
    if (node.kind !== 'region') return;
    node.bodies.forEach(wrapLeftIfs);
    if (node.form !== 'if' || node.exits.every((exit) => node.bodies.some(({ end }) => end === exit))) return;
    const block = new Region('block', [], [], node.span);
    retarget(node, () => exitOf(block));
    block.bodies = [blockOf([node], exitOf(block))];
    nodes[at] = block;
  });
}

/** Has a language a statement for it, given that no loop or `switch` is in the way? */
function isStatement({ form, target }: Jump): boolean {
  if (form !== 'exit') return form !== 'unreachable';
  return target?.form === 'loop' || target?.form === 'switch' || target?.precedesContinuing === true;
}

function switchFor(block: Region): Region {
  const region = new Region('switch', [constant(i32, 0)], [], block.span);
  region.cases = [{ values: [], isDefault: true }];
  region.bodies = block.bodies;
  for (const inner of blocksLeaving(block)) if (leaves(inner.end, block)) inner.end = exitOf(region);
  return region;
}

class ExitSimplifier {
  readonly #flags = new Flags();
  /** Where a source `continue` goes: to the innermost loop, or to the block before its continuing part. */
  #continued: Region | undefined;

  /** `onward` are the jumps that leaving `owner` amounts to, the nearest first. */
  rewrite(block: Block, onward: readonly Jump[], owner?: Region): void {
    const { nodes, end } = block;
    // Nothing may jump from within a continuing part to its end.
    const endsContinuing = owner?.form === 'loop' && this.#continued !== owner;
    const afterLast = endsContinuing ? [] : leaves(end, owner) ? [end, ...onward] : [end];
    block.nodes = [];
    nodes.forEach((node, at) => {
      if (node.kind === 'operation') block.nodes.push(node);
      else this.#region(node, block, at === nodes.length - 1 ? afterLast : []);
    });
  }

  #region(region: Region, around: Block, onward: readonly Jump[]): void {
    const isPlainBlock = region.form === 'block' && !region.precedesContinuing;
    const shortcut = isPlainBlock && !nestExits(region, 0) ? onward.find(isStatement) : undefined;
    if (shortcut) retarget(region, () => copyOf(shortcut));

    const outer = this.#continued;
    if (region.form === 'loop') this.#continued = settleContinuing(region) ?? region;
    for (const body of region.bodies) this.rewrite(body, onward, region);
    this.#continued = outer;

    this.#flags.declare(region, around);
    if (!isPlainBlock) this.#add(region, around, onward);
    else if (nestExits(region, MOST_MOVES)) this.#dissolve(region, around);
    else this.#add(switchFor(region), around, onward);
  }

  #dissolve(block: Region, around: Block): void {
    const [{ nodes, end }] = block.bodies;
    for (const node of nodes) around.nodes.push(node);
    if (!leaves(end, block)) around.end = end;
  }

  #add(region: Region, around: Block, onward: readonly Jump[]): void {
    around.nodes.push(region);
    if (region.form !== 'loop' && region.form !== 'switch') return;
    const continues = ({ form, target }: Jump) =>
      target === this.#continued && form === (target?.form === 'loop' ? 'continue' : 'exit');
    this.#flags.intercept(region, around, onward, (jump) => region.form === 'switch' && continues(jump));
  }
}
