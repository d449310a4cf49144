import type { Span } from '../base/source.ts';
import { partLayout } from './layout.ts';
import type { Func, SwitchCase, Value } from './nodes.ts';
import { Block, Jump, Operation, Parameter, Region, UNFINISHED } from './nodes.ts';
import type { Attribute, OpName } from './ops/index.ts';
import type { ScalarType, Type } from './types.ts';
import { bool, partCount, partType, pointer, scalarOf, u32, vector, voidType, withScalar } from './types.ts';
import { constant, TRUE } from './values.ts';

/** A number stands for a constant of the other operand's type, in every component. */
export type Operand = Value | number;

/**
 * Fills one body of `region`. If it does not end the body with a jump, the values that it returns (or none) leave
 * the region, or in a loop start the next iteration.
 */
export type Fill = (region: Region) => readonly Value[] | undefined | void;

export type Comparison = 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge';

/** Appends instructions to a block. It does just as it is told; `SimplifyingBuilder` also folds. */
export class Builder {
  current: Block;
  /** Given to each new instruction and region. */
  span: Span | undefined;

  constructor(block: Block) {
    this.current = block;
  }

  /** False after a jump, and after a region that has no exit. Nothing more may be added to the block then. */
  get reachable(): boolean {
    return this.current.end === UNFINISHED;
  }

  emit(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    const operation = new Operation(op, type, operands, attribute, this.span);
    this.current.nodes.push(operation);
    return operation;
  }

  /** An instruction that gives no value. */
  perform(op: OpName, operands: Value[], attribute?: Attribute): void {
    this.emit(op, voidType, operands, attribute);
  }

  /** An op whose operands and result all have the type of `first`. */
  apply(op: OpName, first: Value, ...rest: Operand[]): Value {
    const operands = [first];
    for (const operand of rest) operands.push(this.operand(first.type, operand));
    return this.emit(op, first.type, operands);
  }

  operand(type: Type, operand: Operand): Value {
    if (typeof operand !== 'number') return operand;
    const scalar = constant(scalarOf(type), operand);
    return type.kind === 'vector' ? this.splat(scalar, type.count) : scalar;
  }

  add(a: Value, b: Operand): Value {
    return this.apply('add', a, b);
  }

  sub(a: Value, b: Operand): Value {
    return this.apply('sub', a, b);
  }

  mul(a: Value, b: Operand): Value {
    return this.apply('mul', a, b);
  }

  div(a: Value, b: Operand): Value {
    return this.apply('div', a, b);
  }

  and(a: Value, b: Operand): Value {
    return this.apply('and', a, b);
  }

  or(a: Value, b: Operand): Value {
    return this.apply('or', a, b);
  }

  not(a: Value): Value {
    return this.apply('not', a);
  }

  shl(a: Value, amount: Operand): Value {
    return this.emit('shl', a.type, [a, this.operand(withScalar(a.type, u32), amount)]);
  }

  shr(a: Value, amount: Operand): Value {
    return this.emit('shr', a.type, [a, this.operand(withScalar(a.type, u32), amount)]);
  }

  compare(op: Comparison, a: Value, b: Operand): Value {
    return this.emit(op, withScalar(a.type, bool), [a, this.operand(a.type, b)]);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Operand): Value {
    return this.emit('select', ifTrue.type, [condition, ifTrue, this.operand(ifTrue.type, ifFalse)]);
  }

  convert(value: Value, to: ScalarType): Value {
    return scalarOf(value.type) === to ? value : this.emit('convert', withScalar(value.type, to), [value]);
  }

  bitcast(value: Value, to: ScalarType): Value {
    return scalarOf(value.type) === to ? value : this.emit('bitcast', withScalar(value.type, to), [value]);
  }

  splat(value: Value, count: number): Value {
    return this.emit('splat', vector(scalarOf(value.type), count), [value]);
  }

  extract(composite: Value, index: Operand): Value {
    const at = this.operand(u32, index);
    return this.emit('extract', partType(composite.type, at.kind === 'constant' ? at.value : 0), [composite, at]);
  }

  partsOf(composite: Value): Value[] {
    return Array.from({ length: partCount(composite.type) }, (_, index) => this.extract(composite, index));
  }

  access(base: Value, index: Operand): Value {
    if (base.type.kind !== 'pointer') throw new Error('access needs a pointer');
    const at = this.operand(u32, index);
    const { layout } = partLayout(base.type.layout, at.kind === 'constant' ? at.value : 0);
    return this.emit('access', pointer(base.type.space, layout), [base, at]);
  }

  read(type: Type, memory: Value, offset: Operand, valid: Value = TRUE): Value {
    return this.emit('read', type, [memory, this.operand(u32, offset), valid]);
  }

  write(memory: Value, offset: Operand, value: Value, valid: Value = TRUE): void {
    this.perform('write', [memory, this.operand(u32, offset), valid, value]);
  }

  /** Gives the function's results. */
  call(callee: Func, operands: Value[]): Value[] {
    const types = callee.resultTypes;
    const call = this.emit('call', callType(callee), operands, callee);
    return types.length === 1 ? [call] : types.map((_, index) => this.extract(call, index));
  }

  block(resultTypes: readonly Type[], fill: Fill): Value[] {
    return this.build(this.open('block', [], resultTypes), [fill]);
  }

  if(condition: Value, resultTypes: readonly Type[], fillThen: Fill, fillElse: Fill = () => undefined): Value[] {
    return this.build(this.open('if', [condition], resultTypes), [fillThen, fillElse]);
  }

  switch(selector: Value, resultTypes: readonly Type[], cases: readonly SwitchCase[], fills: readonly Fill[]): Value[] {
    const region = this.open('switch', [selector], resultTypes);
    region.cases = cases;
    return this.build(region, fills);
  }

  /** `fill` finds the loop's values in `region.parameters`. */
  loop(initial: Value[], resultTypes: readonly Type[], fill: Fill): Value[] {
    const region = this.open('loop', initial, resultTypes);
    region.parameters = initial.map((value) => new Parameter(value.type));
    return this.build(region, [fill]);
  }

  /** Runs `body` for `start`, `start + step` and so on, while that is less than `end`. */
  count(start: Operand, end: Operand, step: Operand, body: (counter: Value) => void): void {
    this.loop([this.operand(u32, start)], [], (loop) => {
      const [counter] = loop.parameters;
      this.exitIf(this.compare('ge', counter, end), loop);
      body(counter);
      return this.reachable ? [this.add(counter, step)] : undefined;
    });
  }

  exitIf(condition: Value, target: Region, values: readonly Value[] = []): void {
    this.if(condition, [], () => this.exit(target, values));
  }

  exit(target: Region, values: readonly Value[] = []): void {
    target.exits.push(this.jump('exit', target, values));
  }

  continue(loop: Region, values: readonly Value[] = []): void {
    this.jump('continue', loop, values);
  }

  return(values: readonly Value[] = []): void {
    this.jump('return', undefined, values);
  }

  unreachable(): void {
    this.jump('unreachable', undefined, []);
  }

  private jump(form: Jump['form'], target: Region | undefined, values: readonly Value[]): Jump {
    return (this.current.end = new Jump(form, target, [...values]));
  }

  private open(form: Region['form'], operands: Value[], resultTypes: readonly Type[]): Region {
    const results = resultTypes.map((type) => new Parameter(type));
    return new Region(form, operands, results, this.span);
  }

  private build(region: Region, fills: readonly Fill[]): Value[] {
    const outer = this.current;
    for (const fill of fills) {
      region.bodies.push((this.current = new Block()));
      this.fill(region, fill);
    }
    this.current = outer;
    return this.close(region);
  }

  protected fill(region: Region, fill: Fill): void {
    const values = fill(region) ?? [];
    if (!this.reachable) return;
    if (region.form === 'loop') this.continue(region, values);
    else this.exit(region, values);
  }

  /** Appends a finished region, and gives the values that stand for its results. */
  protected close(region: Region): Value[] {
    this.current.nodes.push(region);
    if (region.exits.length === 0) this.unreachable();
    return [...region.results];
  }
}

/** The type of a `call` instruction. */
export function callType({ name, resultTypes }: Func): Type {
  if (resultTypes.length <= 1) return resultTypes[0] ?? voidType;
  return { kind: 'struct', name, members: resultTypes.map((type, index) => ({ name: `${index}`, type })) };
}
