export const sequence = (Type, length, at) => Type.from({ length }, (_, index) => at(index));

/** A binding as a `Trial` takes it. */
export function bufferOf(array) {
  return { bytes: new Uint8Array(array.buffer), scalars: [array instanceof Float32Array ? 'f32' : 'u32'] };
}
