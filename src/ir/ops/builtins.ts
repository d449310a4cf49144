/** The high-level ops that lowering expands to primitives. Unless a row says otherwise, each is WGSL's of that name. */
import type { Type } from '../types.ts';
import { f32, i32, matrix, sameType, scalarOf, u32, vector, withScalar } from '../types.ts';
import type { OpDefinition, Signature } from './definition.ts';
import { alike, conversion, exactly, FLOAT, HIGH, INTEGER, isOf, lengthOf, NUMBER } from './definition.ts';

export const whole = (accepts: Signature): OpDefinition => ({ levels: HIGH, effect: 'none', builtin: true, accepts });
export const each = (accepts: Signature): OpDefinition => ({ ...whole(accepts), componentWise: true });

export const unaryFloat = each(alike(1, FLOAT));
export const binaryFloat = each(alike(2, FLOAT));
const ternaryFloat = each(alike(3, FLOAT));
const unaryInteger = each(alike(1, INTEGER));
const binaryMatrix = whole(([a, b], result) => result.kind === 'matrix' && sameType(a, result) && sameType(b, result));

/** `arity` operands of one type give one of its scalars. */
export const measure = (arity: number, families = FLOAT) =>
  whole((operands, result) => alike(arity, families)(operands, operands[0]) && result === scalarOf(operands[0]));

/** `values` operands of the result's type, then an offset and a count with a `u32` for each component. */
const bitField = (values: number) =>
  each(
    (operands, result) =>
      alike(values, INTEGER)(operands.slice(0, values), result) &&
      alike(2, INTEGER)(operands.slice(values), withScalar(result, u32)),
  );

const pack = (from: Type) => whole(exactly([from], u32));
const unpack = (to: Type) => whole(exactly([u32], to));
const bitsIn = (type: Type) => lengthOf(type) * scalarOf(type).bits;

const matrixProduct: Signature = ([a, b], result) => {
  if (a.kind === 'vector') return b.kind === 'matrix' && a === b.element && result === vector(a.element, b.count);
  if (a.kind !== 'matrix') return false;
  const inner = vector(scalarOf(a), a.count);
  if (b.kind !== 'matrix') return b === inner && result === a.element;
  return b.element === inner && sameType(result, matrix(scalarOf(a), b.count, a.element.count));
};

export const BUILTINS = {
  acos: unaryFloat,
  acosh: unaryFloat,
  asin: unaryFloat,
  asinh: unaryFloat,
  atan: unaryFloat,
  atanh: unaryFloat,
  cos: unaryFloat,
  cosh: unaryFloat,
  sin: unaryFloat,
  sinh: unaryFloat,
  tan: unaryFloat,
  tanh: unaryFloat,
  exp: unaryFloat,
  exp2: unaryFloat,
  log: unaryFloat,
  log2: unaryFloat,
  inverseSqrt: unaryFloat,
  degrees: unaryFloat,
  radians: unaryFloat,
  fract: unaryFloat,
  saturate: unaryFloat,
  quantizeToF16: unaryFloat,
  atan2: binaryFloat,
  pow: binaryFloat,
  step: binaryFloat,
  /** WGSL's `%` on floats. */
  floatRem: binaryFloat,
  /** WGSL's `min` and `max` on floats. If just one operand is a NaN, they give the other. */
  minNumber: binaryFloat,
  maxNumber: binaryFloat,
  mix: ternaryFloat,
  smoothstep: ternaryFloat,
  /** WGSL's `fma`, which need not be fused. */
  mulAdd: ternaryFloat,
  clamp: each(alike(3, NUMBER)),
  sign: each(alike(1, NUMBER)),
  ldexp: each(([x, exponent], result) => x === result && isOf(x, FLOAT) && exponent === withScalar(x, i32)),
  /** The two members of the result of WGSL's `frexp`. */
  frexpFraction: unaryFloat,
  frexpExponent: each(conversion(FLOAT, ['signed'])),
  /** The `fract` member of the result of WGSL's `modf`; its `whole` is `trunc`. */
  modfFraction: unaryFloat,
  /** WGSL's conversion of a float to an integer, which saturates at the last integer that the float type holds. */
  convertClamped: each(conversion(FLOAT, INTEGER)),

  reverseBits: unaryInteger,
  firstLeadingBit: unaryInteger,
  firstTrailingBit: unaryInteger,
  extractBits: bitField(1),
  insertBits: bitField(2),

  dot: measure(2, NUMBER),
  length: measure(1),
  distance: measure(2),
  normalize: whole(alike(1, FLOAT)),
  cross: whole(alike(2, FLOAT)),
  reflect: whole(alike(2, FLOAT)),
  faceForward: whole(alike(3, FLOAT)),
  refract: whole(([a, b, ratio], result) => alike(2, FLOAT)([a, b], result) && ratio === scalarOf(result)),

  matrixAdd: binaryMatrix,
  matrixSub: binaryMatrix,
  /** A matrix, then a scalar. */
  matrixScale: whole(([a, b], result) => result.kind === 'matrix' && sameType(a, result) && b === scalarOf(a)),
  /** Matrix × matrix, matrix × vector or vector × matrix. */
  matrixMul: whole(matrixProduct),
  transpose: whole(
    ([a], result) => a.kind === 'matrix' && sameType(result, matrix(scalarOf(a), a.element.count, a.count)),
  ),
  determinant: whole(([a], result) => a.kind === 'matrix' && a.count === a.element.count && result === scalarOf(a)),

  /** A bit cast between scalars of different sizes, such as from `vec2<f16>` to `u32`. */
  repack: whole(([a], result) => isOf(a, NUMBER) && isOf(result, NUMBER) && bitsIn(a) === bitsIn(result)),
  pack4x8snorm: pack(vector(f32, 4)),
  pack4x8unorm: pack(vector(f32, 4)),
  pack4xI8: pack(vector(i32, 4)),
  pack4xU8: pack(vector(u32, 4)),
  pack4xI8Clamp: pack(vector(i32, 4)),
  pack4xU8Clamp: pack(vector(u32, 4)),
  pack2x16snorm: pack(vector(f32, 2)),
  pack2x16unorm: pack(vector(f32, 2)),
  pack2x16float: pack(vector(f32, 2)),
  unpack4x8snorm: unpack(vector(f32, 4)),
  unpack4x8unorm: unpack(vector(f32, 4)),
  unpack4xI8: unpack(vector(i32, 4)),
  unpack4xU8: unpack(vector(u32, 4)),
  unpack2x16snorm: unpack(vector(f32, 2)),
  unpack2x16unorm: unpack(vector(f32, 2)),
  unpack2x16float: unpack(vector(f32, 2)),
  dot4I8Packed: whole(exactly([u32, u32], i32)),
  dot4U8Packed: whole(exactly([u32, u32], u32)),
} satisfies Record<string, OpDefinition>;

export type BuiltinName = keyof typeof BUILTINS;
