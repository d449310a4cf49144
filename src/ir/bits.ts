/** Scalars as the op table, constants and the interpreter hold them. */
import { float16FromBits, float16ToBits } from '../base/float16.ts';
import type { ScalarType } from './types.ts';

/**
 * An integer is its value, a `bool` is 0 or 1, and a float is its encoding read as an unsigned integer, because
 * a JavaScript number does not keep the bits of a NaN. The 64-bit types use `bigint`, and all others `number`.
 */
export type Bits = number | bigint;

const buffer = new ArrayBuffer(8);
const asFloat32 = new Float32Array(buffer);
const asUint32 = new Uint32Array(buffer);
const asFloat64 = new Float64Array(buffer);
const asUint64 = new BigUint64Array(buffer);

/** Keeps the low bits of an integer, as `type` holds them. */
export function wrap(type: ScalarType, value: Bits): Bits {
  const signed = type.family === 'signed';
  if (type.bits === 64) return signed ? BigInt.asIntN(64, BigInt(value)) : BigInt.asUintN(64, BigInt(value));
  const word = typeof value === 'bigint' ? Number(BigInt.asUintN(32, value)) : value;
  const unused = 32 - type.bits;
  return signed ? (word << unused) >> unused : (word << unused) >>> unused;
}

/** Rounds a number to a float type, to nearest. */
export function encodeFloat(type: ScalarType, value: number): Bits {
  if (type.bits === 32) {
    asFloat32[0] = value;
    return asUint32[0];
  }
  if (type.bits === 16) return float16ToBits(value);
  asFloat64[0] = value;
  return asUint64[0];
}

export function decodeFloat(type: ScalarType, bits: Bits): number {
  if (type.bits === 32) {
    asUint32[0] = bits as number;
    return asFloat32[0];
  }
  if (type.bits === 16) return float16FromBits(bits as number);
  asUint64[0] = bits as bigint;
  return asFloat64[0];
}

/** The bits of `value` in `type`: a float is rounded and an integer wraps. */
export function encode(type: ScalarType, value: number | bigint | boolean): Bits {
  if (type.family === 'bool') return value ? 1 : 0;
  if (type.family === 'float') return encodeFloat(type, Number(value));
  return wrap(type, typeof value === 'boolean' ? Number(value) : value);
}

/** The least and greatest value of an integer type, rounded where a number cannot hold them. */
export function integerLimits(type: ScalarType): readonly [number, number] {
  return type.family === 'signed' ? [-(2 ** (type.bits - 1)), 2 ** (type.bits - 1) - 1] : [0, 2 ** type.bits - 1];
}

export function dataViewOf({ buffer, byteOffset, byteLength }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}

export function readBits(view: DataView, offset: number, type: ScalarType): Bits {
  if (type.bits === 64) return wrap(type, view.getBigUint64(offset, true));
  if (type.bits === 32) return wrap(type, view.getUint32(offset, true));
  return wrap(type, type.bits === 16 ? view.getUint16(offset, true) : view.getUint8(offset));
}

export function writeBits(view: DataView, offset: number, type: ScalarType, bits: Bits): void {
  if (typeof bits === 'bigint') view.setBigUint64(offset, bits, true);
  else if (type.bits === 32) view.setUint32(offset, bits, true);
  else if (type.bits === 16) view.setUint16(offset, bits, true);
  else view.setUint8(offset, bits);
}
