import type { Fill } from '../../../ir/builder.ts';
import { Builder } from '../../../ir/builder.ts';
import { foldNode } from '../../../ir/folding.ts';
import type { Operation, Region, Value } from '../../../ir/nodes.ts';
import { Block, isOp, typesOf } from '../../../ir/nodes.ts';
import type { Literal } from '../../../ir/values.ts';
import { zero } from '../../../ir/values.ts';
import { countNodes, walk, walkOperations } from '../../../ir/walk.ts';
import { isLiteral } from '../evident-values.ts';
import type { ModuleCopier } from '../module-copier.ts';
import { FunctionCopier } from '../module-copier.ts';
import type { CountedLoops } from './counted-loops.ts';
import type { GivenValues } from './given-values.ts';

const MOST_TRIPS = 64;
const MOST_UNROLLED_NODES = 8_000;
/** Attempts within attempts multiply, so a function gets only so many instructions for all of them. */
const MOST_COPIED_NODES = 200_000;

/** Leaves out a `block` that nothing leaves early. */
export class FlatteningBuilder extends Builder {
  protected override close(region: Region): Value[] {
    const [body] = region.bodies;
    if (region.form !== 'block' || region.exits.some((exit) => exit !== body.end)) return super.close(region);
    for (const node of body.nodes) this.current.nodes.push(node);
    if (body.end.target === region) return body.end.operands;
    this.current.end = body.end;
    return region.results;
  }
}

/** Copies a function while working out all that it can. It unrolls a loop by trying to: the copy runs the counter. */
export class Specialiser extends FunctionCopier {
  readonly #given: GivenValues;
  readonly #loops: CountedLoops;
  /** What the old function's counters hold at this point, where that is known. */
  #counters = new Map<Value, Literal>();
  /** The old `if`s of which only one arm was copied. */
  readonly #decided = new Set<Region>();
  /** For a loop that is being unrolled: the block that stands for this trip. */
  readonly #trips = new Map<Region, Region>();
  #copied = 0;

  constructor(builder: FlatteningBuilder, modules: ModuleCopier, given: GivenValues, loops: CountedLoops) {
    super(builder, modules);
    this.#given = given;
    this.#loops = loops;
  }

  protected override copyOperation(operation: Operation): Value {
    this.#copied++;
    const known = operation.op === 'load' ? this.#counters.get(operation.operands[0]) : undefined;
    if (known) return known;
    const copy = super.copyOperation(operation) as Operation;
    const { op, operands, type } = copy;
    if (op === 'store') this.#assign(operation.operands[0], operands[1]);
    if (op === 'variable' && type.kind === 'pointer') this.#assign(operation, operands.at(0) ?? zero(type.layout.type));
    return this.#given.follow(copy) ?? fold(copy) ?? copy;
  }

  #assign(variable: Value, value: Value): void {
    if (isLiteral(value) && this.#loops.counters.has(variable)) this.#counters.set(variable, value);
    else this.#counters.delete(variable);
  }

  protected override copyRegion(region: Region): Value[] {
    const taken = takenBody(region, this.valuesOf(region.operands));
    if (taken) {
      this.#decided.add(region);
      return this.#block(region, (copy) => this.copyBody(region, taken, copy));
    }
    const unrolled = this.#loops.tests.has(region) ? this.#unroll(region) : undefined;
    if (unrolled) return unrolled;
    if (region.form === 'loop') this.#forgetStoredIn(region);
    const results = super.copyRegion(region);
    this.#forgetStoredIn(region);
    return results;
  }

  /** Each arm of a branch starts from what was known before it. */
  protected override copyBody(region: Region, body: Block, copy: Region): void {
    const before = copy.form === 'block' ? this.#counters : new Map(this.#counters);
    super.copyBody(region, body, copy);
    this.#counters = before;
  }

  protected override jump(jump: Block['end'], values: readonly Value[]): void {
    const trip = jump.form === 'continue' && jump.target && this.#trips.get(jump.target);
    if (trip) this.builder.exit(trip, values);
    else super.jump(jump, values);
  }

  /** A block in the place of `old`. What it leaves in the counters is known only if it has one way out. */
  #block(old: Region, fill: Fill, types = typesOf(old.results)): Value[] {
    let block: Region | undefined;
    const results = this.builder.block(types, (copy) => fill((block = copy)));
    if (block && this.builder.current.nodes.at(-1) === block) {
      block.precedesContinuing &&= !this.#isUnrolling(old);
      this.#forgetStoredIn(old);
    }
    return results;
  }

  #isUnrolling(child: Region): boolean {
    return [...this.#trips.keys()].some((loop) => loop.bodies[0].nodes.includes(child));
  }

  #forgetStoredIn({ bodies }: Region): void {
    if (this.#counters.size === 0) return;
    for (const body of bodies)
      walkOperations(body, (node) => isOp(node, 'store') && this.#counters.delete(node.operands[0]));
  }

  /** Gives the loop's results, or leaves everything as it was. */
  #unroll(loop: Region): Value[] | undefined {
    const { builder } = this;
    const [outer, counters, attempt] = [builder.current, new Map(this.#counters), new Block()];
    let hasEnded = false as boolean;
    builder.current = attempt;
    const results = this.#block(loop, (whole) => {
      this.targets.set(loop, whole);
      hasEnded = this.#copyTrips(loop);
      if (!hasEnded) builder.unreachable();
    });
    this.#trips.delete(loop);
    builder.current = outer;
    if (hasEnded) {
      for (const node of attempt.nodes) outer.nodes.push(node);
      outer.end = attempt.end;
      return results;
    }
    withdrawExits(attempt);
    this.#counters = counters;
    builder.span = loop.span;
    return undefined;
  }

  /** Says whether the loop ended. It gives up after a trip in which none of the loop's tests was decided. */
  #copyTrips(loop: Region): boolean {
    const { builder } = this;
    const tests = this.#loops.tests.get(loop) ?? [];
    let parameters = this.valuesOf(loop.operands);
    const copyTrip: Fill = (trip) => {
      this.#trips.set(loop, trip);
      this.bind(loop.parameters, parameters);
      this.copyBlock(loop.bodies[0]);
    };
    for (let trip = 0; trip <= MOST_TRIPS && this.#copied < MOST_COPIED_NODES; trip++) {
      for (const test of tests) this.#decided.delete(test);
      parameters = this.#block(loop, copyTrip, typesOf(loop.parameters));
      if (!builder.reachable) return true;
      if (!tests.some((test) => this.#decided.has(test)) || countNodes(builder.current) > MOST_UNROLLED_NODES) break;
    }
    return false;
  }
}

function fold(operation: Operation): Value | undefined {
  const { op, operands } = operation;
  if (op === 'select' && operands[0].kind === 'constant') return operands[operands[0].value ? 1 : 2];
  if (operands.length === 0 || !operands.every(isLiteral)) return undefined;
  return foldNode(operation, operands);
}

/** The one body of a region that can run, if there is one and it is no loop. */
function takenBody(
  { form, bodies, cases = [] }: Region,
  [selector]: readonly (Value | undefined)[],
): Block | undefined {
  if (form === 'block') return bodies[0];
  if (form === 'loop' || selector?.kind !== 'constant') return undefined;
  if (form === 'if') return bodies[selector.value ? 0 : 1];
  const index = cases.findIndex(({ values }) => values.includes(selector.bits));
  return bodies[index < 0 ? cases.findIndex(({ isDefault }) => isDefault) : index];
}

/** Takes the jumps of code that is thrown away off the lists of the regions around it. */
function withdrawExits(block: Block): void {
  walk(block, (node) => {
    if (node.kind === 'jump' && node.form === 'exit' && node.target)
      node.target.exits = node.target.exits.filter((exit) => exit !== node);
  });
}
