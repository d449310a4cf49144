/**
 * Turns into `array<u32>` each storage buffer that no target could declare: one whose members overlap, or that holds a
 * `bool`. Only the `gpu` back end makes those. Bounds must have been checked already, since the lengths are lost.
 */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout, partLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { PointerType, ScalarType } from '../../ir/types.ts';
import { array, bool, f16, f32, i32, pointer, scalarOf, u32, vector } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { replaceBuffers } from './buffers/replace.ts';
import { SAME } from './buffers/shapes.ts';
import { deriveVariable, FunctionCopier, ModuleCopier } from './module-copier.ts';

const WORD_TYPES = [u32, i32, f32, bool];
const HALVES = vector(f16, 2);

export function needsWords({ type }: Variable): boolean {
  return (
    type.kind === 'pointer' && (type.space === 'storage' || type.space === 'uniform') && isUndeclarable(type.layout)
  );
}

function isUndeclarable(layout: Layout): boolean {
  if (layout.kind !== 'struct') return layout.kind === 'scalar' ? layout.type === bool : isUndeclarable(layout.element);
  const members = layout.members.toSorted((a, b) => a.offset - b.offset);
  return members.some(
    ({ offset, layout: part }, index) =>
      isUndeclarable(part) || offset + part.size > (members.at(index + 1)?.offset ?? Infinity),
  );
}

export function addressByWords(module: Module): Module {
  const inScalars = replaceBuffers(module, (variable, layout) => {
    const isSplit = needsWords(variable);
    return { layout, shape: SAME, splits: (part) => isSplit && part.kind !== 'scalar' };
  });
  return new WordBuffers().copy(inScalars);
}

class WordBuffers extends ModuleCopier {
  readonly replaced: Variable[] = [];

  protected override copyVariable(old: Variable): Variable {
    if (!needsWords(old)) return old;
    this.replaced.push(old);
    return deriveVariable(old, { type: pointer('storage', naturalLayout(array(u32, undefined))) });
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new WordAccesses(builder, this);
  }
}

interface Place {
  readonly buffer: Variable;
  /** In bytes. */
  readonly offset: Value;
}

class WordAccesses extends FunctionCopier {
  readonly #places = new Map<Value, Place>();

  constructor(builder: Builder, modules: WordBuffers) {
    super(builder, modules);
    for (const buffer of modules.replaced) this.#places.set(buffer, { buffer, offset: constant(u32, 0) });
  }

  protected override copyOperation(operation: Operation): Value {
    const place = this.#places.get(operation.operands[0]);
    if (!place) return super.copyOperation(operation);
    const { layout } = operation.operands[0].type as PointerType;
    const [value] = this.valuesOf(operation.operands.slice(1));
    if (operation.op === 'access') {
      this.#places.set(operation, { ...place, offset: this.#advance(place.offset, layout, value) });
      return this.value(place.buffer);
    }
    if (operation.op === 'arrayLength') return this.#length(place, layout);
    const type = scalarOf(layout.type);
    if (type !== f16 && !WORD_TYPES.includes(type)) throw this.#refusal(`a ${type.name}`);
    const word = this.builder.access(this.value(place.buffer), this.builder.shr(place.offset, 2));
    if (isOp(operation, 'atomic')) return this.#atomic(operation, word, type);
    if (operation.op === 'load') return this.#load(word, place.offset, type);
    if (type === f16) this.#storeHalf(word, place.offset, value);
    else this.builder.perform('store', [word, this.#toWord(value)]);
    return value;
  }

  #advance(offset: Value, layout: Layout, index: Value): Value {
    const { builder } = this;
    if (index.kind !== 'constant')
      return builder.add(offset, builder.mul(builder.convert(index, u32), partLayout(layout, 1).offset));
    const step = partLayout(layout, index.value).offset;
    return offset.kind === 'constant' ? constant(u32, offset.value + step) : builder.add(offset, step);
  }

  #length({ buffer, offset }: Place, layout: Layout): Value {
    const { builder } = this;
    const bytes = builder.mul(builder.emit('arrayLength', u32, [this.value(buffer)]), 4);
    return builder.div(builder.sub(bytes, offset), partLayout(layout, 1).offset);
  }

  #toWord(value: Value): Value {
    return value.type === bool ? this.builder.select(value, constant(u32, 1), 0) : this.builder.bitcast(value, u32);
  }

  #load(word: Value, offset: Value, type: ScalarType): Value {
    const { builder } = this;
    const bits = builder.emit('load', u32, [word]);
    if (type === f16)
      return builder.extract(builder.emit('repack', HALVES, [bits]), builder.and(builder.shr(offset, 1), 1));
    return type === bool ? builder.compare('ne', bits, 0) : builder.bitcast(bits, type);
  }

  /** Another invocation may be writing the other half. */
  #storeHalf(word: Value, offset: Value, value: Value): void {
    const { builder } = this;
    const mask = builder.shl(constant(u32, 0xffff), builder.mul(builder.and(offset, 2), 8));
    const bits = builder.emit('repack', u32, [builder.splat(value, 2)]);
    builder.emit('atomic', u32, [word, builder.not(mask)], 'and');
    builder.emit('atomic', u32, [word, builder.and(bits, mask)], 'or');
  }

  #atomic({ attribute, operands, type: result }: OperationOf<'atomic'>, word: Value, type: ScalarType): Value {
    const { builder } = this;
    if (type !== u32 && (type !== i32 || attribute === 'min' || attribute === 'max'))
      throw this.#refusal(`an atomic ${attribute} of ${type.name}`);
    const values = this.valuesOf(operands.slice(1)).map((value) => this.#toWord(value));
    if (result.kind === 'void') return builder.emit('atomic', result, [word, ...values], attribute);
    return builder.bitcast(builder.emit('atomic', u32, [word, ...values], attribute), type);
  }

  #refusal(what: string): Error {
    return errorAt('unsupported', `on the 'gpu' back end, arrays that overlap cannot have ${what}`, this.builder.span);
  }
}
