/** The digits of a float, for source text and for what a shader prints. */
import { encodeFloat } from './bits.ts';
import type { Constant } from './values.ts';

type Float = Pick<Constant, 'type' | 'bits' | 'value'>;

/** A reader may round the digits once, or first to a double. Digits that are this clear of a tie suit both. */
const MARGINS = [1 - 2 ** -50, 1 + 2 ** -50];

function shortest({ type, bits, value }: Float): number {
  if (type.bits === 64 || (Number.isInteger(value) && Math.abs(value) <= 2 ** 32)) return value;
  for (let digits = 1; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    const fits = MARGINS.every((margin) => encodeFloat(type, candidate * margin) === bits);
    // WGSL refuses what lies beyond the greatest float, even if it rounds to that.
    if (fits && Math.abs(candidate) <= (type.bits === 32 ? 3.4028234663852886e38 : 65504)) return candidate;
  }
}

/** The fewest digits that read back as this finite float, always with a point or an exponent. */
export function floatDigits(constant: Float): string {
  if (Object.is(constant.value, -0)) return '-0.0';
  const value = shortest(constant);
  const text = Math.abs(value) >= 1e10 ? value.toExponential().replace('e+', 'e') : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
