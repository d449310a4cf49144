/** Data that is named in place of being written out, such as `zeros` or `random:1000`. */
import { HeddleError } from '../../src/api/index.ts';
import { parseJson } from '../../src/formats/json.ts';
import { encode, writeBits } from '../../src/ir/bits.ts';
import type { Layout } from '../../src/ir/layout.ts';
import { byteLengthFor, packValue } from '../../src/values/index.ts';
import type { Extent } from './job.ts';
import { countOf } from './job.ts';
import { readExtent } from './sizes.ts';
import { tablesIn } from './tables.ts';

const MOST_BYTES = 2 ** 28;

/** MurmurHash3's finaliser, so that every run gets the same numbers. */
function hash(seed: number): number {
  let bits = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 8) / 2 ** 24;
}

/** These give fractions, which an integer takes as 0 to 255. */
const FRACTIONS = {
  random: (row: number, column: number) => hash(Math.imul(column + 1, 0x9e3779b9) + row),
  grid(row: number, column: number, [width, height]: Extent) {
    if (column === 0) return (row % width) / width;
    return column === 1 ? (Math.floor(row / width) % height) / height : Number(column === 3);
  },
};

export interface Pattern {
  readonly kind: 'zeros' | 'ramp' | keyof typeof FRACTIONS;
  readonly extent: Extent;
}

/** `undefined` where the text is meant as JSON. */
export function readPattern(text: string, name: string, usual: Extent): Pattern | undefined {
  if (!/^[a-z]/i.test(text) || text === 'true' || text === 'false') return undefined;
  const [, kind, size] = /^(zeros|ramp|random|grid)(?::\s*(.*))?$/.exec(text) ?? [];
  if (kind === undefined)
    throw new HeddleError('invalid-data', `'${name}' needs JSON, or zeros, ramp, random or grid, and not '${text}'`);
  return {
    kind: kind as Pattern['kind'],
    extent: size === undefined ? usual : readExtent(size, `the size of '${name}'`),
  };
}

/** From a pattern or from JSON. */
export function readBuffer(name: string, layout: Layout, text: string, usual: Extent) {
  const pattern = readPattern(text, name, usual);
  const bytes = pattern ? fill(name, layout, pattern) : packValue(layout, parseJson(text, `'${name}'`), name);
  return { bytes, extent: pattern?.extent ?? usual };
}

export function fill(name: string, layout: Layout, { kind, extent }: Pattern): Uint8Array {
  const length = byteLengthFor(layout, countOf(extent));
  if (length > MOST_BYTES)
    throw new HeddleError('limit-exceeded', `'${name}' can take at most 256 MiB in the playground`);
  const bytes = new Uint8Array(length);
  if (kind === 'zeros') return bytes;
  for (const { view, rows, columns, start, stride } of tablesIn(name, layout, bytes)) {
    for (const [column, { offset, type }] of columns.entries()) {
      for (let row = 0; row < rows; row++) {
        let value = kind === 'ramp' ? row : FRACTIONS[kind](row, column, extent);
        if (kind !== 'ramp' && type.family !== 'float') value = Math.round(value * (type.family === 'bool' ? 1 : 255));
        writeBits(view, start + row * stride + offset, type, encode(type, value));
      }
    }
  }
  return bytes;
}
