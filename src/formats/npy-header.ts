/** The header of NumPy's `.npy` format, versions 1 to 3: a Python dictionary that describes the array. */
import { dataViewOf } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import type { ScalarName, ScalarType } from '../ir/types.ts';
import { bool, SCALARS } from '../ir/types.ts';
import { dataError } from './errors.ts';
import type { Leaf } from './table.ts';
import { axesOf, memberPath, product } from './table.ts';

const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59];
const LENGTH_OFFSET = 8;
const ALIGNMENT = 64;
const MOST_FIELDS = 2 ** 20;
const MOST_DEPTH = 64;
/** An array without items has no data to bear its fields out. */
const MOST_FIELDS_WITHOUT_DATA = 2 ** 14;

/** One scalar of an item. */
export interface Field {
  readonly path: string;
  readonly offset: number;
  readonly type: ScalarType;
  readonly isBigEndian: boolean;
}

export interface NpyHeader {
  readonly shape: readonly number[];
  readonly isFortran: boolean;
  /** Whether its items have named fields. */
  readonly isStructured: boolean;
  readonly fields: readonly Field[];
  readonly itemSize: number;
  readonly dataStart: number;
}

/** NumPy's `bool` is one byte. */
export const storedSize = (type: ScalarType): number => (type === bool ? 1 : type.bits / 8);

const PYTHON_TOKEN = /u?'((?:[^'\\]|\\.)*)'|u?"((?:[^"\\]|\\.)*)"|,\s*(?=[)\]}])|(?<=\d)L|[()]|True|False|['"].*/gs;
const JSON_TOKENS: Readonly<Record<string, string | undefined>> = { '(': '[', ')': ']', True: 'true', False: 'false' };

function parseDictionary(text: string): Record<string, unknown> | undefined {
  const json = text.replace(PYTHON_TOKEN, (token, single?: string, double?: string) => {
    const content = single ?? double;
    return content === undefined ? (JSON_TOKENS[token] ?? '') : JSON.stringify(content.replace(/\\(['"\\])/g, '$1'));
  });
  try {
    return (JSON.parse(json) as Record<string, unknown> | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function isShape(value: unknown): value is number[] {
  return (
    Array.isArray(value) &&
    value.length <= MOST_DEPTH &&
    value.every((length: number) => Number.isSafeInteger(length) && length >= 0)
  );
}

export function readNpyHeader(file: Uint8Array, origin: string): NpyHeader {
  const damaged = (problem: string): Error => dataError(`${origin} is a damaged .npy file: ${problem}`);
  if (MAGIC.some((byte, index) => file[index] !== byte))
    throw dataError(`${origin} is not a .npy file; save one array with numpy.save`);
  if (file.length < LENGTH_OFFSET + 4) throw damaged('its header is cut short');
  const version = file[MAGIC.length];
  if (version < 1 || version > 3) throw dataError(`${origin} is in version ${version} of .npy, and 1 to 3 can be read`);
  const view = dataViewOf(file);
  const start = LENGTH_OFFSET + (version === 1 ? 2 : 4);
  const dataStart = start + (version === 1 ? view.getUint16(LENGTH_OFFSET, true) : view.getUint32(LENGTH_OFFSET, true));
  if (dataStart > file.length) throw damaged('its header is cut short');
  const text = new TextDecoder(version === 3 ? 'utf-8' : 'latin1').decode(file.subarray(start, dataStart));
  const { descr, fortran_order: isFortran, shape } = parseDictionary(text) ?? {};
  if (!isShape(shape) || typeof isFortran !== 'boolean') throw damaged('its header does not describe an array');
  const item = new ItemReader(origin, Math.min(MOST_FIELDS, MOST_FIELDS_WITHOUT_DATA + file.length));
  item.add(descr, '', 0);
  const [needed, held] = [product(shape) * item.size, file.length - dataStart];
  if (needed !== held) throw damaged(`its shape (${shape.join(', ')}) takes ${needed} bytes, and it has ${held}`);
  return { shape, isFortran, isStructured: Array.isArray(descr), fields: item.fields, itemSize: item.size, dataStart };
}

/** Flattens a `descr`, which is a type's code or a list of `(name, descr, shape)`. */
class ItemReader {
  readonly fields: Field[] = [];
  size = 0;
  readonly #origin: string;
  readonly #mostFields: number;
  #steps = 0;

  constructor(origin: string, mostFields: number) {
    this.#origin = origin;
    this.#mostFields = mostFields;
  }

  add(descr: unknown, path: string, depth: number): void {
    if (typeof descr === 'string') return this.#addScalar(descr, path);
    if (!Array.isArray(descr) || depth > MOST_DEPTH) this.#refuse('has a type that cannot be read');
    for (const member of descr as unknown[]) {
      const [name, type, shape = []] = Array.isArray(member) ? (member as unknown[]) : [];
      if (typeof name !== 'string' || !isShape(shape)) this.#refuse('has a field that cannot be read');
      this.#addArray(type, shape, memberPath(path, name), depth + 1);
    }
  }

  #addArray(descr: unknown, shape: readonly number[], path: string, depth: number): void {
    if (++this.#steps > 2 * this.#mostFields) this.#refuse('has too many fields');
    if (shape.length === 0) return this.add(descr, path, depth);
    const inner = shape.slice(1);
    for (let index = 0; index < shape[0]; index++) this.#addArray(descr, inner, `${path}[${index}]`, depth + 1);
  }

  #addScalar(code: string, path: string): void {
    const [, order, kind, size] = /^([<>|=]?)([biufV])(\d+)$/.exec(code) ?? [];
    const type = code.endsWith('b1')
      ? bool
      : (SCALARS[`${kind}${8 * Number(size)}` as ScalarName] as ScalarType | undefined);
    const isPadding = kind === 'V' && this.#steps > 0;
    if (type && size) this.fields.push({ path, offset: this.size, type, isBigEndian: order === '>' });
    else if (!isPadding)
      this.#refuse(
        `holds the type ${JSON.stringify(code.slice(0, 40))}; convert it with astype to bool, an integer or a float of at most 64 bits`,
      );
    this.size += Number(size);
  }

  #refuse(problem: string): never {
    throw dataError(`${this.#origin} ${problem}`);
  }
}

const tuple = (lengths: readonly number[]): string => `(${lengths.join(', ')}${lengths.length === 1 ? ',' : ''})`;

function descrOf(leaf: Leaf): string {
  if (leaf.kind === 'scalar') {
    const size = storedSize(leaf.type);
    return `'${size === 1 ? '|' : '<'}${leaf.type.name[0]}${size}'`;
  }
  const members = leaf.members.map(({ name, layout }) => {
    const { axes, leaf: inner } = axesOf(layout);
    return `(${JSON.stringify(name)}, ${descrOf(inner)}${axes.length > 0 ? `, ${tuple(axes)}` : ''})`;
  });
  return `[${members.join(', ')}]`;
}

/** For an array of `outer` rows, with no padding, in the earliest version that can hold it. */
export function writeNpyHeader(outer: readonly number[], row: Layout): Uint8Array {
  const { axes, leaf } = axesOf(row);
  const text = `{'descr': ${descrOf(leaf)}, 'fortran_order': False, 'shape': ${tuple([...outer, ...axes])}, }`;
  const encoded = new TextEncoder().encode(text);
  const version = encoded.length > text.length ? 3 : encoded.length + ALIGNMENT > 0xffff ? 2 : 1;
  const start = LENGTH_OFFSET + (version === 1 ? 2 : 4);
  const header = new Uint8Array(ALIGNMENT * Math.ceil((start + encoded.length + 1) / ALIGNMENT)).fill(0x20);
  header.set([...MAGIC, version, 0]);
  // In version 1 the text overwrites the upper half of the length, which is zero.
  new DataView(header.buffer).setUint32(LENGTH_OFFSET, header.length - start, true);
  header.set(encoded, start);
  header[header.length - 1] = 0x0a;
  return header;
}
