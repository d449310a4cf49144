/** Bytes as columns of numbers, and as a picture where they have the shape of one. */
import { decodeFloat, readBits } from '../../src/ir/bits.ts';
import type { Layout } from '../../src/ir/layout.ts';
import type { Output, Picture } from '../protocol.ts';
import type { Extent } from './job.ts';
import { tablesIn } from './tables.ts';

type Columns = Output['columns'];

export function readOutputs(name: string, layout: Layout, bytes: Uint8Array, [width, height]: Extent): Output[] {
  return tablesIn(name, layout, bytes).map(({ name, view, rows, columns: parts, start, stride, row: element }) => {
    const columns = parts.map(({ path, offset, type }) => {
      const values = new Float64Array(rows);
      for (let row = 0; row < rows; row++) {
        const bits = readBits(view, start + row * stride + offset, type);
        values[row] = type.family === 'float' ? decodeFloat(type, bits) : Number(bits);
      }
      return { name: path || name, type: type.name, values };
    });
    const isPicture = height > 1 && rows === width * height && ['scalar', 'vector'].includes(element.type.kind);
    return { name, rowCount: rows, columns, picture: isPicture ? pictureOf(columns, width, height) : undefined };
  });
}

function pictureOf(columns: Columns, width: number, height: number): Picture {
  const pixels = new Uint8ClampedArray(width * height * 4).fill(255);
  const colors = colorsOf(columns);
  const channel = colors ?? greysOf(columns[0].values);
  for (let row = 0; row < width * height; row++)
    for (let part = 0; part < 3; part++) pixels[row * 4 + part] = channel(row, part);
  return { width, height, pixels, hasColors: colors !== undefined };
}

/** From 0 to 255. */
type Channel = (row: number, part: number) => number;

function colorsOf(columns: Columns): Channel | undefined {
  const [{ type, values }] = columns;
  const scale = type.startsWith('f') ? 255 : 1;
  if (columns.length > 1) return (row, part) => (part < columns.length ? columns[part].values[row] * scale : 0);
  // What `pack4x8unorm` makes of an opaque colour.
  const isPacked = type === 'u32' && values.some((word) => word >>> 24 === 255);
  return isPacked ? (row, part) => (values[row] >>> (8 * part)) & 255 : undefined;
}

function greysOf(values: Float64Array): Channel {
  const finite = values.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const range = finite.reduce((a, b) => Math.max(a, b), -Infinity) - least;
  return (row) => (255 * (values[row] - least)) / (range || 1);
}
