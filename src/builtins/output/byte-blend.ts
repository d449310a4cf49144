/**
 * The usual blends of four bytes, `source + destination × weight`, with two channels in each word of arithmetic.
 *
 * The destination never becomes floats, and the source's part is worked out once for all samples. Weights are in
 * 256ths, which errs by half a step at most, so a result is within one step of the exact one. Weights of 0 and 1 are
 * exact.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
import type { Scalars } from '../expansion.ts';
import { FRACTION_BITS, ROUNDER } from '../expansion.ts';
import { ALPHA } from '../texels/fields.ts';
import type { BlendInputs } from './blend.ts';
import { blendFactor, componentOf, dependsOnDestination } from './blend.ts';
import type { Blend, BlendComponent } from './state.ts';
import { EVEN_BYTES } from './texel.ts';

const WEIGHT_BITS = 8;
const LOW_HALF = 0xffff;
const TOP_BITS = 0x80008000;

export function blendsInBytes({ encoding, bits, srgb }: TexelFormat, { color, alpha }: Blend): boolean {
  const suits = ({ operation, srcFactor, dstFactor }: BlendComponent) =>
    operation === 'add' && !dependsOnDestination(srcFactor) && !dependsOnDestination(dstFactor);
  return encoding === 'unorm' && bits.length === 4 && bits[0] === 8 && !srgb && suits(color) && suits(alpha);
}

/** Gives the function from a stored word to the blended one. The inputs lie in [0, 1]. */
export function prepareByteBlend(
  builder: Builder,
  { swapped }: TexelFormat,
  blend: Blend,
  exactInputs: BlendInputs,
): (stored: Value) => Value {
  const saturates = !staysInRange(blend.color, false) || !staysInRange(blend.alpha, true);
  const inputs = saturates ? exactInputs : withRoundedAlpha(builder, exactInputs);
  // Alpha times one stands in for a weight. Otherwise rounding it would add to the error.
  const source = blend.alpha.srcFactor === 'one' ? inputs.src : exactInputs.src;
  // A sum that may overflow gives up a place after the point, for its carry.
  const places = saturates ? WEIGHT_BITS - 1 : WEIGHT_BITS;
  const [even, odd] = [swapped ? [2, 0] : [0, 2], [1, ALPHA]].map((channels) => {
    const terms = sourcePair(builder, blend, inputs, source, channels, places);
    const weigh = prepareWeighing(builder, blend, inputs, channels, places);
    return (word: Value) => {
      const sum = builder.add(terms, weigh(builder.and(word, EVEN_BYTES)));
      return saturates ? saturatePair(builder, sum) : sum;
    };
  });
  return (stored) =>
    builder.or(
      builder.and(builder.shr(even(stored), places), EVEN_BYTES),
      builder.and(builder.shl(odd(builder.shr(stored, 8)), 8 - places), ~EVEN_BYTES),
    );
}

/** Whether the source's term is at most what the destination's weight leaves. */
function staysInRange({ srcFactor, dstFactor }: BlendComponent, isAlpha: boolean): boolean {
  if (srcFactor === 'zero' || dstFactor === 'zero') return true;
  return dstFactor === 'one-minus-src-alpha' && (srcFactor === 'src-alpha' || (isAlpha && srcFactor === 'one'));
}

/** With alpha in 256ths, the two weights add up to exactly one. So nothing overflows, and like on like stays so. */
function withRoundedAlpha(builder: Builder, inputs: BlendInputs): BlendInputs {
  const rounder = ROUNDER / 2 ** WEIGHT_BITS;
  return { ...inputs, src: inputs.src.with(ALPHA, builder.sub(builder.add(inputs.src[ALPHA], rounder), rounder)) };
}

/** The source's terms in the halves of a word, with the half step that makes the sums round to nearest. */
function sourcePair(
  builder: Builder,
  blend: Blend,
  inputs: BlendInputs,
  source: Scalars,
  channels: number[],
  places: number,
): Value {
  const [low, high] = channels.map((channel) => {
    const factor = blendFactor(builder, componentOf(blend, channel).srcFactor, inputs, channel);
    const term = builder.mul(source[channel], builder.mul(factor, 255 * 2 ** places));
    return inLowBits(builder, term, 2 ** (places - 1));
  });
  return builder.or(builder.and(low, LOW_HALF), builder.shl(high, 16));
}

/** Gives the function that multiplies the bytes in the halves of a word by their weights. */
function prepareWeighing(
  builder: Builder,
  blend: Blend,
  inputs: BlendInputs,
  channels: number[],
  places: number,
): (pair: Value) => Value {
  const factors = channels.map((channel) => componentOf(blend, channel).dstFactor);
  const isShared = factors[0] === factors[1] && /(^zero|^one|alpha)$/.test(factors[0]);
  if (isShared && factors[0] === 'one') return (pair) => builder.shl(pair, places);
  const [low, high] = channels.map((channel, half) => {
    const scaled = builder.mul(blendFactor(builder, factors[half], inputs, channel), 2 ** WEIGHT_BITS);
    return builder.and(inLowBits(builder, scaled, 0), LOW_HALF);
  });
  return (pair) => {
    const product = isShared
      ? builder.mul(pair, low)
      : builder.or(builder.mul(builder.and(pair, LOW_HALF), low), builder.mul(builder.and(pair, ~LOW_HALF), high));
    return places === WEIGHT_BITS ? product : builder.and(builder.shr(product, 1), ~TOP_BITS);
  };
}

/** A word whose low half is the whole number nearest to `x + offset`. */
function inLowBits(builder: Builder, x: Value, offset: number): Value {
  return builder.bitcast(builder.add(x, 2 ** FRACTION_BITS + offset), u32);
}

/** Where the top bit of a half is set, sets the eight below it. */
function saturatePair(builder: Builder, pair: Value): Value {
  const carries = builder.and(pair, TOP_BITS);
  return builder.or(pair, builder.sub(carries, builder.shr(carries, 8)));
}
