/** Every builtin function and operator but `bitcast`. A row is parsed when a shader first uses one of its names. */

import { resultStruct, type Type } from '../types.ts';
import { matchArrayLength, matchAtomic, matchBarrier, matchUniformLoad } from './irregular.ts';
import { matchOverload, type Overload, parseOverload, type Signature } from './overloads.ts';
import { matchTexture } from './textures.ts';

/**
 * A `const` builtin may be evaluated early, and a `query` only at run time. An `effect` may be called as a statement.
 * The rest are collective operations, which need uniform control flow.
 */
export type BuiltinKind = 'const' | 'query' | 'effect' | 'barrier' | 'derivative' | 'subgroup';

type Matcher = (name: string, args: readonly Type[], isConst: boolean) => Signature | undefined;

export interface Builtin {
  readonly kind: BuiltinKind;
  readonly match: Matcher;
}

type Row = readonly [names: string, kind: BuiltinKind, signatures: readonly string[] | Matcher];

const UNARY = 'gen<T> -> gen<T>';
const BINARY = 'gen<T>, gen<T> -> gen<T>';
const TERNARY = 'gen<T>, gen<T>, gen<T> -> gen<T>';
const ARITHMETIC = [
  `integer float: ${BINARY}`,
  'integer float: vecN<T>, T -> vecN<T>',
  'integer float: T, vecN<T> -> vecN<T>',
];
const PRODUCTS = [
  'float: matCxR<T>, T -> matCxR<T>',
  'float: T, matCxR<T> -> matCxR<T>',
  'float: matCxR<T>, vecC<T> -> vecR<T>',
  'float: vecR<T>, matCxR<T> -> vecC<T>',
  'float: matKxR<T>, matCxK<T> -> matCxR<T>',
];

const matchSplit: Matcher = (name, args, isConst) => {
  const signature = matchOverload(parseOverload(`float: ${UNARY}`), args, isConst);
  return signature && { ...signature, result: resultStruct(name as 'frexp' | 'modf', signature.result) };
};

const ROWS: readonly Row[] = [
  ['+ -', 'const', [...ARITHMETIC, 'float: matCxR<T>, matCxR<T> -> matCxR<T>']],
  ['*', 'const', [...ARITHMETIC, ...PRODUCTS]],
  ['/ %', 'const', ARITHMETIC],
  ['< <= > >=', 'const', ['integer float: gen<T>, gen<T> -> gen<bool>']],
  ['== !=', 'const', ['integer float bool: gen<T>, gen<T> -> gen<bool>']],
  ['& |', 'const', [`integer bool: ${BINARY}`]],
  ['^', 'const', [`integer: ${BINARY}`]],
  ['<< >>', 'const', ['integer: gen<T>, gen<u32> -> gen<T>']],
  ['~', 'const', [`integer: ${UNARY}`]],
  ['!', 'const', [`bool: ${UNARY}`]],
  ['unary- sign', 'const', [`abstract-int i32 float: ${UNARY}`]],

  ['abs', 'const', [`integer float: ${UNARY}`]],
  ['min max', 'const', [`integer float: ${BINARY}`]],
  ['clamp', 'const', [`integer float: ${TERNARY}`]],
  ['acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh degrees radians', 'const', [`float: ${UNARY}`]],
  ['ceil floor fract round trunc saturate exp exp2 log log2 sqrt inverseSqrt', 'const', [`float: ${UNARY}`]],
  ['atan2 pow step', 'const', [`float: ${BINARY}`]],
  ['fma smoothstep', 'const', [`float: ${TERNARY}`]],
  ['mix', 'const', [`float: ${TERNARY}`, 'float: vecN<T>, vecN<T>, T -> vecN<T>']],
  ['ldexp', 'const', ['abstract-float: gen<T>, gen<abstract-int> -> gen<T>', 'float: gen<T>, gen<i32> -> gen<T>']],
  ['frexp modf', 'const', matchSplit],
  ['quantizeToF16', 'const', [`f32: ${UNARY}`]],
  ['all any', 'const', ['gen<bool> -> bool']],
  [
    'select',
    'const',
    ['integer float bool: gen<T>, gen<T>, bool -> gen<T>', 'integer float bool: gen<T>, gen<T>, gen<bool> -> gen<T>'],
  ],

  ['length', 'const', ['float: gen<T> -> T']],
  ['distance', 'const', ['float: gen<T>, gen<T> -> T']],
  ['dot', 'const', ['integer float: vecN<T>, vecN<T> -> T']],
  ['cross', 'const', ['float: vec3<T>, vec3<T> -> vec3<T>']],
  ['normalize', 'const', ['float: vecN<T> -> vecN<T>']],
  ['reflect', 'const', ['float: vecN<T>, vecN<T> -> vecN<T>']],
  ['refract', 'const', ['float: vecN<T>, vecN<T>, T -> vecN<T>']],
  ['faceForward', 'const', ['float: vecN<T>, vecN<T>, vecN<T> -> vecN<T>']],
  ['determinant', 'const', ['float: matCxC<T> -> T']],
  ['transpose', 'const', ['float: matCxR<T> -> matRxC<T>']],

  ['countLeadingZeros countOneBits countTrailingZeros', 'const', [`i32 u32: ${UNARY}`]],
  ['firstLeadingBit firstTrailingBit reverseBits', 'const', [`i32 u32: ${UNARY}`]],
  ['extractBits', 'const', ['i32 u32: gen<T>, u32, u32 -> gen<T>']],
  ['insertBits', 'const', ['i32 u32: gen<T>, gen<T>, u32, u32 -> gen<T>']],
  ['dot4I8Packed', 'const', ['u32, u32 -> i32']],
  ['dot4U8Packed', 'const', ['u32, u32 -> u32']],
  ['pack2x16float pack2x16snorm pack2x16unorm', 'const', ['vec2<f32> -> u32']],
  ['pack4x8snorm pack4x8unorm', 'const', ['vec4<f32> -> u32']],
  ['pack4xI8 pack4xI8Clamp', 'const', ['vec4<i32> -> u32']],
  ['pack4xU8 pack4xU8Clamp', 'const', ['vec4<u32> -> u32']],
  ['unpack2x16float unpack2x16snorm unpack2x16unorm', 'const', ['u32 -> vec2<f32>']],
  ['unpack4x8snorm unpack4x8unorm', 'const', ['u32 -> vec4<f32>']],
  ['unpack4xI8', 'const', ['u32 -> vec4<i32>']],
  ['unpack4xU8', 'const', ['u32 -> vec4<u32>']],

  ['arrayLength', 'query', matchArrayLength],
  ['atomicLoad atomicStore atomicExchange atomicCompareExchangeWeak', 'effect', matchAtomic],
  ['atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor', 'effect', matchAtomic],
  ['storageBarrier textureBarrier workgroupBarrier', 'barrier', matchBarrier],
  ['workgroupUniformLoad', 'barrier', matchUniformLoad],

  ['dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine', 'derivative', [`f32: ${UNARY}`]],
  ['textureSample textureSampleBias textureSampleCompare', 'derivative', matchTexture],
  [
    'textureSampleLevel textureSampleGrad textureSampleCompareLevel textureSampleBaseClampToEdge',
    'query',
    matchTexture,
  ],
  ['textureDimensions textureNumLayers textureNumLevels textureNumSamples', 'query', matchTexture],
  ['textureLoad textureGather textureGatherCompare', 'query', matchTexture],
  ['textureStore', 'effect', matchTexture],

  ['subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupMin', 'subgroup', [`integer float: ${UNARY}`]],
  ['subgroupMul subgroupExclusiveMul subgroupInclusiveMul subgroupMax', 'subgroup', [`integer float: ${UNARY}`]],
  ['subgroupBroadcastFirst quadSwapDiagonal quadSwapX quadSwapY', 'subgroup', [`integer float: ${UNARY}`]],
  ['subgroupAnd subgroupOr subgroupXor', 'subgroup', [`integer: ${UNARY}`]],
  ['subgroupBroadcast subgroupShuffle quadBroadcast', 'subgroup', ['integer float: gen<T>, int -> gen<T>']],
  ['subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor', 'subgroup', ['integer float: gen<T>, u32 -> gen<T>']],
  ['subgroupAll subgroupAny', 'subgroup', ['bool -> bool']],
  ['subgroupBallot', 'subgroup', ['bool -> vec4<u32>']],
  ['subgroupElect', 'subgroup', ['() -> bool']],
];

/** Types made of scalars alone are few and have unique names, so what they match is remembered. */
function matcherFor(signatures: readonly string[]): Matcher {
  const overloads: Overload[] = [];
  const matched = new Map<string, Signature>();
  return (_, args, isConst) => {
    let key = isConst ? 'const' : '';
    for (const { kind, name } of args) {
      if (kind !== 'scalar' && kind !== 'vector' && kind !== 'matrix') return undefined;
      key += ` ${name}`;
    }
    let signature = matched.get(key);
    for (let i = 0; !signature && i < signatures.length; i++) {
      signature = matchOverload((overloads[i] ??= parseOverload(signatures[i])), args, isConst);
      if (signature) matched.set(key, signature);
    }
    return signature;
  };
}

const known = new Map<string, Builtin>();

export function findBuiltin(name: string): Builtin | undefined {
  let builtin = known.get(name);
  if (builtin) return builtin;
  const row = ROWS.find(([names]) => names.includes(name) && names.split(' ').includes(name));
  if (!row) return undefined;
  const [, kind, signatures] = row;
  builtin = { kind, match: typeof signatures === 'function' ? signatures : matcherFor(signatures) };
  known.set(name, builtin);
  return builtin;
}
