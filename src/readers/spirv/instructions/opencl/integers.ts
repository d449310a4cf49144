/** The integer functions of `OpenCL.std`. */
import { INTEGER } from '../../../../ir/ops/definition.ts';
import type { OpName } from '../../../../ir/ops/index.ts';
import { scalarOf, unsignedOfSize } from '../../../../ir/types.ts';
import type { Formula } from '../arithmetic.ts';
import { onIntegers } from '../arithmetic.ts';
import type { ValueReader, ValueReaders } from '../emitter.ts';

/** Each has a signed form, with the prefix `s_`, and an unsigned one with `u_`. */
const BY_SIGNEDNESS: Readonly<Record<string, Formula | OpName>> = {
  abs_diff: (emitter, a, b) => emitter.sub(emitter.apply('max', a, b), emitter.apply('min', a, b)),
  add_sat: 'addSaturated',
  sub_sat: 'subSaturated',
  mad_sat: 'mulAddSaturated',
  hadd: 'meanDown',
  rhadd: 'meanUp',
  clamp: 'clamp',
  max: 'max',
  min: 'min',
  mul_hi: 'mulHigh',
  mad_hi: (emitter, a, b, c) => emitter.add(emitter.apply('mulHigh', a, b), c),
  // What factors of more than 24 bits give is left to the implementation.
  mul24: 'mul',
  mad24: (emitter, a, b, c) => emitter.add(emitter.mul(a, b), c),
};

const upsample: ValueReader = (emitter, type) => {
  const scalar = emitter.scalarIn(type, INTEGER);
  const [high, low] = emitter.values(INTEGER).map((half) => {
    if (2 * scalarOf(half.type).bits !== scalar.bits) emitter.fail('the result must be twice the size of each operand');
    return emitter.convert(emitter.bitcast(half, unsignedOfSize(scalarOf(half.type))), scalar);
  });
  return emitter.or(emitter.shl(high, scalar.bits / 2), low);
};

export const integerReaders = (): ValueReaders => ({
  ...Object.fromEntries(
    Object.entries(BY_SIGNEDNESS).flatMap(([name, formula]) => [
      [`s_${name}`, onIntegers('signed', formula)],
      [`u_${name}`, onIntegers('unsigned', formula)],
    ]),
  ),
  s_abs: onIntegers('signed', 'abs'),
  u_abs: onIntegers('unsigned', (_, x) => x),
  s_upsample: upsample,
  u_upsample: upsample,
  clz: onIntegers('either', 'countLeadingZeros'),
  ctz: onIntegers('either', 'countTrailingZeros'),
  popcount: onIntegers('either', 'countOneBits'),
  rotate: onIntegers('either', (emitter, x, amount) => emitter.apply('funnelShift', x, x, amount)),
});
