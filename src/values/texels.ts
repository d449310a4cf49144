/** A texture's texels as numbers. */
import type { Layout } from '../ir/layout.ts';
import { naturalLayout } from '../ir/layout.ts';
import type { TexelFormat } from '../ir/textures.ts';
import type { ScalarName, ScalarType } from '../ir/types.ts';
import { array, SCALARS, u32 } from '../ir/types.ts';

/** What holds one channel, unless the format packs them all into a word. */
export function storedChannel({ encoding, bits: [width] }: TexelFormat): ScalarType | undefined {
  const letter = encoding === 'float' ? 'f' : encoding === 'sint' || encoding === 'snorm' ? 'i' : 'u';
  return width % 8 === 0 ? SCALARS[`${letter}${width}` as ScalarName] : undefined;
}

/** A flat array of the stored channels, or of the words. */
export function texelsLayout(format: TexelFormat): Layout {
  return naturalLayout(array(storedChannel(format) ?? u32, undefined));
}
