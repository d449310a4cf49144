/** The formats of the op `print`, which are those of OpenCL's `printf` and GLSL's `debugPrintfEXT`. */

/** All its text has one character for each byte of UTF-8, because C counts in bytes. */
export interface Message {
  readonly format: string;
  /** What `%s` may print. Its operand is an index here. */
  readonly strings: readonly string[];
  /** Between a vector's components. By default, a comma. */
  readonly separator?: string;
}

/** The text with one character for each byte of its UTF-8. */
export function toByteText(text: string): string {
  const bytesOf = (run: string) => Array.from(new TextEncoder().encode(run), (byte) => String.fromCharCode(byte));
  return text.replace(/[\u0080-\uffff]+/g, (run) => bytesOf(run).join(''));
}

export interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** The length of the operand: 1, or that of a vector. */
  readonly count: number;
  /** How many bits of an integer are printed. */
  readonly bits: number;
  readonly specifier: string;
}

const DIRECTIVE = /(%[-+ #0]*\d*(?:\.\d*)?(?:v\d+)?(?:hh|hl|h|ll|l|z|t)?[^]?)/;
const CONVERSION = /^%([-+ #0]*)(\d*)(?:\.(\d*))?(?:v(2|3|4|8|16))?(hh|hl|h|ll|l|z|t)?([diouxXfFeEgGaAcsp])$/;
const BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, hl: 32, l: 64, ll: 64, z: 64, t: 64 };
/** The longest conversion that C asks of an implementation. */
const MOST_WIDTH = 4095;

/** Text and conversions, in order. */
export function parseFormat(format: string, fail: (problem: string) => never): (string | Conversion)[] {
  return format.split(DIRECTIVE).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === '%%') return '%';
    const match = CONVERSION.exec(piece) ?? fail(`'${piece}' is not a conversion`);
    const [, flags = '', width, precision, count = 1, length, specifier = ''] = match as (string | undefined)[];
    if (Math.max(Number(width), Number(precision ?? 0)) > MOST_WIDTH)
      fail(`the width and the precision of '${piece}' may be at most ${MOST_WIDTH}`);
    return {
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
      count: Number(count),
      bits: length ? BITS[length] : count === 1 && specifier !== 'p' ? 32 : 64,
      specifier,
    };
  });
}

export const printsFloat = ({ specifier }: Conversion) => 'fFeEgGaA'.includes(specifier);
