/** The mean of a pixel's samples. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { typesOf } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import type { Scalars } from '../expansion.ts';
import { decodeTexel, encodeTexel } from '../texels/index.ts';
import { EVEN_BYTES } from './texel.ts';

/** From the words of each sample to those of their mean, which for sRGB is the mean of the light. */
export function resolveSamples(builder: Builder, format: TexelFormat, samples: readonly Scalars[]): Value[] {
  if (format.encoding === 'unorm' && format.bits[0] === 8 && !format.srgb)
    return [meanOfBytes(builder, samples.flat())];
  // Away from edges all samples are alike, and whole vectors skip the decoding.
  const [first, ...others] = samples;
  const differences = others.flatMap((words) => words.map((word, index) => builder.apply('xor', word, first[index])));
  const difference = differences.reduce((a, b) => builder.or(a, b));
  return builder.if(
    builder.compare('ne', difference, 0),
    typesOf(first),
    () => meanOfChannels(builder, format, samples),
    () => first,
  );
}

function meanOfChannels(builder: Builder, format: TexelFormat, samples: readonly Scalars[]): Value[] {
  const sums = samples
    .map((words) => decodeTexel(builder, format, words))
    .reduce((sum, channels) => sum.map((x, channel) => builder.add(x, channels[channel])));
  const means = sums.map((sum) => builder.mul(sum, 1 / samples.length));
  return encodeTexel(builder, format, means);
}

/** Rounds to nearest, with two bytes in each sum. The number of words is a power of two. */
function meanOfBytes(builder: Builder, words: Scalars): Value {
  const places = Math.log2(words.length);
  const half = builder.operand(words[0].type, 0x10001 << (places - 1));
  const [even, odd] = [0, 8].map((shift) =>
    words.reduce((sum, word) => builder.add(sum, builder.and(builder.shr(word, shift), EVEN_BYTES)), half),
  );
  return builder.or(
    builder.and(builder.shr(even, places), EVEN_BYTES),
    builder.and(builder.shl(odd, 8 - places), ~EVEN_BYTES),
  );
}
