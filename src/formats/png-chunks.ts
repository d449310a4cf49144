/** What pngjs leaves unchecked: it allocates whatever a header claims, and makes up the pixels that are missing. */
import { inflatedLength } from '../host/inflate.ts';
import { dataViewOf } from '../ir/bits.ts';
import type { ImageSize } from './pixels.ts';
import { BYTE_LIMIT } from './table.ts';

const FIRST_CHUNK = 8;
/** A chunk's length, name and checksum. */
const CHUNK_FRAME = 12;
const HEADER_LENGTH = 13;
const CHANNELS_BY_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];

export interface PngChunks extends ImageSize {
  readonly depth: number;
  readonly channels: number;
  readonly compressed: readonly Uint8Array[];
  /** Some programs leave bytes after the last chunk. */
  readonly end: number;
}

export function readChunks(file: Uint8Array): PngChunks {
  const view = dataViewOf(file);
  const compressed: Uint8Array[] = [];
  let end = FIRST_CHUNK;
  for (let name = ''; name !== 'IEND';) {
    const start = end;
    end += CHUNK_FRAME + (start + CHUNK_FRAME <= file.length ? view.getUint32(start) : 0);
    if (end > file.length) throw new Error('it is cut short');
    name = String.fromCharCode(...file.subarray(start + 4, start + 8));
    if (start === FIRST_CHUNK ? name !== 'IHDR' || view.getUint32(start) !== HEADER_LENGTH : name === 'IHDR')
      throw new Error('it does not have one header, at its start');
    if (name === 'IDAT') compressed.push(file.subarray(start + 8, end - 4));
  }
  const [width, height, depth] = [view.getUint32(16), view.getUint32(20), file[24]];
  const channels = CHANNELS_BY_COLOR_TYPE.at(file[25]);
  if (!channels || width * height * depth === 0) throw new Error('its header describes no pixels');
  return { width, height, depth, channels, compressed, end };
}

export function checkPixelData({ width, height, depth, channels, compressed }: PngChunks): void {
  const least = height * (Math.ceil((width * channels * depth) / 8) + 1);
  // Interlacing splits each row into as many as four, and each is padded and has a filter's byte.
  if (inflatedLength(compressed, Math.min(least + 8 * height, BYTE_LIMIT)) < least)
    throw new Error(`it has too little data for ${width}x${height} pixels`);
}
