/**
 * A buffer as plain words, which every target lays out alike and which can hold any bytes. Storage is an array of
 * `u32`, and a uniform an array of rows of four.
 */
import { errorAt } from '../../../base/diagnostics.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Layout } from '../../../ir/layout.ts';
import { naturalLayout, partLayout, runtimeArrayOf } from '../../../ir/layout.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { ScalarType } from '../../../ir/types.ts';
import { array, bool, f16, scalarOf, u32, unsignedOfSize, vector, voidType } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { isContiguous, ROW_SIZE } from '../layout-rules.ts';
import { isIn } from '../pointers.ts';
import type { RuntimeArray } from './lengths.ts';
import { lengthFromBytes } from './lengths.ts';

const ROW = vector(u32, 4);

/** In bytes: a constant, and the sum of some indices times their strides. */
interface Address {
  readonly fixed: number;
  readonly steps: readonly { readonly index: Value; readonly stride: number }[];
}

export function wordsFor(layout: Layout, space: 'uniform' | 'storage'): Layout {
  const [unit, size] = space === 'uniform' ? [ROW, ROW_SIZE] : [u32, 4];
  return naturalLayout(array(unit, runtimeArrayOf(layout) ? undefined : Math.max(1, Math.ceil(layout.size / size))));
}

/** The length of the runtime array that ends the author's layout. */
export function lengthInWords(builder: Builder, words: Value, array: RuntimeArray): Value {
  return lengthFromBytes(builder, builder.mul(builder.emit('arrayLength', u32, [words]), 4), array);
}

function addressOf(root: Layout, indices: readonly Value[]): Address & { layout: Layout } {
  let [layout, fixed] = [root, 0];
  const steps = [];
  for (const index of indices) {
    const part = partLayout(layout, index.kind === 'constant' ? index.value : 1);
    if (index.kind === 'constant') fixed += part.offset;
    else steps.push({ index, stride: part.offset });
    layout = part.layout;
  }
  return { layout, fixed, steps };
}

const isInFixedColumn = ({ steps }: Address) => steps.every(({ stride }) => stride % ROW_SIZE === 0);

/** The address in units that divide every stride, rounded down. */
function inUnits(builder: Builder, { fixed, steps }: Address, unit: number): Value {
  const start = Math.floor(fixed / unit);
  const terms = steps.map(({ index, stride }) => {
    const unsigned = builder.convert(index, u32);
    return stride === unit ? unsigned : builder.mul(unsigned, stride / unit);
  });
  if (start !== 0 || terms.length === 0) terms.push(constant(u32, start));
  return terms.reduce((sum, term) => builder.add(sum, term));
}

/** Which part of `part` bytes holds the address, within its whole of `whole` bytes. */
function placeWithin(builder: Builder, address: Address, part: number, whole: number): Value {
  if (address.steps.every(({ stride }) => stride % whole === 0))
    return constant(u32, Math.floor((address.fixed % whole) / part));
  return builder.and(divided(builder, address, part), whole / part - 1);
}

function divided(builder: Builder, address: Address, size: number): Value {
  const unit = address.steps.reduce((least, { stride }) => Math.min(least, stride & -stride), size);
  const units = inUnits(builder, address, unit);
  return unit === size ? units : builder.shr(units, Math.log2(size / unit));
}

const hasRows = (words: Value) => isIn(words, 'uniform');

function wordAt(builder: Builder, words: Value, address: Address): Value {
  if (!hasRows(words)) return builder.access(words, divided(builder, address, 4));
  const row = builder.access(words, divided(builder, address, ROW_SIZE));
  return builder.access(row, placeWithin(builder, address, 4, ROW_SIZE));
}

const readWord = (builder: Builder, words: Value, address: Address) =>
  builder.emit('load', u32, [wordAt(builder, words, address)]);

function writeScalar(builder: Builder, words: Value, address: Address, value: Value): Value {
  const type = scalarOf(value.type);
  const write = (word: Value, fixed: number) =>
    builder.emit('store', voidType, [wordAt(builder, words, { ...address, fixed }), word]);
  if (type.bits === 32)
    return write(type === bool ? builder.convert(value, u32) : builder.bitcast(value, u32), address.fixed);
  // Changing a part of a word would race with the invocations that write the rest of it.
  if (type.bits < 32)
    throw errorAt('unsupported', `${type.name} cannot be stored in a buffer of this layout`, builder.span);
  const pair = builder.emit('repack', vector(u32, 2), [value]);
  write(builder.extract(pair, 0), address.fixed);
  return write(builder.extract(pair, 1), address.fixed + 4);
}

function readScalar(builder: Builder, words: Value, address: Address, type: ScalarType): Value {
  const word = readWord(builder, words, address);
  if (type === bool) return builder.compare('ne', word, 0);
  if (type.bits === 32) return builder.bitcast(word, type);
  if (type.bits === 64) {
    const high = readWord(builder, words, { ...address, fixed: address.fixed + 4 });
    return builder.emit('repack', type, [builder.emit('construct', vector(u32, 2), [word, high])]);
  }
  const place = placeWithin(builder, address, type.bits / 8, 4);
  // A target that has `f16` need not have 16-bit integers.
  if (type === f16) return builder.extract(builder.emit('repack', vector(f16, 2), [word]), place);
  const shift = place.kind === 'constant' ? place.value * type.bits : builder.mul(place, type.bits);
  return builder.bitcast(builder.convert(builder.shr(word, shift), unsignedOfSize(type)), type);
}

/**
 * Loads the part at `indices` of the author's layout, or stores `value` there. Gives nothing for a part that is
 * neither a scalar nor a vector in one row.
 */
export function wordAccess(
  words: Value,
  root: Layout,
  indices: readonly Value[],
  value: Value | undefined,
): ((builder: Builder) => Value) | undefined {
  const address = addressOf(root, indices);
  const { type } = address.layout;
  if (type.kind === 'scalar')
    return (builder) =>
      value ? writeScalar(builder, words, address, value) : readScalar(builder, words, address, type);
  if (type.kind !== 'vector' || type.element.bits !== 32 || type.element === bool) return undefined;
  const first = (address.fixed % ROW_SIZE) / 4;
  const isInOneRow = isContiguous(address.layout) && isInFixedColumn(address) && first + type.count <= ROW.count;
  if (!hasRows(words) || !isInOneRow) return undefined;
  return (builder) => {
    const row = builder.emit('load', ROW, [builder.access(words, divided(builder, address, ROW_SIZE))]);
    const columns = Array.from({ length: type.count }, (_, index) => first + index);
    const part = type.count === ROW.count ? row : builder.emit('shuffle', vector(u32, type.count), [row], columns);
    return builder.bitcast(part, type.element);
  };
}
