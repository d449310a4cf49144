/**
 * Texels and vertex attributes between memory and a shader's values, in lowered code without branches.
 *
 * In memory a texel is *words*: one to four `u32` values, or the low bytes of one. To a shader it is four *channels*
 * in the order red, green, blue, alpha, each of the format's `channelType`. A channel that the format lacks is the
 * constant 0, or 1 for alpha. Depth and stencil are in red. Channels that nobody uses cost nothing.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
import { TRUE } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import { decodeTexel } from './decode.ts';
import { encodeTexel } from './encode.ts';
import { wordCount } from './fields.ts';

export { decodeTexel, decodeUnscaled, scaleChannels } from './decode.ts';
export { encodeTexel } from './encode.ts';
export { channelMasks, channelType } from './fields.ts';

export interface TexelPlace {
  readonly memory: Value;
  /** In bytes. A multiple of the texel's size or of 4, whichever is less. */
  readonly offset: Value;
  /** Where this is false, the words that are read are zero and nothing is written. */
  readonly valid?: Value | undefined;
}

const partOfWord = ({ bytes }: TexelFormat) => (bytes < 4 ? bytes : undefined);

function wordOperands(builder: Builder, { memory, offset, valid = TRUE }: TexelPlace, word: number): Value[] {
  return [memory, word === 0 ? offset : builder.add(offset, 4 * word), valid];
}

export function readWords(builder: Builder, format: TexelFormat, place: TexelPlace): Value[] {
  return Array.from({ length: wordCount(format) }, (_, word) =>
    builder.emit('read', u32, wordOperands(builder, place, word), partOfWord(format)),
  );
}

export function writeWords(builder: Builder, format: TexelFormat, place: TexelPlace, words: Scalars): void {
  const targets = words.map((_, word) => wordOperands(builder, place, word));
  targets.forEach((target, word) => builder.perform('write', [...target, words[word]], partOfWord(format)));
}

export function readTexel(builder: Builder, format: TexelFormat, place: TexelPlace): Value[] {
  return decodeTexel(builder, format, readWords(builder, format, place));
}

export function writeTexel(builder: Builder, format: TexelFormat, place: TexelPlace, channels: Scalars): void {
  writeWords(builder, format, place, encodeTexel(builder, format, channels));
}
