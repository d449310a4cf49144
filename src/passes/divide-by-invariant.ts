/**
 * Integer division by multiplying, after Granlund and Montgomery, "Division by Invariant Integers using
 * Multiplication" (1994). No SIMD unit divides integers, and all that depends on the divisor alone is scalar code that
 * folds or is hoisted.
 */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { i32, scalarOf, u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';

/** `dividend` is an `i32` or `u32` or a vector of them, and `divisor` a scalar of the same kind. */
export function divideByInvariant(builder: Builder, op: 'div' | 'rem', dividend: Value, divisor: Value): Value {
  const division = new Division(builder, dividend);
  // Dividing by zero gives what dividing by one does.
  const nonZero =
    divisor.kind === 'constant'
      ? constant(divisor.type, divisor.value || 1)
      : builder.select(builder.compare('ne', divisor, 0), divisor, 1);
  const quotient = divisor.type === i32 ? division.signed(nonZero) : division.unsigned(nonZero);
  return op === 'div' ? quotient : builder.sub(dividend, builder.mul(quotient, division.widen(nonZero)));
}

class Division {
  private readonly builder: Builder;
  private readonly dividend: Value;

  constructor(builder: Builder, dividend: Value) {
    this.builder = builder;
    this.dividend = dividend;
  }

  widen(scalar: Value): Value {
    const { type } = this.dividend;
    return type.kind === 'vector' ? this.builder.splat(scalar, type.count) : scalar;
  }

  /** The multiplier has 33 bits. Its top one is added in by halves, which cannot overflow. */
  unsigned(divisor: Value): Value {
    const { builder, dividend } = this;
    const shorter = divisor.kind === 'constant' && this.unsignedByConstant(divisor.value);
    if (shorter) return shorter;
    const bits = this.ceilingLog(divisor);
    // In two steps, because a shift by 32 is one by 0. For a divisor of 1 the multiplier does not matter.
    const excess = builder.sub(builder.shl(constant(u32, 2), builder.sub(bits, 1)), divisor);
    const high = this.multiplyHigh(this.multiplier(excess, divisor));
    const first = builder.apply('min', bits, 1);
    const halfway = builder.add(high, builder.shr(builder.sub(dividend, high), this.widen(first)));
    return builder.shr(halfway, this.widen(builder.sub(bits, first)));
  }

  /** Most constants have a multiplier of 32 bits whose error is too small to reach the quotient. */
  private unsignedByConstant(divisor: number): Value | undefined {
    const shift = 31 - Math.clz32(divisor);
    if (divisor === 2 ** shift) return this.builder.shr(this.dividend, shift);
    const scale = 1n << BigInt(32 + shift);
    const multiplier = scale / BigInt(divisor) + 1n;
    if (multiplier * BigInt(divisor) - scale > 2 ** shift) return undefined;
    return this.builder.shr(this.multiplyHigh(constant(u32, multiplier)), shift);
  }

  signed(divisor: Value): Value {
    const { builder } = this;
    if (divisor.kind === 'constant') {
      const quotient = this.signedByMagnitude(constant(u32, Math.abs(divisor.value)));
      return divisor.value < 0 ? builder.apply('neg', quotient) : quotient;
    }
    const quotient = this.signedByMagnitude(builder.bitcast(builder.apply('abs', divisor), u32));
    const sign = this.widen(builder.shr(divisor, 31));
    return builder.sub(builder.apply('xor', quotient, sign), sign);
  }

  /** Shifting rounds down, so a negative dividend is corrected to round towards zero. */
  private signedByMagnitude(magnitude: Value): Value {
    const { builder, dividend } = this;
    const sign = builder.shr(dividend, 31);
    if (magnitude.kind === 'constant' && (magnitude.value & (magnitude.value - 1)) === 0)
      return builder.shr(
        builder.add(dividend, builder.and(sign, magnitude.value - 1)),
        31 - Math.clz32(magnitude.value),
      );
    const shift = builder.sub(builder.apply('max', this.ceilingLog(magnitude), 1), 1);
    const multiplier = this.multiplier(builder.shl(constant(u32, 1), shift), magnitude);
    return builder.sub(builder.shr(builder.add(dividend, this.multiplyHigh(multiplier)), this.widen(shift)), sign);
  }

  private ceilingLog(value: Value): Value {
    const { builder } = this;
    return builder.sub(constant(u32, 32), builder.apply('countLeadingZeros', builder.sub(value, 1)));
  }

  /** The low word of `scale × 2^32 / divisor + 1`. */
  private multiplier(scale: Value, divisor: Value): Value {
    const { builder } = this;
    return builder.add(builder.apply('divHigh', scale, divisor), 1);
  }

  private multiplyHigh(multiplier: Value): Value {
    const { builder, dividend } = this;
    return builder.apply('mulHigh', dividend, this.widen(builder.bitcast(multiplier, scalarOf(dividend.type))));
  }
}
