/** The builtins that Metal's library has with the IR's meaning. */
import type { OpName } from '../../ir/ops/index.ts';
import { isFloat, scalarOf } from '../../ir/types.ts';
import type { Use } from '../../passes/legalise/missing-builtins.ts';
import { amongWords } from '../text/words.ts';

const hasSameName = amongWords(`acos acosh asin asinh atan atanh cos sin tan exp exp2 log log2 pow sqrt floor ceil trunc
  fract saturate step mix smoothstep fma clamp abs sign min max ldexp copysign dot length distance normalize cross reflect
  refract transpose determinant any all`);

// prettier-ignore
const RENAMED: Readonly<Partial<Record<OpName, string>>> = {
  inverseSqrt: 'rsqrt', round: 'rint', roundAway: 'round', mulAdd: 'fma', floatRem: 'fmod', faceForward: 'faceforward',
  minNumber: 'fmin', maxNumber: 'fmax', mulHigh: 'mulhi', reverseBits: 'reverse_bits',
  countLeadingZeros: 'clz', countTrailingZeros: 'ctz', countOneBits: 'popcount',
  pack4x8snorm: 'pack_float_to_snorm4x8', pack4x8unorm: 'pack_float_to_unorm4x8',
  pack2x16snorm: 'pack_float_to_snorm2x16', pack2x16unorm: 'pack_float_to_unorm2x16',
  unpack4x8snorm: 'unpack_snorm4x8_to_float', unpack4x8unorm: 'unpack_unorm4x8_to_float',
  unpack2x16snorm: 'unpack_snorm2x16_to_float', unpack2x16unorm: 'unpack_unorm2x16_to_float',
  // The fast forms give NaN for large or zero operands.
  sinh: 'precise::sinh', cosh: 'precise::cosh', tanh: 'precise::tanh', atan2: 'precise::atan2',
};

// prettier-ignore
export const SUBGROUP_FUNCTIONS: Readonly<Record<string, string | undefined>> = {
  subgroupElect: 'simd_is_first', subgroupAll: 'simd_all', subgroupAny: 'simd_any', subgroupBallot: 'simd_ballot',
  subgroupAdd: 'simd_sum', subgroupMul: 'simd_product', subgroupMin: 'simd_min', subgroupMax: 'simd_max',
  subgroupAnd: 'simd_and', subgroupOr: 'simd_or', subgroupXor: 'simd_xor',
  subgroupInclusiveAdd: 'simd_prefix_inclusive_sum', subgroupExclusiveAdd: 'simd_prefix_exclusive_sum',
  subgroupInclusiveMul: 'simd_prefix_inclusive_product', subgroupExclusiveMul: 'simd_prefix_exclusive_product',
  subgroupBroadcast: 'simd_broadcast', subgroupBroadcastFirst: 'simd_broadcast_first',
  subgroupShuffle: 'simd_shuffle', subgroupShuffleXor: 'simd_shuffle_xor',
  subgroupShuffleUp: 'simd_shuffle_up', subgroupShuffleDown: 'simd_shuffle_down',
  quadBroadcast: 'quad_broadcast',
};

/** By the bits in which the two lanes differ. */
export const QUAD_SWAPS: Readonly<Record<string, number | undefined>> = {
  quadSwapX: 1,
  quadSwapY: 2,
  quadSwapDiagonal: 3,
};

/** What the dialect spells in some other way than by one call. */
const isSpeltOut = amongWords(`neg select matrixAdd matrixSub matrixScale matrixMul repack pack2x16float unpack2x16float
  quantizeToF16 subgroup`);
const isGeometric = amongWords('dot length distance normalize reflect refract faceForward');

export function functionFor(op: OpName): string | undefined {
  return hasSameName(op) ? op : RENAMED[op];
}

export function metalHas({ op, type, operandTypes }: Use): boolean {
  if (isSpeltOut(op)) return true;
  const name = functionFor(op);
  if (!name) return false;
  const scalar = scalarOf(type);
  if (isGeometric(op)) return isFloat(scalar) && operandTypes[0].kind === 'vector';
  // The least integer has no absolute value, and `precise` has only `float`.
  if (op === 'abs' || op === 'sign') return isFloat(scalar);
  return !name.startsWith('precise') || scalar.bits === 32;
}
