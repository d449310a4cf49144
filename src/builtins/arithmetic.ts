/** The component-wise builtins that WGSL defines by a short formula. */
import type { Builder } from '../ir/builder.ts';
import type { Value } from '../ir/nodes.ts';
import { scalarOf } from '../ir/types.ts';
import type { ComponentExpansion } from './expansion.ts';
import { clamp, clampToNumber, subtractFrom } from './expansion.ts';

export function fract(builder: Builder, x: Value): Value {
  return builder.sub(x, builder.apply('floor', x));
}

export function modfFraction(builder: Builder, x: Value): Value {
  return builder.sub(x, builder.apply('trunc', x));
}

export function floatRem(builder: Builder, x: Value, y: Value): Value {
  return builder.sub(x, builder.mul(y, builder.apply('trunc', builder.div(x, y))));
}

/** A NaN gives zero, as on GPUs. */
export function saturate(builder: Builder, x: Value): Value {
  return clampToNumber(builder, x, 0, 1);
}

/** A NaN loses to a number, as on GPUs. The primitive gives its first operand then, so a constant goes there. */
export function extremeNumber(op: 'min' | 'max'): ComponentExpansion {
  const isNumber = (x: Value) => x.kind === 'constant' && !Number.isNaN(x.value);
  return (builder, a, b) => {
    if (isNumber(a)) return builder.apply(op, a, b);
    if (isNumber(b)) return builder.apply(op, b, a);
    return builder.select(builder.compare('eq', a, a), builder.apply(op, a, b), b);
  };
}

export function step(builder: Builder, edge: Value, x: Value): Value {
  return builder.select(builder.compare('le', edge, x), builder.operand(x.type, 1), 0);
}

export function sign(builder: Builder, x: Value): Value {
  if (scalarOf(x.type).family !== 'float') return clamp(builder, x, -1, 1);
  const unlessPositive = builder.select(builder.compare('lt', x, 0), builder.operand(x.type, -1), 0);
  return builder.select(builder.compare('gt', x, 0), builder.operand(x.type, 1), unlessPositive);
}

/** Unlike `x + (y - x) × weight`, this is exact at both ends. */
export function mix(builder: Builder, x: Value, y: Value, weight: Value): Value {
  return builder.add(builder.mul(x, subtractFrom(builder, 1, weight)), builder.mul(y, weight));
}

export function smoothstep(builder: Builder, low: Value, high: Value, x: Value): Value {
  const position = saturate(builder, builder.div(builder.sub(x, low), builder.sub(high, low)));
  return builder.mul(builder.mul(position, position), subtractFrom(builder, 3, builder.add(position, position)));
}

export function mulAdd(builder: Builder, a: Value, b: Value, c: Value): Value {
  return builder.add(builder.mul(a, b), c);
}
