/** The loops of lowered code: how they nest, what they cost, what changes in them and when they end. */
import { append } from '../base/lists.ts';
import type { Block, Func, Operation, Region, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { memoryOf } from '../ir/walk.ts';
import { expressionOf } from './conditions.ts';
import { isMovable } from './dispatch-facts.ts';
import { Guards } from './guards.ts';
import type { ExitTest, Induction, Recurrence } from './induction.ts';
import { findExitTests, findInductions, findRecurrences } from './induction.ts';
import { Polynomials } from './polynomials.ts';

/** A function's body or a loop's, without the loops inside it. */
export class Body {
  /** Its instructions, with one for each word of private memory that it fills with zeros. */
  cost = 0;
  readonly loops: Loop[] = [];
  readonly calls: Func[] = [];
  hasBarrier = false;
}

export class Loop extends Body {
  readonly region: Region;
  readonly parent: Loop | undefined;
  /** 1 for an outermost loop. */
  readonly depth: number;
  inductions: ReadonlyMap<Value, Induction> = new Map();
  recurrences: ReadonlyMap<Value, Recurrence> = new Map();
  /** What must hold for an iteration to reach the next, in order. */
  tests: readonly ExitTest[] = [];
  /** Whether it can also end in a way that no test describes. */
  hasOtherExits = false;

  constructor(region: Region, parent: Loop | undefined) {
    super();
    this.region = region;
    this.parent = parent;
    this.depth = (parent?.depth ?? 0) + 1;
  }

  get block(): Block {
    return this.region.bodies[0];
  }

  /** False if no iteration reaches a second. */
  get repeats(): boolean {
    return this.block.end.form === 'continue';
  }
}

export interface Origins {
  /** The instructions that are no primitives, and the parameters that are no recurrences. */
  readonly leaves: readonly Value[];
  /** The loops whose recurrences lie on the way. */
  readonly loops: ReadonlySet<Loop>;
}

export class LoopNest {
  /** A loop comes before those inside it. */
  readonly loops: Loop[] = [];
  readonly polynomials = new Polynomials();
  private readonly functions: readonly Func[];
  private readonly bodies = new Map<Func, Body>();
  private readonly byRegion = new Map<Region, Loop>();
  /** The innermost loop around each definition, and the innermost from one of whose iterations to the next it changes. */
  private readonly homes = new Map<Value, Loop>();
  private readonly variance = new Map<Value, Loop>();
  private readonly incoming = new Map<Value, Value[]>();
  private readonly regionsByResult = new Map<Value, Region>();
  private knownGuards: Guards | undefined;

  constructor(functions: readonly Func[]) {
    this.functions = functions;
    for (const func of functions) {
      this.bodies.set(func, new Body());
      this.walk(func.body, this.bodyOf(func), undefined);
    }
    for (const loop of this.loops) {
      if (!loop.repeats) continue;
      loop.inductions = findInductions(this, loop);
      loop.recurrences = findRecurrences(this, loop);
      Object.assign(loop, findExitTests(this, loop));
    }
  }

  get guards(): Guards {
    return (this.knownGuards ??= new Guards(this.functions));
  }

  bodyOf(func: Func): Body {
    const body = this.bodies.get(func);
    if (!body) throw new Error(`${func.name} was not analysed`);
    return body;
  }

  loopOf(region: Region | undefined): Loop | undefined {
    return region && this.byRegion.get(region);
  }

  /** The innermost loop in which the value is defined. */
  homeOf(value: Value): Loop | undefined {
    return this.homes.get(value);
  }

  /** For a value that is visible in the loop: can it be computed before the loop, with the same result? */
  isInvariant(value: Value, loop: Loop): boolean {
    return (this.variance.get(value)?.depth ?? 0) < loop.depth;
  }

  /** For a value that is visible in the loop: is it defined before the loop? */
  isOutside(value: Value, loop: Loop): boolean {
    return (this.homes.get(value)?.depth ?? 0) < loop.depth;
  }

  /** The region of which the value is a result. */
  regionOf(value: Value): Region | undefined {
    return this.regionsByResult.get(value);
  }

  /** The values that a region's result, or a parameter of a function that is called, may take. */
  incomingOf(value: Value): readonly Value[] | undefined {
    return this.incoming.get(value);
  }

  /** What the values are computed from, through primitives and recurrences. Undefined if that is a long way. */
  originsOf(values: readonly Value[]): Origins | undefined {
    const origins = { leaves: [] as Value[], loops: new Set<Loop>() };
    const seen = new Set<Value>();
    for (let pending = values; pending.length > 0;) {
      const expression = expressionOf(pending, ({ op }) => OPS[op].evaluate !== undefined);
      if (!expression) return undefined;
      pending = expression.leaves.flatMap((leaf) => {
        if (seen.has(leaf)) return [];
        seen.add(leaf);
        const loop = this.homeOf(leaf);
        const recurrence = loop?.recurrences.get(leaf);
        if (loop && recurrence) origins.loops.add(loop);
        else origins.leaves.push(leaf);
        return recurrence ? [recurrence.start, recurrence.next] : [];
      });
    }
    return origins;
  }

  private walk(block: Block, body: Body, loop: Loop | undefined): void {
    body.cost += block.nodes.length;
    for (const node of block.nodes) {
      if (node.kind === 'operation') {
        this.visitOperation(node, body, loop);
        continue;
      }
      if (node.form === 'loop') this.visitLoop(node, body, loop);
      else for (const inner of node.bodies) this.walk(inner, body, loop);
      this.define(node.results, loop);
      for (const result of node.results) this.regionsByResult.set(result, node);
    }
    if (block.end.form === 'exit' && block.end.target) this.pass(block.end.operands, block.end.target.results);
  }

  private visitLoop(region: Region, body: Body, parent: Loop | undefined): void {
    const loop = new Loop(region, parent);
    this.loops.push(loop);
    this.byRegion.set(region, loop);
    body.loops.push(loop);
    this.define(region.parameters, loop);
    loop.cost++;
    this.walk(loop.block, loop, loop);
    body.hasBarrier ||= loop.hasBarrier;
  }

  private visitOperation(operation: Operation, body: Body, loop: Loop | undefined): void {
    if (isOp(operation, 'call')) {
      body.calls.push(operation.attribute);
      this.pass(operation.operands, operation.attribute.parameters);
    } else if (isOp(operation, 'declare') && operation.attribute) {
      const memory = memoryOf(operation);
      if (memory?.space === 'private') body.cost += Math.ceil(memory.size / 4);
    }
    body.hasBarrier ||= operation.op === 'barrier';
    if (!loop) return;

    this.homes.set(operation, loop);
    let variesIn = isMovable(operation) ? undefined : loop;
    for (const operand of operation.operands) {
      const other = this.variance.get(operand);
      if (other && other.depth > (variesIn?.depth ?? 0)) variesIn = other;
    }
    if (variesIn) this.variance.set(operation, variesIn);
  }

  private define(values: readonly Value[], loop: Loop | undefined): void {
    if (!loop) return;
    for (const value of values) {
      this.homes.set(value, loop);
      this.variance.set(value, loop);
    }
  }

  private pass(values: readonly Value[], receivers: readonly Value[]): void {
    receivers.forEach((receiver, index) => append(this.incoming, receiver, values[index]));
  }
}
