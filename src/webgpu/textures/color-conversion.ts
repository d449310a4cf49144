/** Images outside WebGPU, and their conversion to a texture's format, colour space and kind of alpha. */
import { float16FromBits, float16ToBits, roundTiesToEven } from '../../base/float16.ts';
import type { Triple } from '../../ir/module.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { toEnum } from '../webidl.ts';

export interface Encoding {
  readonly format: TexelFormat;
  readonly colorSpace: PredefinedColorSpace;
  readonly premultiplied: boolean;
}

/** Tightly packed rows of four components, which are all bytes or all half floats. */
export interface Image extends Encoding {
  /** Whether alpha counts as 1, whatever is stored. */
  readonly opaque: boolean;
  readonly bytes: Uint8Array;
}

/** Something that images can be taken from. */
export interface Picture {
  readonly size: Triple;
  /** Later changes to the picture do not reach the result, which need not be in the colour space that is wanted. */
  snapshot(origin: Triple, size: Triple, wanted: PredefinedColorSpace): Image | Promise<Image>;
}

export function toColorSpace(value: unknown = 'srgb'): PredefinedColorSpace {
  return toEnum(value, 'colorSpace', ['srgb', 'display-p3']);
}

/** An `-srgb` format gets the same bytes as its plain twin. */
export function convertImage(image: Image, target: Encoding): Uint8Array {
  const count = image.bytes.length / image.format.bytes;
  const bytes = new Uint8Array(count * target.format.bytes);
  const inBytes = [image, target].every(({ format }) => format.bytes === 4 && format.bits[0] === 8);
  if (inBytes && image.colorSpace === target.colorSpace) convertBytes(image, target, bytes);
  else convertColors(image, target, bytes);
  return bytes;
}

/** What multiplies the colour of a pixel with this alpha. */
function alphaScale(from: Encoding, to: Encoding, alpha: number): number {
  if (from.premultiplied === to.premultiplied) return 1;
  if (to.premultiplied) return alpha;
  return alpha > 0 ? 1 / alpha : 0;
}

function convertBytes(image: Image, target: Encoding, result: Uint8Array): void {
  const { bytes, opaque } = image;
  const levels = new Uint8ClampedArray(result.buffer);
  const first = image.format.swapped === target.format.swapped ? 0 : 2;
  result.set(bytes);
  if (opaque) for (let at = 3; at < result.length; at += 4) result[at] = 255;
  if (opaque || image.premultiplied === target.premultiplied) return first === 0 ? undefined : swapRedAndBlue(result);
  for (let at = 0; at < result.length; at += 4) {
    const scale = alphaScale(image, target, result[at + 3] / 255);
    levels[at] = bytes[at + first] * scale;
    levels[at + 1] = bytes[at + 1] * scale;
    levels[at + 2] = bytes[at + 2 - first] * scale;
  }
}

export function swapRedAndBlue(bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; at += 4) {
    const red = bytes[at];
    bytes[at] = bytes[at + 2];
    bytes[at + 2] = red;
  }
}

function convertColors(image: Image, target: Encoding, result: Uint8Array): void {
  const from = new DataView(image.bytes.buffer, image.bytes.byteOffset);
  const to = new DataView(result.buffer);
  const straight = { ...image, premultiplied: false };
  const color = [0, 0, 0, 0];
  for (let index = 0; index < result.length / target.format.bytes; index++) {
    readColor(from, index, image.format, color);
    if (image.opaque) color[3] = 1;
    if (image.colorSpace === target.colorSpace) {
      scaleColor(color, alphaScale(image, target, color[3]));
    } else {
      scaleColor(color, alphaScale(image, straight, color[3]));
      changePrimaries(color, target.colorSpace);
      scaleColor(color, alphaScale(straight, target, color[3]));
    }
    writeColor(to, index, target.format, color);
  }
}

function scaleColor(color: number[], scale: number): void {
  for (let component = 0; component < 3; component++) color[component] *= scale;
}

/** For each space, the rows that make its linear values from the other's. */
const PRIMARIES = {
  srgb: [
    [1.2249402, -0.2249402, 0],
    [-0.042057, 1.042057, 0],
    [-0.0196376, -0.078636, 1.0982736],
  ],
  'display-p3': [
    [0.822462, 0.177538, 0],
    [0.0331942, 0.9668058, 0],
    [0.0170826, 0.0723974, 0.91052],
  ],
};

/** Both spaces have sRGB's curve, which is mirrored for negative values. */
function changePrimaries(color: number[], space: PredefinedColorSpace): void {
  const [red, green, blue] = color.map(toLinear);
  for (const [component, row] of PRIMARIES[space].entries())
    color[component] = fromLinear(row[0] * red + row[1] * green + row[2] * blue);
}

function toLinear(value: number): number {
  const size = Math.abs(value);
  return size <= 0.04045 ? value / 12.92 : Math.sign(value) * ((size + 0.055) / 1.055) ** 2.4;
}

function fromLinear(value: number): number {
  const size = Math.abs(value);
  return size <= 0.0031308 ? value * 12.92 : Math.sign(value) * (1.055 * size ** (1 / 2.4) - 0.055);
}

/** The component that lies at this place in a texel. */
function componentAt({ swapped }: TexelFormat, place: number): number {
  return swapped && place < 3 ? 2 - place : place;
}

function readColor(view: DataView, index: number, format: TexelFormat, color: number[]): void {
  for (let place = 0; place < 4; place++) {
    const at = 4 * index + place;
    color[componentAt(format, place)] =
      format.encoding === 'float' ? float16FromBits(view.getUint16(2 * at, true)) : view.getUint8(at) / 255;
  }
}

function writeColor(view: DataView, index: number, format: TexelFormat, color: readonly number[]): void {
  let bit = 0;
  for (let place = 0; place < format.bits.length; place++) {
    const width = format.bits[place];
    const value = color[componentAt(format, place)];
    const start = index * format.bytes;
    const at = start + bit / 8;
    if (width === 32) view.setFloat32(at, value, true);
    else if (width === 16) view.setUint16(at, encodeComponent(format, width, value), true);
    else if (width === 8) view.setUint8(at, encodeComponent(format, width, value));
    else view.setUint32(start, view.getUint32(start, true) | (encodeComponent(format, width, value) << bit), true);
    bit += width;
  }
}

/** An unsigned float is a half float without its sign and its last bits. */
function encodeComponent({ encoding }: TexelFormat, width: number, value: number): number {
  if (encoding === 'float') return float16ToBits(value);
  const positive = value > 0 ? value : 0;
  if (encoding === 'ufloat') return roundTiesToEven(float16ToBits(positive) / 2 ** (15 - width));
  return Math.round(Math.min(positive, 1) * (2 ** width - 1));
}
