/** From a texel's channels to its words. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { f32, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { truncateInRange, zeroIfNaN } from '../conversion.ts';
import type { Scalars } from '../expansion.ts';
import {
  clamp,
  clampToNumber,
  EXPONENT_BIAS,
  EXPONENT_MASK,
  FRACTION_BITS,
  ROUNDER,
  subtractFrom,
} from '../expansion.ts';
import type { Field } from './fields.ts';
import { channelType, fieldsOf, greatestSigned, greatestUnsigned, SHARED_EXPONENT, SMALL_FLOAT } from './fields.ts';
import { byteFromLinear } from './srgb.ts';

/**
 * Rounds to nearest and clamps to the format's range, except that an `f16` overflows. A NaN becomes 0 where the format
 * has none. Channels that the format lacks may be left out, and one of the wrong type is taken by its bits.
 */
export function encodeTexel(builder: Builder, format: TexelFormat, channels: Scalars): Value[] {
  const fields = fieldsOf(format);
  if (format.encoding === 'shared-exponent') return [encodeShared(builder, fields, channels)];
  const words: Value[] = [];
  fields.forEach((field, channel) => {
    const x = builder.bitcast(channels[channel], channelType(format));
    const placed = builder.shl(encodeField(builder, format, field, x), field.shift);
    words[field.word] = field.word in words ? builder.or(words[field.word], placed) : placed;
  });
  return words;
}

/** Bits above the field are zero, or else so high that shifting it into place drops them. */
function encodeField(builder: Builder, { encoding }: TexelFormat, field: Field, x: Value): Value {
  if (field.width === 32) return builder.bitcast(x, u32);
  if (encoding === 'uint') return builder.apply('min', x, greatestUnsigned(field));
  if (encoding === 'sint') {
    return lowBits(builder, field, clamp(builder, x, -greatestSigned(field) - 1, greatestSigned(field)));
  }
  if (encoding === 'snorm') {
    const scaled = builder.mul(clamp(builder, zeroIfNaN(builder, x), -1, 1), greatestSigned(field));
    return lowBits(builder, field, builder.add(scaled, ROUNDER));
  }
  if (encoding === 'unorm') return encodeUnorm(builder, field, clampToNumber(builder, x, 0, 1));
  return encoding === 'float' ? encodeFloat16(builder, x) : encodeUnsignedFloat(builder, field, x);
}

function lowBits(builder: Builder, field: Field, x: Value): Value {
  const bits = builder.bitcast(x, u32);
  return field.shift + field.width === 32 ? bits : builder.and(bits, greatestUnsigned(field));
}

function encodeUnorm(builder: Builder, field: Field, x: Value): Value {
  const scaled = field.srgb ? byteFromLinear(builder, x) : builder.mul(x, greatestUnsigned(field));
  // The sum is the nearest whole number in its low bits, and has only zeros from there to its top byte.
  const sum = builder.add(scaled, 2 ** FRACTION_BITS);
  return field.shift >= 8 ? builder.bitcast(sum, u32) : lowBits(builder, field, sum);
}

function encodeFloat16(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('min', builder.apply('abs', x), SMALL_FLOAT.overflow);
  const sign = builder.and(builder.shr(builder.bitcast(x, u32), 16), 0x8000);
  return builder.or(encodeMagnitude(builder, magnitude, 15), sign);
}

function encodeUnsignedFloat(builder: Builder, { width }: Field, x: Value): Value {
  const greatest = SMALL_FLOAT.overflow * (1 - 2 ** (SMALL_FLOAT.exponentBits - width - 1));
  const finite = builder.compare('ne', x, Infinity);
  return encodeMagnitude(builder, builder.select(finite, clamp(builder, x, 0, greatest), SMALL_FLOAT.overflow), width);
}

/**
 * A float of `width` bits without a sign, from a NaN or a number in [0, 2^16]. One addition does it: the other term
 * has the result's last place as its own, so it rounds, and already holds the exponent in its low bits, so it carries.
 */
function encodeMagnitude(builder: Builder, x: Value, width: number): Value {
  const fractionBits = width - SMALL_FLOAT.exponentBits;
  const spare = FRACTION_BITS - fractionBits;
  const normal = builder.apply('max', x, 2 ** SMALL_FLOAT.leastExponent);
  const power = builder.and(builder.bitcast(normal, u32), EXPONENT_MASK);
  const rebias = (spare << FRACTION_BITS) - ((EXPONENT_BIAS + SMALL_FLOAT.leastExponent) << fractionBits);
  const rounder = builder.add(builder.add(power, builder.shr(power, spare)), rebias);
  const sum = builder.bitcast(builder.add(x, builder.bitcast(rounder, f32)), u32);
  const allOnes = 2 ** width - 1;
  return builder.select(builder.compare('ne', x, x), constant(u32, allOnes), builder.and(sum, allOnes));
}

function encodeShared(builder: Builder, fields: readonly Field[], channels: Scalars): Value {
  const { width } = fields[0];
  const greatest = SMALL_FLOAT.overflow * (1 - 2 ** -width);
  const clamped = fields.map((_, channel) =>
    clampToNumber(builder, builder.bitcast(channels[channel], f32), 0, greatest),
  );
  const least = builder.operand(f32, 2 ** -(SHARED_EXPONENT.bias + 1));
  const largest = clamped.reduce((most, x) => builder.apply('max', most, x), least);
  // Half a last place is added first, in case rounding carries the largest into the next octave.
  const octave = builder.shr(builder.add(builder.bitcast(largest, u32), 1 << (FRACTION_BITS - width)), FRACTION_BITS);
  const scale = builder.shl(subtractFrom(builder, 2 * EXPONENT_BIAS + width - 1, octave), FRACTION_BITS);
  const exponent = builder.sub(octave, EXPONENT_BIAS - SHARED_EXPONENT.bias - 1);
  return clamped.reduce(
    (word, x, channel) => {
      const whole = truncateInRange(builder, builder.add(builder.mul(x, builder.bitcast(scale, f32)), 0.5), u32);
      return builder.or(word, builder.shl(whole, fields[channel].shift));
    },
    builder.shl(exponent, SHARED_EXPONENT.shift),
  );
}
