/** The caller's arrays as columns: one value of one type for each element, evenly spaced. */
import { HeddleError } from '../../base/diagnostics.ts';
import { packedLayout } from '../../compiler/map-layouts.ts';
import { kindOf } from '../../compiler/wording.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Type } from '../../ir/types.ts';
import { bool, typeName } from '../../ir/types.ts';
import type { TypedArray } from '../../values/index.ts';
import { checkArrayKind, commonScalar } from '../../values/index.ts';
import { checkOptions, invalidArgument, isCount } from '../arguments.ts';
import type { Use } from '../ordering.ts';
import { holdView } from '../views.ts';

/** Elements within interleaved data. Both numbers count the array's own items, which in a `Uint8Array` are bytes. */
export interface ArrayView {
  readonly array: TypedArray;
  /** Where the first element starts. By default 0. */
  readonly offset?: number | undefined;
  /** From the start of one element to the start of the next. By default they are packed. */
  readonly stride?: number | undefined;
}

export interface Column extends Use {
  readonly kind: 'column';
  readonly name: string;
  readonly layout: Layout;
  readonly array: TypedArray;
  /** From the start of the first element to the end of the last. */
  readonly bytes: Uint8Array;
  /** Of one element, and from one to the next, in bytes. */
  readonly size: number;
  readonly stride: number;
  readonly length: number;
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && 'length' in value;
}

/** Whether the value is meant as a typed array or a view. A struct's own member called `array` comes first. */
export function isColumnOf(type: Type, value: unknown): value is TypedArray | ArrayView {
  if (isTypedArray(value)) return true;
  const isMember = type.kind === 'struct' && type.members.some(({ name }) => name === 'array');
  return !isMember && kindOf(value) === 'Object' && 'array' in (value as object);
}

/** Whether the array has a byte for each `bool`, where code has a word. */
export function isNarrow({ size, layout }: Column): boolean {
  return size < layout.size;
}

export function readColumn(name: string, type: Type, given: TypedArray | ArrayView, writes: boolean): Column {
  const layout = packedLayout(type);
  const array = isTypedArray(given) ? given : given.array;
  if (!isTypedArray(array)) throw invalidArgument(`'${name}.array'`, 'a typed array', array);
  checkArrayKind(layout, array, name);
  const { bytes, store } = holdView(name, array);
  const item = array.BYTES_PER_ELEMENT;
  const size = commonScalar(layout) === bool ? (layout.size / 4) * item : layout.size;
  const fault = (problem: string) =>
    new HeddleError('invalid-data', `'${name}', of type ${typeName(type)}, ${problem}`);
  if (given === array && bytes.length % size !== 0)
    throw fault(`needs a multiple of ${size / item} numbers, not ${array.length}`);
  const [offset, stride] = isTypedArray(given) ? [0, size] : spacingOf(name, given, size);
  if (size === layout.size && stride % layout.align !== 0)
    throw fault(`needs a stride that is a multiple of ${layout.align} bytes, not ${stride}`);
  if (writes && stride < size) throw fault(`needs a stride of at least ${size / item}, not ${stride / item}`);
  if (bytes.length > 0 && offset + size > bytes.length)
    throw fault(`has no room for an element at offset ${offset / item} in its ${array.length} numbers`);
  const length = bytes.length === 0 ? 0 : Math.floor((bytes.length - offset - size) / stride) + 1;
  const used = bytes.subarray(offset, offset + (length - 1) * stride + size);
  return { kind: 'column', name, layout, array, bytes: used, size, stride, length, store, writes };
}

/** In bytes. */
function spacingOf(name: string, view: ArrayView, size: number): [offset: number, stride: number] {
  checkOptions(view, `the view for '${name}'`, ['array', 'offset', 'stride']);
  const item = view.array.BYTES_PER_ELEMENT;
  const { offset = 0, stride = size / item } = view;
  if (!isCount(offset)) throw invalidArgument(`'${name}.offset'`, 'a whole number', offset);
  if (!isCount(stride) || stride === 0) throw invalidArgument(`'${name}.stride'`, 'a whole number above 0', stride);
  return [offset * item, stride * item];
}

/** For after a wait, in which other code may have run. */
export function checkAttached({ name, bytes, length }: Column): void {
  if (length > 0 && bytes.length === 0)
    throw new HeddleError('invalid-binding', `the array for '${name}' was detached or resized while the function ran`);
}

/** Otherwise it would be left to chance which of two outputs is kept. */
export function checkApart(a: Column, b: Column): void {
  const distance = b.bytes.byteOffset - a.bytes.byteOffset;
  if (a.store !== b.store || distance >= a.bytes.length || -distance >= b.bytes.length) return;
  const phase = ((distance % a.stride) + a.stride) % a.stride;
  if (a.stride === b.stride && phase >= a.size && phase + b.size <= a.stride) return;
  throw new HeddleError('invalid-argument', `'${a.name}' and '${b.name}' overlap, and both are written`);
}
