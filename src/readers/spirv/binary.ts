/** A module's bytes as a list of instructions. */
import type { ErrorCode } from '../../base/diagnostics.ts';
import { errorAt, HeddleError } from '../../base/diagnostics.ts';
import { checkLimit } from '../../base/limits.ts';
import type { Span } from '../../base/source.ts';
import { dataViewOf } from '../../ir/bits.ts';
import type { Enumeration } from './grammar.ts';
import { enumerant } from './grammar.ts';

const MAGIC = 0x07230203;
/** glslang 12 fills the rest of a word with ones after a byte that is not ASCII, even over a string's final zero. */
const MAY_LACK_ZERO = ['String', 'Source', 'SourceContinued'];
const BOUND_WORD = 3;
const HEADER_WORDS = 5;
const NEWEST_MINOR_VERSION = 6;

interface Binary {
  readonly name: string;
  readonly words: Uint32Array;
}

export class Instruction {
  /** Without its prefix `Op`. */
  readonly name: string;
  /** How many words follow the first. They are numbered from 0. */
  readonly length: number;
  /** The line of source that it came from. */
  span: Span | undefined;
  readonly #binary: Binary;
  readonly #offset: number;

  constructor(binary: Binary, offset: number) {
    const first = binary.words[offset];
    const { name, operandCount } = enumerant('Op', first & 0xffff);
    this.name = name;
    this.length = (first >>> 16) - 1;
    this.#binary = binary;
    this.#offset = offset;
    if (this.length < 0) this.fail('the word count is 0');
    if (offset + this.length >= binary.words.length) this.fail('the module ends inside this instruction');
    this.expectLength(operandCount, 0);
  }

  /** Checks the number of words from `start` on, where it is fixed. */
  expectLength(count: number | undefined, start: number): void {
    if (count !== undefined && count !== this.length - start)
      this.fail(`expected ${count} operands, found ${this.length - start}`);
  }

  word(index: number): number {
    if (index >= this.length) this.fail('an operand is missing');
    return this.#binary.words[this.#offset + 1 + index];
  }

  wordsFrom(start: number): number[] {
    return Array.from(this.#binary.words.subarray(this.#offset + 1 + start, this.#offset + 1 + this.length));
  }

  /** A literal of `bits` bits, which takes two words if it has 64. */
  number(index: number, bits: number): number | bigint {
    return bits === 64 ? (BigInt(this.word(index + 1)) << 32n) | BigInt(this.word(index)) : this.word(index);
  }

  enumerant(enumeration: Enumeration, index: number): string {
    return enumerant(enumeration, this.word(index)).name;
  }

  /** The bytes of a string, without the zero that ends it. */
  bytes(index: number): Uint8Array {
    let length = 0;
    const byteAt = (at: number) => (this.word(index + (at >> 2)) >>> (8 * (at & 3))) & 0xff;
    const most = MAY_LACK_ZERO.includes(this.name) ? 4 * (this.length - index) : Infinity;
    while (length < most && byteAt(length) !== 0) length++;
    return new Uint8Array(length).map((_, at) => byteAt(at));
  }

  string(index: number): string {
    return new TextDecoder().decode(this.bytes(index));
  }

  /** The index of the word after the string at `index`. */
  afterString(index: number): number {
    return index + (this.bytes(index).length >> 2) + 1;
  }

  fail(problem: string, code: ErrorCode = 'invalid-shader', span = this.span): never {
    const file = span ? '' : `${this.#binary.name}: `;
    throw errorAt(code, `${file}${problem} (Op${this.name} at word ${this.#offset})`, span);
  }

  refuse(what: string): never {
    this.fail(`${what} is not supported`, 'unsupported');
  }
}

function readWords(bytes: Uint8Array, name: string): Uint32Array {
  const fail = (problem: string, offset: number, code: ErrorCode = 'invalid-shader') =>
    new HeddleError(code, `${name}: ${problem} (at word ${offset})`);
  checkLimit('size of a SPIR-V module in bytes', bytes.length, undefined, name);
  const view = dataViewOf(bytes);
  const words = new Uint32Array(bytes.length >>> 2);
  const littleEndian = words.length > 0 && view.getUint32(0, true) === MAGIC;
  for (let index = 0; index < words.length; index++) words[index] = view.getUint32(4 * index, littleEndian);
  if (words[0] !== MAGIC) throw fail("this does not start with SPIR-V's magic number", 0);
  if (bytes.length % 4 !== 0) throw fail('the module ends inside a word', words.length);
  if (words.length <= HEADER_WORDS) throw fail('the module ends before its first instruction', words.length);
  const [major, minor] = [words[1] >>> 16, (words[1] >>> 8) & 0xff];
  if (major !== 1 || minor > NEWEST_MINOR_VERSION)
    throw fail(`SPIR-V ${major}.${minor} is not supported, only 1.0 to 1.${NEWEST_MINOR_VERSION}`, 1, 'unsupported');
  checkLimit('bound on SPIR-V ids', words[BOUND_WORD], undefined, `${name} (at word ${BOUND_WORD})`);
  return words;
}

/** There is at least one instruction. The header's bound on ids sizes nothing, so it cannot cost memory. */
export function decode(bytes: Uint8Array, name: string): Instruction[] {
  const binary = { name, words: readWords(bytes, name) };
  const instructions: Instruction[] = [];
  for (let offset = HEADER_WORDS; offset < binary.words.length;) {
    const instruction = new Instruction(binary, offset);
    checkLimit('number of SPIR-V instructions', instructions.push(instruction), instruction);
    offset += instruction.length + 1;
  }
  return instructions;
}
