/** From a shader's colour to the samples of one attachment. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { bool } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { zeroIfNaN } from '../conversion.ts';
import type { Scalars } from '../expansion.ts';
import { clamp, clampToNumber } from '../expansion.ts';
import { ALPHA } from '../texels/fields.ts';
import { channelMasks, channelType, decodeTexel, encodeTexel } from '../texels/index.ts';
import type { BlendInputs } from './blend.ts';
import { blendChannel, componentOf, ignoresDestination } from './blend.ts';
import { blendsInBytes, prepareByteBlend } from './byte-blend.ts';
import type { ColorTarget } from './state.ts';
import { writtenChannels } from './state.ts';
import type { Texel } from './texel.ts';
import { mergeBits } from './texel.ts';

export interface ColorSources {
  readonly source: Scalars;
  readonly secondSource: Scalars;
  readonly blendConstant: Scalars;
}

const CHANNELS = [0, 1, 2, 3];

export interface ColorSample {
  readonly texel: Texel;
  readonly covered: Value;
}

/** A texel's new words, or if they depend on what it holds, the function that gives them. */
type Words = Scalars | ((texel: Texel) => Scalars);

/** What does not depend on the texel is done once for all the samples. */
export function writeColor(
  builder: Builder,
  target: ColorTarget,
  sources: ColorSources,
  samples: readonly ColorSample[],
): void {
  const words = underWriteMask(builder, target, prepareWords(builder, target, sources));
  const writeCovered = () => samples.forEach(({ texel, covered }) => texel.replace(wordsFor(words, texel), covered));
  if (typeof words === 'function' || samples.length === 1) return writeCovered();
  // Inside a primitive every sample is replaced, so none need be loaded.
  const isWhole = samples.map(({ covered }) => covered).reduce((a, b) => builder.and(a, b));
  const writeAll = () => samples.forEach(({ texel }) => texel.replace(words));
  builder.if(builder.emit('inAnyLane', bool, [builder.not(isWhole)]), [], writeCovered, writeAll);
}

function wordsFor(words: Words, texel: Texel): Scalars {
  return typeof words === 'function' ? words(texel) : words;
}

function underWriteMask(builder: Builder, target: ColorTarget, words: Words): Words {
  if (writtenChannels(target).length === target.format.bits.length) return words;
  const masks = channelMasks(target.format, target.writeMask);
  return (texel) =>
    wordsFor(words, texel).map((word, index) => mergeBits(builder, word, texel.words[index], masks[index]));
}

function prepareWords(builder: Builder, target: ColorTarget, sources: ColorSources): Words {
  const { format, blend } = target;
  const written = writtenChannels(target);
  const nothing = constant(channelType(format), 0);
  const encode = (valueOf: (channel: number) => Value) =>
    encodeTexel(
      builder,
      format,
      CHANNELS.map((channel) => (written.includes(channel) ? valueOf(channel) : nothing)),
    );
  if (!blend) return encode((channel) => channelOf(builder, format, sources.source, channel));

  const inputs = blendInputs(builder, format, sources);
  if (written.every((channel) => ignoresDestination(componentOf(blend, channel))))
    return encode((channel) => blendChannel(builder, blend, inputs, channel));
  if (blendsInBytes(format, blend)) {
    const blendWord = prepareByteBlend(builder, format, blend, inputs);
    return ({ words }) => words.map(blendWord);
  }
  return ({ words }) => {
    const dst = decodeTexel(builder, format, words);
    return encode((channel) => blendChannel(builder, blend, { ...inputs, dst }, channel));
  };
}

/** The destination is left for each sample to fill in. */
function blendInputs(builder: Builder, format: TexelFormat, sources: ColorSources): BlendInputs {
  const [src, src1, constant] = [sources.source, sources.secondSource, sources.blendConstant].map((color) =>
    CHANNELS.map((channel) => clampToFormat(builder, format, channelOf(builder, format, color, channel))),
  );
  return { src, src1, constant, dst: [] };
}

function channelOf(builder: Builder, format: TexelFormat, color: Scalars, channel: number): Value {
  const type = channelType(format);
  return builder.convert(color.at(channel) ?? constant(type, Number(channel === ALPHA)), type);
}

function clampToFormat(builder: Builder, { encoding }: TexelFormat, x: Value): Value {
  if (encoding === 'unorm') return clampToNumber(builder, x, 0, 1);
  return encoding === 'snorm' ? clamp(builder, zeroIfNaN(builder, x), -1, 1) : x;
}
