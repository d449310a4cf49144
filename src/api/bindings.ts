/** From the object that a caller passes to `run`, to bytes for each of a pipeline's bindings. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Layout } from '../ir/layout.ts';
import type { Handle, HandleType, PointerType } from '../ir/types.ts';
import { handleCount, typeName } from '../ir/types.ts';
import type { Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import type { HandleResource, Resource } from '../runtime/index.ts';
import { checkArrayKind, packValue } from '../values/index.ts';
import { checkRecord } from './arguments.ts';
import type { Use } from './ordering.ts';
import { readSampler } from './samplers.ts';
import { holdTexels, isCombined, isWritable, readShape, textureFields, viewOver } from './textures.ts';
import { asView, holdView } from './views.ts';

/**
 * A typed array, a `DataView` or a buffer is a buffer's bytes, and anything else is packed by the shader's layout. A
 * texture takes a `TextureData`, and a sampler a `SamplerDescriptor`.
 */
export type BindingValue = ArrayBufferView | ArrayBufferLike | number | bigint | boolean | readonly unknown[] | object;

/** Keyed by variable name, by a GLSL block's name or by `'group:binding'`. */
export type Bindings = Readonly<Record<string, BindingValue | undefined>>;

export interface HeldBytes extends Use {
  readonly bytes: Uint8Array;
}

export interface BoundValue extends HeldBytes {
  readonly name: string;
  readonly layout: Layout;
  readonly packed: boolean;
}

/** A texture, a sampler, or an array of them. */
export interface BoundHandle {
  readonly resource: Resource;
  readonly texels: readonly HeldBytes[];
}

export type Bound = BoundValue | BoundHandle;

export const resourceOf = (bound: Bound): Resource => ('resource' in bound ? bound.resource : bound.bytes);

/** It is a copy of what the caller gave, and the kernel may change it. */
export const isPackedOutput = (bound: Bound): bound is BoundValue => 'packed' in bound && bound.packed && bound.writes;

/** The caller's own arrays among what is bound. */
export function arraysOf(bound: readonly Bound[]): HeldBytes[] {
  return bound.flatMap((each) => ('resource' in each ? each.texels : each.packed ? [] : each));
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
function firstAliases(bindings: readonly Variable[]): number[] {
  const firsts = new Map<string | undefined, number>();
  return bindings.map((variable, slot) => {
    if (variable.type.kind === 'handle') return slot;
    const key = pointKeyOf(variable);
    if (!firsts.has(key)) firsts.set(key, slot);
    return firsts.get(key) as number;
  });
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
    this.#firsts = firstAliases(bindings);
    for (const key of module.variables.flatMap(keysOf)) this.#slots.set(key, undefined);
    for (const [slot, variable] of bindings.entries()) for (const key of keysOf(variable)) this.#slots.set(key, slot);
    // A variable's own name comes before another's block name.
    for (const [slot, { name }] of bindings.entries()) this.#slots.set(name, slot);
  }

  /** By slot. */
  bind(given: unknown): Bound[] {
    checkRecord(given, 'the bindings');
    const { bindings } = this.#pipeline;
    const keys: (string | undefined)[] = [];
    const values: (Bound | undefined)[] = [];
    for (const key of Object.keys(given)) {
      if (!this.#slots.has(key)) throw this.#unknown(key);
      const slot = this.#slots.get(key);
      if (slot === undefined || given[key] === undefined) continue;
      const first = this.#firsts[slot];
      if (keys[first] !== undefined)
        throw new HeddleError('invalid-binding', `'${keys[first]}' and '${key}' are the same binding; give it once`);
      keys[first] = key;
      values[first] = bindVariable(bindings[slot], given[key]);
    }
    return bindings.map((variable, slot) => {
      const value = values[this.#firsts[slot]];
      if (!value) throw this.#missing(variable);
      return variable.writable && 'writes' in value && !value.writes ? { ...value, writes: true } : value;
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

export function bindVariable(variable: Variable, value: unknown): Bound {
  const { name, type } = variable;
  return type.kind === 'handle' ? bindHandles(name, type, value) : bindValue(variable, value);
}

function bindHandles(name: string, type: HandleType, value: unknown): BoundHandle {
  if (!type.lengths) return bindHandle(name, type.handle, value);
  const given: unknown[] = Array.isArray(value) ? value.flat(type.lengths.length - 1) : [];
  if (given.length !== handleCount(type))
    throw new HeddleError('invalid-binding', `'${name}' is an ${typeName(type)}, and needs an array of as many`);
  const elements = Array.from(given, (element, index) => bindHandle(`${name}[${index}]`, type.handle, element));
  return { resource: elements.map(({ resource }) => resource), texels: elements.flatMap(({ texels }) => texels) };
}

function bindHandle(name: string, handle: Handle, value: unknown): BoundHandle & { resource: HandleResource } {
  if (handle.kind === 'sampler') return { resource: readSampler(name, value, handle.comparison), texels: [] };
  const fields = textureFields(name, handle, value);
  const shape = readShape(handle, fields);
  const held = holdTexels(name, shape, fields);
  const view = viewOver(held.bytes, shape);
  const sampler = isCombined(handle) && readSampler(name, fields.value('sampler') ?? {}, false);
  return { resource: sampler ? { view, sampler } : view, texels: [{ ...held, writes: isWritable(handle) }] };
}

/** For a buffer. */
export function bindValue({ name, type, writable }: Variable, value: unknown): BoundValue {
  const { layout } = type as PointerType;
  const view = asView(name, value);
  if (!view) {
    const bytes = packValue(layout, value, name);
    return { name, layout, bytes, packed: true, store: bytes, writes: writable };
  }
  checkArrayKind(layout, view, name);
  return { name, layout, ...holdView(name, view), packed: false, writes: writable };
}
