import { ABSTRACT_FLOAT, ABSTRACT_INT, BOOL, F16, F32, I32, type ScalarType, U32 } from '../types.ts';
import { convertScalar, refuse, type Scalar, scaleByPowerOfTwo } from './numbers.ts';

export interface Literal {
  readonly type: ScalarType;
  readonly value: Scalar;
}

/** Digits past these cannot change how a significand rounds, except by being there at all. */
const SIGNIFICANT_HEX_DIGITS = 16;

function parseHexFloat(text: string): { value: number; isExact: boolean } {
  const [significand, power = '0'] = text.slice(2).split(/p/i);
  const [whole, fraction = ''] = significand.split('.');
  const digits = (whole + fraction).replace(/^0+/, '');
  const dropped = digits.slice(SIGNIFICANT_HEX_DIGITS);
  const sticky = /[^0]/.test(dropped) ? 1n : 0n;
  const kept = BigInt(`0x0${digits.slice(0, SIGNIFICANT_HEX_DIGITS)}`) | sticky;
  const exponent = Number(power) + 4 * (dropped.length - fraction.length);
  const value = scaleByPowerOfTwo(Number(kept), exponent);
  return { value, isExact: !sticky && BigInt(Number(kept)) === kept && (value !== 0 || kept === 0n) };
}

function parseFloatLiteral(text: string, isHexadecimal: boolean): Literal {
  const suffix = !isHexadecimal || /p/i.test(text) ? text.at(-1) : undefined;
  const type = suffix === 'f' ? F32 : suffix === 'h' ? F16 : ABSTRACT_FLOAT;
  const digits = type === ABSTRACT_FLOAT ? text : text.slice(0, -1);
  const parsed = isHexadecimal ? parseHexFloat(digits) : { value: Number(digits), isExact: false };
  if (!Number.isFinite(parsed.value)) refuse(`this literal is too large for '${type.name}'`);
  const value = convertScalar(parsed.value, ABSTRACT_FLOAT, type);
  if (isHexadecimal && type !== ABSTRACT_FLOAT && !(parsed.isExact && value === parsed.value)) {
    refuse(`this literal cannot be represented exactly as '${type.name}'`);
  }
  return { type, value };
}

/** `text` is a token that the lexer took for a number, or `true` or `false`. */
export function parseLiteral(text: string): Literal {
  if (text === 'true' || text === 'false') return { type: BOOL, value: text === 'true' };
  const isHexadecimal = text[1] === 'x' || text[1] === 'X';
  if ((isHexadecimal ? /[.pP]/ : /[.eEfh]/).test(text)) return parseFloatLiteral(text, isHexadecimal);
  const type = text.endsWith('i') ? I32 : text.endsWith('u') ? U32 : ABSTRACT_INT;
  const digits = type === ABSTRACT_INT ? text : text.slice(0, -1);
  // Reading a big integer takes more than linear time.
  const value = Number(digits) <= 2 ** 63 ? BigInt(digits) : 2n ** 63n;
  if (BigInt.asIntN(64, value) !== value) refuse(`this literal is too large for '${type.name}'`);
  return { type, value: convertScalar(value, ABSTRACT_INT, type) };
}
