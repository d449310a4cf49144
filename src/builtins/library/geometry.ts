/** Lengths and directions of vectors of any magnitude. An extreme one is scaled by a power of two before it is squared. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { typesOf } from '../../ir/nodes.ts';
import type { GEOMETRY_OPS } from '../../ir/ops/library.ts';
import { f64, scalarOf, unsignedOfSize } from '../../ir/types.ts';
import type { Expansion, Scalars } from '../expansion.ts';
import { clamp, widened, withSignOf } from '../expansion.ts';
import { inverseSqrt } from '../exponential.ts';
import { scale, sumOfProducts } from '../geometry.ts';
import { isInfinite } from './special-values.ts';

function largestOf(builder: Builder, vector: Scalars): Value {
  return vector.map((x) => builder.apply('abs', x)).reduce((a, b) => builder.apply('max', a, b));
}

/** A power of two near `magnitude`, and its reciprocal. Both are normal numbers. */
function powerNear(builder: Builder, magnitude: Value): { power: Value; reciprocal: Value } {
  const type = scalarOf(magnitude.type);
  const bitsOf = (value: number) => builder.bitcast(builder.operand(type, value), unsignedOfSize(type));
  const greatest = type === f64 ? 2 ** 1022 : 2 ** 126;
  const limited = builder.bitcast(clamp(builder, magnitude, 1 / greatest, greatest), unsignedOfSize(type));
  const exponent = builder.and(limited, bitsOf(Infinity));
  const negated = builder.sub(builder.shl(bitsOf(1), 1), exponent);
  return { power: builder.bitcast(exponent, type), reciprocal: builder.bitcast(negated, type) };
}

function scaledLength(builder: Builder, vector: Scalars): Value[] {
  const { power, reciprocal } = powerNear(builder, largestOf(builder, vector));
  const scaled = scale(builder, vector, reciprocal);
  return [builder.mul(builder.apply('sqrt', sumOfProducts(builder, scaled, scaled)), power)];
}

/** Zero stays as it is. Infinite components count as one, and beside them finite ones count as zero. */
function scaledDirection(builder: Builder, vector: Scalars): Value[] {
  const largest = largestOf(builder, vector);
  const one = builder.operand(largest.type, 1);
  const factor = builder.select(builder.compare('ne', largest, Infinity), powerNear(builder, largest).reciprocal, 0);
  const scaled = vector.map((x) =>
    builder.select(isInfinite(builder, x), withSignOf(builder, one, x), builder.mul(x, factor)),
  );
  const square = sumOfProducts(builder, scaled, scaled);
  return scale(builder, scaled, inverseSqrt(builder, builder.select(builder.compare('eq', square, 0), one, square)));
}

/** Gives `plain` of the sum of the squares, unless that has overflowed or is small enough to have lost bits. */
function unlessExtreme(
  builder: Builder,
  vector: Scalars,
  plain: (square: Value) => Value[],
  scaled: typeof scaledLength,
): Value[] {
  const square = sumOfProducts(builder, vector, vector);
  const least = square.type === f64 ? 2 ** -960 : 2 ** -96;
  const isOrdinary = builder.and(builder.compare('ge', square, least), builder.compare('lt', square, Infinity));
  const usual = plain(square);
  return builder.if(
    isOrdinary,
    typesOf(usual),
    () => usual,
    () => scaled(builder, vector),
  );
}

function length(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  if (vector.length === 1) return [builder.apply('abs', vector[0])];
  return unlessExtreme(builder, vector, (square) => [builder.apply('sqrt', square)], scaledLength);
}

function normalize(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  return unlessExtreme(
    builder,
    vector,
    (square) => scale(builder, vector, inverseSqrt(builder, square)),
    scaledDirection,
  );
}

export const GEOMETRY_EXPANSIONS: Record<keyof typeof GEOMETRY_OPS, Expansion> = {
  preciseLength: widened(length),
  preciseNormalize: widened(normalize),
};
