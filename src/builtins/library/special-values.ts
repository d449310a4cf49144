/** The tests and the changes of sign that the library's special values need. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { withSignOf } from '../expansion.ts';
import { formatOf } from '../exponents.ts';

export function isNotNumber(builder: Builder, x: Value): Value {
  return builder.compare('ne', x, x);
}

export function isFiniteNumber(builder: Builder, x: Value): Value {
  return builder.compare('lt', builder.apply('abs', x), Infinity);
}

export function isInfinite(builder: Builder, x: Value): Value {
  return builder.compare('eq', builder.apply('abs', x), Infinity);
}

/** True for minus zero too. */
export function hasSignBit(builder: Builder, x: Value): Value {
  return builder.compare('lt', builder.bitcast(x, formatOf(x).integer), 0);
}

export function copySign(builder: Builder, magnitude: Value, source: Value): Value {
  return withSignOf(builder, builder.apply('abs', magnitude), source);
}

/** Negates `x` if the sign bit of `source` is set. */
export function flipSignBy(builder: Builder, x: Value, source: Value): Value {
  const { float, integer } = formatOf(x);
  const sign = builder.and(builder.bitcast(source, integer), -(2 ** (integer.bits - 1)));
  return builder.bitcast(builder.apply('xor', builder.bitcast(x, integer), sign), float);
}
