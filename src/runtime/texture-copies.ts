/** Moves texels between planes and linear memory. Nothing here checks a range, or converts a format. */
import type { Triple } from '../ir/module.ts';
import type { TexelOrder } from '../ir/textures.ts';
import { texelIndex } from '../ir/textures.ts';
import { heap } from './heap.ts';
import type { Plane } from './textures.ts';

/** Where a box starts in a plane. The origin's z is a layer or a slice. */
export interface PlanePlace {
  readonly plane: Plane;
  readonly level: number;
  readonly origin: Triple;
}

/** Texels in rows, from the first of `bytes` on. */
export interface LinearTexels {
  readonly bytes: Uint8Array;
  readonly bytesPerRow: number;
  readonly rowsPerImage: number;
}

export function writeTexels(target: PlanePlace, source: LinearTexels, size: Triple): void {
  const { format } = target.plane.shape;
  for (let z = 0; z < size[2]; z++) copyRectangle(inPlane(target, z), inRows(source, z), size, format.bytes);
}

export function readTexels(target: LinearTexels, source: PlanePlace, size: Triple): void {
  const { format } = source.plane.shape;
  for (let z = 0; z < size[2]; z++) copyRectangle(inRows(target, z), inPlane(source, z), size, format.bytes);
}

/** The planes have texels of one size, and as many samples. The boxes do not overlap. */
export function copyTexels(target: PlanePlace, source: PlanePlace, size: Triple): void {
  const { format, samples } = source.plane.shape;
  for (let image = 0; image < size[2] * samples; image++)
    copyRectangle(inPlane(target, image), inPlane(source, image), size, format.bytes);
}

/** A corner of a rectangle, in the image that starts at `start` in `buffer`. */
interface Corner {
  readonly buffer: ArrayBufferLike;
  readonly start: number;
  readonly order: TexelOrder;
  readonly rowBytes: number;
  readonly x: number;
  readonly y: number;
}

function inPlane({ plane, level, origin: [x, y, z] }: PlanePlace, image: number): Corner {
  const { address, order, pitch, imageBytes, format } = plane.surface(level, z);
  return {
    buffer: heap.bytes.buffer,
    start: address + image * imageBytes,
    order,
    rowBytes: pitch * format.bytes,
    x,
    y,
  };
}

function inRows({ bytes, bytesPerRow, rowsPerImage }: LinearTexels, image: number): Corner {
  const start = bytes.byteOffset + image * rowsPerImage * bytesPerRow;
  return { buffer: bytes.buffer, start, order: 'rows', rowBytes: bytesPerRow, x: 0, y: 0 };
}

/** In bytes from the start of the buffer, of the texel that lies that far from the corner. */
function offsetOf({ start, order, rowBytes, x, y }: Corner, texelBytes: number, right: number, down: number): number {
  const row = order === 'quads' ? (y + down) & ~1 : y + down;
  return start + row * rowBytes + texelIndex(order, 0, x + right, y + down - row) * texelBytes;
}

/** Two texels that start at an even x are neighbours in either order, so a row is moved in such pairs. */
function copyRectangle(target: Corner, source: Corner, [width, height]: Triple, texelBytes: number): void {
  if (width === 0) return;
  const to = new DataView(target.buffer);
  const from = new DataView(source.buffer);
  const strideOf = ({ order }: Corner) => (order === 'quads' ? 4 : 2) * texelBytes;
  const move = (y: number, x: number, texels: number, count: number) => {
    const toOffset = offsetOf(target, texelBytes, x, y);
    const fromOffset = offsetOf(source, texelBytes, x, y);
    moveRuns(to, toOffset, strideOf(target), from, fromOffset, strideOf(source), texels * texelBytes, count);
  };
  const parities = [target, source].filter(({ order }) => order === 'quads').map(({ x }) => x & 1);
  const [lead] = parities;
  for (let y = 0; y < height; y++) {
    if (parities.length === 0) {
      const row = new Uint8Array(source.buffer, offsetOf(source, texelBytes, 0, y), width * texelBytes);
      new Uint8Array(target.buffer, offsetOf(target, texelBytes, 0, y), row.length).set(row);
    } else if (lead !== parities.at(-1)) {
      move(y, 0, 1, (width + 1) >> 1);
      move(y, 1, 1, width >> 1);
    } else {
      move(y, 0, 1, lead);
      move(y, lead, 2, (width - lead) >> 1);
      move(y, width - 1, 1, (width - lead) & 1);
    }
  }
}

/** Moves `count` runs of `runBytes`, which is a power of two. Floats would be wider, but may change a NaN's bits. */
function moveRuns(
  to: DataView,
  toOffset: number,
  toStride: number,
  from: DataView,
  fromOffset: number,
  fromStride: number,
  runBytes: number,
  count: number,
): void {
  const end = toOffset + count * toStride;
  for (let part = 0; part < runBytes; part += 8) {
    let target = toOffset + part;
    let source = fromOffset + part;
    if (runBytes >= 8) {
      for (; target < end; target += toStride, source += fromStride) {
        to.setInt32(target, from.getInt32(source, true), true);
        to.setInt32(target + 4, from.getInt32(source + 4, true), true);
      }
    } else if (runBytes === 4) {
      for (; target < end; target += toStride, source += fromStride)
        to.setInt32(target, from.getInt32(source, true), true);
    } else if (runBytes === 2) {
      for (; target < end; target += toStride, source += fromStride)
        to.setInt16(target, from.getInt16(source, true), true);
    } else {
      for (; target < end; target += toStride, source += fromStride) to.setInt8(target, from.getInt8(source));
    }
  }
}
