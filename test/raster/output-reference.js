/** WebGPU's output stages and formats in doubles, straight from their definitions. */
import { float16FromBits } from '../../src/base/float16.ts';

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const lightOf = (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const curveOf = (x) => (x <= 0.0031308 ? x * 12.92 : 1.055 * x ** (1 / 2.4) - 0.055);

/** The same numbers in [0, 1) on every run. */
export function randomNumbers(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The bits of each channel of a texel, from red on. */
export function fieldsAt(format, bytes, index) {
  const texel = bytes.subarray(index * format.bytes, (index + 1) * format.bytes);
  let rest = texel.reduceRight((whole, byte) => (whole << 8n) | BigInt(byte), 0n);
  const fields = format.bits.map((width) => {
    const field = Number(BigInt.asUintN(width, rest));
    rest >>= BigInt(width);
    return field;
  });
  return format.swapped ? [fields[2], fields[1], fields[0], fields[3]] : fields;
}

export function valueOf({ encoding, bits, srgb }, channel, field) {
  const width = bits[channel];
  const signed = Number(BigInt.asIntN(width, BigInt(field)));
  if (encoding === 'uint') return field;
  if (encoding === 'sint') return signed;
  if (encoding === 'snorm') return Math.max(signed / (2 ** (width - 1) - 1), -1);
  if (encoding === 'unorm') return srgb && channel < 3 ? lightOf(field / 255) : field / (2 ** width - 1);
  return width === 32
    ? new Float32Array(Uint32Array.of(field).buffer)[0]
    : float16FromBits(field << Math.max(0, 15 - width));
}

export function colorAt(format, bytes, index) {
  const values = fieldsAt(format, bytes, index).map((field, channel) => valueOf(format, channel, field));
  return [0, 1, 2, 3].map((channel) => values[channel] ?? Number(channel === 3));
}

/** How many of the format's steps lie between a stored value and the exact one. Floats below 1 count as 1. */
export function stepsApart(format, channel, stored, exact) {
  const { encoding, bits, srgb } = format;
  const distance = Math.abs(stored - clampTo(format, exact));
  if (srgb && channel < 3) return 255 * Math.abs(curveOf(stored) - curveOf(clampTo(format, exact)));
  if (encoding === 'unorm') return distance * (2 ** bits[channel] - 1);
  if (encoding === 'snorm') return distance * (2 ** (bits[channel] - 1) - 1);
  if (encoding === 'uint' || encoding === 'sint') return distance;
  const places = { 32: 19, 16: 10, 11: 6, 10: 5 }[bits[channel]];
  return (distance / Math.max(1, Math.abs(exact))) * 2 ** places;
}

function clampTo({ encoding }, x) {
  if (encoding === 'ufloat') return Math.max(x, 0);
  return encoding === 'unorm' ? clamp(x, 0, 1) : encoding === 'snorm' ? clamp(x, -1, 1) : x;
}

/** Texels of any bits, but for floats, which are kept below 2 so that they are finite. */
export function randomTexels(format, count, random) {
  const bytes = Uint8Array.from({ length: count * format.bytes }, () => random() * 256);
  const mask = { float: format.bits[0] === 16 ? 0xbfffbfff : 0xbfffffff, ufloat: 0x7fdffbff }[format.encoding];
  if (mask) for (let at = 0; at < bytes.length; at++) bytes[at] &= mask >>> (8 * (at % 4));
  return bytes;
}

export const FACTORS = {
  zero: () => 0,
  one: () => 1,
  src: ({ source }, channel) => source[channel],
  'one-minus-src': ({ source }, channel) => 1 - source[channel],
  'src-alpha': ({ source }) => source[3],
  'one-minus-src-alpha': ({ source }) => 1 - source[3],
  dst: ({ stored }, channel) => stored[channel],
  'one-minus-dst': ({ stored }, channel) => 1 - stored[channel],
  'dst-alpha': ({ stored }) => stored[3],
  'one-minus-dst-alpha': ({ stored }) => 1 - stored[3],
  'src-alpha-saturated': ({ source, stored }, channel) => (channel === 3 ? 1 : Math.min(source[3], 1 - stored[3])),
  constant: ({ constant }, channel) => constant[channel],
  'one-minus-constant': ({ constant }, channel) => 1 - constant[channel],
  src1: ({ second }, channel) => second[channel],
  'one-minus-src1': ({ second }, channel) => 1 - second[channel],
  'src1-alpha': ({ second }) => second[3],
  'one-minus-src1-alpha': ({ second }) => 1 - second[3],
};

export function blended({ format, blend }, given, channel) {
  if (!blend) return given.source[channel];
  const limit = (color) => (format.encoding.endsWith('norm') ? color.map((x) => clampTo(format, x)) : color);
  const colors = Object.fromEntries(Object.entries(given).map(([name, color]) => [name, limit(color)]));
  const { operation, srcFactor, dstFactor } = channel === 3 ? blend.alpha : blend.color;
  const source = colors.source[channel] * FACTORS[srcFactor](colors, channel);
  const stored = colors.stored[channel] * FACTORS[dstFactor](colors, channel);
  return {
    add: source + stored,
    subtract: source - stored,
    'reverse-subtract': stored - source,
    min: Math.min(source, stored),
    max: Math.max(source, stored),
  }[operation];
}

export const COMPARISONS = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};

export const STENCIL_OPERATIONS = {
  keep: (stored) => stored,
  zero: () => 0,
  replace: (_, reference) => reference,
  invert: (stored) => 255 - stored,
  'increment-clamp': (stored) => Math.min(stored + 1, 255),
  'decrement-clamp': (stored) => Math.max(stored - 1, 0),
  'increment-wrap': (stored) => (stored + 1) % 256,
  'decrement-wrap': (stored) => (stored + 255) % 256,
};

/** Whether a covered sample passes, and what its depth and stencil become. Depths are in the format's own units. */
export function tested({ depth, stencil }, fragment, stored) {
  const face = fragment.front ? stencil.front : stencil.back;
  const reference = fragment.reference % 256;
  const stencilPassed = COMPARISONS[face.compare](reference & stencil.readMask, stored.stencil & stencil.readMask);
  const depthPassed = COMPARISONS[depth.compare](fragment.depth, stored.depth);
  const operation = !stencilPassed ? face.failOp : depthPassed ? face.passOp : face.depthFailOp;
  const operated = STENCIL_OPERATIONS[operation](stored.stencil, reference);
  const passed = stencilPassed && depthPassed;
  return {
    passed,
    depth: passed && depth.writes ? fragment.depth : stored.depth,
    stencil: (operated & stencil.writeMask) | (stored.stencil & ~stencil.writeMask),
  };
}
