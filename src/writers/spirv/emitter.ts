/** What the writers of single instructions work with. */
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';
import type { Assembly } from './assembly.ts';
import { Section } from './assembly.ts';
import type { Constants } from './constants.ts';
import type { Globals, Place } from './globals.ts';
import type { Types } from './types.ts';

/** Gives the id of the result, the place that a pointer or a handle stands for, or nothing. */
export type Writer<Written extends Operation = Operation> = (
  emitter: Emitter,
  operation: Written,
) => number | Place | void;
export type Writers = { readonly [Name in OpName]?: Writer<OperationOf<Name>> };

export const NO_CONTROL = 0;

export class Emitter {
  readonly globals: Globals;
  readonly assembly: Assembly;
  readonly types: Types;
  readonly constants: Constants;
  /** A function's variables, which must open its first block. */
  readonly variables = new Section();
  readonly code = new Section();
  /** The block that is being written. */
  label = 0;
  /** Arrays and matrices take a computed index only in memory, so those that get one are stored as they are made. */
  protected readonly indexed = new Set<Value>();
  readonly #copies = new Map<Value, Place>();
  readonly #results = new Map<Value, number | Place>();

  constructor(globals: Globals) {
    this.globals = globals;
    this.assembly = globals.assembly;
    this.types = globals.types;
    this.constants = globals.constants;
  }

  define(value: Value, result: number | Place): void {
    this.#results.set(value, result);
    if (typeof result !== 'number' || !this.indexed.has(value)) return;
    const copy = this.newVariable(value.type);
    this.#copies.set(value, copy);
    this.store(copy, value.type, result);
  }

  /** For one of `indexed`. A constant's copy is made when it is first asked for. */
  copyOf(value: Value): Place {
    let copy = this.#copies.get(value);
    if (!copy) this.#copies.set(value, (copy = this.newVariable(value.type, this.id(value))));
    return copy;
  }

  id(value: Value): number {
    if (value.kind === 'constant' || value.kind === 'composite' || value.kind === 'override')
      return this.constants.of(value);
    return this.#results.get(value) as number;
  }

  ids(values: readonly Value[]): number[] {
    return values.map((value) => this.id(value));
  }

  place(value: Value): Place {
    return (value.kind === 'variable' ? this.globals.variables : this.#results).get(value) as Place;
  }

  emit(op: string, type: Type | number, operands: readonly number[]): number {
    const typeId = typeof type === 'number' ? type : this.types.of(type);
    const id = this.assembly.newId();
    this.code.addResult(op, typeId, id, operands);
    return id;
  }

  /** An instruction of `GLSL.std.450`. */
  extended(name: string, type: Type | number, operands: readonly number[]): number {
    return this.emit('ExtInst', type, [this.assembly.extendedSet, numberOf('Glsl', name), ...operands]);
  }

  /** An integer with the other sign. */
  changeSign(type: Type, id: number): number {
    return this.emit('Bitcast', type, [id]);
  }

  begin(label: number): void {
    this.code.add('Label', [label]);
    this.label = label;
  }

  newVariable(type: Type, initializer?: number): Place {
    const pointer = this.types.pointer('Function', this.types.of(type));
    const base = this.assembly.newId();
    const storage = numberOf('StorageClass', 'Function');
    this.variables.addResult('Variable', pointer, base, initializer ? [storage, initializer] : [storage]);
    return { storage: 'Function', base, indices: [] };
  }

  pointerTo({ storage, base, indices }: Place, target: Type | number): number {
    if (indices.length === 0) return base;
    const type = this.types.pointer(storage, typeof target === 'number' ? target : this.types.of(target));
    return this.emit('AccessChain', type, [base, ...indices]);
  }

  load(place: Place, type: Type | number): number {
    return this.emit('Load', type, [this.pointerTo(place, type)]);
  }

  store(place: Place, type: Type, value: number): void {
    this.code.add('Store', [this.pointerTo(place, type), value]);
  }
}

export function within({ storage, base, indices, block, handle }: Place, index: number): Place {
  return { storage, base, indices: [...indices, index], block, handle };
}
