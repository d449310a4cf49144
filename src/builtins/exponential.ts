/** Exponentials, logarithms and powers of `f32`. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { f32, u32 } from '../ir/types.ts';
import { divideInto, EXPONENT_BIAS, float, FRACTION_BITS, GREATEST_FLOAT, polynomial, ROUNDER } from './expansion.ts';
import { split } from './exponents.ts';

/**
 * (2^f - 1) / f. The relative error of 2^f is 1.4e-8 on [-1/2, 1/2] and 1.2e-6 on [1/2, 1], and it errs upwards at 1,
 * so that 2^128 overflows.
 */
const EXP2 = [0.6931472, 0.24022673, 0.0555032, 0.009613985, 0.0013409478, 0.0001683302];

/** log(1 + f) / f and log2(1 + f) / f on [√½ - 1, √2 - 1], with a relative error of 1.8e-7. */
const LOG = [1, -0.5000032, 0.33334714, -0.24971287, 0.1990692, -0.17242661, 0.16180107, -0.100835145];
const LOG2 = [1.4426949, -0.721352, 0.48092547, -0.3602697, 0.28708357, -0.24857552, 0.23398411, -0.1465135];

const ROOT_HALF_BITS = 0x3f3504f3;

/** Up to here, repeated squaring is both shorter and more accurate than a logarithm and an exponential. */
const GREATEST_MULTIPLIED_POWER = 64;

/** Writes 2^x as `scale × (1 + excess)`, for `x` of at least -127. The scale is a power of two, or zero at -127. */
export function splitExp2(builder: Builder, x: Value): { scale: Value; excess: Value } {
  // With the bias in the rounder, the sum's low bits are the scale's exponent field. The scale stops at 2^127 and the
  // remainder grows instead, so the product overflows just where it should.
  const rounder = ROUNDER + EXPONENT_BIAS;
  const sum = builder.apply('min', builder.add(x, rounder), rounder + EXPONENT_BIAS);
  const remainder = builder.sub(x, builder.sub(sum, rounder));
  return {
    scale: builder.bitcast(builder.shl(builder.bitcast(sum, u32), FRACTION_BITS), f32),
    excess: builder.mul(remainder, polynomial(builder, remainder, EXP2)),
  };
}

/** Results below 2^-126.5 are zero, as WGSL allows: most processors are very slow to make a subnormal. */
export function exp2(builder: Builder, x: Value): Value {
  const { scale, excess } = splitExp2(builder, builder.apply('max', x, -EXPONENT_BIAS));
  return builder.mul(builder.add(excess, 1), scale);
}

export function exp(builder: Builder, x: Value): Value {
  return exp2(builder, builder.mul(x, Math.LOG2E));
}

function logarithm(builder: Builder, x: Value, coefficients: readonly number[], logOfTwo: number): Value {
  const { fraction, exponent } = split(builder, x, ROOT_HALF_BITS);
  // The difference is below the exponent of every finite operand, and passes on +∞ and NaN.
  const octaves = builder.apply('max', builder.sub(x, GREATEST_FLOAT), builder.convert(exponent, f32));
  const excess = builder.sub(fraction, 1);
  const whole = logOfTwo === 1 ? octaves : builder.mul(octaves, logOfTwo);
  const result = builder.add(builder.mul(excess, polynomial(builder, excess, coefficients)), whole);
  const outsideDomain = builder.select(builder.compare('eq', x, 0), float(-Infinity), NaN);
  return builder.select(builder.compare('gt', x, 0), result, outsideDomain);
}

export function log(builder: Builder, x: Value): Value {
  return logarithm(builder, x, LOG, Math.LN2);
}

export function log2(builder: Builder, x: Value): Value {
  return logarithm(builder, x, LOG2, 1);
}

export function inverseSqrt(builder: Builder, x: Value): Value {
  return divideInto(builder, 1, builder.apply('sqrt', x));
}

export function pow(builder: Builder, x: Value, y: Value): Value {
  const shortcut = y.kind === 'constant' ? constantPower(builder, x, y.value) : undefined;
  if (shortcut) return shortcut;
  const product = builder.mul(y, log2(builder, x));
  if (y.kind === 'constant') return exp2(builder, product);
  // Anything to the power of zero is one, even where its logarithm is not finite.
  return exp2(builder, builder.select(builder.compare('ne', y, 0), product, 0));
}

function constantPower(builder: Builder, x: Value, power: number): Value | undefined {
  if (power === 0) return float(1);
  const size = Math.abs(power);
  if (size !== 0.5 && !(Number.isInteger(size) && size <= GREATEST_MULTIPLIED_POWER)) return undefined;
  const result = size === 0.5 ? builder.apply('sqrt', x) : wholePower(builder, x, size);
  return power < 0 ? divideInto(builder, 1, result) : result;
}

export function wholePower(builder: Builder, x: Value, power: number): Value {
  if (power === 1) return x;
  const root = wholePower(builder, x, power >> 1);
  const square = builder.mul(root, root);
  return power % 2 === 0 ? square : builder.mul(square, x);
}
