/**
 * WebIDL's conversions of JavaScript values. A value that cannot be converted is a `TypeError` at the call,
 * unlike a validation error, which goes to the device. `name` is what the message calls the value.
 */

export type Dictionary = Readonly<Record<string, unknown>>;

interface Class {
  readonly prototype: object;
}

const EMPTY: Dictionary = {};

export function isObject(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

export function toDictionary(value: unknown, name: string): Dictionary {
  if (value === undefined || value === null) return EMPTY;
  if (isObject(value)) return value as Dictionary;
  throw new TypeError(`${name} must be an object`);
}

export function required(value: unknown, name: string): unknown {
  if (value === undefined) throw new TypeError(`${name} is required`);
  return value;
}

export function toSequence<T>(value: unknown, name: string, convert: (item: unknown) => T): T[] {
  if (!isObject(value) || !(Symbol.iterator in value)) throw new TypeError(`${name} must be an array or an iterable`);
  const items: T[] = [];
  for (const item of value as Iterable<unknown>) items.push(convert(item));
  return items;
}

export function toEntries(value: unknown, name: string): [string, unknown][] {
  if (value === undefined) return [];
  if (isObject(value)) return Object.entries(value);
  throw new TypeError(`${name} must be an object`);
}

export function toDouble(value: unknown, name: string): number {
  if (typeof value === 'bigint') throw new TypeError(`${name} must be a number, not a bigint`);
  const number = Number(required(value, name));
  if (!Number.isFinite(number)) throw new TypeError(`${name} must be a finite number, not ${number}`);
  return number;
}

export function toFloat(value: unknown, name: string): number {
  return toDouble(Math.fround(toDouble(value, name)), name);
}

/** Nearly every number that a program passes is one, and needs no conversion. */
function isWord(value: unknown): value is number {
  return typeof value === 'number' && value >>> 0 === value;
}

function enforceRange(value: unknown, name: string, greatest: number): number {
  // Adding zero turns -0 into 0.
  const whole = Math.trunc(toDouble(value, name)) + 0;
  if (whole < 0 || whole > greatest) throw new TypeError(`${name} must be between 0 and ${greatest}, not ${whole}`);
  return whole;
}

export function toSize32(value: unknown, name: string): number {
  return isWord(value) ? value >>> 0 : enforceRange(value, name, 0xffff_ffff);
}

export function toSize64(value: unknown, name: string): number {
  return isWord(value) ? value >>> 0 : enforceRange(value, name, Number.MAX_SAFE_INTEGER);
}

export function toSigned32(value: unknown, name: string): number {
  const whole = Math.trunc(toDouble(value, name));
  if ((whole | 0) !== whole) throw new TypeError(`${name} must fit in a signed 32-bit integer, and ${whole} does not`);
  return whole | 0;
}

export function nullable<T>(value: unknown, name: string, convert: (value: unknown, name: string) => T): T | undefined {
  return value === undefined || value === null ? undefined : convert(value, name);
}

export function optional<T>(value: unknown, name: string, convert: (value: unknown, name: string) => T): T | undefined {
  return value === undefined ? undefined : convert(value, name);
}

export function toText(value: unknown, name: string): string {
  if (typeof value === 'symbol') throw new TypeError(`${name} must be a string`);
  return String(required(value, name));
}

const LONE_SURROGATE = /[\ud800-\udfff]/gu;

export function toLabel(value: unknown): string {
  return value === undefined ? '' : toText(value, 'label').replace(LONE_SURROGATE, '\ufffd');
}

export function toEnum<T extends string>(value: unknown, name: string, choices: readonly T[]): T {
  const text = toText(value, name);
  const choice = choices.find((candidate) => candidate === text);
  if (choice === undefined) throw new TypeError(`${name} cannot be '${text}'; it is one of ${choices.join(', ')}`);
  return choice;
}

/** Goes by the tag, because a test runner's values come from another realm, where `instanceof` fails. */
export function hasTag(value: unknown, tag: string): boolean {
  return Object.prototype.toString.call(value) === `[object ${tag}]`;
}

/** The bytes of an `ArrayBuffer`, a `SharedArrayBuffer` or a view, which are counted in elements of that size. */
export function toBufferSource(value: unknown, name: string): { bytes: Uint8Array; elementSize: number } {
  if (ArrayBuffer.isView(value)) {
    const elementSize = 'BYTES_PER_ELEMENT' in value ? Number(value.BYTES_PER_ELEMENT) : 1;
    return { bytes: bytesOf(value.buffer, value), elementSize };
  }
  if (hasTag(value, 'ArrayBuffer') || hasTag(value, 'SharedArrayBuffer')) {
    const buffer = value as ArrayBufferLike;
    return { bytes: bytesOf(buffer), elementSize: 1 };
  }
  throw new TypeError(`${name} must be an ArrayBuffer, a typed array or a DataView`);
}

/** A detached buffer counts as empty, but cannot be viewed, and a `DataView` of it cannot be measured. */
function bytesOf(buffer: ArrayBufferLike, view?: ArrayBufferView): Uint8Array {
  return buffer.byteLength === 0 ? new Uint8Array() : new Uint8Array(buffer, view?.byteOffset, view?.byteLength);
}

/** The part of a buffer source that `offset` and `size`, both in its elements, select. It must be whole words. */
export function toDataRange(data: unknown, offset: unknown = 0, size?: unknown): Uint8Array {
  const { bytes, elementSize } = toBufferSource(data, 'data');
  const start = toSize64(offset, 'dataOffset') * elementSize;
  const length = size === undefined ? bytes.length - start : toSize64(size, 'size') * elementSize;
  if (length < 0 || start + length > bytes.length)
    throw operationError(`the range that starts at byte ${start} does not fit in the ${bytes.length} bytes of data`);
  if (length % 4 !== 0) throw operationError(`the data's size, ${length} bytes, is not a multiple of 4`);
  return length === bytes.length ? bytes : bytes.subarray(start, start + length);
}

export function operationError(message: string): DOMException {
  return new DOMException(message, 'OperationError');
}

/** A method that returns a promise rejects it where another would throw. */
export function promising<T>(steps: () => Promise<T>): Promise<T> {
  try {
    return steps();
  } catch (thrown) {
    // Handing on the very promise of the steps, unlike an async function, keeps the order in which promises settle.
    return new Promise(() => {
      throw thrown;
    });
  }
}

/** Only Heddle has this, so only Heddle can construct the interfaces that ask for it. */
export const CONSTRUCTOR_KEY = Symbol('constructor key');

export function checkConstructorKey(key: unknown): void {
  if (key !== CONSTRUCTOR_KEY) throw new TypeError('Illegal constructor');
}

/** In WebIDL a mixin has no prototype: its members are on that of each interface that includes it. */
export function includeMixins({ prototype }: Class, mixins: readonly Class[]): void {
  for (const mixin of mixins) {
    if (!Object.prototype.isPrototypeOf.call(mixin.prototype, prototype)) continue;
    for (const [member, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(mixin.prototype)))
      if (!Object.hasOwn(prototype, member)) Object.defineProperty(prototype, member, descriptor);
  }
}

/** Makes a class look as a WebIDL interface does: it has a tag, and `for…in` finds its members. */
export function defineInterface(name: string, constructor: Class): void {
  const { prototype } = constructor;
  for (const member of Object.getOwnPropertyNames(prototype)) {
    if (member !== 'constructor') Object.defineProperty(prototype, member, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  Object.defineProperty(constructor, 'name', { value: name });
}
