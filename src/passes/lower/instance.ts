/** Lowers the control flow and the calls of one copy of one function. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { StageVariable, Triple } from '../../ir/module.ts';
import type { Block, Func, Jump, Node, Operation, OperationOf, Region, Value } from '../../ir/nodes.ts';
import { isOp, typesOf } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { partCount, scalarOf } from '../../ir/types.ts';
import type { Literal, Memory, Override, Variable } from '../../ir/values.ts';
import { constantFromBits } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import type { Checks } from './checks.ts';
import type { Footprint } from './footprint.ts';
import type { StageHooks } from './frame.ts';
import type { Handles } from './handles.ts';
import type { CallPlan } from './inlining.ts';
import type { OperandSource } from './operations.ts';
import { lowerOperation } from './operations.ts';
import type { Lowered, Place } from './places.ts';
import { isLarge, isPlace, newMemory, scalarCount, scalarTypes, startOf, store, tableOf } from './places.ts';
import type { Printer } from './printing.ts';
import type { RealCallees } from './real-callees.ts';

export interface LoweringContext {
  readonly overrides: ReadonlyMap<Override, Literal>;
  readonly workgroupSize: Triple;
  readonly fusesMulAdd: boolean;
  readonly calls: CallPlan;
  readonly callees: RealCallees;
  readonly footprint: Footprint;
  readonly variables: ReadonlyMap<Variable, Place>;
  readonly standIns: ReadonlyMap<StageVariable, Variable> | undefined;
  readonly tables: Map<Literal, Place>;
  readonly handles: Handles;
  readonly printer: Printer | undefined;
  readonly checks: Checks | undefined;
  readonly hooks: StageHooks | undefined;
}

/** The memory of each `variable` instruction. */
export type SharedMemories = Map<Value, Memory>;

/** Where a jump goes. A large value travels through memory, and the others as the region's results. */
interface Destination {
  readonly region: Region;
  readonly places: readonly (Place | undefined)[];
}

/** Nodes that are being lowered, and for a spliced function's, the call that they stand for. */
interface Run {
  readonly instance: FunctionInstance;
  readonly nodes: readonly Node[];
  next: number;
  readonly call?: OperationOf<'call'>;
}

export class FunctionInstance implements OperandSource {
  readonly builder: Builder;
  readonly workgroupSize: Triple;
  readonly fusesMulAdd: boolean;
  readonly hooks: StageHooks | undefined;
  readonly handles: Handles;
  readonly #context: LoweringContext;
  readonly #func: Func;
  readonly #sharedMemories: SharedMemories | undefined;
  readonly #values = new Map<Value, Lowered>();
  /** Arrays that take a computed index are also put in memory, once, where they are defined. */
  readonly #indexed = new Map<Value, Place | undefined>();
  readonly #exits = new Map<Region | undefined, Destination>();
  readonly #continues = new Map<Region | undefined, Destination>();

  constructor(context: LoweringContext, builder: Builder, func: Func, sharedMemories: SharedMemories | undefined) {
    this.builder = builder;
    this.workgroupSize = context.workgroupSize;
    this.fusesMulAdd = context.fusesMulAdd;
    this.hooks = context.hooks;
    this.handles = context.handles;
    this.#context = context;
    this.#func = func;
    this.#sharedMemories = sharedMemories;
    walkOperations(func.body, ({ op, operands }) => {
      const isComputed = op === 'extract' && operands[0].type.kind === 'array' && operands[1].kind !== 'constant';
      if (isComputed) this.#indexed.set(operands[0], undefined);
    });
  }

  inline(operands: readonly Lowered[]): Lowered {
    const { parameters, resultTypes, body } = this.#func;
    parameters.forEach((parameter, index) => this.#define(parameter, operands[index]));
    const [result = []] = this.#withResults(resultTypes, (types, places) =>
      this.builder.block(types, (region) => {
        this.#exits.set(undefined, { region, places });
        this.#lowerBlock(body);
      }),
    );
    return result;
  }

  lower(value: Value): Lowered {
    if (value.kind === 'constant') return [value];
    if (value.kind === 'composite') {
      if (isLarge(value.type)) return this.#table(value);
      return Array.from(
        { length: partCount(value.type) },
        (_, index) => this.lower(value.part(index)) as Value[],
      ).flat();
    }
    const literal = value.kind === 'override' ? this.#context.overrides.get(value) : undefined;
    if (literal) return this.lower(literal);
    if (value.kind === 'variable' && value.type.kind === 'handle')
      return this.handles.lowerVariable(this.builder, value);
    const lowered = value.kind === 'variable' ? this.#context.variables.get(value) : this.#values.get(value);
    if (!lowered) throw new Error(`a ${value.kind} is used in ${this.#func.name} but has no value`);
    return lowered;
  }

  standInFor(variable: StageVariable): Place | undefined {
    const standIn = this.#context.standIns?.get(variable);
    return standIn && this.#context.variables.get(standIn);
  }

  inMemory(value: Value): Place {
    if (value.kind === 'composite') return this.#table(value);
    const lowered = this.#indexed.get(value) ?? this.lower(value);
    return isPlace(lowered) ? lowered : this.#keep(value.type, lowered);
  }

  declare(name: string, layout: Layout, zeroed: boolean, variable?: Value): Place {
    const shared = variable && this.#sharedMemories?.get(variable);
    const memory = shared ?? newMemory(this.builder, 'private', name, layout.size);
    if (!shared) this.#context.footprint.addMemory(memory, this.builder.span);
    if (variable) this.#sharedMemories?.set(variable, memory);
    this.builder.perform('declare', [memory], zeroed);
    return startOf(memory, layout);
  }

  #keep(type: Type, value: Lowered): Place {
    const place = this.declare('a value', naturalLayout(type), false);
    store(this.builder, place, value);
    return place;
  }

  #table(literal: Literal): Place {
    const { tables, footprint } = this.#context;
    let table = tables.get(literal);
    if (!table) {
      tables.set(literal, (table = tableOf(literal)));
      footprint.addMemory(table.memory, this.builder.span);
    }
    return table;
  }

  #define(value: Value, lowered: Lowered): void {
    this.#values.set(value, lowered);
    if (this.#indexed.has(value) && !isPlace(lowered) && this.builder.reachable) {
      this.#indexed.set(value, this.#keep(value.type, lowered));
    }
  }

  /** Spliced calls go on a stack of their own, since a chain of them has no limit. */
  #lowerBlock(block: Block): void {
    this.#pass(block);
    const runs: Run[] = [{ instance: this, nodes: block.nodes, next: 0 }];
    while (this.builder.reachable) {
      const run = runs[runs.length - 1];
      const { instance, nodes, call } = run;
      if (run.next < nodes.length) {
        const node = nodes[run.next++];
        this.builder.span = node.span;
        if (isOp(node, 'call') && this.#context.calls.spliced.has(node.attribute)) runs.push(instance.#splice(node));
        else instance.#lowerNode(node);
      } else if (call) {
        runs.pop();
        const caller = runs[runs.length - 1].instance;
        caller.#define(call, instance.#returned());
        caller.#pass(call);
      } else return this.#lowerJump(block.end);
    }
  }

  #lowerNode(node: Node): void {
    if (node.kind === 'region')
      this.#lowerRegion(node).forEach((value, index) => this.#define(node.results[index], value));
    else if (isOp(node, 'print')) this.#define(node, this.#lowerPrint(node));
    else this.#define(node, isOp(node, 'call') ? this.#lowerCall(node) : this.#lowerOperation(node));
    if (!isOp(node, 'print')) this.#pass(node);
  }

  /** Prints, asserts and traces whatever follows a node, or starts a block. */
  #pass(anchor: Node | Block): void {
    const { printer } = this.#context;
    if (printer && this.builder.reachable) printer.pass(this, anchor);
  }

  #lowerOperation(operation: Operation): Lowered {
    const { checks } = this.#context;
    return checks ? checks.lowerChecked(this, this.#func, operation) : lowerOperation(this, operation);
  }

  #splice(call: OperationOf<'call'>): Run {
    const { attribute: callee, operands } = call;
    const instance = new FunctionInstance(this.#context, this.builder, callee, this.#sharedMemories);
    callee.parameters.forEach((parameter, index) => instance.#define(parameter, this.lower(operands[index])));
    instance.#pass(callee.body);
    return { instance, nodes: callee.body.nodes, next: 0, call };
  }

  /** A large result is copied, because another call may use the same memory. */
  #returned(): Lowered {
    const result = this.#func.body.end.operands.at(0);
    if (!result) return [];
    return isLarge(result.type) ? this.#keep(result.type, this.lower(result)) : this.lower(result);
  }

  #lowerPrint(print: OperationOf<'print'>): Lowered {
    const { printer } = this.#context;
    if (!printer) throw errorAt('unsupported', 'only a kernel can print', print.span);
    return [printer.pass(this, print)];
  }

  #lowerCall({ attribute: callee, operands, type }: OperationOf<'call'>): Lowered {
    const lowered = operands.map((operand) => this.lower(operand));
    if (!this.#context.calls.real.has(callee)) {
      return new FunctionInstance(this.#context, this.builder, callee, this.#sharedMemories).inline(lowered);
    }
    const { func, result } = this.#context.callees.versionFor(callee, lowered);
    if (result) this.builder.perform('declare', [result.memory], false);
    const scalars = lowered.flatMap((operand) =>
      isPlace(operand) ? [operand.offset, operand.valid, ...(this.#context.checks?.scalarsOf(operand) ?? [])] : operand,
    );
    const results = this.builder.call(func, scalars);
    // The next call would overwrite a large result.
    return result ? this.#keep(type, result) : results;
  }

  #lowerJump({ form, target, operands }: Jump): void {
    const destination = (form === 'continue' ? this.#continues : this.#exits).get(target);
    if (form === 'unreachable' || !destination) return this.builder.unreachable();
    const scalars = operands.flatMap((operand, index) => {
      const [lowered, place] = [this.lower(operand), destination.places[index]];
      if (place) store(this.builder, place, lowered);
      return isPlace(lowered) ? [] : lowered;
    });
    this.builder.exit(destination.region, scalars);
  }

  /** Has `build` make a region that gives values of these types. */
  #withResults(types: readonly Type[], build: (scalars: Type[], places: Destination['places']) => Value[]): Lowered[] {
    const places = types.map((type) =>
      isLarge(type) ? this.declare('a value', naturalLayout(type), false) : undefined,
    );
    return regroup(
      types,
      build(
        types.flatMap((type, index) => (places[index] ? [] : scalarTypes(type))),
        places,
      ),
      places,
    );
  }

  #lowerRegion(source: Region): Lowered[] {
    const { builder } = this;
    const operands = source.operands.map((operand) => this.lower(operand));
    if (operands.some(isPlace))
      throw errorAt('unsupported', 'a loop cannot carry a pointer or a large value', source.span);
    const scalars = (operands as Value[][]).flat();
    return this.#withResults(typesOf(source.results), (types, places) => {
      const entered = (fill: (region: Region) => Value[] | void) => (region: Region) => {
        this.#exits.set(source, { region, places });
        return fill(region);
      };
      const [first, second] = source.bodies.map((body) => entered(() => this.#lowerBlock(body)));
      if (source.form === 'block') return builder.block(types, first);
      if (source.form === 'if') return builder.if(scalars[0], types, first, second);
      if (source.form === 'switch')
        return builder.block(
          types,
          entered(() => this.#lowerCases(source, scalars[0])),
        );
      return builder.loop(
        scalars,
        types,
        entered((loop) => this.#lowerIteration(source, loop)),
      );
    });
  }

  /** Every `continue` leaves one block, so that the loop has a single way back to its start. */
  #lowerIteration(source: Region, loop: Region): Value[] {
    regroup(typesOf(source.parameters), loop.parameters, []).forEach((value, index) => {
      this.#define(source.parameters[index], value);
    });
    return this.builder.block(typesOf(loop.parameters), (region) => {
      this.#continues.set(source, { region, places: [] });
      this.#lowerBlock(source.bodies[0]);
    });
  }

  /** One `if` after another, each of which leaves, and then the default. */
  #lowerCases({ cases = [], bodies }: Region, selector: Value): void {
    const { builder } = this;
    cases.forEach(({ values, isDefault }, index) => {
      if (isDefault) return;
      const tests = values.map((bits) =>
        builder.compare('eq', selector, constantFromBits(scalarOf(selector.type), bits)),
      );
      builder.if(
        tests.reduce((a, b) => builder.or(a, b)),
        [],
        () => this.#lowerBlock(bodies[index]),
      );
    });
    this.#lowerBlock(bodies[cases.findIndex(({ isDefault }) => isDefault)]);
  }
}

function regroup(types: readonly Type[], scalars: readonly Value[], places: Destination['places']): Lowered[] {
  let next = 0;
  return types.map((type, index) => places[index] ?? scalars.slice(next, (next += scalarCount(type))));
}
