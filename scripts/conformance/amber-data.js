/** The buffers of Amber's two script languages, and the numbers in them. */
import { decodeFloat, encode, readBits, writeBits } from '../../src/ir/bits.ts';
import { roundUp } from '../../src/ir/layout.ts';
import { SCALARS } from '../../src/ir/types.ts';

const PLAIN_SCALARS = { float: 'f32', double: 'f64', int: 'i32', uint: 'u32' };

function scalarNamed(name) {
  const [, family, bits] = /^(float|int|uint)(\d+)$/.exec(name) ?? [];
  const scalar = SCALARS[PLAIN_SCALARS[name] ?? family?.[0] + bits];
  if (!scalar) throw new Error(`unknown data type ${name}`);
  return scalar;
}

/** A type such as `uint`, `vec3<float>` or `mat2x3`: `columns` vectors of `rows` scalars, `stride` bytes apart. */
export function dataType(name, { std140 = false } = {}) {
  const [, shape, first, second = first, element = 'float'] = /^(vec|mat)(\d)(?:x(\d))?(?:<(\w+)>)?$/.exec(name) ?? [];
  const scalar = scalarNamed(shape ? element : name);
  const rows = shape ? Number(second) : 1;
  const stride = ((rows === 3 ? 4 : rows) * scalar.bits) / 8;
  return {
    scalar,
    rows,
    columns: shape === 'mat' ? Number(first) : 1,
    stride: std140 && shape === 'mat' ? roundUp(stride, 16) : stride,
  };
}

const offsetOf = ({ scalar, rows, stride }, index) =>
  Math.floor(index / rows) * stride + ((index % rows) * scalar.bits) / 8;

/** The tolerance where a script gives none. */
const DEFAULT_TOLERANCE = '0.0001%';

/** Bytes that grow to hold what is written to them. */
export class DataBuffer {
  bytes = new Uint8Array(0);

  reserve(byteLength) {
    if (byteLength <= this.bytes.length) return this.bytes;
    const grown = new Uint8Array(byteLength);
    grown.set(this.bytes);
    return (this.bytes = grown);
  }

  write(type, offset, words) {
    this.reserve(offset + Math.ceil(words.length / type.rows) * type.stride);
    const view = new DataView(this.bytes.buffer);
    for (const [index, word] of words.entries())
      writeBits(view, offset + offsetOf(type, index), type.scalar, encode(type.scalar, Number(word)));
  }

  /** `tolerance` is a distance, or a percentage of the expected value. Integers are compared exactly. */
  expect(type, offset, words, tolerance = DEFAULT_TOLERANCE) {
    const { scalar } = type;
    const view = new DataView(this.bytes.buffer);
    const numberOf = (bits) => (scalar.family === 'float' ? decodeFloat(scalar, bits) : Number(bits));
    if (words.length === 0) throw new Error('an expectation has no values');
    for (const [index, word] of words.entries()) {
      const at = offset + offsetOf(type, index);
      const [got, wanted] = [readBits(view, at, scalar), encode(scalar, Number(word))].map(numberOf);
      const scale = tolerance.endsWith('%') ? Math.abs(wanted) / 100 : 1;
      const allowed = scalar.family === 'float' ? parseFloat(tolerance) * scale : 0;
      if (!(Math.abs(got - wanted) <= allowed)) throw new Error(`expected ${word} at byte ${at}, and got ${got}`);
    }
  }
}

/** The words of each line that has any, without comments. A backslash joins two lines. */
export function commandsOf(text) {
  const lines = text
    .replace(/#.*/g, '')
    .replace(/\\\s*\n/g, ' ')
    .split('\n');
  return lines.map((line) => line.trim().split(/\s+/)).filter(([first]) => first);
}
