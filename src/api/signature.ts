/** Matches what a caller gives by name to a function's parameters and bindings. */
import { HeddleError } from '../base/diagnostics.ts';
import type { MappedFunction } from '../compiler/map-function.ts';
import type { Type } from '../ir/types.ts';
import { bool, partCount, typeName } from '../ir/types.ts';
import type { Literal, Variable } from '../ir/values.ts';
import type { PlainValue } from '../values/index.ts';
import { checkRecord } from './arguments.ts';
import type { Bound } from './bindings.ts';
import { Binder, bindValue, isPackedOutput } from './bindings.ts';

interface Named {
  readonly name: string;
}

/** A parameter may be called `constructor` or `__proto__`, which every object inherits. */
export function ownValue(record: object, name: string): unknown {
  return name in Object.prototype && !Object.hasOwn(record, name)
    ? undefined
    : (record as Record<string, unknown>)[name];
}

export function checkNames(
  given: unknown,
  known: readonly Named[],
  owner: string,
  noun: string,
): asserts given is object {
  for (const key of Object.keys(given as object)) {
    if (known.some(({ name }) => name === key)) continue;
    const names = known.map(({ name }) => name).join(', ') || 'none';
    throw new HeddleError('invalid-argument', `${owner} has no ${noun} '${key}'; it has ${names}`);
  }
}

/** Whether the caller gets the function's result itself, and not an object of outputs. */
export function givesResultAlone({ outputs }: MappedFunction): boolean {
  return outputs.length === 1 && outputs[0].name === 'result' && outputs[0].holder?.kind !== 'parameter';
}

export class Signature {
  readonly #mapped: MappedFunction;
  readonly #label: string;
  readonly #parameters: readonly Named[];
  readonly #fallbacks: readonly (PlainValue | undefined)[];
  readonly #binder: Binder;
  /** In the order of {@link bind}'s result. */
  readonly #shared: readonly Variable[];

  constructor(mapped: MappedFunction) {
    this.#mapped = mapped;
    this.#label = `'${mapped.func.name}'`;
    this.#parameters = [...mapped.inputs, ...mapped.buffers.values()];
    this.#fallbacks = mapped.inputs.map(({ fallback }) => fallback && plainValueOf(fallback));
    this.#binder = new Binder(mapped.context);
    this.#shared = [...mapped.buffers.values(), ...mapped.context.bindings];
  }

  /** By port. */
  read(inputs: unknown): unknown[] {
    checkRecord(inputs, 'the inputs');
    checkNames(inputs, this.#parameters, this.#label, 'parameter');
    return this.#mapped.inputs.map(({ name, type }, port) => {
      const value = ownValue(inputs, name);
      return value === undefined ? (this.#fallbacks[port] ?? this.#missing(name, type)) : value;
    });
  }

  /** What all elements share: the function's own buffers, then the module's bindings. */
  bind(inputs: object, bindings: unknown): Bound[] {
    if (bindings === undefined && this.#shared.length === 0) return [];
    const { buffers, written } = this.#mapped;
    const values: Bound[] = [];
    for (const variable of buffers.values())
      values.push(bindValue(variable, ownValue(inputs, variable.name) ?? this.#missing(variable.name, variable.type)));
    values.push(...this.#binder.bind(bindings === undefined ? {} : bindings));
    const lost = this.#shared.find(
      (variable, slot) => isPackedOutput(values[slot]) && (slot < buffers.size || written.has(variable)),
    );
    if (lost)
      throw new HeddleError('invalid-binding', `${this.#label} writes '${lost.name}', so that must be a typed array`);
    return values;
  }

  #missing(name: string, type: Type): never {
    throw new HeddleError('invalid-argument', `${this.#label} needs a value for '${name}', of type ${typeName(type)}`);
  }
}

function plainValueOf(literal: Literal): PlainValue {
  const { type } = literal;
  if (literal.kind === 'constant') {
    if (type === bool) return literal.value !== 0;
    return literal.type.family === 'float' ? literal.value : literal.bits;
  }
  const parts = Array.from({ length: partCount(type) }, (_, index) => plainValueOf(literal.part(index)));
  return type.kind === 'struct'
    ? Object.fromEntries(type.members.map(({ name }, index) => [name, parts[index]]))
    : parts;
}
