/** Vectors packed into one `u32`, as equal fields with the first component lowest. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ScalarType } from '../ir/types.ts';
import { f32, i32, u32 } from '../ir/types.ts';
import { saturate } from './arithmetic.ts';
import { truncateInRange, zeroIfNaN } from './conversion.ts';
import type { Scalars } from './expansion.ts';
import { clamp, smallToFloat } from './expansion.ts';
import { sumOfProducts } from './geometry.ts';
import { decodeHalf, encodeHalf, roundToHalf } from './half.ts';

const greatestUnsigned = (count: number) => 2 ** (32 / count) - 1;
const greatestSigned = (count: number) => 2 ** (32 / count - 1) - 1;

/** Joins `u32` values that each fit their field. */
function join(builder: Builder, fields: Scalars): Value[] {
  const size = 32 / fields.length;
  return [fields.reduce((word, field, index) => builder.or(word, builder.shl(field, index * size)))];
}

/** Joins the low bits of any integers. */
function joinWrapping(builder: Builder, integers: Scalars): Value[] {
  const fields = integers.map((x) => builder.and(builder.bitcast(x, u32), greatestUnsigned(integers.length)));
  return join(builder, fields);
}

/** The fields of a word, extended to `type`. */
function fieldsOf(builder: Builder, word: Value, count: number, type: ScalarType): Value[] {
  const size = 32 / count;
  return Array.from({ length: count }, (_, index) =>
    type === u32
      ? builder.and(builder.shr(word, index * size), greatestUnsigned(count))
      : builder.shr(builder.shl(builder.bitcast(word, i32), 32 - size - index * size), 32 - size),
  );
}

export function packUnorm(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  const fields = vector.map((x) => {
    const scaled = builder.mul(saturate(builder, x), greatestUnsigned(vector.length));
    return truncateInRange(builder, builder.add(scaled, 0.5), u32);
  });
  return join(builder, fields);
}

export function packSnorm(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  const integers = vector.map((x) => {
    const scaled = builder.mul(clamp(builder, zeroIfNaN(builder, x), -1, 1), greatestSigned(vector.length));
    return truncateInRange(builder, builder.apply('floor', builder.add(scaled, 0.5)), i32);
  });
  return joinWrapping(builder, integers);
}

export function packBytes(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  return joinWrapping(builder, vector);
}

export function packSignedBytesClamped(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  const integers = vector.map((x) => clamp(builder, x, -128, 127));
  return joinWrapping(builder, integers);
}

export function packUnsignedBytesClamped(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  const fields = vector.map((x) => builder.apply('min', x, 255));
  return join(builder, fields);
}

export function packHalves(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  const fields = vector.map((x) => encodeHalf(builder, roundToHalf(builder, x)));
  return join(builder, fields);
}

export function unpackUnorm(builder: Builder, word: Value, count: number): Value[] {
  const unit = 1 / greatestUnsigned(count);
  return fieldsOf(builder, word, count, u32).map((field) => builder.mul(smallToFloat(builder, field), unit));
}

export function unpackSnorm(builder: Builder, word: Value, count: number): Value[] {
  const unit = 1 / greatestSigned(count);
  return fieldsOf(builder, word, count, i32).map((field) =>
    builder.apply('max', builder.mul(builder.convert(field, f32), unit), -1),
  );
}

export function unpackBytes(builder: Builder, [[word]]: readonly Scalars[], type: ScalarType): Value[] {
  return fieldsOf(builder, word, 4, type);
}

export function unpackHalves(builder: Builder, [[word]]: readonly Scalars[]): Value[] {
  return [decodeHalf(builder, word), decodeHalf(builder, builder.shr(word, 16))];
}

export function dotOfBytes(builder: Builder, [[a], [b]]: readonly Scalars[], type: ScalarType): Value[] {
  return [sumOfProducts(builder, fieldsOf(builder, a, 4, type), fieldsOf(builder, b, 4, type))];
}
