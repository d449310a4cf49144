/** Instructions that build composites, take them apart and choose between them. */
import { naturalLayout } from '../../../ir/layout.ts';
import type { Value } from '../../../ir/nodes.ts';
import { ANY, BOOL, isOf } from '../../../ir/ops/definition.ts';
import type { ScalarType, Type, VectorType } from '../../../ir/types.ts';
import { bool, partCount, partType, pointer, sameType, scalarOf, typeName, u32, vector } from '../../../ir/types.ts';
import { zero } from '../../../ir/values.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';

/** A longer array is changed in memory, so that code does not grow with its length. */
const MOST_REBUILT_ELEMENTS = 16;
const UNDEFINED_COMPONENT = 0xffffffff;

const hasParts = (type: Type) => type.kind === 'struct' || 'element' in type;
const isLong = (type: Type) => type.kind === 'array' && partCount(type) > MOST_REBUILT_ELEMENTS;

export const ofLength = (scalar: ScalarType, length: number): Type => (length === 1 ? scalar : vector(scalar, length));

/** A vector of these scalars, or the only one. */
export function join(emitter: Emitter, parts: Value[]): Value {
  return parts.length === 1
    ? parts[0]
    : emitter.emit('construct', vector(scalarOf(parts[0].type), parts.length), parts);
}

export function split(emitter: Emitter, value: Value): Value[] {
  return value.type.kind === 'vector' ? emitter.partsOf(value) : [value];
}

export function temporary(emitter: Emitter, type: Type, initial?: Value): Value {
  return emitter.emit('variable', pointer('function', naturalLayout(type)), initial ? [initial] : []);
}

function checkPart(emitter: Emitter, { type }: Value, index: number): void {
  if (!hasParts(type) || index >= partCount(type)) emitter.fail(`${typeName(type)} has no part ${index}`);
}

function vectorAt(emitter: Emitter, index: number): Value & { type: VectorType } {
  const value = emitter.value(index);
  if (value.type.kind !== 'vector') emitter.fail(`${typeName(value.type)} is not a vector`);
  return value as Value & { type: VectorType };
}

function insert(emitter: Emitter, whole: Value, path: readonly number[], part: Value): Value {
  if (path.length === 0) return part;
  const [index, ...rest] = path;
  checkPart(emitter, whole, index);
  const changed = rest.length > 0 ? insert(emitter, emitter.extract(whole, index), rest, part) : part;
  if (!isLong(whole.type)) return emitter.emit('construct', whole.type, emitter.partsOf(whole).with(index, changed));
  const copy = temporary(emitter, whole.type, whole);
  emitter.perform('store', [emitter.access(copy, index), changed]);
  return emitter.emit('load', whole.type, [copy]);
}

/** The same value in a type of the same shape. Types that differ only in layout are already one. */
function copyLogical(emitter: Emitter, value: Value, type: Type): Value {
  if (sameType(value.type, type)) return value;
  const isAggregate = type.kind === 'struct' || type.kind === 'array';
  if (!isAggregate || value.type.kind !== type.kind || partCount(value.type) !== partCount(type))
    emitter.fail(`${typeName(value.type)} and ${typeName(type)} do not have the same shape`);
  if (!isLong(type)) {
    const parts = emitter.partsOf(value).map((part, index) => copyLogical(emitter, part, partType(type, index)));
    return emitter.emit('construct', type, parts);
  }
  const copy = temporary(emitter, type);
  emitter.count(0, partCount(type), 1, (index) => {
    const element = copyLogical(emitter, emitter.extract(value, index), partType(type, 0));
    emitter.perform('store', [emitter.access(copy, index), element]);
  });
  return emitter.emit('load', type, [copy]);
}

const construct: ValueReader = (emitter, type) => {
  const parts = emitter.values();
  if (type.kind !== 'vector') return emitter.emit('construct', type, parts);
  const components = parts.flatMap((part) => split(emitter, part));
  return emitter.emit('construct', type, components);
};

export const extract: ValueReader = (emitter) =>
  emitter.wordsFrom(1).reduce((whole, index) => {
    checkPart(emitter, whole, index);
    return emitter.extract(whole, index);
  }, emitter.value(0));

export const extractDynamic: ValueReader = (emitter) => emitter.extract(vectorAt(emitter, 0), emitter.index(1));

const shuffle: ValueReader = (emitter, type) => {
  const [first, second] = [vectorAt(emitter, 0), vectorAt(emitter, 1)];
  const chosen = emitter.wordsFrom(2);
  const { count, element } = first.type;
  if (chosen.every((index) => index < count)) return emitter.emit('shuffle', type, [first], chosen);
  const components = chosen.map((index) => {
    if (index === UNDEFINED_COMPONENT) return zero(element);
    if (index < count) return emitter.extract(first, index);
    checkPart(emitter, second, index - count);
    return emitter.extract(second, index - count);
  });
  return emitter.emit('construct', type, components);
};

const insertDynamic: ValueReader = (emitter, type) => {
  const [component, index] = [emitter.value(1, ANY), emitter.bitcast(emitter.index(2), u32)];
  const components = emitter.partsOf(vectorAt(emitter, 0));
  const choose = (old: Value, at: number) => emitter.select(emitter.compare('eq', index, at), component, old);
  return emitter.emit('construct', type, components.map(choose));
};

const select: ValueReader = (emitter, type) => {
  const [ifTrue, ifFalse] = [emitter.typed(1, type), emitter.typed(2, type)];
  if (isOf(type, ANY)) return emitter.select(emitter.value(0, BOOL), ifTrue, ifFalse);
  const [chosen] = emitter.if(
    emitter.typed(0, bool),
    [type],
    () => [ifTrue],
    () => [ifFalse],
  );
  return chosen;
};

export const compositeReaders = (): ValueReaders => ({
  Undef: (emitter, type) =>
    type.kind === 'handle' ? emitter.fail('an image or a sampler cannot be undefined') : zero(type),
  CompositeConstruct: construct,
  CompositeExtract: extract,
  CompositeInsert: (emitter) => insert(emitter, emitter.value(1), emitter.wordsFrom(2), emitter.value(0)),
  CopyLogical: (emitter, type) => copyLogical(emitter, emitter.value(0), type),
  VectorShuffle: shuffle,
  VectorExtractDynamic: extractDynamic,
  VectorInsertDynamic: insertDynamic,
  Select: select,
});
