/** The builtins that take a vector as a whole. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { Scalars } from './expansion.ts';
import { subtractFrom } from './expansion.ts';
import { inverseSqrt } from './exponential.ts';

export function sumOfProducts(builder: Builder, a: Scalars, b: Scalars): Value {
  let sum = builder.mul(a[0], b[0]);
  for (let index = 1; index < a.length; index++) sum = builder.add(builder.mul(a[index], b[index]), sum);
  return sum;
}

export function scale(builder: Builder, values: Scalars, factor: Value): Value[] {
  return values.map((x) => builder.mul(x, factor));
}

export function difference(builder: Builder, a: Scalars, b: Scalars): Value[] {
  return a.map((x, index) => builder.sub(x, b[index]));
}

export function dot(builder: Builder, [a, b]: readonly Scalars[]): Value[] {
  return [sumOfProducts(builder, a, b)];
}

export function length(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  if (vector.length === 1) return [builder.apply('abs', vector[0])];
  return [builder.apply('sqrt', sumOfProducts(builder, vector, vector))];
}

export function distance(builder: Builder, [a, b]: readonly Scalars[]): Value[] {
  return length(builder, [difference(builder, a, b)]);
}

export function normalize(builder: Builder, [vector]: readonly Scalars[]): Value[] {
  return scale(builder, vector, inverseSqrt(builder, sumOfProducts(builder, vector, vector)));
}

export function cross(builder: Builder, [a, b]: readonly Scalars[]): Value[] {
  const area = (i: number, j: number) => builder.sub(builder.mul(a[i], b[j]), builder.mul(a[j], b[i]));
  return [area(1, 2), area(2, 0), area(0, 1)];
}

export function reflect(builder: Builder, [incident, normal]: readonly Scalars[]): Value[] {
  const along = sumOfProducts(builder, incident, normal);
  return difference(builder, incident, scale(builder, normal, builder.add(along, along)));
}

export function faceForward(builder: Builder, [vector, incident, reference]: readonly Scalars[]): Value[] {
  const faces = builder.compare('lt', sumOfProducts(builder, incident, reference), 0);
  return vector.map((x) => builder.select(faces, x, builder.apply('neg', x)));
}

export function refract(builder: Builder, [incident, normal, [ratio]]: readonly Scalars[]): Value[] {
  const cosine = sumOfProducts(builder, normal, incident);
  const sineSquared = subtractFrom(builder, 1, builder.mul(cosine, cosine));
  const bentCosineSquared = subtractFrom(builder, 1, builder.mul(builder.mul(ratio, ratio), sineSquared));
  const along = builder.add(builder.mul(ratio, cosine), builder.apply('sqrt', bentCosineSquared));
  const bent = difference(builder, scale(builder, incident, ratio), scale(builder, normal, along));
  const reflectsTotally = builder.compare('lt', bentCosineSquared, 0);
  return bent.map((x) => builder.select(reflectsTotally, builder.operand(x.type, 0), x));
}
