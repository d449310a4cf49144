/** Loads, stores and atomics on a part of the author's buffer, in terms of the variable that stands for it. */
import { errorAt } from '../../../base/diagnostics.ts';
import { Builder } from '../../../ir/builder.ts';
import type { Layout } from '../../../ir/layout.ts';
import { naturalLayout, partLayout, runtimeArrayOf } from '../../../ir/layout.ts';
import type { Value } from '../../../ir/nodes.ts';
import { Func, Parameter } from '../../../ir/nodes.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { Type } from '../../../ir/types.ts';
import { partCount, partType, pointer, scalarOf, u32, voidType } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/values.ts';
import { constant, zero } from '../../../ir/values.ts';
import { layoutAt } from '../pointers.ts';
import type { Location, Shape } from './shapes.ts';
import { locate } from './shapes.ts';
import { lengthInWords, wordAccess } from './words.ts';

/** A longer array is moved by a loop. */
const MOST_UNROLLED = 4;

export interface BufferView {
  /** What the target is to declare. */
  readonly layout: Layout;
  readonly shape: Shape | 'words';
  /** Must this part of `layout` be loaded, or stored, piece by piece? */
  splits(part: Layout, isStore: boolean): boolean;
}

export interface Access {
  readonly op: 'load' | 'store' | 'atomic';
  readonly type: Type;
  /** The operands after the pointer. */
  readonly values: readonly Value[];
  readonly attribute?: AtomicOperation | undefined;
}

type Emit = (builder: Builder) => Value;

const load = (type: Type): Access => ({ op: 'load', type, values: [] });
const store = (value: Value): Access => ({ op: 'store', type: voidType, values: [value] });
const step = (layout: Layout, index: Value) => partLayout(layout, index.kind === 'constant' ? index.value : 0).layout;
const resultTypes = ({ type }: Access) => (type === voidType ? [] : [type]);

export class BufferAccesses {
  /** What takes more than one access is done by a function, which is given the indices. */
  readonly helpers = new Map<string, Func>();
  readonly variable: Variable;
  readonly #authors: Layout;
  readonly #view: BufferView;

  constructor(old: Variable, variable: Variable, view: BufferView) {
    this.#authors = layoutAt(old);
    this.variable = variable;
    this.#view = view;
  }

  /** The indices into the variable, if an ordinary pointer serves for all that can be done with this part. */
  plainPath(indices: readonly Value[]): readonly Value[] | undefined {
    const location = this.#locate(indices);
    if (location.kind !== 'whole') return undefined;
    return this.#splits(location.path, this.variable.writable) ? undefined : location.path;
  }

  /** A pointer to be handed on, which only a part that has kept its type can have. */
  pointerTo(builder: Builder, indices: readonly Value[]): Value {
    const location = this.#locate(indices);
    return location.kind === 'whole'
      ? this.pointerAt(builder, location.path)
      : this.#refuse(builder, 'a pointer parameter');
  }

  lengthOf(builder: Builder, indices: readonly Value[]): Value {
    const location = this.#locate(indices);
    if ('path' in location) return builder.emit('arrayLength', u32, [this.pointerAt(builder, location.path)]);
    const array = runtimeArrayOf(this.#authors);
    return array ? lengthInWords(builder, this.variable, array) : this.#refuse(builder, 'the length of an inner array');
  }

  #refuse({ span }: Builder, what: string): never {
    throw errorAt('unsupported', `${what} needs a layout of '${this.variable.name}' that the target lacks`, span);
  }

  pointerAt(builder: Builder, path: readonly Value[]): Value {
    return path.reduce((base, index) => builder.access(base, index), this.variable);
  }

  perform(builder: Builder, indices: readonly Value[], access: Access): Value {
    if (access.op === 'atomic' && this.#view.shape === 'words') this.#refuse(builder, 'an atomic');
    const single = this.#single(indices, access);
    if (single) return single(builder);
    const { func, passed } = this.#helper(builder, indices, access);
    return builder.emit('call', access.type, [...passed, ...access.values], func);
  }

  #locate(indices: readonly Value[]): Location {
    const { shape } = this.#view;
    return shape === 'words' ? { kind: 'parts' } : locate(shape, indices);
  }

  #splits(path: readonly Value[], isStore: boolean): boolean {
    return this.#view.splits(path.reduce(step, this.#view.layout), isStore);
  }

  /** The access, if it need not be taken apart. */
  #single(indices: readonly Value[], { op, type, values, attribute }: Access): Emit | undefined {
    if (this.#view.shape === 'words') return wordAccess(this.variable, this.#authors, indices, values.at(0));
    const location = this.#locate(indices);
    if (location.kind !== 'whole' && location.kind !== 'transposed') return undefined;
    const { kind, path } = location;
    if (this.#splits(path, op === 'store')) return undefined;
    const held = path.reduce(step, this.#view.layout).type;
    return (builder) => {
      const target = this.pointerAt(builder, path);
      if (kind === 'whole') return builder.emit(op, type, [target, ...values], attribute);
      if (op === 'load') return builder.emit('transpose', type, [builder.emit('load', held, [target])]);
      return builder.emit('store', voidType, [target, builder.emit('transpose', held, [...values])]);
    };
  }

  #helper(caller: Builder, indices: readonly Value[], access: Access): { func: Func; passed: Value[] } {
    const words = [access.attribute ?? access.op, this.variable.name];
    const [passed, parameters]: [Value[], Parameter[]] = [[], []];
    let layout = this.#authors;
    const inner = indices.map((index) => {
      const outer = layout;
      layout = step(outer, index);
      if (index.kind === 'constant' && outer.type.kind !== 'array') {
        words.push(outer.kind === 'struct' ? outer.members[index.value].name : `${index.value}`);
        return index;
      }
      passed.push(index.kind === 'constant' ? constant(u32, index.value) : caller.convert(index, u32));
      return parameters[parameters.push(new Parameter(u32, 'ijk'[parameters.length] ?? 'index')) - 1];
    });
    const key = `${access.op} ${access.attribute} ${inner.map((index) => (index.kind === 'constant' ? index.value : '_')).join()}`;
    const known = this.helpers.get(key);
    if (known) return { func: known, passed };
    const values = access.values.map((value) => new Parameter(value.type, 'value'));
    const func = new Func(words.join('_'), [...parameters, ...values], resultTypes(access));
    const builder = new Builder(func.body);
    func.span = builder.span = caller.span;
    builder.return(this.#expand(builder, inner, { ...access, values }));
    this.helpers.set(key, func);
    return { func, passed };
  }

  /** Gives the result, if the access has one. */
  #expand(builder: Builder, indices: readonly Value[], access: Access): Value[] {
    const single = this.#single(indices, access)?.(builder);
    if (single) return access.type === voidType ? [] : [single];
    const location = this.#locate(indices);
    if (location.kind === 'choice') return this.#choose(builder, indices, access, location);
    const { type } = indices.reduce(step, this.#authors);
    const isSpread = location.kind === 'parts' && this.#view.shape !== 'words';
    const loops = type.kind === 'array' && partCount(type) > MOST_UNROLLED && !isSpread;
    return loops ? this.#loop(builder, indices, access, type) : this.#unroll(builder, indices, access, type);
  }

  #unroll(builder: Builder, indices: readonly Value[], { op, values }: Access, type: Type): Value[] {
    const parts = Array.from({ length: partCount(type) }, (_, index) => {
      const part = op === 'load' ? load(partType(type, index)) : store(builder.extract(values[0], index));
      return this.#expand(builder, [...indices, constant(u32, index)], part);
    });
    return op === 'load' ? [builder.emit('construct', type, parts.flat())] : [];
  }

  #loop(builder: Builder, indices: readonly Value[], { op, values }: Access, type: Type): Value[] {
    const eachElement = (visit: (index: Value) => void) =>
      builder.count(0, partCount(type), 1, (index) => visit(Object.assign(index, { name: 'index' })));
    if (op === 'store') {
      eachElement((index) => this.#expand(builder, [...indices, index], store(builder.extract(values[0], index))));
      return [];
    }
    const elements = builder.emit('variable', pointer('function', naturalLayout(type)), []);
    Object.assign(elements, { name: 'elements' });
    eachElement((index) => {
      const [element] = this.#expand(builder, [...indices, index], load(partType(type, 0)));
      builder.perform('store', [builder.access(elements, index), element]);
    });
    return [builder.emit('load', type, [elements])];
  }

  #choose(builder: Builder, indices: readonly Value[], access: Access, { position, count }: Choice): Value[] {
    const whole = indices.slice(0, position);
    const { type } = whole.reduce(step, this.#authors);
    if (access.op === 'load' && type.kind !== 'array') {
      const [value] = this.#expand(builder, whole, load(type));
      return [indices.slice(position).reduce((outer, index) => builder.extract(outer, index), value)];
    }
    const selector = indices[position];
    const choices = Array.from({ length: count }, (_, index) => constant(scalarOf(selector.type), index));
    const cases = choices.map(({ bits }) => ({ values: [bits], isDefault: false }));
    const fills = choices.map((choice) => () => this.#expand(builder, indices.with(position, choice), access));
    const types = resultTypes(access);
    const outOfRange = () => types.map(zero);
    return builder.switch(selector, types, [...cases, { values: [], isDefault: true }], [...fills, outOfRange]);
  }
}

type Choice = Extract<Location, { kind: 'choice' }>;
