/** From the object that a caller passes to `run`, to bytes for each of a pipeline's bindings. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Layout } from '../ir/layout.ts';
import { typeName } from '../ir/types.ts';
import type { Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import { heap } from '../runtime/index.ts';
import { checkArrayKind, packValue } from '../values/index.ts';
import { allocationOf } from './alloc.ts';
import { checkRecord, kindOf } from './arguments.ts';
import type { Use } from './ordering.ts';

/** A typed array, a `DataView` or a buffer is the binding's bytes. Anything else is packed by the shader's layout. */
export type BindingValue = ArrayBufferView | ArrayBufferLike | number | bigint | boolean | readonly unknown[] | object;

/** Keyed by variable name, by a GLSL block's name or by `'group:binding'`. */
export type Bindings = Readonly<Record<string, BindingValue | undefined>>;

export interface BoundValue extends Use {
  readonly name: string;
  readonly layout: Layout;
  readonly bytes: Uint8Array;
  readonly packed: boolean;
}

/** `group:binding`, and for one of an array of buffers `group:binding[element]`. Push constants have none. */
function pointKeyOf({ bindingPoint }: Variable): string | undefined {
  if (!bindingPoint || bindingPoint === PUSH_CONSTANTS) return undefined;
  const { group, binding, element } = bindingPoint;
  return `${group}:${binding}${element === undefined ? '' : `[${element}]`}`;
}

/** What a caller may call a binding. */
export function keysOf(variable: Variable): string[] {
  if (!variable.bindingPoint) return [];
  return [variable.name, pointKeyOf(variable), variable.blockName].filter((key) => key !== undefined);
}

/** SPIR-V lets one entry point see a buffer through several variables. They are one binding, given once. */
function firstAlias(bindings: readonly Variable[], variable: Variable): number {
  return bindings.findIndex((other) => pointKeyOf(other) === pointKeyOf(variable));
}

export class Binder {
  readonly #pipeline: Pipeline;
  /** A binding that only other entry points use has no slot, so one object can serve all of a shader's kernels. */
  readonly #slots = new Map<string, number | undefined>();
  /** For each slot, the first with the same buffer. */
  readonly #firsts: readonly number[];

  constructor(pipeline: Pipeline) {
    const { module, bindings } = pipeline;
    this.#pipeline = pipeline;
    this.#firsts = bindings.map((variable) => firstAlias(bindings, variable));
    for (const key of module.variables.flatMap(keysOf)) this.#slots.set(key, undefined);
    for (const [slot, variable] of bindings.entries()) for (const key of keysOf(variable)) this.#slots.set(key, slot);
    // A variable's own name comes before another's block name.
    for (const [slot, { name }] of bindings.entries()) this.#slots.set(name, slot);
  }

  /** By slot. */
  bind(given: unknown): BoundValue[] {
    checkRecord(given, 'the bindings');
    const { bindings } = this.#pipeline;
    const keys: (string | undefined)[] = [];
    const values: (BoundValue | undefined)[] = [];
    for (const key of Object.keys(given)) {
      if (!this.#slots.has(key)) throw this.#unknown(key);
      const slot = this.#slots.get(key);
      if (slot === undefined || given[key] === undefined) continue;
      const first = this.#firsts[slot];
      if (keys[first] !== undefined)
        throw new HeddleError('invalid-binding', `'${keys[first]}' and '${key}' are the same binding; give it once`);
      keys[first] = key;
      values[first] = bindValue(bindings[slot], given[key]);
    }
    return bindings.map((variable, slot) => {
      const value = values[this.#firsts[slot]];
      if (!value) throw this.#missing(variable);
      return variable.writable && !value.writes ? { ...value, writes: true } : value;
    });
  }

  #unknown(key: string): HeddleError {
    const variables = this.#pipeline.module.variables.filter((variable) => variable.bindingPoint);
    const known = variables.map(label).join(', ') || 'none';
    return new HeddleError('invalid-binding', `the shader has no binding '${key}'; it has ${known}`);
  }

  #missing(variable: Variable): HeddleError {
    const type = typeName(variable.type.kind === 'pointer' ? variable.type.layout.type : variable.type);
    const user = this.#pipeline.entryPoint.name;
    return new HeddleError(
      'invalid-binding',
      `the binding ${label(variable)}, of type ${type}, is missing; '${user}' uses it`,
    );
  }
}

function label(variable: Variable): string {
  return `'${variable.name}' (${pointKeyOf(variable) ?? 'push constants'})`;
}

export function bindValue({ name, type, writable }: Variable, value: unknown): BoundValue {
  if (type.kind !== 'pointer')
    throw new HeddleError('unsupported', `'${name}' is a ${typeName(type)}, and only buffers can be bound`);
  const { layout } = type;
  const view = asView(name, value);
  if (!view) {
    const bytes = packValue(layout, value, name);
    return { name, layout, bytes, packed: true, store: bytes, writes: writable };
  }
  checkArrayKind(layout, view, name);
  return { name, layout, ...holdView(name, view), packed: false, writes: writable };
}

/** The view's bytes and what holds them, if they are still there. */
export function holdView(name: string, view: ArrayBufferView): { bytes: Uint8Array; store: object } {
  const store = heap.owns(view.buffer) ? allocationOf(view) : view.buffer;
  if (!store)
    throw new HeddleError(
      'invalid-binding',
      `the array for '${name}' has been freed, or reaches outside its allocation`,
    );
  const bytes = attached(name, () => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  return { bytes, store };
}

function asView(name: string, value: unknown): ArrayBufferView | undefined {
  if (ArrayBuffer.isView(value)) return value;
  if (typeof value !== 'object' || !kindOf(value).endsWith('ArrayBuffer')) return undefined;
  return attached(name, () => new Uint8Array(value as ArrayBufferLike));
}

/** Making a view is the one portable test of whether a buffer is detached. */
function attached(name: string, makeView: () => Uint8Array): Uint8Array {
  try {
    return makeView();
  } catch (cause) {
    throw new HeddleError('invalid-binding', `the array for '${name}' is detached`, { cause });
  }
}
