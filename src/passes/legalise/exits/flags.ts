/**
 * Takes jumps out of a loop or a `switch` by way of its own exit:
 *
 *     loop { …; exit outer }   →   loop { …; done = true; break }  if done { exit outer }
 *
 * A destination has one flag, however many jumps go there and however far. It is declared afresh each time that the
 * destination is entered, so nothing clears it, and no earlier round makes it less uniform.
 */
import { Builder } from '../../../ir/builder.ts';
import { naturalLayout } from '../../../ir/layout.ts';
import type { Block, Jump } from '../../../ir/nodes.ts';
import { Operation, Region } from '../../../ir/nodes.ts';
import { bool, pointer } from '../../../ir/types.ts';
import { FALSE, TRUE } from '../../../ir/values.ts';
import { someNode } from '../../../ir/walk.ts';
import { blockOf, blocksLeaving, copyOf, exitOf, isSameJump, leaves } from './jumps.ts';

export class Flags {
  readonly #ofExits = new Map<Region | undefined, Operation>();
  readonly #ofContinues = new Map<Region | undefined, Operation>();
  /** The jumps that are reached only with their flag set. */
  readonly #flagged = new Set<Jump>();

  /**
   * `region` is the last node so far of `around`. `onward` are the jumps that leaving it amounts to, and those that
   * `mayPass` need not stop at it.
   */
  intercept(region: Region, around: Block, onward: readonly Jump[], mayPass: (jump: Jump) => boolean): void {
    const leaving = blocksLeaving(region);
    const escaping = leaving.filter(({ end }) => end.target !== region && !mayPass(end));
    const far = escaping.filter(({ end }) => !onward.some((jump) => isSameJump(jump, end)));
    const destinations: Jump[] = [];
    for (const { end } of far) if (!destinations.some((jump) => isSameJump(jump, end))) destinations.push(end);

    // Where nothing else gets past the region, the last destination needs no test.
    const isPassed = far.length < escaping.length || leaving.some(({ end }) => leaves(end, region));
    const untested = isPassed ? undefined : destinations.pop();
    if (untested) around.end = copyOf(untested);
    for (const block of far) if (!untested || !isSameJump(block.end, untested)) this.#set(block);
    for (const block of escaping) block.end = exitOf(region);
    for (const destination of destinations) this.#test(around, destination, region);
  }

  /** Declares the flags of the jumps to a region that is about to be added to `around`. */
  declare(region: Region, around: Block): void {
    const [ofExit, ofContinue] = [this.#ofExits.get(region), this.#ofContinues.get(region)];
    if (ofExit) around.nodes.push(ofExit);
    if (!ofContinue) return;
    const [{ nodes }] = region.bodies;
    const isSetIn = (body: Block) => someNode(body, ({ operands }) => operands.includes(ofContinue));
    const first = nodes.findIndex((node) => node.kind === 'region' && node.bodies.some(isSetIn));
    nodes.splice(first, 0, ofContinue);
  }

  #flagOf({ form, target }: Jump): Operation {
    const flags = form === 'exit' ? this.#ofExits : this.#ofContinues;
    let flag = flags.get(target);
    if (!flag) {
      flag = new Operation('variable', pointer('function', naturalLayout(bool)), [FALSE], undefined, target?.span);
      flag.name = form === 'exit' && target?.form !== 'block' ? 'done' : 'skip';
      flags.set(target, flag);
    }
    return flag;
  }

  #set(block: Block): void {
    if (!this.#flagged.has(block.end)) new Builder(block).perform('store', [this.#flagOf(block.end), TRUE]);
  }

  #test(around: Block, destination: Jump, { span }: Region): void {
    const isSet = new Operation('load', bool, [this.#flagOf(destination)], undefined, span);
    const test = new Region('if', [isSet], [], span);
    const jump = copyOf(destination);
    this.#flagged.add(jump);
    test.bodies = [blockOf([], jump), blockOf([], exitOf(test))];
    around.nodes.push(isSet, test);
  }
}
