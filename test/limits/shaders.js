export const repeat = (count, item, separator = '\n') =>
  Array.from({ length: count }, (_, i) => item(i)).join(separator);

/** The body is on the third line. It finds `x`, and leaves its result in `data[i]`. */
export const kernel = (body, declarations = '') => `@group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) { let x = data[i];
  ${body.replaceAll('\n', ' ')} }
  ${declarations}`;

/** Functions `f0` to `f<count>`, of which each has a body that is made from the name of the one before. */
export const chain = (count, signature, first, body) =>
  `fn f0${signature} { ${first} }\n${repeat(count, (i) => `fn f${i + 1}${signature} { ${body(`f${i}`)} }`)}`;

export const NUMERIC = '(a: u32) -> u32';
