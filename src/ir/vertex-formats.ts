/** WebGPU's vertex formats. An attribute lies in memory as a texel does, so it is read and decoded as one. */
import type { TexelEncoding, TexelFormat } from './textures.ts';

const REGULAR_FORMAT = /^(?:(?:(?:[su]int|[su]norm)(?:8|16)|float16)(?:x[24])?|(?:[su]int|float)32(?:x[234])?)$/;

export function findVertexFormat(name: string): TexelFormat | undefined {
  if (/^[su]norm10-10-10-2$/.test(name)) return describe(name, name.slice(0, 5) as TexelEncoding, [10, 10, 10, 2]);
  if (name === 'unorm8x4-bgra') return { ...describe(name, 'unorm', [8, 8, 8, 8]), swapped: true };
  if (!REGULAR_FORMAT.test(name)) return undefined;
  const [encoding, width, , count = '1'] = name.split(/(\d+)/);
  return describe(name, encoding as TexelEncoding, Array<number>(Number(count)).fill(Number(width)));
}

function describe(name: string, encoding: TexelEncoding, bits: readonly number[]): TexelFormat {
  const bytes = bits.reduce((sum, width) => sum + width) / 8;
  return { name, encoding, bits, bytes, swapped: false, srgb: false };
}
