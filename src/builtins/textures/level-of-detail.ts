/** How many times a sample shrinks its texture by half. The longer axis of the pixel's footprint decides. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { f32 } from '../../ir/types.ts';
import { derivative } from '../derivatives.ts';
import type { Scalars } from '../expansion.ts';
import { clamp, clampToNumber, EXPONENT_BIAS, float, FRACTION_BITS, smallToFloat, subtractFrom } from '../expansion.ts';
import type { Sampling } from './call.ts';
import type { Site } from './footprints.ts';
import { Level } from './levels.ts';

const BIAS_LIMITS = [-16, 15.99] as const;

/** `log2(1 + f)` is within 0.008 of `f + BULGE × f × (1 - f)`. */
const BULGE = 0.3466;

/** Within the sampler's bounds, and never a NaN. It is a constant if the shader's level is. */
export function levelOfDetail(builder: Builder, sampling: Sampling, site: Site): Value {
  const { lodMinClamp, lodMaxClamp } = sampling.sampler;
  const { level, min_level: least } = sampling.operands;
  const given = level?.[0];
  if (given?.kind === 'constant' && !least)
    return float(given.value > lodMinClamp ? Math.min(given.value, lodMaxClamp) : lodMinClamp);
  const wanted = given ? builder.convert(given, f32) : levelOfGradients(builder, sampling, site);
  return clampToNumber(builder, least ? builder.apply('max', wanted, least[0]) : wanted, lodMinClamp, lodMaxClamp);
}

/** With the bias, and without bounds. */
export function levelOfGradients(builder: Builder, sampling: Sampling, site: Site): Value {
  const { bias } = sampling.operands;
  const [x, y] = gradientsOf(builder, sampling, site);
  const level = halfLog2(builder, builder.apply('max', x.squaredLength, y.squaredLength));
  return bias ? builder.add(level, clamp(builder, bias[0], ...BIAS_LIMITS)) : level;
}

/** The steps in the coordinates to the next pixel along x and y. Their lengths are in texels of the first level. */
export function gradientsOf(builder: Builder, { texture, inTexels, operands }: Sampling, site: Site) {
  const { coords, ddx, ddy } = operands;
  const base = new Level(builder, texture);
  const implicit = (axis: 'x' | 'y') => coords.map((coordinate) => derivative(builder, coordinate, axis, 'coarse'));
  const squaredLength = (step: Scalars) =>
    site
      .project(step)
      .map((part, axis) => (inTexels ? part : builder.mul(part, smallToFloat(builder, base.extent(axis)))))
      .map((texels) => builder.mul(texels, texels))
      .reduce((sum, square) => builder.add(sum, square));
  return [ddx ?? implicit('x'), ddy ?? implicit('y')].map((step) => ({ step, squaredLength: squaredLength(step) }));
}

/** A float's bits, read as a number, are its logarithm with straight lines between the powers of two. */
function halfLog2(builder: Builder, x: Value): Value {
  const straight = builder.sub(builder.mul(smallToFloat(builder, x), 2 ** -FRACTION_BITS), EXPONENT_BIAS);
  const fraction = builder.sub(straight, builder.apply('floor', straight));
  const bulge = builder.mul(builder.mul(fraction, BULGE), subtractFrom(builder, 1, fraction));
  return builder.mul(builder.add(straight, bulge), 0.5);
}
