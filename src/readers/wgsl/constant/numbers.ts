/** Scalar arithmetic of const- and override-expressions, in which overflow is an error. */

import { roundToFloat16 } from '../../../base/float16.ts';
import type { Value } from '../tree.ts';
import { ABSTRACT_FLOAT, ABSTRACT_INT, BOOL, F16, F32, I32, isFloat, type ScalarType, U32 } from '../types.ts';

export type Scalar = boolean | number | bigint;

/** Carries no place: whoever evaluates the expression adds that. */
export class EvaluationError extends Error {}

export function refuse(message: string): never {
  throw new EvaluationError(message);
}

function unrepresentable(value: Scalar, type: ScalarType): never {
  return refuse(`the value ${value} cannot be represented as '${type.name}'`);
}

/** Applies `operation` to matching scalars of composites. A scalar argument goes with every component. */
export function componentwise<Argument extends Scalar | undefined>(
  operation: (...scalars: Argument[]) => Value,
  args: readonly (Value | undefined)[],
): Value {
  const composite = args.find((arg) => typeof arg === 'object');
  if (!composite) return operation(...(args as Argument[]));
  const partsAt = (i: number) => args.map((arg) => (typeof arg === 'object' ? arg[i] : arg));
  return composite.map((_, i) => componentwise(operation, partsAt(i)));
}

export function roundFloat(value: number, type: ScalarType): number {
  const rounded = type === F32 ? Math.fround(value) : type === F16 ? roundToFloat16(value) : value;
  return Number.isFinite(rounded) ? rounded : unrepresentable(value, type);
}

/** A concrete integer wraps around; an abstract one must fit in 64 bits. */
export function wrapInteger(value: bigint, type: ScalarType): number | bigint {
  if (type === ABSTRACT_INT) return BigInt.asIntN(64, value) === value ? value : unrepresentable(value, type);
  return Number(type === I32 ? BigInt.asIntN(32, value) : BigInt.asUintN(32, value));
}

export function isLowestInteger(value: Scalar, type: ScalarType): boolean {
  return type === I32 ? value === -(2 ** 31) : value === -(2n ** 63n);
}

export function zeroScalar(type: ScalarType): Scalar {
  return type === BOOL ? false : type === ABSTRACT_INT ? 0n : 0;
}

function toFloat(value: number, type: ScalarType): number {
  const largest = type === F32 ? (2 - 2 ** -23) * 2 ** 127 : type === F16 ? 65504 : Number.MAX_VALUE;
  return Math.abs(value) <= largest ? roundFloat(value, type) : unrepresentable(value, type);
}

/** Saturates at the last integer that both types hold. */
function floatToInteger(value: number, from: ScalarType, to: ScalarType): number {
  const [low, end] = to === I32 ? [-(2 ** 31), 2 ** 31] : [0, 2 ** 32];
  const high = from === F32 ? end - end / 2 ** 24 : end - 1;
  return Math.trunc(Math.min(Math.max(value, low), high)) + 0;
}

export function convertScalar(value: Scalar, from: ScalarType, to: ScalarType): Scalar {
  if (from === to) return value;
  const number = Number(value);
  if (to === BOOL) return number !== 0;
  if (to === ABSTRACT_FLOAT || to === F32 || to === F16) return toFloat(number, to);
  if (isFloat(from)) return floatToInteger(number, from, to);
  const wrapped = to === U32 ? number >>> 0 : number | 0;
  return from === ABSTRACT_INT && wrapped !== number ? unrepresentable(value, to) : wrapped;
}

/** `value × 2^exponent`, for exponents whose power alone would overflow or vanish. */
export function scaleByPowerOfTwo(value: number, exponent: number): number {
  const limited = Math.max(-2200, Math.min(exponent, 2200));
  const third = Math.trunc(limited / 3);
  return value * 2 ** third * 2 ** third * 2 ** (limited - 2 * third);
}
