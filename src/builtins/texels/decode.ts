/** From a texel's words to its channels. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { f32, i32, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Scalars } from '../expansion.ts';
import { EXPONENT_BIAS, FRACTION_BITS, SIGN_BIT, smallToFloat } from '../expansion.ts';
import type { Field } from './fields.ts';
import {
  ALPHA,
  channelType,
  fieldsOf,
  greatestSigned,
  greatestUnsigned,
  SHARED_EXPONENT,
  SMALL_FLOAT,
} from './fields.ts';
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
  if (encoding !== 'unorm' || field.srgb) return 1;
  return greatestUnsigned(field) * (staysInPlace(field) ? 2 ** field.shift : 1);
}

/** A normalised field that leaves the sign bit alone needs no shift, since its scale can make up for that. */
const staysInPlace = ({ shift, width, srgb }: Field) => !srgb && shift + width < 32;

/**
 * The quotient by 2^n - 1, or by that shifted left, correctly rounded for every field. One product with the reciprocal
 * would be wrong in the last place for half of all bytes; here the greater part is exact.
 */
function divideWhole(builder: Builder, whole: Value, divisor: number): Value {
  const power = 2 ** (Math.clz32(divisor) - 32);
  return builder.add(builder.mul(whole, power), builder.mul(whole, 1 / divisor - power));
}

function decodeField(builder: Builder, format: TexelFormat, field: Field, word: Value): Value {
  switch (format.encoding) {
    case 'uint':
      return unsignedField(builder, field, word);
    case 'sint':
      return signedField(builder, field, word);
    case 'unorm': {
      if (staysInPlace(field)) return smallToFloat(builder, builder.and(word, greatestUnsigned(field) << field.shift));
      const whole = smallToFloat(builder, unsignedField(builder, field, word));
      return field.srgb ? linearFromByte(builder, whole) : whole;
    }
    case 'snorm':
      return builder.apply('max', builder.convert(signedField(builder, field, word), f32), -greatestSigned(field));
    case 'float':
      return field.width === 32 ? builder.bitcast(word, f32) : decodeFloat16(builder, field, word);
    case 'ufloat':
      return decodeMagnitude(builder, field, word);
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

function decodeFloat16(builder: Builder, field: Field, word: Value): Value {
  const magnitude = builder.bitcast(decodeMagnitude(builder, { ...field, width: 15 }, word), u32);
  return builder.bitcast(builder.or(magnitude, builder.and(builder.shl(word, 16 - field.shift), SIGN_BIT)), f32);
}

/**
 * A float without a sign. Its exponent becomes the low bits of an `f32`'s, under ones, so that infinities and NaNs need
 * no test and nothing is subnormal. This is shorter than `decodeHalf`, which must also keep a NaN's bits.
 */
function decodeMagnitude(builder: Builder, field: Field, word: Value): Value {
  const top = FRACTION_BITS + SMALL_FLOAT.exponentBits;
  const rise = top - field.shift - field.width;
  const moved = rise < 0 ? builder.shr(word, -rise) : builder.shl(word, rise);
  const bits = builder.and(moved, greatestUnsigned(field) << (top - field.width));
  const huge = builder.bitcast(builder.or(bits, SIGN_BIT - 2 ** top), f32);
  const scale = SMALL_FLOAT.overflow / 2 ** (EXPONENT_BIAS + 1);
  // A subnormal has been given a leading one. Taking that away gives the lesser value only for a subnormal.
  const asSubnormal = builder.sub(builder.mul(huge, 2 * scale), 2 ** SMALL_FLOAT.leastExponent);
  return builder.apply('min', builder.mul(huge, scale), asSubnormal);
}

/** What the last place of each channel is worth. */
function sharedUnit(builder: Builder, { width }: Field, word: Value): Value {
  const exponent = builder.add(builder.shr(word, SHARED_EXPONENT.shift), EXPONENT_BIAS - SHARED_EXPONENT.bias - width);
  return builder.bitcast(builder.shl(exponent, FRACTION_BITS), f32);
}
