/** The WebAssembly instructions that kernels use, named as in the text format. */

export const TYPE = { none: 0x40, i32: 0x7f, i64: 0x7e, f32: 0x7d, v128: 0x7b } as const;
export type ValueType = (typeof TYPE)[keyof typeof TYPE];

export interface Instruction {
  readonly result: ValueType;
  readonly bytes: readonly number[];
}

export function unsigned(value: number): number[] {
  const bytes: number[] = [];
  for (; value > 0x7f; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value);
  return bytes;
}

export function signed(value: number): number[] {
  const bytes: number[] = [];
  for (value |= 0; value > 63 || value < -64; value >>= 7) bytes.push((value & 0x7f) | 0x80);
  bytes.push(value & 0x7f);
  return bytes;
}

const i32 = (...bytes: number[]): Instruction => ({ result: TYPE.i32, bytes });
const i64 = (...bytes: number[]): Instruction => ({ result: TYPE.i64, bytes });
const f32 = (...bytes: number[]): Instruction => ({ result: TYPE.f32, bytes });
const effect = (...bytes: number[]): Instruction => ({ result: TYPE.none, bytes });
const simd = (code: number, result: ValueType = TYPE.v128): Instruction => ({
  result,
  bytes: [0xfd, ...unsigned(code)],
});

// prettier-ignore
export const OPCODE = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, br: 0x0c, brIf: 0x0d, return: 0x0f,
  call: 0x10, localGet: 0x20, localSet: 0x21, i32Const: 0x41, i64Const: 0x42, f32Const: 0x43,
} as const;

// prettier-ignore
export const I32 = {
  select: i32(0x1b), load: i32(0x28), load8U: i32(0x2d), load16U: i32(0x2f),
  store: effect(0x36), store8: effect(0x3a), store16: effect(0x3b),
  eqz: i32(0x45), eq: i32(0x46), ne: i32(0x47), ltS: i32(0x48), ltU: i32(0x49), gtS: i32(0x4a), gtU: i32(0x4b),
  leS: i32(0x4c), leU: i32(0x4d), geS: i32(0x4e), geU: i32(0x4f),
  clz: i32(0x67), ctz: i32(0x68), popcnt: i32(0x69), add: i32(0x6a), sub: i32(0x6b), mul: i32(0x6c),
  divS: i32(0x6d), divU: i32(0x6e), remS: i32(0x6f), remU: i32(0x70),
  and: i32(0x71), or: i32(0x72), xor: i32(0x73), shl: i32(0x74), shrS: i32(0x75), shrU: i32(0x76),
  reinterpret: i32(0xbc), truncSatS: i32(0xfc, 0), truncSatU: i32(0xfc, 1),
};

export const I64 = {
  or: i64(0x84),
  mul: i64(0x7e),
  divU: i64(0x80),
  wrap: i32(0xa7),
  /** `i64.extend_i32_u`, `i64.const 32` and `i64.shl`. */
  toUpperHalf: i64(0xad, OPCODE.i64Const, 32, 0x86),
  extendS: i64(0xac),
  extendU: i64(0xad),
  /** `i64.const 32`, `i64.shr_u` and `i32.wrap_i64`. */
  upperHalf: i32(OPCODE.i64Const, 32, 0x88, 0xa7),
};

// prettier-ignore
export const F32 = {
  select: f32(0x1b), load: f32(0x2a), store: effect(0x38),
  eq: i32(0x5b), ne: i32(0x5c), lt: i32(0x5d), gt: i32(0x5e), le: i32(0x5f), ge: i32(0x60),
  abs: f32(0x8b), neg: f32(0x8c), ceil: f32(0x8d), floor: f32(0x8e), trunc: f32(0x8f), nearest: f32(0x90),
  sqrt: f32(0x91), add: f32(0x92), sub: f32(0x93), mul: f32(0x94), div: f32(0x95),
  convertS: f32(0xb2), convertU: f32(0xb3), reinterpret: f32(0xbe),
};

// prettier-ignore
export const ATOMIC = {
  load: i32(0xfe, 0x10), add: i32(0xfe, 0x1e), sub: i32(0xfe, 0x25), and: i32(0xfe, 0x2c), or: i32(0xfe, 0x33),
  xor: i32(0xfe, 0x3a), exchange: i32(0xfe, 0x41), compareExchange: i32(0xfe, 0x48), store: effect(0xfe, 0x17),
};

// prettier-ignore
export const ATOMIC_I64: Partial<Record<string, Instruction>> = {
  load: i64(0xfe, 0x11), add: i64(0xfe, 0x1f), sub: i64(0xfe, 0x26), and: i64(0xfe, 0x2d), or: i64(0xfe, 0x34),
  xor: i64(0xfe, 0x3b), exchange: i64(0xfe, 0x42), compareExchange: i64(0xfe, 0x49),
};

// prettier-ignore
export const V128 = {
  load: simd(0x00), load16x4U: simd(0x04), load32Splat: simd(0x09), load32Zero: simd(0x5c), load64Zero: simd(0x5d),
  store: simd(0x0b, TYPE.none), const: simd(0x0c),
  not: simd(0x4d), and: simd(0x4e), andnot: simd(0x4f), or: simd(0x50), xor: simd(0x51), bitselect: simd(0x52),
};

/** By the bytes of the lane. */
export const LOAD_LANE: Record<number, Instruction> = { 1: simd(0x54), 2: simd(0x55), 4: simd(0x56), 8: simd(0x57) };
export const STORE_LANE: Record<number, Instruction> = {
  1: simd(0x58, TYPE.none),
  2: simd(0x59, TYPE.none),
  4: simd(0x5a, TYPE.none),
  8: simd(0x5b, TYPE.none),
};

export const I8X16 = { shuffle: simd(0x0d), swizzle: simd(0x0e), popcnt: simd(0x62), sub: simd(0x71) };
export const I16X8 = { extaddPairwiseU: simd(0x7d), extendLowU: simd(0x89) };

// prettier-ignore
export const I32X4 = {
  splat: simd(0x11), extractLane: simd(0x1b, TYPE.i32), replaceLane: simd(0x1c), bitmask: simd(0xa4, TYPE.i32),
  eq: simd(0x37), ltS: simd(0x39), gtS: simd(0x3b),
  leS: simd(0x3d), leU: simd(0x3e), geS: simd(0x3f), geU: simd(0x40),
  extaddPairwiseS: simd(0x7e), abs: simd(0xa0), neg: simd(0xa1), extendLowU: simd(0xa9),
  shl: simd(0xab), shrS: simd(0xac), shrU: simd(0xad), add: simd(0xae), sub: simd(0xb1), mul: simd(0xb5),
  minS: simd(0xb6), minU: simd(0xb7), maxS: simd(0xb8), maxU: simd(0xb9),
  truncSatS: simd(0xf8), truncSatU: simd(0xf9), relaxedTruncS: simd(0x101), relaxedLaneselect: simd(0x10b),
};

// prettier-ignore
export const F32X4 = {
  splat: simd(0x13), extractLane: simd(0x1f, TYPE.f32), replaceLane: simd(0x20),
  eq: simd(0x41), ne: simd(0x42), lt: simd(0x43), gt: simd(0x44), le: simd(0x45), ge: simd(0x46),
  ceil: simd(0x67), floor: simd(0x68), trunc: simd(0x69), nearest: simd(0x6a),
  abs: simd(0xe0), neg: simd(0xe1), sqrt: simd(0xe3), add: simd(0xe4), sub: simd(0xe5), mul: simd(0xe6), div: simd(0xe7),
  pmin: simd(0xea), pmax: simd(0xeb), convertS: simd(0xfa), convertU: simd(0xfb), demoteZero: simd(0x5e),
  relaxedMadd: simd(0x105), relaxedNmadd: simd(0x106),
};

export const I64X2 = {
  extmulLowS: simd(0xdc),
  extmulHighS: simd(0xdd),
  extmulLowU: simd(0xde),
  extmulHighU: simd(0xdf),
};

// prettier-ignore
export const F64X2 = {
  eq: simd(0x47), ne: simd(0x48), lt: simd(0x49), gt: simd(0x4a), le: simd(0x4b), ge: simd(0x4c),
  ceil: simd(0x74), floor: simd(0x75), trunc: simd(0x7a), nearest: simd(0x94),
  sqrt: simd(0xef), add: simd(0xf0), sub: simd(0xf1), mul: simd(0xf2), div: simd(0xf3),
  pmin: simd(0xf6), pmax: simd(0xf7), promoteLow: simd(0x5f), convertLowS: simd(0xfe), convertLowU: simd(0xff),
  relaxedMadd: simd(0x107),
};
