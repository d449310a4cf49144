/** The hyperbolic functions of `f32` and their inverses, arranged so that nothing cancels near zero. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import type { ComponentExpansion } from './expansion.ts';
import { divideInto, oddPolynomial, subtractFrom, withSignOf } from './expansion.ts';
import { exp2, log, splitExp2 } from './exponential.ts';

/** sinh(x) / x in x² on [0, 1], with a relative error of 2.4e-8. */
const SINH = [1, 0.16666716, 0.008330273, 0.00020372942];

/** From here on, tanh rounds to one. */
const TANH_SATURATION = 10;

/** From here on, adding one changes nothing, while a square is still far from overflowing. */
const HUGE = 2 ** 60;

/** e^x / 2, which is finite a little further than e^x is. */
function halfExp(builder: Builder, x: Value): Value {
  return exp2(builder, builder.sub(builder.mul(x, Math.LOG2E), 1));
}

export function cosh(builder: Builder, x: Value): Value {
  const half = halfExp(builder, builder.apply('abs', x));
  return builder.add(half, divideInto(builder, 0.25, half));
}

export function sinh(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('abs', x);
  const half = halfExp(builder, magnitude);
  const far = withSignOf(builder, builder.sub(half, divideInto(builder, 0.25, half)), x);
  return builder.select(builder.compare('lt', magnitude, 1), oddPolynomial(builder, x, SINH), far);
}

/** `g / (g + 2)`, where `g` is e^2x - 1. */
export function tanh(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('min', builder.apply('abs', x), TANH_SATURATION);
  const { scale, excess } = splitExp2(builder, builder.mul(magnitude, 2 * Math.LOG2E));
  const growth = builder.add(builder.mul(scale, excess), builder.sub(scale, 1));
  return withSignOf(builder, builder.div(growth, builder.add(growth, 2)), x);
}

/** log(1 + x), putting back what the sum rounded away. */
function logOfOnePlus(builder: Builder, x: Value): Value {
  const sum = builder.add(x, 1);
  const correction = builder.div(builder.sub(x, builder.sub(sum, 1)), sum);
  return builder.add(log(builder, sum), builder.select(builder.compare('lt', x, HUGE), correction, 0));
}

/** log(1 + excess), or log(2x) where `x` is so large that the excess may have overflowed. */
function area(builder: Builder, log1p: ComponentExpansion, x: Value, excess: Value): Value {
  const isHuge = builder.compare('gt', x, HUGE);
  const logarithm = log1p(builder, builder.select(isHuge, x, excess));
  return builder.add(logarithm, builder.select(isHuge, builder.operand(x.type, Math.LN2), 0));
}

/** This and the next two hold for each size of float that `log1p` does, and are nearly as accurate. */
export function asinhBy(log1p: ComponentExpansion): ComponentExpansion {
  return (builder, x) => {
    const magnitude = builder.apply('abs', x);
    const square = builder.mul(x, x);
    const rootLessOne = builder.div(square, builder.add(builder.apply('sqrt', builder.add(square, 1)), 1));
    return withSignOf(builder, area(builder, log1p, magnitude, builder.add(magnitude, rootLessOne)), x);
  };
}

export function acoshBy(log1p: ComponentExpansion): ComponentExpansion {
  return (builder, x) => {
    const lessOne = builder.sub(x, 1);
    // With the magnitude, the root is NaN for every operand below one.
    const root = builder.apply('sqrt', builder.mul(lessOne, builder.add(builder.apply('abs', x), 1)));
    return area(builder, log1p, x, builder.add(lessOne, root));
  };
}

export function atanhBy(log1p: ComponentExpansion): ComponentExpansion {
  return (builder, x) => {
    const magnitude = builder.apply('abs', x);
    const excess = builder.div(builder.add(magnitude, magnitude), subtractFrom(builder, 1, magnitude));
    return withSignOf(builder, builder.mul(log1p(builder, excess), 0.5), x);
  };
}

export const asinh = asinhBy(logOfOnePlus);
export const acosh = acoshBy(logOfOnePlus);
export const atanh = atanhBy(logOfOnePlus);
