export { packValue, visitGivenScalars } from './pack.ts';
export { byteLengthFor, commonScalar, runtimeLength } from './shape.ts';
export { checkArrayKind } from './typed-arrays.ts';
export type { PlainValue } from './unpack.ts';
export { unpackValue } from './unpack.ts';
