/** The functions of C's library that only compute. */
import { FLOAT, INTEGER } from '../../../../../ir/ops/definition.ts';
import type { OpName } from '../../../../../ir/ops/index.ts';
import { scalarOf, voidType } from '../../../../../ir/types.ts';
import { zero } from '../../../../../ir/values.ts';
import { integerType } from '../../../types.ts';
import type { ValueReader } from '../../emitter.ts';
import { cosine, sine, storeResult } from '../maths.ts';
import type { LibraryFunction } from './function.ts';
import { instructionNamed } from './function.ts';

/** Those that are the instruction of the same name. */
const SAME_NAME = `acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi erf
  erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma lgamma_r log log10 log1p
  log2 logb modf nextafter pow remainder remquo rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc`;

const RENAMED = new Map([
  ['nearbyint', 'rint'],
  ['roundeven', 'rint'],
  ['scalbn', 'ldexp'],
]);

function roundedToInteger(op: OpName): ValueReader {
  return (emitter, type) => {
    const scalar = emitter.scalarIn(type, INTEGER);
    const whole = emitter.apply(op, emitter.value(0, FLOAT));
    return emitter.bitcast(emitter.convert(whole, integerType(true, scalarOf(type).bits)), scalar);
  };
}

/** Unlike OpenCL's, C's stores both results. */
const sincos: ValueReader = (emitter) => {
  const angle = emitter.value(0, FLOAT);
  storeResult(emitter, 1, sine(emitter, angle));
  storeResult(emitter, 2, cosine(emitter, angle));
  return zero(voidType);
};

/** By its name for `double`, though it takes floats of any size. */
export function mathsFunction(name: string): LibraryFunction | undefined {
  if (/^ll?round$/.test(name)) return { arity: 1, read: roundedToInteger('roundAway') };
  if (/^ll?rint$/.test(name)) return { arity: 1, read: roundedToInteger('round') };
  if (name === 'sincos') return { arity: 3, read: sincos };
  const instruction = SAME_NAME.split(/\s+/).includes(name) ? name : RENAMED.get(name);
  return instruction === undefined ? undefined : instructionNamed(instruction);
}

const taking = (type: string, found: LibraryFunction | undefined) => found && { ...found, takes: [type] };

export function cFunction(name: string): LibraryFunction | undefined {
  if (/^l{0,2}abs$/.test(name)) return taking(name === 'abs' ? 'i32' : 'i64', instructionNamed('s_abs'));
  return taking('f64', mathsFunction(name)) ?? taking('f32', mathsFunction(name.replace(/f(_r)?$/, '$1')));
}
