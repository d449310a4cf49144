/** Integer arithmetic that never wraps, at any size and with no wider type. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { INTEGER_OPS } from '../../ir/ops/library.ts';
import type { ScalarType } from '../../ir/types.ts';
import { scalarOf, u32, unsignedOfSize } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Expansion } from '../expansion.ts';
import { clamp, componentWise } from '../expansion.ts';

export function exactLimits({ family, bits }: ScalarType): readonly [bigint, bigint] {
  const range = 1n << BigInt(bits);
  return family === 'signed' ? [-range / 2n, range / 2n - 1n] : [0n, range - 1n];
}

const isSigned = (x: Value) => scalarOf(x.type).family === 'signed';
const limitsOf = (x: Value) => exactLimits(scalarOf(x.type)).map((limit) => constant(scalarOf(x.type), limit));
const signFill = (builder: Builder, x: Value) => builder.shr(x, scalarOf(x.type).bits - 1);
const asUnsigned = (builder: Builder, x: Value) => builder.bitcast(x, unsignedOfSize(scalarOf(x.type)));

/** This and the next first bring `a` into the range where the result fits. */
function addSaturated(builder: Builder, a: Value, b: Value): Value {
  if (!isSigned(a)) return builder.add(builder.apply('min', a, builder.not(b)), b);
  const [least, greatest] = limitsOf(a);
  const low = builder.sub(least, builder.apply('min', b, 0));
  return builder.add(clamp(builder, a, low, builder.sub(greatest, builder.apply('max', b, 0))), b);
}

function subSaturated(builder: Builder, a: Value, b: Value): Value {
  if (!isSigned(a)) return builder.sub(builder.apply('max', a, b), b);
  const [least, greatest] = limitsOf(a);
  const low = builder.add(least, builder.apply('max', b, 0));
  return builder.sub(clamp(builder, a, low, builder.add(greatest, builder.apply('min', b, 0))), b);
}

/** The whole result has two halves, and fits if the upper one only extends the lower. */
function mulAddSaturated(builder: Builder, a: Value, b: Value, c: Value): Value {
  const [, greatest] = limitsOf(a);
  const low = builder.add(builder.mul(a, b), c);
  const carries = builder.compare('lt', asUnsigned(builder, low), asUnsigned(builder, c));
  const carried = builder.add(builder.apply('mulHigh', a, b), builder.convert(carries, greatest.type));
  if (!isSigned(a)) return builder.select(builder.compare('eq', carried, 0), low, greatest);
  const high = builder.add(carried, signFill(builder, c));
  const limit = builder.apply('xor', signFill(builder, high), greatest);
  return builder.select(builder.compare('eq', high, signFill(builder, low)), low, limit);
}

const halfOfUnlikeBits = (builder: Builder, a: Value, b: Value) => builder.shr(builder.apply('xor', a, b), 1);

/** The upper word of two that are shifted left together, by an amount modulo the size of one. */
export function funnelShift(builder: Builder, high: Value, low: Value, amount: Value): Value {
  const count = builder.convert(amount, u32);
  const pattern = asUnsigned(builder, low);
  // A shift by the whole width shifts nothing. That does no harm to a rotation, but otherwise it takes two steps.
  const incoming =
    high === low
      ? builder.shr(pattern, builder.apply('neg', count))
      : builder.shr(builder.shr(pattern, 1), builder.not(count));
  return builder.or(builder.shl(high, count), builder.bitcast(incoming, scalarOf(high.type)));
}

export const INTEGER_EXPANSIONS: Record<keyof typeof INTEGER_OPS, Expansion> = {
  addSaturated: componentWise(addSaturated),
  subSaturated: componentWise(subSaturated),
  mulAddSaturated: componentWise(mulAddSaturated),
  meanDown: componentWise((builder, a, b) => builder.add(builder.and(a, b), halfOfUnlikeBits(builder, a, b))),
  meanUp: componentWise((builder, a, b) => builder.sub(builder.or(a, b), halfOfUnlikeBits(builder, a, b))),
  funnelShift: componentWise(funnelShift),
};
