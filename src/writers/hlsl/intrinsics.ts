/** Which of the IR's builtins HLSL has with the same meaning, and how it spells them. */
import type { Operation } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, f64, scalarOf, u32, withScalar } from '../../ir/types.ts';
import type { Use } from '../../passes/legalise/missing-builtins.ts';
import type { Expression } from '../text/expression.ts';
import { call } from '../text/expression.ts';
import type { HlslTypes } from './types.ts';

type Spellings<Key extends string = OpName> = Readonly<Partial<Record<Key, string>>>;

/** HLSL would compute these for doubles in single precision. */
// prettier-ignore
const OF_FLOATS: Spellings = {
  acos: 'acos', asin: 'asin', atan: 'atan', atan2: 'atan2', cos: 'cos', cosh: 'cosh', sin: 'sin', sinh: 'sinh',
  tan: 'tan', tanh: 'tanh', exp: 'exp', exp2: 'exp2', log: 'log', log2: 'log2', pow: 'pow', sqrt: 'sqrt',
  inverseSqrt: 'rsqrt', degrees: 'degrees', radians: 'radians', floor: 'floor', ceil: 'ceil', trunc: 'trunc',
  round: 'round', fract: 'frac', step: 'step', mix: 'lerp', smoothstep: 'smoothstep', determinant: 'determinant',
};

// prettier-ignore
const OF_FLOAT_VECTORS: Spellings = {
  dot: 'dot', length: 'length', distance: 'distance', normalize: 'normalize', cross: 'cross', reflect: 'reflect',
  refract: 'refract', faceForward: 'faceforward',
};

// prettier-ignore
const OF_ANY: Spellings = {
  min: 'min', max: 'max', minNumber: 'min', maxNumber: 'max', clamp: 'clamp', saturate: 'saturate', mulAdd: 'mad',
  transpose: 'transpose', any: 'any', all: 'all',
};

/** These and `WAVE_BITS` take only unsigned words. */
const OF_BITS: Spellings = { countOneBits: 'countbits', reverseBits: 'reversebits', firstTrailingBit: 'firstbitlow' };

const WAVE_BITS: Spellings<string> = {
  subgroupAnd: 'WaveActiveBitAnd',
  subgroupOr: 'WaveActiveBitOr',
  subgroupXor: 'WaveActiveBitXor',
};

// prettier-ignore
const WAVES: Spellings<string> = {
  ...WAVE_BITS,
  subgroupAdd: 'WaveActiveSum', subgroupMul: 'WaveActiveProduct', subgroupMin: 'WaveActiveMin',
  subgroupMax: 'WaveActiveMax', subgroupExclusiveAdd: 'WavePrefixSum', subgroupExclusiveMul: 'WavePrefixProduct',
  subgroupAll: 'WaveActiveAllTrue', subgroupAny: 'WaveActiveAnyTrue', subgroupBallot: 'WaveActiveBallot',
  subgroupElect: 'WaveIsFirstLane', subgroupBroadcastFirst: 'WaveReadLaneFirst', subgroupBroadcast: 'WaveReadLaneAt',
  subgroupShuffle: 'WaveReadLaneAt', quadBroadcast: 'QuadReadLaneAt', quadSwapX: 'QuadReadAcrossX',
  quadSwapY: 'QuadReadAcrossY', quadSwapDiagonal: 'QuadReadAcrossDiagonal',
};

/** Each is the whole of a function of `value`. */
const HALVES: Spellings = {
  quantizeToF16: 'f16tof32(f32tof16(value))',
  pack2x16float: 'f32tof16(value.x) | (f32tof16(value.y) << 16u)',
  unpack2x16float: 'f16tof32(uint2(value & 0xffffu, value >> 16u))',
};

const MATRIX_OPS: readonly OpName[] = ['matrixAdd', 'matrixSub', 'matrixScale', 'matrixMul'];

function spellingOf(op: OpName, operand: Type): string | undefined {
  const scalar = scalarOf(operand);
  const isSingle = scalar.family === 'float' && scalar !== f64;
  if (op === 'abs' || op === 'sign')
    return scalar.family === 'unsigned' || (op === 'sign' && scalar === f64) ? undefined : op;
  if (op === 'fma') return scalar === f64 ? op : undefined;
  if (op === 'firstLeadingBit') return scalar.bits === 32 ? 'firstbithigh' : undefined;
  if (!isSingle) return OF_ANY[op] ?? (scalar.bits === 32 ? OF_BITS[op] : undefined);
  return OF_ANY[op] ?? OF_FLOATS[op] ?? (operand.kind === 'vector' ? OF_FLOAT_VECTORS[op] : undefined);
}

export function hasIntrinsic({ op, type, operandTypes: [first], attribute }: Use): boolean {
  if (op === 'input' || op === 'neg' || MATRIX_OPS.includes(op)) return true;
  if (op === 'subgroup') return (attribute as string) in WAVES;
  // HLSL 2021 has `select` in place of `?:` on vectors, and earlier versions have only the latter.
  if (op === 'select') return first === bool;
  if (op === 'bitcast') return type.kind === 'scalar' || scalarOf(type).bits < 64;
  if (op in HALVES) return scalarOf(first) === f32 || first === u32;
  if (op === 'subgroupScan') return false;
  return spellingOf(op, first) !== undefined;
}

function onBits(dialect: HlslTypes, name: string, type: Type, value: Expression): Expression {
  const { family, bits } = scalarOf(type);
  if (family === 'unsigned') return call(name, [value]);
  const unsigned = bits === 32 ? withScalar(type, u32) : type;
  return call(dialect.type(type), [call(name, [call(dialect.type(unsigned), [value])])]);
}

export function wave(dialect: HlslTypes, name: string, type: Type, args: Expression[]): Expression {
  const spelling = WAVES[name] as string;
  return name in WAVE_BITS ? onBits(dialect, spelling, type, args[0]) : call(spelling, args);
}

export function intrinsic(dialect: HlslTypes, { op, type, operands }: Operation, args: Expression[]): Expression {
  const operand = operands[0].type;
  const half = HALVES[op];
  if (half) {
    const header = `${dialect.type(type)} NAME(${dialect.type(operand)} value)`;
    return call(dialect.define(op, header, [`return ${half};`]), args);
  }
  const name = spellingOf(op, operand);
  if (!name) throw dialect.unsupported(`HLSL has no '${op}' of ${scalarOf(operand).name}`);
  if (op in OF_BITS) return onBits(dialect, name, type, args[0]);
  // HLSL gives these results a type of its own choosing.
  const isRetyped = op === 'sign' || (op === 'firstLeadingBit' && scalarOf(type) !== u32);
  return isRetyped ? call(dialect.type(type), [call(name, args)]) : call(name, args);
}
