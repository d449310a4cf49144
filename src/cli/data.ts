/** What `--bind` and `--out` name, and how each becomes or comes from a buffer's bytes. */
import { extname } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { HeddleError } from '../base/diagnostics.ts';
import { formatJson, parseJson } from '../formats/json.ts';
import type { ImageSize } from '../formats/pixels.ts';
import { pixelLayout, texelPixels } from '../formats/pixels.ts';
import { decodePng, encodePng } from '../formats/png.ts';
import { BYTE_LIMIT } from '../formats/table.ts';
import type { Layout } from '../ir/layout.ts';
import { roundUp, runtimeArrayOf } from '../ir/layout.ts';
import type { TexelFormat } from '../ir/textures.ts';
import { typeName } from '../ir/types.ts';
import { byteLengthFor, packValue, runtimeLength } from '../values/index.ts';
import { readSize, UsageError } from './arguments.ts';
import { readBytes, readText } from './files.ts';
import { isTableFile, readTable, tableEncoder } from './tables.ts';

const FORMATS = ['json', 'csv', 'npy', 'bin', 'png'] as const;
const FORMAT_LIST = 'a .json, .csv, .npy, .bin or .png file';

export interface DataFile {
  readonly kind: (typeof FORMATS)[number];
  readonly path: string;
}

export type DataSource =
  | DataFile
  | { readonly kind: 'inline'; readonly text: string }
  | { readonly kind: 'zeros'; readonly count: number; readonly size?: ImageSize };

/** A binding and what it holds. */
export interface BoundBuffer {
  readonly name: string;
  readonly layout: Layout;
  readonly bytes: Uint8Array;
  /** Where the data came as a picture. */
  readonly size?: ImageSize | undefined;
  /** For a texture: the format of the bytes, and what the library is given. */
  readonly format?: TexelFormat;
  readonly value?: object;
  /** For a texture of one level and sample: its height, its width and, if it has several, its channels. */
  readonly shape?: readonly number[] | undefined;
}

/** A sampler holds no bytes. */
export type Loaded = BoundBuffer | { readonly name: string; readonly value: object };

export function asDataFile(path: string): DataFile | undefined {
  const kind = FORMATS.find((format) => `.${format}` === extname(path).toLowerCase());
  return kind && { kind, path };
}

export function readDataFile(path: string): DataFile {
  const file = asDataFile(path);
  if (!file) throw new InvalidArgumentError(`It needs ${FORMAT_LIST}.`);
  return file;
}

export function readDataSource(text: string): DataSource {
  if (/^zeros:\d+$/.test(text)) return { kind: 'zeros', count: Number(text.slice('zeros:'.length)) };
  if (/^zeros:.*x/.test(text)) {
    const size = readSize(text.slice('zeros:'.length));
    return { kind: 'zeros', count: size.width * size.height, size };
  }
  const file = asDataFile(text);
  if (file) return file;
  if (/^\s*([[{"]|(-?\d[\d.eE+-]*|true|false)\s*$)/.test(text)) return { kind: 'inline', text };
  throw new InvalidArgumentError(`The value must be JSON, zeros:N, zeros:WxH or ${FORMAT_LIST}.`);
}

/** The value of a source that is JSON, or else `undefined`. */
export function jsonValueOf(source: DataSource, name: string): unknown {
  if (source.kind === 'inline') return parseJson(source.text, `the value of '${name}'`);
  return source.kind === 'json' ? parseJson(readText(source.path), source.path) : undefined;
}

function zeros(layout: Layout, count: number, name: string): Uint8Array {
  const fault = (problem: string): HeddleError =>
    new HeddleError('invalid-binding', `zeros:${count} is ${problem} for '${name}', of type ${typeName(layout.type)}`);
  const least = layout.type.kind === 'array' && typeof layout.type.count === 'number' ? layout.type.count : 1;
  if (count < least) throw fault('too small');
  const byteLength = byteLengthFor(layout, count);
  if (byteLength >= BYTE_LIMIT) throw fault('2 GiB or more, which is too large');
  return new Uint8Array(byteLength);
}

/** Bytes left over after the last element suggest another type or missing padding, which would be misread. */
function rawBytes(layout: Layout, path: string, name: string): Uint8Array {
  const bytes = readBytes(path);
  const tail = runtimeArrayOf(layout);
  const used = byteLengthFor(layout, runtimeLength(layout, bytes.length));
  if (!tail || bytes.length <= roundUp(used, layout.align)) return bytes;
  const elements = `the ${tail.layout.stride}-byte elements of '${name}', of type ${typeName(layout.type)}`;
  throw new HeddleError(
    'invalid-data',
    `${path} has ${bytes.length} bytes, which is not a whole number of ${elements}`,
  );
}

export function loadBuffer(name: string, layout: Layout, source: DataSource): BoundBuffer {
  switch (source.kind) {
    case 'zeros':
      return { name, layout, bytes: zeros(layout, source.count, name), size: source.size };
    case 'bin':
      return { name, layout, bytes: rawBytes(layout, source.path, name) };
    case 'csv':
    case 'npy':
      return { name, layout, bytes: readTable(name, layout, source).bytes };
    case 'png': {
      const { bytes, ...size } = decodePng(pixelLayout(layout, name), readBytes(source.path), source.path);
      return { name, layout, bytes, size };
    }
    default:
      return { name, layout, bytes: packValue(layout, jsonValueOf(source, name), name) };
  }
}

/** Sizes that a picture may have: the one that was asked for, or else the first likely one that fits exactly. */
export interface SizeHints {
  readonly asked: ImageSize | undefined;
  readonly likely: readonly ImageSize[];
}

/** Checks now that the buffer suits the format, and gives what will encode it after the run. */
export function encoderFor(buffer: BoundBuffer, file: DataFile, hints: SizeHints): () => string | Uint8Array {
  const { name, layout, bytes } = buffer;
  if (file.kind === 'bin') return () => bytes;
  if (file.kind === 'json') return () => `${formatJson(layout, bytes)}\n`;
  if (isTableFile(file)) return tableEncoder(buffer, file);
  const pixels = buffer.format ? texelPixels(buffer.format, name) : pixelLayout(layout, name);
  const count = pixels.count(bytes.length);
  const fits = (size: ImageSize | undefined): boolean => size !== undefined && size.width * size.height === count;
  const byRows = pixels.width === undefined ? undefined : { width: pixels.width, height: count / pixels.width };
  const size = hints.asked ?? [byRows, buffer.size, ...hints.likely].find(fits);
  if (!size) throw new UsageError(`${file.path} needs a size for the ${count} pixels of '${name}': add --size WxH`);
  if (!fits(size)) {
    throw new HeddleError('invalid-data', `'${name}' holds ${count} pixels, which is not ${size.width}x${size.height}`);
  }
  return () => encodePng(pixels, bytes, size);
}
