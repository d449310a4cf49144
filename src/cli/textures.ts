/** Textures from `--bind`: a picture, a grid of numbers, `zeros:WxH`, or JSON with the library's fields, whose `data` may name a file. */
import { readFormat, readShape, textureFields } from '../api/textures.ts';
import type { TextureHandle } from '../api/textures.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { ImageSize } from '../formats/pixels.ts';
import { texelPixels } from '../formats/pixels.ts';
import { decodePng } from '../formats/png.ts';
import { BYTE_LIMIT, product } from '../formats/table.ts';
import type { TexelFormat } from '../ir/textures.ts';
import type { HandleType } from '../ir/types.ts';
import { packValue, storedChannel, texelsLayout } from '../values/index.ts';
import type { BoundBuffer, DataFile, DataSource, Loaded } from './data.ts';
import { asDataFile, jsonValueOf } from './data.ts';
import { readBytes } from './files.ts';
import { isTableFile, readTable } from './tables.ts';

export function loadHandle(name: string, { handle, lengths }: HandleType, source: DataSource): Loaded {
  if (lengths)
    throw new HeddleError('unsupported', `'${name}' is an array of handles, which only the library can bind`);
  return handle.kind === 'sampler' ? loadSampler(name, source) : loadTexture(name, handle, describe(name, source));
}

export function loadSampler(name: string, source: DataSource): Loaded {
  const value = jsonValueOf(source, name);
  if (typeof value === 'object' && value !== null) return { name, value };
  throw new HeddleError('invalid-binding', `'${name}' is a sampler, and needs a JSON object, such as {}`);
}

function describe(name: string, source: DataSource): unknown {
  if (source.kind === 'zeros') return source.size ?? { width: source.count };
  return source.kind === 'inline' || source.kind === 'json' ? jsonValueOf(source, name) : { data: source.path };
}

/** A packed format has one word for all its channels. */
const storedChannels = (format: TexelFormat): number => (storedChannel(format) ? format.bits.length : 1);

/** Texels as a buffer. In a picture, each layer or slice lies below the one before. */
export function texelBuffer(name: string, format: TexelFormat, bytes: Uint8Array, size: ImageSize): BoundBuffer {
  const { width, height } = size;
  const channels = storedChannels(format);
  const shape = channels > 1 ? [height, width, channels] : [height, width];
  const isWhole = bytes.length === width * height * format.bytes;
  return { name, layout: texelsLayout(format), bytes, size, format, shape: isWhole ? shape : undefined };
}

/** The texels of a file that can show their size. A grid's first axis is its height. */
function readPicture(
  name: string,
  format: TexelFormat,
  file: DataFile,
): (Partial<ImageSize> & { bytes: Uint8Array }) | undefined {
  if (file.kind === 'png') return decodePng(texelPixels(format, name), readBytes(file.path), file.path);
  if (!isTableFile(file)) return undefined;
  const { bytes, shape } = readTable(name, texelsLayout(format), file);
  const channels = storedChannels(format);
  const [height, width] = [shape[0], product(shape.slice(1)) / channels];
  if (file.kind === 'npy' && shape.length === 3 && shape[2] !== channels && channels > 1) {
    const problem = `${file.path} has ${shape[2]} channels, but '${name}' is in ${format.name}, which has ${channels}`;
    throw new HeddleError('invalid-data', problem);
  }
  const isGrid = (shape.length === 2 && (file.kind === 'csv' || channels === 1)) || shape[2] === channels;
  return isGrid && Number.isInteger(width) ? { bytes, width, height } : { bytes };
}

function loadTexture(name: string, handle: TextureHandle, given: unknown): BoundBuffer {
  const fields = textureFields(name, handle, given);
  const [format, data] = [readFormat(handle, fields), fields.value('data')];
  const file = typeof data === 'string' ? asDataFile(data) : undefined;
  const { bytes: read, ...shown } = (file && readPicture(name, format, file)) ?? { bytes: undefined };
  const description = { ...shown, ...(given as object) };
  const { levels, byteLength } = readShape(handle, textureFields(name, handle, description));
  if (byteLength >= BYTE_LIMIT) throw fields.fault('takes 2 GiB or more');
  const texels = (): Uint8Array => {
    if (file?.kind === 'bin') return readBytes(file.path);
    return data === undefined
      ? new Uint8Array(byteLength)
      : packValue(texelsLayout(format), file ? jsonValueOf(file, name) : data, name);
  };
  const bytes = read ?? texels();
  const [{ width, height, depth }] = levels;
  const buffer = texelBuffer(name, format, bytes, { width, height: height * depth });
  return { ...buffer, value: { ...description, data: bytes } };
}
