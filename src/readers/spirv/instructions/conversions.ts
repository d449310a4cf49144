/** Conversions between numbers, with their rounding modes and saturation. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT, INTEGER } from '../../../ir/ops/definition.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { ScalarType } from '../../../ir/types.ts';
import { isFloat, scalarOf, withScalar } from '../../../ir/types.ts';
import { integerType } from '../types.ts';
import type { Emitter, ValueReader, ValueReaders } from './emitter.ts';

/** In the order of `FPRoundingMode`. */
export const ROUNDING_MODES = ['rte', 'rtz', 'rtp', 'rtn'];
const TO_FLOAT: readonly OpName[] = ['convert', 'convertTowardsZero', 'convertUp', 'convertDown'];
const TO_WHOLE: readonly OpName[] = ['round', 'trunc', 'ceil', 'floor'];

/** It is the instruction that says whether an integer has a sign, and not its type. */
export type NumberKind = 'float' | 'signed' | 'unsigned';

export interface Manner {
  readonly rounding?: number | undefined;
  readonly saturates?: boolean;
}

/** A float always saturates as it becomes an integer. */
export function convertNumber(emitter: Emitter, value: Value, to: ScalarType, { rounding, saturates }: Manner): Value {
  const from = scalarOf(value.type);
  if (rounding !== undefined && rounding >= ROUNDING_MODES.length) emitter.fail(`${rounding} is not a rounding mode`);
  if (from === to) return value;
  const by = (op: OpName) => emitter.emit(op, withScalar(value.type, to), [value]);
  if (isFloat(to)) return by(TO_FLOAT[rounding ?? 0]);
  if (!isFloat(from)) return by(saturates ? 'convertSaturated' : 'convert');
  return emitter.convert(rounding === undefined ? value : emitter.apply(TO_WHOLE[rounding], value), to);
}

export const familiesOf = (kind: NumberKind) => (kind === 'float' ? FLOAT : INTEGER);
export const asKind = (scalar: ScalarType, kind: NumberKind) =>
  kind === 'float' ? scalar : integerType(kind === 'signed', scalar.bits);

/** What `manner` leaves open is said by the result's decorations. */
export function conversion(from: NumberKind, to: NumberKind, manner: Manner = {}): ValueReader {
  return (emitter, type) => {
    const { decorations } = emitter.globals.annotations.of(emitter.instruction.word(1));
    const [operand, scalar] = [emitter.value(0, familiesOf(from)), emitter.scalarIn(type, familiesOf(to))];
    const value = emitter.bitcast(operand, asKind(scalarOf(operand.type), from));
    const decorated = {
      rounding: decorations.get('FPRoundingMode'),
      saturates: decorations.has('SaturatedConversion'),
    };
    return emitter.bitcast(convertNumber(emitter, value, asKind(scalar, to), { ...decorated, ...manner }), scalar);
  };
}

export const conversionReaders = (): ValueReaders => ({
  ConvertFToU: conversion('float', 'unsigned'),
  ConvertFToS: conversion('float', 'signed'),
  ConvertUToF: conversion('unsigned', 'float'),
  ConvertSToF: conversion('signed', 'float'),
  UConvert: conversion('unsigned', 'unsigned'),
  SConvert: conversion('signed', 'signed'),
  FConvert: conversion('float', 'float'),
  SatConvertSToU: conversion('signed', 'unsigned', { saturates: true }),
  SatConvertUToS: conversion('unsigned', 'signed', { saturates: true }),
});
