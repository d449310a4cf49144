/** The `arg_in` and `arg_out` lines of a piglit test: their bytes, and whether a result meets them. */
import { decodeFloat, encode, readBits, writeBits } from '../../../src/ir/bits.ts';
import { f16, f32, f64, i16, i32, i64, i8, u16, u32, u64, u8 } from '../../../src/ir/types.ts';

const INTEGERS = { char: i8, uchar: u8, short: i16, ushort: u16, int: i32, uint: u32, long: i64, ulong: u64 };
const SCALARS = { ...INTEGERS, half: f16, float: f32, double: f64 };
const FRACTION_BITS = { 16: 10, 32: 23, 64: 52 };
const ARGUMENT = /^(\d+)\s+(buffer\s+)?([a-z]+)(\d*)(?:\[(\d+)\])?\s+(.*?)(?:\s+tolerance\s+(\S+)(\s+ulp)?)?$/;

/** As C's `strtoll` reads it, so a leading zero means octal. */
function parseInteger(word) {
  const magnitude = BigInt(word.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
  return word.startsWith('-') ? -magnitude : magnitude;
}

/** As C's `strtod` reads it. */
function parseReal(word) {
  const sign = word.startsWith('-') ? -1 : 1;
  if (/^[-+]?inf/i.test(word)) return sign * Infinity;
  const [, whole, fraction = '', exponent = 0] = /0x([\da-f]*)(?:\.([\da-f]*))?(?:p([-+]?\d+))?/i.exec(word) ?? [];
  if (whole !== undefined) return sign * (Number(`0x${whole}${fraction}`) / 16 ** fraction.length) * 2 ** exponent;
  if (Number.isNaN(Number(word))) throw new Error(`'${word}' is not a number`);
  return Number(word);
}

/** A JavaScript number does not keep the sign of a NaN. */
function encodeReal(type, word) {
  if (!/^[-+]?nan/i.test(word)) return encode(type, parseReal(word));
  const payloadBits = FRACTION_BITS[type.bits] - 1;
  const bits = BigInt.asUintN(word.startsWith('-') ? type.bits : type.bits - 1, -1n << BigInt(payloadBits));
  return type === f64 ? bits : Number(bits);
}

/** The distance from a float to the next one away from zero. */
function unitInLastPlace(type, value) {
  const leastExponent = 2 - 2 ** (type.bits - FRACTION_BITS[type.bits] - 2);
  const estimate = Math.floor(Math.log2(Math.abs(value)));
  const exponent = 2 ** estimate > Math.abs(value) ? estimate - 1 : estimate;
  return 2 ** (Math.max(exponent, leastExponent) - FRACTION_BITS[type.bits]);
}

export class Argument {
  #type;
  #components;
  #count;
  #words;
  #tolerance;
  #isInUlp;

  constructor(line) {
    const [, index, buffer, scalar, components, length = 1, values, tolerance = '0', ulp] = ARGUMENT.exec(line) ?? [];
    this.#type = SCALARS[scalar];
    if (!this.#type) throw new Error(`bad argument '${line}'`);
    this.index = Number(index);
    this.isBuffer = buffer !== undefined;
    this.isNull = values.toUpperCase() === 'NULL';
    this.#components = Number(components || 1);
    this.#count = length * this.#components;
    this.byteLength = this.#offsetOf(this.#count);
    this.#words = values.replace(/^repeat\s+/i, '').split(/\s+/);
    this.#tolerance = Number(tolerance);
    this.#isInUlp = ulp !== undefined;
    if (!/^(repeat|random|null)/i.test(values) && this.#words.length !== this.#count)
      throw new Error(`argument ${index} has ${this.#words.length} values for ${this.#count} places`);
  }

  /** A vector of three takes the room of four. */
  #offsetOf(position) {
    return ((position + (this.#components === 3 ? Math.floor(position / 3) : 0)) * this.#type.bits) / 8;
  }

  #bitsAt(position) {
    const word = this.#words[position % this.#words.length];
    return this.#type.family === 'float' ? encodeReal(this.#type, word) : encode(this.#type, parseInteger(word));
  }

  /** What the kernel is given for these bytes. */
  holding(bytes) {
    return bytes;
  }

  /** Bytes that no test expects, so a result that is never written does not pass as zero. */
  junk() {
    return Uint8Array.from({ length: this.byteLength }, (_, at) => Math.imul(at + 1, 0x9e3779b1) >>> 24);
  }

  bytes() {
    if (this.#words[0].toUpperCase() === 'RANDOM') return this.junk();
    const view = new DataView(new ArrayBuffer(this.byteLength));
    for (let at = 0; at < this.#count; at++) writeBits(view, this.#offsetOf(at), this.#type, this.#bitsAt(at));
    return new Uint8Array(view.buffer);
  }

  /** The values in `bytes` that are not as expected. */
  mismatchesIn(bytes) {
    const view = new DataView(bytes.buffer);
    const valueOf = (bits) => (this.#type.family === 'float' ? decodeFloat(this.#type, bits) : bits);
    const mismatches = [];
    for (let at = 0; at < this.#count; at++) {
      const [got, expected] = [readBits(view, this.#offsetOf(at), this.#type), this.#bitsAt(at)].map(valueOf);
      if (!this.#isNear(got, expected))
        mismatches.push({ got, expected, detail: `argument ${this.index}[${at}] is ${got}, not ${expected}` });
    }
    return mismatches;
  }

  #isNear(got, expected) {
    if (typeof expected === 'number' && !Number.isFinite(expected)) return Object.is(got, expected);
    const unit = this.#isInUlp && this.#type.family === 'float' ? unitInLastPlace(this.#type, expected) : 1;
    return Math.abs(Number(got - expected)) <= this.#tolerance * unit;
  }
}
