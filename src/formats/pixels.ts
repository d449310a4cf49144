/**
 * How a buffer's type holds a picture: as an array of pixels, row by row from the top. The array may be an array of
 * rows, and may be a struct's only member.
 *
 * | Pixel | Meaning |
 * | --- | --- |
 * | `u32`, `i32` | red, green, blue and alpha bytes, as `pack4x8unorm` makes them |
 * | `f32`, `f16` | grey, from 0 to 1 |
 * | a vector of three or four | red, green, blue and perhaps alpha: floats from 0 to 1, or integers from 0 to 255 |
 */
import { integerLimits } from '../ir/bits.ts';
import type { Layout, SequenceLayout } from '../ir/layout.ts';
import type { TexelFormat } from '../ir/textures.ts';
import type { ScalarType } from '../ir/types.ts';
import { i8, partCount, typeName, u8 } from '../ir/types.ts';
import { runtimeLength, storedChannel } from '../values/index.ts';
import { dataError } from './errors.ts';

export interface ImageSize {
  readonly width: number;
  readonly height: number;
}

export interface PixelLayout {
  readonly channels: number;
  readonly channelType: ScalarType;
  /** The value of a channel at its brightest. */
  readonly full: number;
  /** Bytes from one pixel to the next. */
  readonly stride: number;
  /** Where the type has an array for each row. */
  readonly width: number | undefined;
  /** How many pixels a buffer of `byteLength` holds. */
  count(byteLength: number): number;
}

const isArray = (layout: Layout): layout is SequenceLayout => layout.type.kind === 'array';

function channelsOf(pixel: Layout): Pick<PixelLayout, 'channels' | 'channelType' | 'full'> | undefined {
  const { type } = pixel;
  if (type.kind === 'scalar') {
    if (type.family === 'float') return { channels: 1, channelType: type, full: 1 };
    return type.bits === 32 ? { channels: 4, channelType: u8, full: 255 } : undefined;
  }
  if (type.kind !== 'vector' || type.count < 3 || type.element === i8) return undefined;
  return { channels: type.count, channelType: type.element, full: type.element.family === 'float' ? 1 : 255 };
}

/** One channel is grey. Normalised channels and floats run from 0 to 1, and integers up to 255 if they can. */
export function texelPixels(format: TexelFormat, name: string): PixelLayout {
  const { bits, bytes, encoding, swapped } = format;
  const channelType = storedChannel(format);
  if (!channelType || swapped)
    throw dataError(`'${name}' is in ${format.name}, which has no PNG form: use a .bin file`);
  const greatest = encoding === 'float' ? 1 : integerLimits(channelType)[1];
  const full = encoding.endsWith('int') ? Math.min(greatest, 255) : greatest;
  return {
    channels: bits.length,
    channelType,
    full,
    stride: bytes,
    width: undefined,
    count: (length) => length / bytes,
  };
}

export function pixelLayout(layout: Layout, name: string): PixelLayout {
  const isWrapped = layout.kind === 'struct' && layout.members.length === 1 && layout.members[0].offset === 0;
  const outer = isWrapped ? layout.members[0].layout : layout;
  const row = isArray(outer) && isArray(outer.element) ? outer.element : outer;
  const channels = isArray(row) && channelsOf(row.element);
  if (!isArray(outer) || !channels || (row !== outer && outer.stride !== partCount(row.type) * row.stride)) {
    throw dataError(
      `'${name}', of type ${typeName(layout.type)}, cannot hold a picture; ` +
        'that takes an array of u32 (packed RGBA), of floats (grey), or of vectors of 3 or 4, with no gaps between rows',
    );
  }
  const width = row === outer ? undefined : partCount(row.type);
  const { count } = outer.type;
  return {
    ...channels,
    stride: row.stride,
    width,
    count: (byteLength) => (typeof count === 'number' ? count : runtimeLength(layout, byteLength)) * (width ?? 1),
  };
}
