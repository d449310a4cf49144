export { packInto, packValue, scalarBits, visitGivenScalars } from './pack.ts';
export { byteLengthFor, commonScalar, runtimeLength } from './shape.ts';
export type { TypedArray } from './typed-arrays.ts';
export { checkArrayKind, typedArrayOver } from './typed-arrays.ts';
export type { PlainValue } from './unpack.ts';
export { unpackFrom, unpackValue } from './unpack.ts';
export { storedChannel, texelsLayout } from './texels.ts';
