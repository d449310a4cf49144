/** The builtins that CUDA has, which are all on scalars. */
import type { OpName } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, isFloat } from '../../ir/types.ts';
import type { Use } from '../../passes/legalise/missing-builtins.ts';
import { amongWords } from '../text/words.ts';

const hasSameName =
  amongWords(`acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh exp exp2 log log2 pow atan2 sqrt
  floor ceil trunc fma ldexp copysign`);

// prettier-ignore
const RENAMED: Readonly<Partial<Record<OpName, string>>> = {
  inverseSqrt: 'rsqrt', round: 'rint', roundAway: 'round', mulAdd: 'fma', floatRem: 'fmod', abs: 'fabs',
  min: 'fmin', max: 'fmax', minNumber: 'fmin', maxNumber: 'fmax',
};

/** For `i32`, `u32`, `i64` and `u64`. */
const ON_INTEGERS: Readonly<Partial<Record<OpName, readonly string[]>>> = {
  min: ['min', 'min', 'min', 'min'],
  max: ['max', 'max', 'max', 'max'],
  mulHigh: ['__mulhi', '__umulhi', '__mul64hi', '__umul64hi'],
  countOneBits: ['__popc', '__popc', '__popcll', '__popcll'],
  countLeadingZeros: ['__clz', '__clz', '__clzll', '__clzll'],
  reverseBits: ['__brev', '__brev', '__brevll', '__brevll'],
};

/** What the other subgroup operations are made of. */
const isWarpFunction = amongWords('subgroupBallot subgroupShuffle subgroupAll subgroupAny');

export function isMathsFunction(name: string): boolean {
  return [name, name.replace(/f$/, '')].some((stem) => hasSameName(stem) || Object.values(RENAMED).includes(stem));
}

/** A `half` is computed as a `float`. */
export function functionFor(op: OpName, type: ScalarType): string | undefined {
  if (!isFloat(type)) return ON_INTEGERS[op]?.[['i32', 'u32', 'i64', 'u64'].indexOf(type.name)];
  const name = hasSameName(op) ? op : RENAMED[op];
  return name && (type.bits <= f32.bits ? `${name}f` : name);
}

export function cudaHas({ op, type, attribute }: Use): boolean {
  if (op === 'subgroup') return isWarpFunction(attribute as string);
  if (op === 'input' || op === 'neg' || op === 'select') return true;
  const scalar = type.kind === 'vector' ? type.element : type;
  return scalar.kind === 'scalar' && functionFor(op, scalar) !== undefined;
}
