/**
 * Runs a lowered function's control flow for a whole vector of invocations.
 *
 * Where all lanes go the same way, a branch stays a branch. Elsewhere each way runs in turn under a mask, and is
 * skipped if no lane takes it. Lanes that jump while others are still busy leave their values with the target
 * region, and join in again at its end.
 */
import { isAlwaysInBounds } from '../analysis/aliasing.ts';
import { receiversOf } from '../analysis/definitions.ts';
import { isVarying } from '../analysis/lane-shape.ts';
import type { Builder, Fill } from '../ir/builder.ts';
import type { Block, Jump, Node, Region, Value } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { bool } from '../ir/types.ts';
import { Cell } from '../ir/values.ts';
import { countNodes, jumpsOutOf, someNode } from '../ir/walk.ts';
import type { InstructionContext } from './instructions.ts';
import { vectoriseInstruction } from './instructions.ts';
import type { Lanes } from './lanes.ts';

/** An arm up to this long is cheaper to run for no lane than to test for. */
const LONGEST_UNTESTED_ARM = 14;

/** What a region that splits keeps of the lanes that have reached its end. */
interface Meeting {
  readonly entryMask: Value | undefined;
  readonly results: readonly Cell[];
  /** Absent where every lane that enters also arrives. */
  readonly arrived: Cell | undefined;
  /** Where to go once no lane is left in the region, or in the current arm of an `if`. */
  resume?: Region;
}

/** Gives the function's results, as vectors. */
export function vectoriseBody(context: InstructionContext, body: Block): Value[] {
  new Vectoriser(context).vectoriseNodes(body.nodes);
  const returns = context.lanes.builder.reachable && body.end.form === 'return';
  return returns ? body.end.operands.map((operand) => context.lanes.vector(operand)) : [];
}

class Vectoriser {
  readonly #context: InstructionContext;
  readonly #lanes: Lanes;
  readonly #builder: Builder;
  readonly #copies = new Map<Region, Region>();
  readonly #meetings = new Map<Region | undefined, Meeting>();
  readonly #openMeetings: Meeting[] = [];

  constructor(context: InstructionContext) {
    this.#context = context;
    this.#lanes = context.lanes;
    this.#builder = context.lanes.builder;
  }

  vectoriseNodes(nodes: readonly Node[]): void {
    for (const node of nodes) {
      if (!this.#builder.reachable) return;
      this.#builder.span = node.span;
      if (node.kind === 'operation') this.#lanes.define(node, vectoriseInstruction(this.#context, node));
      else if (this.#lanes.shapes.splitting.has(node)) this.#vectoriseSplitting(node);
      else this.#vectoriseTogether(node);
    }
  }

  #vectoriseBlock(block: Block, blendMask = () => this.#lanes.mask): void {
    this.vectoriseNodes(block.nodes);
    if (!this.#builder.reachable) return;
    const { form, target, operands } = block.end;
    const meeting = form === 'exit' ? this.#meetings.get(target) : undefined;
    if (meeting) return this.#arrive(block.end, meeting, blendMask());
    const copy = target && this.#copies.get(target);
    if (!target || !copy) return this.#builder.unreachable();
    const receivers = receiversOf(block.end);
    const values = operands.map((operand, index) => this.#lanes.as(receivers[index], operand));
    if (this.#losesLanes(target)) values.push(this.#lanes.running());
    if (form === 'exit') this.#builder.exit(copy, values);
    else this.#builder.continue(copy, values);
  }

  #losesLanes(region: Region): boolean {
    return this.#lanes.shapes.leaking.has(region) || this.#lanes.shapes.splitting.has(region);
  }

  /** A region whose lanes all leave at once, bar those that jump past it. */
  #vectoriseTogether(region: Region): void {
    const lanes = this.#lanes;
    const entryMask = lanes.mask;
    const leaks = lanes.shapes.leaking.has(region);
    const types = region.results.map((result) => lanes.typeOf(result));
    const results = this.#copyRegion(region, leaks ? [...types, lanes.vectorType(bool)] : types);
    region.results.forEach((result, index) => lanes.define(result, results[index]));
    lanes.mask = leaks ? results.at(-1) : entryMask;
  }

  #copyRegion(region: Region, types: readonly Value['type'][], meeting?: Meeting): Value[] {
    const lanes = this.#lanes;
    const entryMask = lanes.mask;
    const carriesMask = region.form === 'loop' && this.#losesLanes(region);
    const [first, second] = region.bodies.map((body): Fill => (copy) => {
      this.#copies.set(region, copy);
      if (meeting) meeting.resume = copy;
      region.parameters.forEach((parameter, index) => lanes.define(parameter, copy.parameters[index]));
      lanes.mask = carriesMask ? copy.parameters.at(-1) : entryMask;
      this.#vectoriseBlock(body);
    });
    if (region.form === 'block') return this.#builder.block(types, first);
    if (region.form === 'if') return this.#builder.if(lanes.code(region.operands[0]), types, first, second);
    const initial = region.operands.map((operand, index) => lanes.as(region.parameters[index], operand));
    return this.#builder.loop(carriesMask ? [...initial, lanes.running()] : initial, types, first);
  }

  #vectoriseSplitting(region: Region): void {
    const lanes = this.#lanes;
    const meeting: Meeting = {
      entryMask: lanes.mask,
      results: region.results.map((result) => this.#newCell(lanes.typeOf(result))),
      arrived: lanes.shapes.leaking.has(region) ? this.#newCell(lanes.vectorType(bool)) : undefined,
    };
    this.#meetings.set(region, meeting);
    this.#openMeetings.push(meeting);
    if (lanes.shapes.dividing.has(region)) this.#vectoriseArms(region, meeting);
    else this.#copyRegion(region, [], meeting);
    this.#openMeetings.pop();
    if (!this.#builder.reachable) return;

    region.results.forEach((result, index) => lanes.define(result, this.#get(meeting.results[index])));
    lanes.mask = meeting.arrived ? this.#get(meeting.arrived) : meeting.entryMask;
    if (!meeting.arrived) return;
    if (region.exits.length === 0) this.#resume(this.#openMeetings.at(-1));
    else
      this.#builder.if(
        lanes.any(lanes.running()),
        [],
        () => undefined,
        () => this.#resume(this.#openMeetings.at(-1)),
      );
  }

  #vectoriseArms(region: Region, meeting: Meeting): void {
    const [lanes, builder] = [this.#lanes, this.#builder];
    const condition = lanes.vector(region.operands[0]);
    const arms = [lanes.where(condition), lanes.where(builder.not(condition))].map((mask, index) => ({
      mask,
      body: region.bodies[index],
    }));
    if (arms[1].body.nodes.length < arms[0].body.nodes.length) arms.reverse();
    arms.forEach(({ mask, body }, index) => {
      const fill: Fill = (copy) => {
        meeting.resume = copy;
        lanes.mask = mask;
        // The other arm's lanes will overwrite whatever the first arm leaves for them, so it may cover them too.
        // Its own lanes that have already gone to the same place will not.
        const hasForerunners = () =>
          lanes.mask !== mask && jumpsOutOf(body.nodes).some(({ target }) => target === body.end.target);
        this.#vectoriseBlock(body, () => (index === 0 && !hasForerunners() ? meeting.entryMask : lanes.mask));
      };
      if (!builder.reachable) return;
      if (this.#isHarmlessAndShort(body)) builder.block([], fill);
      else builder.if(lanes.any(mask), [], fill);
    });
  }

  #isHarmlessAndShort(arm: Block): boolean {
    if (arm.nodes.length > LONGEST_UNTESTED_ARM || countNodes(arm) > LONGEST_UNTESTED_ARM) return false;
    const needsLanes = (node: Node): boolean => {
      if (node.kind === 'region') return node.form === 'loop';
      if (node.op === 'read') return !isAlwaysInBounds(node) && this.#lanes.shapes.of(node.operands[1]).stride !== 4;
      return OPS[node.op].effect !== 'none';
    };
    return arm.end.form !== 'unreachable' && !someNode(arm, needsLanes) && jumpsOutOf(arm.nodes).length === 0;
  }

  #arrive(exit: Jump, meeting: Meeting, blendMask: Value | undefined): void {
    const [lanes, builder] = [this.#lanes, this.#builder];
    const target = exit.target as Region;
    exit.operands.forEach((operand, index) => {
      const [result, cell] = [target.results[index], meeting.results[index]];
      const value = lanes.as(result, operand);
      const replacesAll = !blendMask || blendMask === meeting.entryMask || !isVarying(lanes.shapes.of(result));
      builder.perform('set', [cell, replacesAll ? value : builder.select(blendMask, value, this.#get(cell))]);
    });
    if (meeting.arrived)
      builder.perform('set', [meeting.arrived, builder.or(this.#get(meeting.arrived), lanes.running())]);
    this.#resume(lanes.shapes.deferred.has(exit) ? this.#openMeetings.at(-1) : meeting);
  }

  #resume(meeting: Meeting | undefined): void {
    if (!meeting?.resume) throw new Error('lanes have left, but no region waits for them');
    this.#builder.exit(meeting.resume);
  }

  #newCell(type: Value['type']): Cell {
    const cell = new Cell(type);
    this.#builder.perform('set', [cell, this.#builder.operand(type, 0)]);
    return cell;
  }

  #get(cell: Cell): Value {
    return this.#builder.emit('get', cell.type, [cell]);
  }
}
