/** The numbers by which OpenCL knows samplers and the formats of images. */
import type { TexelFormat } from './textures.ts';

/** The bits of a `sampler_t`. */
export const SAMPLER_BITS = {
  normalized: 0x1,
  addressMask: 0xe,
  addressModes: { none: 0, 'clamp-to-edge': 2, 'clamp-to-border': 4, repeat: 6, 'mirror-repeat': 8 },
  nearest: 0x10,
  linear: 0x20,
} as const;

/** SPIR-V's `ImageChannelOrder`. */
export const CHANNEL_ORDERS = { r: 0, rg: 2, rgba: 5, bgra: 6, srgba: 17, sbgra: 18 } as const;

/** SPIR-V's `ImageChannelDataType` is the place in this list. */
const CHANNEL_TYPES =
  'snorm8 snorm16 unorm8 unorm16 565 555 101010 sint8 sint16 sint32 uint8 uint16 uint32 float16 float32';

export function channelOrderOf({ bits, swapped, srgb }: TexelFormat): number {
  if (bits.length < 3) return bits.length === 1 ? CHANNEL_ORDERS.r : CHANNEL_ORDERS.rg;
  return CHANNEL_ORDERS[`${srgb ? 's' : ''}${swapped ? 'bgra' : 'rgba'}`];
}

/** -1 for a format that OpenCL lacks. */
export function channelTypeOf({ encoding, bits }: TexelFormat): number {
  return CHANNEL_TYPES.split(' ').indexOf(`${encoding}${bits[0]}`);
}
