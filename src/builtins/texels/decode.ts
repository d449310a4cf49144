/** From a texel's words to its channels. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { f32, i32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import { EXPONENT_BIAS, FRACTION_BITS, smallToFloat } from '../expansion.ts';
import { decodeHalf } from '../half.ts';
import type { Field } from './fields.ts';
import { ALPHA, channelType, fieldsOf, greatestSigned, greatestUnsigned, SHARED_EXPONENT } from './fields.ts';
import { linearFromByte } from './srgb.ts';

/** Every result is the nearest `f32`, except through the sRGB curve. */
export function decodeTexel(builder: Builder, format: TexelFormat, words: Scalars): Value[] {
  const channels = fieldsOf(format).map((field) => {
    const [value, scale] = [decodeField(builder, format, field, words[field.word]), scaleOf(format, field)];
    return scale === 1 ? value : divideWhole(builder, value, scale);
  });
  return completed(format, channels);
}

/**
 * Only the channels that the format has, each as a fixed multiple of its value. A filter may blend these and leave the
 * division to `scaleChannels`, once for all its texels.
 */
export function decodeUnscaled(builder: Builder, format: TexelFormat, words: Scalars): Value[] {
  return fieldsOf(format).map((field) => decodeField(builder, format, field, words[field.word]));
}

/** All four channels, from what `decodeUnscaled` gives or a blend of such. -1, 0 and 1 are exact. */
export function scaleChannels(builder: Builder, format: TexelFormat, unscaled: Scalars): Value[] {
  const channels = fieldsOf(format).map((field, channel) => {
    const scale = scaleOf(format, field);
    return scale === 1 ? unscaled[channel] : builder.mul(unscaled[channel], 1 / scale);
  });
  return completed(format, channels);
}

function completed(format: TexelFormat, channels: Scalars): Value[] {
  return [0, 1, 2, 3].map((index) => channels.at(index) ?? constant(channelType(format), index === ALPHA ? 1 : 0));
}

function scaleOf({ encoding }: TexelFormat, field: Field): number {
  if (encoding === 'snorm') return greatestSigned(field);
  return encoding === 'unorm' && !field.srgb ? greatestUnsigned(field) : 1;
}

/**
 * The quotient by 2^n - 1, correctly rounded for every whole number up to that. One product with the reciprocal would
 * be wrong in the last place for half of all bytes; here the greater part is exact.
 */
function divideWhole(builder: Builder, whole: Value, divisor: number): Value {
  const power = 1 / (divisor + 1);
  return builder.add(builder.mul(whole, power), builder.mul(whole, power / divisor));
}

function decodeField(builder: Builder, format: TexelFormat, field: Field, word: Value): Value {
  switch (format.encoding) {
    case 'uint':
      return unsignedField(builder, field, word);
    case 'sint':
      return signedField(builder, field, word);
    case 'unorm': {
      const whole = smallToFloat(builder, unsignedField(builder, field, word));
      return field.srgb ? linearFromByte(builder, whole) : whole;
    }
    case 'snorm':
      return builder.apply('max', builder.convert(signedField(builder, field, word), f32), -greatestSigned(field));
    case 'float':
      return field.width === 32 ? builder.bitcast(word, f32) : decodeHalf(builder, builder.shr(word, field.shift));
    case 'ufloat':
      // It is an `f16` without the sign and the last places.
      return decodeHalf(builder, builder.shl(unsignedField(builder, field, word), 15 - field.width));
    case 'shared-exponent':
      return builder.mul(smallToFloat(builder, unsignedField(builder, field, word)), sharedUnit(builder, field, word));
  }
}

function unsignedField(builder: Builder, field: Field, word: Value): Value {
  const lowered = builder.shr(word, field.shift);
  return field.shift + field.width === 32 ? lowered : builder.and(lowered, greatestUnsigned(field));
}

function signedField(builder: Builder, { shift, width }: Field, word: Value): Value {
  return builder.shr(builder.shl(builder.bitcast(word, i32), 32 - width - shift), 32 - width);
}

/** What the last place of each channel is worth. */
function sharedUnit(builder: Builder, { width }: Field, word: Value): Value {
  const exponent = builder.add(builder.shr(word, SHARED_EXPONENT.shift), EXPONENT_BIAS - SHARED_EXPONENT.bias - width);
  return builder.bitcast(builder.shl(exponent, FRACTION_BITS), f32);
}
