/** The arithmetic behind the primitives' rows, for every scalar type. */
import type { Bits } from '../bits.ts';
import { decodeFloat, encodeFloat, integerLimits, wrap } from '../bits.ts';
import type { ScalarType } from '../types.ts';
import type { Evaluator } from './definition.ts';

type Evaluation = (type: ScalarType) => Evaluator;

/** Rounding a double again gives the correctly rounded `f32` or `f16` for add, subtract, multiply, divide and root. */
export function onFloats(compute: (a: number, b: number) => number): Evaluation {
  return (type) => (a, b) => encodeFloat(type, compute(decodeFloat(type, a), decodeFloat(type, b ?? a)));
}

/** `narrow` serves up to 32 bits and `wide` 64. The result wraps. */
export function onIntegers(
  narrow: (a: number, b: number, bits: number) => number,
  wide: (a: bigint, b: bigint) => bigint,
): Evaluation {
  return (type) =>
    type.bits === 64
      ? (a, b) => wrap(type, wide(a as bigint, BigInt(b ?? a)))
      : (a, b) => wrap(type, narrow(a as number, Number(b), type.bits));
}

export function onNumbers(floats: Evaluation, integers: Evaluation): Evaluation {
  return (type) => (type.family === 'float' ? floats(type) : integers(type));
}

/** Hands `choose` the operands' numeric values, beside their bits. */
export function byValue(choose: (a: Bits, b: Bits, aBits: Bits, bBits: Bits) => Bits): Evaluation {
  return (type) =>
    type.family === 'float'
      ? (a, b) => choose(decodeFloat(type, a), decodeFloat(type, b), a, b)
      : (a, b) => choose(a, b, a, b);
}

/** Hands `compute` the operand's bits as an unsigned number. */
export function onPattern(compute: (pattern: bigint, bits: number) => Bits): Evaluation {
  return (type) => (a) => wrap(type, compute(BigInt.asUintN(type.bits, BigInt(a)), type.bits));
}

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : value.toString(2).length;
}

export function multiplyHigh(type: ScalarType): Evaluator {
  return (a, b) => wrap(type, (BigInt(a) * BigInt(b)) >> BigInt(type.bits));
}

export function divideHigh(type: ScalarType): Evaluator {
  return (a, b) => wrap(type, (BigInt(a) << 32n) / BigInt(b || 1));
}

export function convert(from: ScalarType, to: ScalarType): Evaluator {
  if (to.family === 'bool') return (a) => ((from.family === 'float' ? decodeFloat(from, a) : Number(a)) === 0 ? 0 : 1);
  if (from.family !== 'float') {
    if (to.family !== 'float') return (a) => wrap(to, a);
    return (a) => encodeFloat(to, typeof a === 'bigint' ? roundExact(a, 0, to) : a);
  }
  if (to.family === 'float') return (a) => encodeFloat(to, decodeFloat(from, a));
  const [least, greatest] = integerLimits(to);
  const greatestBits = wrap(to, (1n << BigInt(to.family === 'signed' ? to.bits - 1 : to.bits)) - 1n);
  return (a) => {
    const value = Math.trunc(decodeFloat(from, a)) || 0;
    return value >= greatest ? greatestBits : wrap(to, Math.max(value, least));
  };
}

export function fusedMultiplyAdd(type: ScalarType): Evaluator {
  return (aBits, bBits, cBits) => {
    const [a, b, c] = [decodeFloat(type, aBits), decodeFloat(type, bBits), decodeFloat(type, cBits)];
    if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return encodeFloat(type, a * b + c);
    if (!Number.isFinite(c)) return encodeFloat(type, c);
    const [[aWhole, aExponent], [bWhole, bExponent], [cWhole, cExponent]] = [exact(a), exact(b), exact(c)];
    const exponent = Math.min(aExponent + bExponent, cExponent);
    const product = (aWhole * bWhole) << BigInt(aExponent + bExponent - exponent);
    return encodeFloat(type, roundExact(product + (cWhole << BigInt(cExponent - exponent)), exponent, type));
  };
}

/** A finite number as `whole × 2^exponent`. */
function exact(value: number): [bigint, number] {
  let exponent = 0;
  for (; !Number.isInteger(value); exponent -= 16) value *= 2 ** 16;
  return [BigInt(value), exponent];
}

const PRECISION = { 8: 0, 16: 11, 32: 24, 64: 53 };
const LEAST_EXPONENT = { 8: 0, 16: -24, 32: -149, 64: -1074 };

/** Rounds `whole × 2^exponent` once, to the precision of `type`. */
function roundExact(whole: bigint, exponent: number, type: ScalarType): number {
  const magnitude = whole < 0n ? -whole : whole;
  const dropped = Math.max(0, bitLength(magnitude) - PRECISION[type.bits], LEAST_EXPONENT[type.bits] - exponent);
  let kept = magnitude >> BigInt(dropped);
  const twiceRest = (magnitude - (kept << BigInt(dropped))) * 2n;
  const unit = 1n << BigInt(dropped);
  if (twiceRest > unit || (twiceRest === unit && kept % 2n === 1n)) kept++;
  return (whole < 0n ? -1 : 1) * Number(kept) * 2 ** (exponent + dropped);
}
