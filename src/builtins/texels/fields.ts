/** Where each channel of a format lies in a texel's words. */
import type { TexelFormat } from '../../ir/textures.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, u32 } from '../../ir/types.ts';

export interface Field {
  readonly word: number;
  readonly shift: number;
  readonly width: number;
  readonly srgb: boolean;
}

export const ALPHA = 3;

/** Every float of fewer than 32 bits has five of exponent. */
export const SMALL_FLOAT = { exponentBits: 5, leastExponent: -14, overflow: 2 ** 16 } as const;

/** The formats with a shared exponent keep it here, with this bias. */
export const SHARED_EXPONENT = { shift: 27, bias: 15 } as const;

/** One for each channel that the format has, from red on. */
export function fieldsOf({ bits, swapped, srgb }: TexelFormat): Field[] {
  let end = 0;
  const fields = bits.map((width, index) => {
    const start = (end += width) - width;
    return { word: start >> 5, shift: start & 31, width, srgb: srgb && index !== ALPHA };
  });
  return swapped ? [fields[2], fields[1], fields[0], ...fields.slice(ALPHA)] : fields;
}

export const wordCount = ({ bytes }: TexelFormat) => Math.ceil(bytes / 4);
export const greatestUnsigned = ({ width }: Field) => 2 ** width - 1;
export const greatestSigned = ({ width }: Field) => 2 ** (width - 1) - 1;

export function channelType({ encoding }: TexelFormat): ScalarType {
  return encoding === 'uint' ? u32 : encoding === 'sint' ? i32 : f32;
}

/** For each word, the bits that hold the chosen channels. `channels` has a bit for each, with red lowest. */
export function channelMasks(format: TexelFormat, channels: number): number[] {
  const masks = Array<number>(wordCount(format)).fill(0);
  fieldsOf(format).forEach((field, channel) => {
    if (channels & (1 << channel)) masks[field.word] += greatestUnsigned(field) * 2 ** field.shift;
  });
  return masks;
}
