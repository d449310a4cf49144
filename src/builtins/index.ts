/**
 * Expands the builtins of the op table to scalar primitives, once for every back end.
 *
 * The code is vectorised afterwards, so only `library/` branches, and only round rare cases. It is written with plain
 * `mul` and `add`, and is as accurate as WGSL asks whether or not a later pass fuses them.
 */
import { errorAt } from '../base/diagnostics.ts';
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { BuiltinName } from '../ir/ops/builtins.ts';
import type { LibraryName } from '../ir/ops/library.ts';
import type { Type } from '../ir/types.ts';
import { f16, scalarOf } from '../ir/types.ts';
import * as arithmetic from './arithmetic.ts';
import * as bits from './bits.ts';
import { convertClamped, repack } from './conversion.ts';
import type { Expansion, Scalars } from './expansion.ts';
import { clamp, componentWise, widened, widenedEach } from './expansion.ts';
import * as exponential from './exponential.ts';
import * as exponents from './exponents.ts';
import * as geometry from './geometry.ts';
import { roundToHalf } from './half.ts';
import * as hyperbolic from './hyperbolic.ts';
import { LIBRARY_EXPANSIONS } from './library/index.ts';
import * as matrices from './matrices.ts';
import * as packing from './packing.ts';
import * as trigonometric from './trigonometric.ts';

export { expandSubgroup } from './subgroups.ts';

/** The builtins whose formula holds for scalars of any size. */
const ANY_SIZE = {
  clamp: componentWise(clamp),
  saturate: componentWise(arithmetic.saturate),
  minNumber: componentWise(arithmetic.extremeNumber('min')),
  maxNumber: componentWise(arithmetic.extremeNumber('max')),
  sign: componentWise(arithmetic.sign),
  step: componentWise(arithmetic.step),
  fract: componentWise(arithmetic.fract),
  modfFraction: componentWise(arithmetic.modfFraction),
  floatRem: widenedEach(arithmetic.floatRem),
  mix: widenedEach(arithmetic.mix),
  smoothstep: widenedEach(arithmetic.smoothstep),
  mulAdd: widenedEach(arithmetic.mulAdd),
  degrees: widenedEach(trigonometric.degrees),
  radians: widenedEach(trigonometric.radians),
  inverseSqrt: widenedEach(exponential.inverseSqrt),
  ldexp: widenedEach(exponents.ldexp),
  frexpFraction: widenedEach(exponents.frexpFraction),
  frexpExponent: widened(exponents.frexpExponent),
  convertClamped,
  repack,

  reverseBits: componentWise(bits.reverseBits),
  firstLeadingBit: componentWise(bits.firstLeadingBit),
  firstTrailingBit: componentWise(bits.firstTrailingBit),
  extractBits: componentWise(bits.extractBits),
  insertBits: componentWise(bits.insertBits),

  dot: widened(geometry.dot),
  length: widened(geometry.length),
  distance: widened(geometry.distance),
  normalize: widened(geometry.normalize),
  cross: widened(geometry.cross),
  reflect: widened(geometry.reflect),
  faceForward: widened(geometry.faceForward),
  refract: widened(geometry.refract),

  matrixAdd: componentWise((builder, a, b) => builder.add(a, b)),
  matrixSub: componentWise((builder, a, b) => builder.sub(a, b)),
  matrixScale: (builder, [matrix, [factor]]) => geometry.scale(builder, matrix, factor),
  matrixMul: widened(matrices.product),
  transpose: matrices.transpose,
  determinant: widened(matrices.determinant),
} satisfies Partial<Record<BuiltinName, Expansion>>;

const EXPANSIONS: Readonly<Record<BuiltinName, Expansion>> = {
  ...ANY_SIZE,

  sin: widenedEach(trigonometric.sin),
  cos: widenedEach(trigonometric.cos),
  tan: widenedEach(trigonometric.tan),
  asin: widenedEach(trigonometric.asin),
  acos: widenedEach(trigonometric.acos),
  atan: widenedEach(trigonometric.atan),
  atan2: widenedEach(trigonometric.atan2),
  sinh: widenedEach(hyperbolic.sinh),
  cosh: widenedEach(hyperbolic.cosh),
  tanh: widenedEach(hyperbolic.tanh),
  asinh: widenedEach(hyperbolic.asinh),
  acosh: widenedEach(hyperbolic.acosh),
  atanh: widenedEach(hyperbolic.atanh),
  exp: widenedEach(exponential.exp),
  exp2: widenedEach(exponential.exp2),
  log: widenedEach(exponential.log),
  log2: widenedEach(exponential.log2),
  pow: widenedEach(exponential.pow),
  quantizeToF16: widenedEach(roundToHalf),

  pack4x8snorm: packing.packSnorm,
  pack4x8unorm: packing.packUnorm,
  pack4xI8: packing.packBytes,
  pack4xU8: packing.packBytes,
  pack4xI8Clamp: packing.packSignedBytesClamped,
  pack4xU8Clamp: packing.packUnsignedBytesClamped,
  pack2x16snorm: packing.packSnorm,
  pack2x16unorm: packing.packUnorm,
  pack2x16float: packing.packHalves,
  unpack4x8snorm: (builder, [[word]]) => packing.unpackSnorm(builder, word, 4),
  unpack4x8unorm: (builder, [[word]]) => packing.unpackUnorm(builder, word, 4),
  unpack4xI8: packing.unpackBytes,
  unpack4xU8: packing.unpackBytes,
  unpack2x16snorm: (builder, [[word]]) => packing.unpackSnorm(builder, word, 2),
  unpack2x16unorm: (builder, [[word]]) => packing.unpackUnorm(builder, word, 2),
  unpack2x16float: packing.unpackHalves,
  dot4I8Packed: packing.dotOfBytes,
  dot4U8Packed: packing.dotOfBytes,
};

const isOfLibrary = (op: string): op is LibraryName => op in LIBRARY_EXPANSIONS;

/** Each operand, and the result, is a flat list of scalars. */
export function expandBuiltin(
  builder: Builder,
  op: BuiltinName | LibraryName,
  operands: readonly Scalars[],
  operandTypes: readonly Type[],
  type: Type,
): Value[] {
  if (isOfLibrary(op)) return LIBRARY_EXPANSIONS[op](builder, operands, scalarOf(type), operandTypes);
  const unusual = [type, ...operandTypes].map(scalarOf).find((scalar) => scalar.bits !== 32 && scalar !== f16);
  if (unusual && !(op in ANY_SIZE)) {
    throw errorAt('unsupported', `${op} is not supported for ${unusual.name}`, builder.span);
  }
  return EXPANSIONS[op](builder, operands, scalarOf(type), operandTypes);
}
