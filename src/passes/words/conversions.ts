/** `convert` to or from a size other than 32 bits. Most go by way of another type, but none rounds twice. */
import { clamp, clampToNumber, SIGN_BIT } from '../../builtins/expansion.ts';
import { roundToHalf } from '../../builtins/half.ts';
import { integerLimits } from '../../ir/bits.ts';
import type { Value } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { bool, f16, f32, f64, i32, i64, isFloat, scalarOf, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { computeWithDoubles } from './doubles.ts';
import type { Holder } from './holder.ts';
import { extensionOf, signedWords } from './longs.ts';
import { wrapToShort } from './shorts.ts';

const WORD_RANGE = 2 ** 32;
/** The last place of this double is one, so a small whole number that is added to it lands in the low word. */
const INTEGER_BIAS = 1.5 * 2 ** 52;
/** How many bits of a 64-bit integer a double may have no room for. */
const SURPLUS_BITS = 11;

export function convert(builder: Holder, value: Value, to: ScalarType): Value {
  const from = scalarOf(value.type);
  if (from === to) return value;
  if (to === bool) return builder.compare('ne', value, 0);
  if (from === bool) return builder.select(value, constant(to, 1), 0);
  if (from.bits < 32) return builder.convert(builder.wordsOf(value)[0], to);
  if (to === f16) {
    // An integer that an `f32` has to round is far too large for an `f16` either way.
    const single = from === f64 ? doubleToOddSingle(builder, value) : builder.convert(value, f32);
    return builder.held(f16, roundToHalf(builder, single));
  }
  if (isFloat(from))
    return isFloat(to) ? computeWithDoubles(builder, 'convert', to, [value]) : truncate(builder, value, to);
  if (!isFloat(to)) return resize(builder, value, to);
  if (from.bits === 32) return wordToDouble(builder, value);
  return to === f64 ? longToDouble(builder, value) : builder.convert(longToDouble(builder, toOdd(builder, value)), f32);
}

function resize(builder: Holder, value: Value, to: ScalarType): Value {
  const [low, high] = builder.wordsOf(value) as [Value, Value?];
  if (to.bits === 64) return builder.held(to, builder.bitcast(low, u32), high ?? extensionOf(builder, low));
  return to.bits === 32 ? builder.bitcast(low, to) : wrapToShort(builder, low, to);
}

function wordToDouble(builder: Holder, word: Value): Value {
  const lift = word.type === i32 ? SIGN_BIT : 0;
  const [, high] = builder.wordsOf(constant(f64, INTEGER_BIAS));
  return builder.sub(
    builder.held(f64, builder.apply('xor', builder.bitcast(word, u32), lift), high),
    INTEGER_BIAS + lift,
  );
}

function longToDouble(builder: Holder, value: Value): Value {
  const [low, high] = signedWords(builder, value).map((word) => wordToDouble(builder, word));
  return builder.add(builder.mul(high, WORD_RANGE), low);
}

/** An integer that a double holds and that rounds to the same `f32`: one bit stands for all those that are dropped. */
function toOdd(builder: Holder, value: Value): Value {
  const [low, high] = builder.wordsOf(value);
  const surplus = 2 ** SURPLUS_BITS - 1;
  const odd = builder.and(builder.or(low, builder.add(builder.and(low, surplus), surplus)), ~surplus);
  const magnitude =
    value.type === i64 ? builder.apply('xor', high, extensionOf(builder, builder.bitcast(high, i32))) : high;
  const fits = builder.compare('lt', magnitude, 2 ** (32 - SURPLUS_BITS));
  return builder.held(value.type, builder.select(fits, low, odd), high);
}

/** An inexact result is the neighbour whose last bit is one, which cannot be mistaken for a tie when it is rounded again. */
function doubleToOddSingle(builder: Holder, value: Value): Value {
  const nearest = builder.convert(value, f32);
  const [exact, rounded] = [value, builder.convert(nearest, f64)].map((each) => builder.apply('abs', each));
  const towardsZero = builder.sub(
    builder.bitcast(nearest, u32),
    builder.convert(builder.compare('gt', rounded, exact), u32),
  );
  return builder.bitcast(builder.or(towardsZero, builder.convert(builder.compare('ne', rounded, exact), u32)), f32);
}

function truncate(builder: Holder, value: Value, to: ScalarType): Value {
  const [least, greatest] = integerLimits(to);
  if (to.bits < 32) return wrapToShort(builder, clamp(builder, builder.convert(value, i32), least, greatest), to);
  const whole = builder.apply('trunc', builder.convert(value, f64));
  if (to.bits === 64) return wholeToLong(builder, whole, to);
  const word = builder.bitcast(lowWordOf(builder, clampToNumber(builder, whole, least, greatest)), to);
  return to === i32 ? builder.select(builder.compare('eq', value, value), word, 0) : word;
}

function lowWordOf(builder: Holder, whole: Value): Value {
  return builder.wordsOf(builder.add(whole, INTEGER_BIAS))[0];
}

function wholeToLong(builder: Holder, whole: Value, to: ScalarType): Value {
  // As a double, the greatest value is rounded up to the first that does not fit.
  const [least, tooLarge] = integerLimits(to);
  const clamped = clampToNumber(builder, whole, least, tooLarge);
  const high = builder.apply('floor', builder.mul(clamped, 1 / WORD_RANGE));
  const low = builder.sub(clamped, builder.mul(high, WORD_RANGE));
  const wrapped = builder.held(to, lowWordOf(builder, low), lowWordOf(builder, high));
  const saturated = builder.select(
    builder.compare('lt', clamped, tooLarge),
    wrapped,
    constant(to, BigInt(tooLarge) - 1n),
  );
  return to === i64 ? builder.select(builder.compare('eq', whole, whole), saturated, 0) : saturated;
}
