/**
 * The entry point that runs a function once for each element. It loads the arguments, calls and stores the outputs,
 * so a view of interleaved data is only a layout, and what is the same for all elements is a uniform.
 */
import { Builder } from '../ir/builder.ts';
import type { Layout } from '../ir/layout.ts';
import { scalarLayout } from '../ir/layout.ts';
import type { EntryPoint, Triple } from '../ir/module.ts';
import { ELEMENT_INDEX } from '../ir/module.ts';
import type { Value } from '../ir/nodes.ts';
import { Func } from '../ir/nodes.ts';
import { findPrinting } from '../ir/printing.ts';
import type { PointerType, Type } from '../ir/types.ts';
import { partType, pointer, u32, vector } from '../ir/types.ts';
import { constant, Variable } from '../ir/values.ts';
import type { MappedFunction, Port } from './map-function.ts';
import { packedLayout, recordLayout, stridedLayout } from './map-layouts.ts';
import { recordDerivedOrigin } from './origins.ts';
import type { Pipeline } from './shader.ts';

/** Where a value lies: in one field, by its number, or for a struct in a place for each member. */
export type Wiring = number | readonly Wiring[];

export interface Field {
  readonly type: Type;
  readonly buffer: number;
  /** In bytes, from the start of the buffer's record. */
  readonly offset: number;
}

export interface BufferShape {
  /** For messages. */
  readonly name: string;
  /** Bytes from one record to the next. With 0 there is one record for all elements. */
  readonly stride: number;
  readonly writable: boolean;
  /** Under a list: whether the records are those of every index from the first on, or only the listed ones. */
  readonly hasGaps: boolean;
}

/** All that decides the entry point's code. */
export interface MapShape {
  /** One element, or the header's `count` of them: neighbours from its `first`, or those of a rising list. */
  readonly selection: 'once' | 'range' | 'list';
  /** By port. */
  readonly inputs: readonly Wiring[];
  readonly outputs: readonly Wiring[];
  readonly fields: readonly Field[];
  readonly buffers: readonly BufferShape[];
}

/** Elements in a workgroup. No vector is wider, so a whole one of neighbouring indices is always contiguous. */
export const ELEMENTS_IN_GROUP = 64;

const GLOBAL_ID = { name: 'id', type: vector(u32, 3), builtin: 'global_invocation_id' };

export function workgroupsFor(selection: 'range' | 'list', count: number): Triple {
  const groups = Math.ceil(count / ELEMENTS_IN_GROUP);
  return selection === 'range' ? [groups, 1, 1] : [1, groups, 1];
}

/** Equal for two shapes of one function only if they give the same code. */
export function keyOfShape({ selection, inputs, outputs, fields, buffers }: MapShape): string {
  const places = fields.map(({ buffer, offset }) => [buffer, offset]);
  const records = buffers.map(({ stride, writable, hasGaps }) => [stride, writable, hasGaps]);
  return JSON.stringify([selection, inputs, outputs, places, records]);
}

/**
 * Its bindings are the shape's buffers; then, unless it runs once, the header of two `u32`, `count` and `first`; then
 * the list, if there is one; then the function's own buffers, and the bindings of its context.
 */
export function mapPipeline(mapped: MappedFunction, shape: MapShape): Pipeline {
  const { context, func, standIns } = mapped;
  const wrapper = new Wrapper(mapped, shape);
  const entry = wrapper.build();
  const own = [...wrapper.variables, ...mapped.buffers.values()];
  const size = shape.selection === 'once' ? 1 : ELEMENTS_IN_GROUP;
  const entryPoint: EntryPoint = {
    ...context.entryPoint,
    func: entry,
    inputs: [GLOBAL_ID],
    workgroupSize: [size, 1, 1].map((count) => constant(u32, count)),
    variables: [...own, ...standIns.values(), ...context.entryPoint.variables],
    standIns,
  };
  // Lowering knows a binding by its binding point.
  for (const [binding, variable] of own.entries()) variable.bindingPoint ??= { group: -2, binding };
  recordDerivedOrigin(entryPoint, context.module, `map ${context.module.functions.indexOf(func)} ${keyOfShape(shape)}`);
  const printing = findPrinting(context.module, func, shape.selection === 'once' ? 'call' : 'element');
  return { ...context, entryPoint, workgroupSize: [size, 1, 1], bindings: [...own, ...context.bindings], printing };
}

/** Which records an invocation works on. */
interface Element {
  /** Among the selected ones. */
  readonly position: Value;
  readonly index: Value;
  /** Has `build` make its accesses, given the number of the record in buffers with gaps. */
  readonly withRecord: (types: readonly Type[], build: (record: Value) => Value[]) => Value[];
}

class Wrapper {
  readonly variables: Variable[];
  readonly #mapped: MappedFunction;
  readonly #shape: MapShape;
  readonly #entry: Func;
  readonly #builder: Builder;

  constructor(mapped: MappedFunction, shape: MapShape) {
    this.#mapped = mapped;
    this.#shape = shape;
    this.#entry = new Func(mapped.func.name, [], []);
    this.#builder = new Builder(this.#entry.body);
    this.#entry.span = this.#builder.span = mapped.func.span;
    this.variables = shape.buffers.map(({ name, stride, writable }, buffer) => {
      const fields = shape.fields.filter((field) => field.buffer === buffer);
      const record = recordLayout(
        fields.map(({ type, offset }, index) => ({ name: `${index}`, offset, layout: packedLayout(type) })),
      );
      const type =
        stride === 0 ? pointer(writable ? 'storage' : 'uniform', record) : storage(stridedLayout(record, stride));
      return new Variable(type, name, writable);
    });
  }

  build(): Func {
    const builder = this.#builder;
    const origin = constant(u32, 0);
    if (this.#shape.selection === 'once') this.#compute(neighbour(origin, origin));
    else this.#computeSelected();
    builder.return();
    return this.#entry;
  }

  #computeSelected(): void {
    const builder = this.#builder;
    const header = this.#load(this.#declare('the selection', pointer('uniform', packedLayout(vector(u32, 2)))));
    const [count, first] = [0, 1].map((component) => builder.extract(header, component));
    const id = builder.emit('input', GLOBAL_ID.type, [], GLOBAL_ID);
    const x = builder.extract(id, 0);
    const start = this.#shape.selection === 'list' ? builder.mul(builder.extract(id, 1), ELEMENTS_IN_GROUP) : undefined;
    const position = start ? builder.add(start, x) : x;
    builder.if(builder.compare('lt', position, count), [], () => {
      this.#compute(start ? this.#listed(start, x, position, first) : neighbour(position, builder.add(first, x)));
    });
  }

  /**
   * The list rises, so its ends show whether a workgroup's part of it is a run of neighbours. Each workgroup is a row
   * of the dispatch, which makes that a uniform branch. Past its end the list reads as 0, which ends no run.
   */
  #listed(start: Value, x: Value, position: Value, first: Value): Element {
    const builder = this.#builder;
    const list = this.#declare('indices', storage(stridedLayout(scalarLayout(u32))));
    const indexAt = (at: Value) => this.#load(builder.access(list, at));
    const index = indexAt(position);
    if (!this.#shape.buffers.some(({ hasGaps }) => hasGaps)) return neighbour(position, index);
    const head = indexAt(start);
    const tail = indexAt(builder.add(start, ELEMENTS_IN_GROUP - 1));
    const isRun = builder.compare('eq', builder.sub(tail, head), ELEMENTS_IN_GROUP - 1);
    return {
      position,
      index,
      withRecord: (types, build) =>
        builder.if(
          isRun,
          types,
          () => build(builder.add(builder.sub(head, first), x)),
          () => build(builder.sub(index, first)),
        ),
    };
  }

  /** Every load comes before every store, so an output may take the place of an input. */
  #compute(element: Element): void {
    const builder = this.#builder;
    const { func, inputs, outputs, buffers, standIns } = this.#mapped;
    builder.perform('store', [standIns.get(ELEMENT_INDEX) as Variable, element.index]);
    const values = this.#loadFields(element);
    const operands = new Map<Port['holder'], Value>(buffers);
    inputs.forEach(({ type, holder }, port) => {
      const value = this.#assemble(this.#shape.inputs[port], type, values);
      if (holder?.kind === 'variable') builder.perform('store', [holder, value]);
      else
        operands.set(holder, holder?.type.kind === 'pointer' ? builder.emit('variable', holder.type, [value]) : value);
    });
    const operandOf = (holder: NonNullable<Port['holder']>) => operands.get(holder) ?? holder;
    const [result] = builder.call(func, func.parameters.map(operandOf));
    const results = outputs.map(({ holder }) => (holder ? this.#load(operandOf(holder)) : result));
    element.withRecord([], (record) => {
      results.forEach((value, port) => this.#store(this.#shape.outputs[port], value, element.position, record));
      return [];
    });
  }

  /** What does not depend on the record is loaded outside any branch, so that it keeps its shape. */
  #loadFields({ position, withRecord }: Element): Map<number, Value> {
    const { inputs, fields, buffers } = this.#shape;
    const load = (field: number, record: Value) => this.#load(this.#pointerTo(field, position, record));
    const wanted = inputs.flatMap(fieldsOf);
    const scattered = wanted.filter((field) => buffers[fields[field].buffer].hasGaps);
    const types = scattered.map((field) => fields[field].type);
    const loaded = withRecord(types, (record) => scattered.map((field) => load(field, record)));
    return new Map(wanted.map((field) => [field, loaded[scattered.indexOf(field)] ?? load(field, position)]));
  }

  #assemble(wiring: Wiring, type: Type, values: ReadonlyMap<number, Value>): Value {
    if (typeof wiring === 'number') return values.get(wiring) as Value;
    const members = wiring.map((member, index) => this.#assemble(member, partType(type, index), values));
    return this.#builder.emit('construct', type, members);
  }

  #store(wiring: Wiring, value: Value, position: Value, record: Value): void {
    const builder = this.#builder;
    if (typeof wiring === 'number') builder.perform('store', [this.#pointerTo(wiring, position, record), value]);
    else wiring.forEach((member, index) => this.#store(member, builder.extract(value, index), position, record));
  }

  #pointerTo(field: number, position: Value, record: Value): Value {
    const { fields, buffers } = this.#shape;
    const { buffer } = fields[field];
    const { stride, hasGaps } = buffers[buffer];
    const variable = this.variables[buffer];
    const base = stride === 0 ? variable : this.#builder.access(variable, hasGaps ? record : position);
    return this.#builder.access(base, fields.slice(0, field).filter((other) => other.buffer === buffer).length);
  }

  #load(source: Value): Value {
    return this.#builder.emit('load', (source.type as PointerType).layout.type, [source]);
  }

  #declare(name: string, type: PointerType): Variable {
    const variable = new Variable(type, name, false);
    this.variables.push(variable);
    return variable;
  }
}

function storage(layout: Layout): PointerType {
  return pointer('storage', layout);
}

/** An element whose records follow those of the one before it. */
function neighbour(position: Value, index: Value): Element {
  return { position, index, withRecord: (_, build) => build(position) };
}

function fieldsOf(wiring: Wiring): number[] {
  return typeof wiring === 'number' ? [wiring] : wiring.flatMap(fieldsOf);
}
