/** From an image's RGBA bytes to texels. An sRGB format gets the same bytes as its plain sibling. */
import { float16ToBits } from '../../base/float16.ts';
import type { TexelFormat } from '../../ir/textures.ts';

export type ColorSpace = 'srgb' | 'display-p3';

export interface ColorEncoding {
  readonly colorSpace: ColorSpace;
  readonly premultipliedAlpha: boolean;
}

/** For each space, the rows of the matrix that gives its linear components from those of the other. */
const FROM_OTHER_SPACE: Readonly<Record<ColorSpace, readonly (readonly number[])[]>> = {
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

const FLOAT16_BITS_WITHOUT_SIGN = 15;

/** Gives `pixels` itself where nothing changes. */
export function convertPixels(
  pixels: Uint8Array,
  from: ColorSpace,
  to: ColorEncoding,
  format: TexelFormat,
): Uint8Array {
  const { colorSpace, premultipliedAlpha } = to;
  if (from === colorSpace && !premultipliedAlpha && format.name.startsWith('rgba8')) return pixels;
  const count = pixels.length / 4;
  const words = new Uint32Array(Math.ceil((count * format.bytes) / 4));
  const color = [0, 0, 0, 0];
  for (let pixel = 0; pixel < count; pixel++) {
    for (let channel = 0; channel < 4; channel++) color[channel] = pixels[pixel * 4 + channel] / 255;
    if (from !== colorSpace) changeSpace(color, colorSpace);
    if (premultipliedAlpha) for (let channel = 0; channel < 3; channel++) color[channel] *= color[3];
    putTexel(words, pixel * format.bytes * 8, format, color);
  }
  return new Uint8Array(words.buffer);
}

function putTexel(
  words: Uint32Array,
  firstBit: number,
  { bits, swapped, encoding }: TexelFormat,
  color: number[],
): void {
  for (let field = 0, bit = firstBit; field < bits.length; bit += bits[field++]) {
    const value = color[swapped && field < 3 ? 2 - field : field];
    words[Math.floor(bit / 32)] |= encodeField(encoding, bits[field], value) << (bit & 31);
  }
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

function encodeField(encoding: TexelFormat['encoding'], width: number, value: number): number {
  if (encoding === 'unorm') return Math.round(Math.min(1, Math.max(0, value)) * (-1 >>> (32 - width)));
  if (encoding === 'ufloat')
    return Math.round(float16ToBits(Math.max(0, value)) / 2 ** (FLOAT16_BITS_WITHOUT_SIGN - width));
  if (width === 16) return float16ToBits(value);
  float[0] = value;
  return floatBits[0];
}

/** Both spaces have the sRGB curve, which is mirrored for the negative values of colours outside the gamut. */
function changeSpace(color: number[], space: ColorSpace): void {
  const [red, green, blue] = color.map((value) =>
    value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4,
  );
  FROM_OTHER_SPACE[space].forEach((row, channel) => {
    const linear = row[0] * red + row[1] * green + row[2] * blue;
    const magnitude = Math.abs(linear);
    color[channel] =
      magnitude <= 0.0031308 ? linear * 12.92 : Math.sign(linear) * (1.055 * magnitude ** (1 / 2.4) - 0.055);
  });
}
