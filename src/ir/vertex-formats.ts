/** WebGPU's vertex formats. An attribute lies in memory as a texel does, so it is read and decoded as one. */
import type { TexelEncoding, TexelFormat } from './textures.ts';
import { describeFormat } from './textures.ts';

const REGULAR_FORMAT = /^(?:(?:(?:[su]int|[su]norm)(?:8|16)|float16)(?:x[24])?|(?:[su]int|float)32(?:x[234])?)$/;

export function findVertexFormat(name: string): TexelFormat | undefined {
  if (/^[su]norm10-10-10-2$/.test(name))
    return describeFormat(name, name.slice(0, 5) as TexelEncoding, [10, 10, 10, 2]);
  if (name === 'unorm8x4-bgra') return { ...describeFormat(name, 'unorm', [8, 8, 8, 8]), swapped: true };
  if (!REGULAR_FORMAT.test(name)) return undefined;
  const [encoding, width, , count = '1'] = name.split(/(\d+)/);
  return describeFormat(name, encoding as TexelEncoding, Array<number>(Number(count)).fill(Number(width)));
}
