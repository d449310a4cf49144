/** Buffers as PNG pictures. Levels are taken as they are, with no colour management. */
import { PNG } from 'pngjs';
import { HeddleError } from '../base/diagnostics.ts';
import { dataViewOf, decodeFloat, encode, readBits, writeBits } from '../ir/bits.ts';
import { dataError } from './errors.ts';
import type { ImageSize, PixelLayout } from './pixels.ts';
import { checkPixelData, readChunks } from './png-chunks.ts';
import { BYTE_LIMIT } from './table.ts';

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47];

/** Four levels for each pixel, from 0 to `brightest`. */
interface Picture extends ImageSize {
  readonly data: ArrayLike<number>;
  readonly brightest: number;
}

function readPicture(file: Uint8Array, stride: number, origin: string): Picture {
  if (SIGNATURE.some((byte, index) => file[index] !== byte)) throw dataError(`${origin} is not a PNG file`);
  try {
    const chunks = readChunks(file);
    const { width, height, depth, end } = chunks;
    if (width * height * Math.max(stride, 4) >= BYTE_LIMIT)
      throw dataError(`${origin} is ${width}x${height}, which would take 2 GiB or more`);
    checkPixelData(chunks);
    const png = PNG.sync.read(Buffer.from(file.subarray(0, end)), { skipRescale: true });
    restoreTransparentColor(png);
    return { width, height, data: png.data, brightest: png.palette ? 0xff : 2 ** depth - 1 };
  } catch (cause) {
    if (cause instanceof HeddleError) throw cause;
    throw dataError(`${origin} is a damaged PNG file: ${(cause as Error).message}`, { cause });
  }
}

/** A file may name one colour as transparent. pngjs makes it black too, unlike the same pixel in an RGBA file. */
function restoreTransparentColor({ data, transColor }: { data: Uint8Array; transColor?: readonly number[] }): void {
  if (!transColor) return;
  const color = [0, 1, 2].map((channel) => transColor[channel % transColor.length]);
  for (let start = 0; start < data.length; start += 4) if (data[start + 3] === 0) data.set(color, start);
}

/** By ITU-R BT.709's weights, as whole numbers so that a grey stays exactly itself. */
function luma(data: ArrayLike<number>, start: number): number {
  return (2126 * data[start] + 7152 * data[start + 1] + 722 * data[start + 2]) / 10000;
}

export function decodePng(pixels: PixelLayout, file: Uint8Array, origin: string): ImageSize & { bytes: Uint8Array } {
  const { channels, channelType, full, stride } = pixels;
  const { width, height, data, brightest } = readPicture(file, stride, origin);
  const bytes = new Uint8Array(width * height * stride);
  const count = pixels.count(bytes.length);
  if (count !== width * height || (pixels.width ?? width) !== width) {
    const room = pixels.width ? `rows of ${pixels.width} pixels, and ${count} in all` : `${count} pixels`;
    throw dataError(`${origin} is ${width}x${height}, but the buffer's type has ${room}`);
  }
  const view = new DataView(bytes.buffer);
  for (let pixel = 0; pixel < count; pixel++) {
    for (let channel = 0; channel < channels; channel++) {
      const level = ((channels === 1 ? luma(data, 4 * pixel) : data[4 * pixel + channel]) * full) / brightest;
      const bits = encode(channelType, channelType.family === 'float' ? level : Math.round(level));
      writeBits(view, pixel * stride + (channel * channelType.bits) / 8, channelType, bits);
    }
  }
  return { width, height, bytes };
}

/** Levels out of range are clamped, NaN is 0, and two channels are red and green. `bytes` holds at least `width * height` pixels. */
export function encodePng(pixels: PixelLayout, bytes: Uint8Array, { width, height }: ImageSize): Uint8Array {
  const { channels, channelType, full, stride } = pixels;
  const view = dataViewOf(bytes);
  const png = new PNG({ width, height });
  const levels = new Uint8ClampedArray(png.data.buffer, png.data.byteOffset, png.data.length).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < Math.max(channels, 3); channel++) {
      const bits = readBits(view, pixel * stride + ((channel % channels) * channelType.bits) / 8, channelType);
      const level = channelType.family === 'float' ? decodeFloat(channelType, bits) : Number(bits);
      levels[4 * pixel + channel] = channels === 2 && channel === 2 ? 0 : (level * 255) / full;
    }
  }
  // Trying every filter on every row would take longer than most shaders do.
  return PNG.sync.write(png, { filterType: 4 });
}
