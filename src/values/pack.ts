/**
 * JavaScript values to bytes.
 *
 * A scalar is a number, a bigint or a boolean; a struct is an object, and so is a union, with any of its members;
 * a vector or an array is a list (an array or a typed array); a matrix is a list of columns, however memory holds it.
 * A matrix, and an array of vectors or matrices without padding, may also be one flat list of numbers.
 */
import { HeddleError } from '../base/diagnostics.ts';
import { decodeFloat, encode, integerLimits, writeBits } from '../ir/bits.ts';
import type { Bits } from '../ir/bits.ts';
import type { Layout, SequenceLayout, StructLayout } from '../ir/layout.ts';
import { runtimeArrayOf } from '../ir/layout.ts';
import type { ScalarType } from '../ir/types.ts';
import { typeName } from '../ir/types.ts';
import { byteLengthFor } from './shape.ts';

/** The value's bytes, with zeros for padding. `name` begins the path in an error. */
export function packValue(layout: Layout, value: unknown, name: string): Uint8Array {
  const bytes = new Uint8Array(byteLengthFor(layout, givenRuntimeLength(layout, value)));
  packInto(new DataView(bytes.buffer), 0, layout, value, name);
  return bytes;
}

/** Writes the value's scalars from `start` on, and leaves the padding as it is. */
export function packInto(view: DataView, start: number, layout: Layout, value: unknown, name: string): void {
  const write: ScalarVisitor = (offset, type, bits) => {
    writeBits(view, offset, type, bits);
  };
  new ValueWalker(name, write, false).walk(layout, value, start);
}

export type ScalarVisitor = (offset: number, type: ScalarType, bits: Bits) => void;

/** Visits each scalar of a value whose structs may leave members out. */
export function visitGivenScalars(layout: Layout, value: unknown, name: string, visit: ScalarVisitor): void {
  new ValueWalker(name, visit, true).walk(layout, value, 0);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !isList(value);
}

/** A class may compute a member, but what every object inherits, such as `valueOf`, is none. */
function memberOf(record: Record<string, unknown>, name: string): unknown {
  const member = record[name];
  return typeof member !== 'number' && name in Object.prototype && !Object.hasOwn(record, name) ? undefined : member;
}

/** SPIR-V's offsets need not rise, so one member at the start does not make a union. */
const isUnion = ({ members }: StructLayout) => members.length > 1 && members.every(({ offset }) => offset === 0);

const memberNames = new WeakMap<StructLayout, ReadonlySet<string>>();

function namesOf(layout: StructLayout): ReadonlySet<string> {
  let names = memberNames.get(layout);
  if (!names) memberNames.set(layout, (names = new Set(layout.members.map(({ name }) => name))));
  return names;
}

/** How many numbers each element takes from a flat list, or `undefined` if the list is not a flat one. */
function flatWidth({ element, type, stride }: SequenceLayout, list: ArrayLike<unknown>): number | undefined {
  if (list.length === 0 || typeof list[0] === 'object') return undefined;
  if (element.kind !== 'sequence' || element.type.kind === 'array') return undefined;
  const column = element.type.kind === 'matrix' ? element.type.element : element.type;
  const width = column.count * (element.type.kind === 'matrix' ? element.type.count : 1);
  // With padding, nothing would say whether a flat list includes it.
  return type.kind === 'matrix' || (width * column.element.bits) / 8 === stride ? width : undefined;
}

function givenRuntimeLength(layout: Layout, value: unknown): number {
  const tail = runtimeArrayOf(layout);
  const list =
    layout.kind === 'struct' && isRecord(value) ? value[layout.members[layout.members.length - 1].name] : value;
  return tail && isList(list) ? Math.ceil(list.length / (flatWidth(tail.layout, list) ?? 1)) : 0;
}

function describe(value: unknown): string {
  if (isList(value)) return `a list of ${value.length}`;
  if (isRecord(value)) return 'an object';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 40)) : String(value);
}

/** `undefined` if the type cannot hold the value. */
export function scalarBits(type: ScalarType, value: unknown): Bits | undefined {
  if (type.family === 'bool') return value === true || value === 1 ? 1 : value === false || value === 0 ? 0 : undefined;
  // JSON has no other way to hold every 64-bit integer.
  if (type.bits === 64 && type.family !== 'float' && typeof value === 'string' && /^-?\d{1,20}$/.test(value))
    return scalarBits(type, BigInt(value));
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  if (type.family === 'float') {
    const bits = encode(type, value);
    return Number.isFinite(Number(value)) && !Number.isFinite(decodeFloat(type, bits)) ? undefined : bits;
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return undefined;
  const bits = encode(type, value);
  if (type.bits === 64) return bits === BigInt(value) ? bits : undefined;
  const [least, greatest] = integerLimits(type);
  return value >= least && value <= greatest ? bits : undefined;
}

class ValueWalker {
  readonly #name: string;
  readonly #visit: ScalarVisitor;
  readonly #partial: boolean;
  /** Members and indices from the top, kept apart so that only an error pays for the string. */
  readonly #path: (string | number)[] = [];

  constructor(name: string, visit: ScalarVisitor, partial: boolean) {
    this.#name = name;
    this.#visit = visit;
    this.#partial = partial;
  }

  walk(layout: Layout, value: unknown, offset: number): void {
    if (layout.kind === 'struct') this.#struct(layout, value, offset);
    else if (layout.kind === 'sequence') this.#sequence(layout, value, offset);
    else {
      const bits = scalarBits(layout.type, value) ?? this.#fail(layout, `cannot hold ${describe(value)}`);
      this.#visit(offset, layout.type, bits);
    }
  }

  #part(step: string | number, layout: Layout, value: unknown, offset: number): void {
    this.#path.push(step);
    this.walk(layout, value, offset);
    this.#path.pop();
  }

  #struct(layout: StructLayout, value: unknown, offset: number): void {
    const names = namesOf(layout);
    if (!isRecord(value)) this.#fail(layout, `needs an object with ${[...names].join(', ')}, not ${describe(value)}`);
    for (const key of Object.keys(value))
      if (!names.has(key)) this.#fail(layout, `has no member '${key}'; it has ${[...names].join(', ')}`);
    const mayOmit = this.#partial || (isUnion(layout) && Object.values(value).some((part) => part !== undefined));
    for (const { name, layout: member, offset: start } of layout.members) {
      const given = memberOf(value, name);
      if (given !== undefined) this.#part(name, member, given, offset + start);
      else if (!mayOmit) this.#fail(layout, `needs a value for its member '${name}'`);
    }
  }

  #sequence(layout: SequenceLayout, value: unknown, offset: number): void {
    if (!isList(value)) this.#fail(layout, `needs a list, not ${describe(value)}`);
    const width = flatWidth(layout, value);
    const count = value.length / (width ?? 1);
    this.#checkCount(layout, count, width);
    for (let index = 0; index < count; index++) {
      const part = width ? Array.prototype.slice.call(value, index * width, (index + 1) * width) : value[index];
      this.#part(index, layout.element, part, offset + index * layout.stride);
    }
  }

  #checkCount(layout: SequenceLayout, count: number, width: number | undefined): void {
    const wanted = layout.type.count;
    if (typeof wanted === 'number' ? count === wanted : count >= 1 && Number.isInteger(count)) return;
    const given = Math.round(count * (width ?? 1));
    if (typeof wanted !== 'number') {
      this.#fail(layout, width ? `needs a multiple of ${width} numbers, not ${given}` : 'needs at least one element');
    }
    const noun = width ? 'numbers' : layout.type.kind === 'matrix' ? 'columns' : 'elements';
    this.#fail(layout, `needs ${wanted * (width ?? 1)} ${noun}, not ${given}`);
  }

  #fail(layout: Layout, problem: string): never {
    const path = this.#path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    throw new HeddleError('invalid-data', `'${this.#name}${path}', of type ${typeName(layout.type)}, ${problem}`);
  }
}
