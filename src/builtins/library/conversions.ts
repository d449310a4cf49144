/** Conversions that saturate, or that round in a given direction. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { CONVERSION_OPS } from '../../ir/ops/library.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f16, isFloat, SCALARS, scalarOf } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Expansion } from '../expansion.ts';
import { exactLimits } from './integers.ts';

type Direction = 'up' | 'down' | 'towardsZero';

function saturated(builder: Builder, x: Value, to: ScalarType): Value {
  const from = scalarOf(x.type);
  const [[lowest, highest], [least, greatest]] = [exactLimits(from), exactLimits(to)];
  const raised = lowest < least ? builder.apply('max', x, constant(from, least)) : x;
  return builder.convert(highest > greatest ? builder.apply('min', raised, constant(from, greatest)) : raised, to);
}

/** On which side of `x` its nearest float lies, if on either. */
function sideOf(builder: Builder, x: Value, nearest: Value): { above: Value; below: Value } {
  const from = scalarOf(x.type);
  const back = builder.convert(nearest, from);
  const [above, below] = [builder.compare('gt', back, x), builder.compare('lt', back, x)];
  if (isFloat(from)) return { above, below };
  // The way back saturates, which hides a float that has left the integers' range.
  return {
    above: builder.or(above, builder.compare('ge', nearest, Number(exactLimits(from)[1] + 1n))),
    below: nearest.type === f16 ? builder.or(below, builder.compare('eq', nearest, -Infinity)) : below,
  };
}

/** Where the nearest float is on the wrong side, the answer is its neighbour, whose bits differ by one. */
function directed(builder: Builder, x: Value, to: ScalarType, direction: Direction): Value {
  const nearest = builder.convert(x, to);
  if (scalarOf(x.type).bits < to.bits) return nearest;
  const { above, below } = sideOf(builder, x, nearest);
  const integer = SCALARS[`i${to.bits}`];
  const bits = builder.bitcast(nearest, integer);
  const isNegative = builder.compare('lt', bits, 0);
  const upwards = builder.select(isNegative, constant(integer, -1), 1);
  const stepIf = (isWrong: Value, neighbour: Value) => builder.bitcast(builder.select(isWrong, neighbour, bits), to);
  if (direction === 'up') return stepIf(below, builder.add(bits, upwards));
  if (direction === 'down') return stepIf(above, builder.sub(bits, upwards));
  return stepIf(builder.select(isNegative, below, above), builder.sub(bits, 1));
}

function rounding(direction: Direction): Expansion {
  return (builder, [operand], to) => operand.map((x) => directed(builder, x, to, direction));
}

export const CONVERSION_EXPANSIONS: Record<keyof typeof CONVERSION_OPS, Expansion> = {
  convertSaturated: (builder, [operand], to) => operand.map((x) => saturated(builder, x, to)),
  convertUp: rounding('up'),
  convertDown: rounding('down'),
  convertTowardsZero: rounding('towardsZero'),
};
