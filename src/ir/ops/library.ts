/**
 * The builtins of C's and OpenCL's libraries, with OpenCL's accuracy and special values over all inputs. Where WGSL
 * has a looser builtin of the same name, this one is `precise`.
 */
import { i32, withScalar } from '../types.ts';
import { binaryFloat, each, measure, unaryFloat, whole } from './builtins.ts';
import type { OpDefinition } from './definition.ts';
import { alike, conversion, FLOAT, INTEGER, isOf, NUMBER } from './definition.ts';

const floatAndInteger = each(([x, n], result) => x === result && isOf(x, FLOAT) && n === withScalar(x, i32));
const toInteger = (arity: number) =>
  each((operands, result) => alike(arity, FLOAT)(operands, operands[0]) && result === withScalar(operands[0], i32));

export const POWER_OPS = {
  preciseExp: unaryFloat,
  preciseExp2: unaryFloat,
  preciseLog: unaryFloat,
  preciseLog2: unaryFloat,
  preciseSinh: unaryFloat,
  preciseCosh: unaryFloat,
  preciseTanh: unaryFloat,
  preciseAsinh: unaryFloat,
  preciseAcosh: unaryFloat,
  preciseAtanh: unaryFloat,
  exp10: unaryFloat,
  expm1: unaryFloat,
  log10: unaryFloat,
  log1p: unaryFloat,
  cbrt: unaryFloat,
  erf: unaryFloat,
  erfc: unaryFloat,
  tgamma: unaryFloat,
  lgamma: unaryFloat,
  /** The sign that `lgamma_r` stores. */
  gammaSign: toInteger(1),
  precisePow: binaryFloat,
  powr: binaryFloat,
  hypot: binaryFloat,
  pown: floatAndInteger,
  rootn: floatAndInteger,
} satisfies Record<string, OpDefinition>;

export const ANGLE_OPS = {
  preciseSin: unaryFloat,
  preciseCos: unaryFloat,
  preciseTan: unaryFloat,
  preciseAsin: unaryFloat,
  preciseAcos: unaryFloat,
  preciseAtan: unaryFloat,
  sinpi: unaryFloat,
  cospi: unaryFloat,
  tanpi: unaryFloat,
  asinpi: unaryFloat,
  acospi: unaryFloat,
  atanpi: unaryFloat,
  preciseAtan2: binaryFloat,
  atan2pi: binaryFloat,
  fmod: binaryFloat,
  remainder: binaryFloat,
  /** The quotient that `remquo` stores. */
  remainderQuotient: toInteger(2),
} satisfies Record<string, OpDefinition>;

export const EXACT_OPS = {
  copysign: binaryFloat,
  fdim: binaryFloat,
  maxmag: binaryFloat,
  minmag: binaryFloat,
  nextafter: binaryFloat,
  logb: unaryFloat,
  preciseFract: unaryFloat,
  preciseModfFraction: unaryFloat,
  /** C's `round`: a tie goes away from zero. */
  roundAway: unaryFloat,
  ilogb: toInteger(1),
} satisfies Record<string, OpDefinition>;

const binaryInteger = each(alike(2, INTEGER));
const toFloat = each(conversion(NUMBER, FLOAT));

export const INTEGER_OPS = {
  addSaturated: binaryInteger,
  subSaturated: binaryInteger,
  mulAddSaturated: each(alike(3, INTEGER)),
  /** Half of the whole sum, which may not fit the type, rounded down or up. */
  meanDown: binaryInteger,
  meanUp: binaryInteger,
  /** `(high, low, amount)`: the upper half of the pair, shifted left by the amount modulo the width. */
  funnelShift: each(alike(3, INTEGER)),
} satisfies Record<string, OpDefinition>;

export const CONVERSION_OPS = {
  convertSaturated: each(conversion(INTEGER, INTEGER)),
  convertUp: toFloat,
  convertDown: toFloat,
  convertTowardsZero: toFloat,
} satisfies Record<string, OpDefinition>;

/** Their squares neither overflow nor underflow. */
export const GEOMETRY_OPS = {
  preciseLength: measure(1),
  preciseNormalize: whole(alike(1, FLOAT)),
} satisfies Record<string, OpDefinition>;

export const LIBRARY = { ...POWER_OPS, ...ANGLE_OPS, ...EXACT_OPS, ...INTEGER_OPS, ...CONVERSION_OPS, ...GEOMETRY_OPS };

export type LibraryName = keyof typeof LIBRARY;
