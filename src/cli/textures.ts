/** Textures from `--bind`: a picture, `zeros:WxH`, or JSON with the library's fields, whose `data` may name a file. */
import { readFormat, readShape, textureFields } from '../api/textures.ts';
import type { TextureHandle } from '../api/textures.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { ImageSize } from '../formats/pixels.ts';
import { texelPixels } from '../formats/pixels.ts';
import { decodePng } from '../formats/png.ts';
import type { HandleType } from '../ir/types.ts';
import { packValue, texelsLayout } from '../values/index.ts';
import type { BoundBuffer, DataSource, Loaded } from './data.ts';
import { asDataFile, BYTE_LIMIT, jsonValueOf } from './data.ts';
import { readBytes } from './files.ts';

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
  return source.kind === 'png' || source.kind === 'bin' ? { data: source.path } : jsonValueOf(source, name);
}

function loadTexture(name: string, handle: TextureHandle, given: unknown): BoundBuffer {
  const fields = textureFields(name, handle, given);
  const [format, data] = [readFormat(handle, fields), fields.value('data')];
  const layout = texelsLayout(format);
  const file = typeof data === 'string' ? asDataFile(data) : undefined;
  const picture =
    file?.kind === 'png' ? decodePng(texelPixels(format, name), readBytes(file.path), file.path) : undefined;
  const description = { ...(picture && { width: picture.width, height: picture.height }), ...(given as object) };
  const { levels, byteLength } = readShape(handle, textureFields(name, handle, description));
  if (byteLength >= BYTE_LIMIT) throw fields.fault('takes 2 GiB or more');
  const texels = (): Uint8Array => {
    if (file?.kind === 'bin') return readBytes(file.path);
    return data === undefined
      ? new Uint8Array(byteLength)
      : packValue(layout, file ? jsonValueOf(file, name) : data, name);
  };
  const bytes = picture?.bytes ?? texels();
  const [{ width, height, depth }] = levels;
  // In a picture, each layer or slice lies below the one before.
  const size: ImageSize = { width, height: height * depth };
  return { name, layout, bytes, size, format, value: { ...description, data: bytes } };
}
