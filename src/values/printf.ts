/** One conversion of `printf`. Floats are rounded exactly, with ties to even, which `toFixed` does not do. */
import { encodeFloat } from '../ir/bits.ts';
import type { Conversion } from '../ir/print-format.ts';
import { f64 } from '../ir/types.ts';

const DEFAULT_PRECISION = 6;
const FRACTION_BITS = 52;
const HEXADECIMAL_DIGITS = FRACTION_BITS / 4;

export function formatText({ flags, width }: Conversion, text: string): string {
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width);
}

/** Zeros, where they are asked for, go between the prefix and the digits. */
function padNumber(conversion: Conversion, prefix: string, digits: string, mayTakeZeros: boolean): string {
  const { flags, width, specifier } = conversion;
  const takesZeros = mayTakeZeros && flags.includes('0') && !flags.includes('-');
  const text = formatText(conversion, prefix + digits.padStart(takesZeros ? width - prefix.length : 0, '0'));
  return /[A-Z]/.test(specifier) ? text.toUpperCase() : text;
}

function signOf({ flags }: Conversion, isNegative: boolean): string {
  return isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

/** `value` is the low `bits` of an integer, taken as unsigned. */
export function formatInteger(conversion: Conversion, value: bigint, bits: number): string {
  const { flags, precision, specifier } = conversion;
  const isSigned = specifier === 'd' || specifier === 'i';
  const number = isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  const radix = specifier === 'o' ? 8 : 'xXp'.includes(specifier) ? 16 : 10;
  const digits = (number === 0n ? '' : (number < 0n ? -number : number).toString(radix)).padStart(precision ?? 1, '0');
  const isMarked = flags.includes('#') || specifier === 'p';
  const prefix = isSigned ? signOf(conversion, number < 0n) : isMarked && radix === 16 && number !== 0n ? '0x' : '';
  const leading = isMarked && radix === 8 && !digits.startsWith('0') ? '0' : '';
  return padNumber(conversion, prefix, leading + digits, precision === undefined);
}

export function formatFloat(conversion: Conversion, value: number): string {
  const sign = signOf(conversion, value < 0 || Object.is(value, -0));
  if (!Number.isFinite(value)) return padNumber(conversion, sign, Number.isNaN(value) ? 'nan' : 'inf', false);
  const style = conversion.specifier.toLowerCase() as keyof typeof STYLES;
  const { whole, fraction, suffix = '' } = STYLES[style](Math.abs(value), conversion);
  const point = fraction || conversion.flags.includes('#') ? '.' : '';
  return padNumber(conversion, style === 'a' ? `${sign}0x` : sign, whole + point + fraction + suffix, true);
}

interface Digits {
  readonly whole: string;
  readonly fraction: string;
  readonly suffix?: string;
}

/** The value is `significand × 2^(exponent − 52)`. */
function decompose(magnitude: number): { significand: bigint; exponent: number } {
  const bits = BigInt(encodeFloat(f64, magnitude));
  const biased = Number(bits >> BigInt(FRACTION_BITS));
  const leading = biased === 0 ? 0n : 1n << BigInt(FRACTION_BITS);
  return { significand: leading | BigInt.asUintN(FRACTION_BITS, bits), exponent: Math.max(biased, 1) - 1023 };
}

function divideToEven(numerator: bigint, denominator: bigint): bigint {
  const quotient = numerator / denominator;
  return 2n * (numerator % denominator) + (quotient & 1n) > denominator ? quotient + 1n : quotient;
}

/** `magnitude × 10^places`, as a numerator and a denominator. */
function scale(magnitude: number, places: number): [bigint, bigint] {
  const { significand, exponent } = decompose(magnitude);
  const power = (base: bigint, times: number) => base ** BigInt(Math.max(0, times));
  const twos = exponent - FRACTION_BITS;
  return [significand * power(2n, twos) * power(10n, places), power(2n, -twos) * power(10n, -places)];
}

function splitDigits(digits: string, places: number): Digits {
  const padded = digits.padStart(places + 1, '0');
  return { whole: padded.slice(0, padded.length - places), fraction: padded.slice(padded.length - places) };
}

function fixed(magnitude: number, places: number): Digits {
  return splitDigits(String(divideToEven(...scale(magnitude, places))), places);
}

/** The power of ten of the first digit, once the value is rounded to `places` digits after that. */
function decimalExponent(magnitude: number, places: number): number {
  if (magnitude === 0) return 0;
  const estimate = Math.round(Math.log10(magnitude));
  const [numerator, denominator] = scale(magnitude, -estimate);
  const exponent = numerator < denominator ? estimate - 1 : estimate;
  return exponent + String(divideToEven(...scale(magnitude, places - exponent))).length - (places + 1);
}

const exponentText = (exponent: number, length: number) =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(length, '0');

function scientific(magnitude: number, places: number): Digits {
  const exponent = decimalExponent(magnitude, places);
  const digits = String(divideToEven(...scale(magnitude, places - exponent)));
  return { ...splitDigits(digits, places), suffix: `e${exponentText(exponent, 2)}` };
}

const trimmed = (digits: Digits): Digits => ({ ...digits, fraction: digits.fraction.replace(/0+$/, '') });

function general(magnitude: number, { flags, precision = DEFAULT_PRECISION }: Conversion): Digits {
  const places = Math.max(precision, 1) - 1;
  const exponent = decimalExponent(magnitude, places);
  const isFixed = exponent >= -4 && exponent <= places;
  const digits = isFixed ? fixed(magnitude, places - exponent) : scientific(magnitude, places);
  return flags.includes('#') ? digits : trimmed(digits);
}

function hexadecimal(magnitude: number, { precision }: Conversion): Digits {
  const { significand, exponent } = decompose(magnitude);
  const places = precision ?? HEXADECIMAL_DIGITS;
  const rounded = divideToEven(significand << BigInt(4 * places), 1n << BigInt(FRACTION_BITS));
  const suffix = `p${exponentText(magnitude === 0 ? 0 : exponent, 1)}`;
  const digits = { ...splitDigits(rounded.toString(16), places), suffix };
  return precision === undefined ? trimmed(digits) : digits;
}

const STYLES = {
  f: (magnitude: number, { precision = DEFAULT_PRECISION }: Conversion) => fixed(magnitude, precision),
  e: (magnitude: number, { precision = DEFAULT_PRECISION }: Conversion) => scientific(magnitude, precision),
  g: general,
  a: hexadecimal,
};
