/** IEEE 754 binary16, which JavaScript has no portable support for. */

const OVERFLOW_THRESHOLD = 65520;
const SMALLEST_NORMAL = 2 ** -14;

/** Rounds to the nearest whole number, and a tie to the even one. Keeps the sign of a zero. */
export function roundTiesToEven(value: number): number {
  const rounded = Math.round(value);
  if (rounded - value !== 0.5 || rounded % 2 === 0) return rounded;
  return rounded - 1;
}

function exponentOf(magnitude: number): number {
  return magnitude < SMALLEST_NORMAL ? -14 : 31 - Math.clz32(magnitude * 2 ** 14) - 14;
}

/** The nearest binary16 value, with ties to even. */
export function roundToFloat16(value: number): number {
  const magnitude = Math.abs(value);
  if (magnitude >= OVERFLOW_THRESHOLD) return value * Infinity;
  const unit = 2 ** (exponentOf(magnitude) - 10);
  return roundTiesToEven(value / unit) * unit;
}

export function float16ToBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = roundToFloat16(Math.abs(value));
  if (magnitude === Infinity) return sign | 0x7c00;
  const exponent = exponentOf(magnitude);
  // A normal value's leading one carries into the exponent field.
  return sign | (((exponent + 14) << 10) + magnitude / 2 ** (exponent - 10));
}

export function float16FromBits(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (1024 + fraction) * 2 ** (exponent - 25);
}
