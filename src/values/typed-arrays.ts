/** Which typed arrays may stand for a buffer. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Layout } from '../ir/layout.ts';
import type { ScalarName } from '../ir/types.ts';
import { typeName } from '../ir/types.ts';
import { commonScalar } from './shape.ts';

const ARRAY_NAMES: Record<ScalarName, readonly string[]> = {
  bool: ['Uint32Array'],
  i8: ['Int8Array'],
  u8: ['Uint8Array'],
  i16: ['Int16Array'],
  u16: ['Uint16Array'],
  i32: ['Int32Array'],
  u32: ['Uint32Array'],
  i64: ['BigInt64Array'],
  u64: ['BigUint64Array'],
  f16: ['Float16Array', 'Uint16Array'],
  f32: ['Float32Array'],
  f64: ['Float64Array'],
};

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** The kind of array that suits a layout, over a whole buffer: bytes for mixed scalars, and the bits of an `f16`. */
export function typedArrayOver(layout: Layout, buffer: ArrayBufferLike): TypedArray {
  const scalar = commonScalar(layout);
  const name = (scalar && ARRAY_NAMES[scalar.name].at(-1)) ?? 'Uint8Array';
  return new (Reflect.get(globalThis, name) as new (buffer: ArrayBufferLike) => TypedArray)(buffer);
}

const RAW_BYTES = ['Uint8Array', 'Uint8ClampedArray', 'DataView'];

/** Refuses an array whose numbers the shader would misread. Bytes always pass, and so does anything for mixed types. */
export function checkArrayKind(layout: Layout, array: ArrayBufferView, name: string): void {
  const scalar = commonScalar(layout);
  // The tag, unlike `instanceof`, holds for arrays from another realm.
  const kind = Object.prototype.toString.call(array).slice('[object '.length, -1);
  if (!scalar || RAW_BYTES.includes(kind) || ARRAY_NAMES[scalar.name].includes(kind)) return;
  const wanted = ARRAY_NAMES[scalar.name].join(' or ');
  throw new HeddleError(
    'invalid-binding',
    `'${name}', of type ${typeName(layout.type)}, cannot take the given ${kind}: use ${wanted}, or Uint8Array for raw bytes`,
  );
}
