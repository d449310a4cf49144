import type { Block, Func, Jump, Node, OperationOf, Region } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { compileOperation } from './operations.ts';
import type { Column, Lanes, Observer, State, Step } from './state.ts';
import { copying } from './state.ts';

/** Runs code that may be long, with pauses, and gives the lanes that go on to what follows it. */
type Routine = (lanes: Lanes) => Running;

/** It yields a number to pause, or a call, for whose lanes it then waits. */
type Running = Generator<number | Running, Lanes, Lanes>;

/** Where lanes wait for each other: after a region or a call, or before a loop's next iteration. */
class Meeting {
  readonly values: readonly Column[];
  #arrived: Lanes = [];

  constructor(values: readonly Column[]) {
    this.values = values;
  }

  arrive(lanes: Lanes): void {
    this.#arrived = this.#arrived.length === 0 ? lanes : merge(this.#arrived, lanes);
  }

  leave(): Lanes {
    const lanes = this.#arrived;
    this.#arrived = [];
    return lanes;
  }
}

function merge(first: Lanes, second: Lanes): Lanes {
  const merged: number[] = [];
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    const takesFirst = j === second.length || (i < first.length && first[i] < second[j]);
    merged.push(takesFirst ? first[i++] : second[j++]);
  }
  return merged;
}

/** A few milliseconds' worth, counting each lane's. */
const INSTRUCTIONS_BETWEEN_PAUSES = 100_000;

/** Turns functions into closures, once for a dispatch. */
export class Program {
  readonly #state: State;
  readonly #observer: Observer | undefined;
  readonly #functions = new Map<Func, { readonly body: Routine; readonly returns: Meeting }>();
  readonly #exits = new Map<Region | undefined, Meeting>();
  readonly #continues = new Map<Region | undefined, Meeting>();
  #sincePause = 0;

  constructor(state: State, observer: Observer | undefined) {
    this.#state = state;
    this.#observer = observer;
  }

  /** Takes callees first, and gives what runs the last function. */
  compile(functions: readonly Func[]): (lanes: Lanes) => Generator<number, void> {
    const routines = functions.map((func) => {
      // A return is an exit that has no target.
      const returns = new Meeting(func.resultTypes.map((type) => this.#state.newColumn(type)));
      this.#exits.set(undefined, returns);
      const body = meetingAfter(this.#block(func.body), returns);
      this.#functions.set(func, { body, returns });
      return body;
    });
    return (lanes) => runCalls(routines[routines.length - 1](lanes));
  }

  #block(block: Block): Routine {
    const parts = block.nodes.flatMap((node) => this.#node(node));
    const jump = this.#jump(block.end);
    return (lanes) => this.#runBlock(parts, jump, lanes);
  }

  *#runBlock(parts: readonly (Step | { routine: Routine })[], jump: Step, lanes: Lanes): Running {
    for (let index = 0; lanes.length > 0; index++) {
      this.#sincePause += lanes.length;
      if (this.#sincePause > INSTRUCTIONS_BETWEEN_PAUSES) {
        this.#sincePause = 0;
        yield this.#state.finished;
      }
      if (index === parts.length) {
        jump(lanes);
        break;
      }
      const part = parts[index];
      if (typeof part === 'function') part(lanes);
      else lanes = yield* part.routine(lanes);
    }
    return [];
  }

  #node(node: Node): (Step | { routine: Routine })[] {
    if (node.kind === 'region') return [{ routine: this.#region(node) }];
    if (isOp(node, 'call')) return [{ routine: this.#call(node) }];
    const steps = [this.#observer?.(node, this.#state), compileOperation(node, this.#state)];
    return steps.filter((step) => step !== undefined);
  }

  #jump({ form, target, operands }: Jump): Step {
    if (form === 'unreachable') return failUnreachable;
    const meeting = (form === 'continue' ? this.#continues : this.#exits).get(target);
    if (!meeting) throw new Error('a jump has no enclosing target');
    const copy = copying(this.#state.columnsOf(operands), meeting.values);
    return (lanes) => {
      copy(lanes);
      meeting.arrive(lanes);
    };
  }

  #region(region: Region): Routine {
    const exits = new Meeting(this.#state.columnsOf(region.results));
    this.#exits.set(region, exits);
    if (region.form === 'switch') throw new Error('a lowered kernel has no switch');
    if (region.form === 'block') return meetingAfter(this.#block(region.bodies[0]), exits);
    return region.form === 'if' ? this.#if(region, exits) : this.#loop(region, exits);
  }

  #if(region: Region, exits: Meeting): Routine {
    const condition = this.#state.column(region.operands[0]);
    const [runThen, runElse] = region.bodies.map((body) => this.#block(body));
    return function* (lanes) {
      const [taken, passed] = divide(lanes, condition);
      if (taken.length > 0) yield* runThen(taken);
      if (passed.length > 0) yield* runElse(passed);
      return exits.leave();
    };
  }

  #loop(loop: Region, exits: Meeting): Routine {
    const continues = new Meeting(this.#state.columnsOf(loop.parameters));
    this.#continues.set(loop, continues);
    const start = copying(this.#state.columnsOf(loop.operands), continues.values);
    const body = this.#block(loop.bodies[0]);
    return function* (lanes) {
      for (start(lanes); lanes.length > 0; lanes = continues.leave()) yield* body(lanes);
      return exits.leave();
    };
  }

  #call(call: OperationOf<'call'>): Routine {
    const state = this.#state;
    const callee = this.#functions.get(call.attribute);
    if (!callee) throw new Error(`the kernel does not list @${call.attribute.name} before its caller`);
    const pass = copying(state.columnsOf(call.operands), state.columnsOf(call.attribute.parameters));
    const receive = copying(callee.returns.values, state.columns(call));
    return function* (lanes) {
      pass(lanes);
      const returned = yield callee.body(lanes);
      receive(returned);
      return returned;
    };
  }
}

/** Keeps calls on a stack of its own, since they may nest deeper than JavaScript's. */
function* runCalls(entry: Running): Generator<number, void> {
  const calls = [entry];
  let returned: Lanes = [];
  while (calls.length > 0) {
    const step = calls[calls.length - 1].next(returned);
    if (step.done) {
      calls.pop();
      returned = step.value;
    } else if (typeof step.value === 'number') yield step.value;
    else calls.push(step.value);
  }
}

/** The lanes in which the condition holds, and the others. */
function divide(lanes: Lanes, condition: Column): [Lanes, Lanes] {
  let agreeing = 1;
  while (agreeing < lanes.length && condition[lanes[agreeing]] === condition[lanes[0]]) agreeing++;
  if (agreeing === lanes.length) return condition[lanes[0]] ? [lanes, []] : [[], lanes];
  const [taken, passed]: number[][] = [[], []];
  for (const lane of lanes) (condition[lane] ? taken : passed).push(lane);
  return [taken, passed];
}

function meetingAfter(body: Routine, meeting: Meeting): Routine {
  return function* (lanes) {
    yield* body(lanes);
    return meeting.leave();
  };
}

function failUnreachable(): never {
  throw new Error("an invocation reached 'unreachable'");
}
