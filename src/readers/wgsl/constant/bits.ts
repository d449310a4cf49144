/** The builtins that count, move, pack and reinterpret bits. */

import { float16FromBits, float16ToBits } from '../../../base/float16.ts';
import type { Value } from '../tree.ts';
import { F16, F32, I32, leafOf, type ScalarType, U32 } from '../types.ts';
import { clamp } from './maths.ts';
import { componentwise, convertScalar, roundFloat } from './numbers.ts';
import { dot, type Evaluator } from './operators.ts';

function integer(operation: (args: number[], signed: boolean) => number): Evaluator {
  return (args, leaf) =>
    componentwise<number>((...scalars) => {
      const bits = operation(scalars, leaf === I32);
      return leaf === I32 ? bits | 0 : bits >>> 0;
    }, args);
}

function binaryDigits(value: number): string[] {
  return [...(value >>> 0).toString(2).padStart(32, '0')];
}

function field(value: number, offset: number, count: number, signed: boolean): number {
  if (count === 0) return 0;
  const topAligned = value << (32 - offset - count);
  return signed ? topAligned >> (32 - count) : topAligned >>> (32 - count);
}

function withField(value: number, bits: number, offset: number, count: number): number {
  const mask = (2 ** count - 1) << offset;
  return (value & ~mask) | ((bits << offset) & mask);
}

function packFields(fields: readonly number[]): number {
  const width = 32 / fields.length;
  return fields.reduce((word, bits, i) => withField(word, bits, i * width, width), 0) >>> 0;
}

function unpackFields(word: Value, count: number, signed: boolean): number[] {
  const width = 32 / count;
  return Array.from({ length: count }, (_, i) => field(word as number, i * width, width, signed));
}

function pack(encode: (component: number) => number): Evaluator {
  return ([components]) => packFields((components as number[]).map(encode));
}

function packNormalized(low: number, scale: number): Evaluator {
  return pack((x) => Math.floor(0.5 + scale * clamp(x, low, 1)));
}

function unpackNormalized(count: number, signed: boolean, scale: number): Evaluator {
  return ([word]) => unpackFields(word, count, signed).map((bits) => Math.fround(Math.max(bits / scale, -1)));
}

function decodeHalves(word: Value): number[] {
  return unpackFields(word, 2, false).map((bits) => roundFloat(float16FromBits(bits), F16));
}

function toWords(components: readonly number[], type: ScalarType): number[] {
  if (type === F32) return [...new Uint32Array(Float32Array.from(components).buffer)];
  if (type !== F16) return components.map((component) => component >>> 0);
  const halves = components.map(float16ToBits);
  return Array.from({ length: halves.length / 2 }, (_, i) => packFields(halves.slice(2 * i, 2 * i + 2)));
}

function fromWords(words: number[], type: ScalarType): number[] {
  if (type === F16) return words.flatMap(decodeHalves);
  if (type === F32) return Array.from(new Float32Array(Uint32Array.from(words).buffer), (x) => roundFloat(x, F32));
  return type === I32 ? words.map((word) => word | 0) : words;
}

const bitcast: Evaluator = ([value], leaf, { type }) => {
  const target = leafOf(type) as ScalarType;
  if (target === leaf) return value;
  const components = fromWords(toWords([value].flat() as number[], leaf), target);
  return type.kind === 'scalar' ? components[0] : components;
};

export function bitEvaluators(): Record<string, Evaluator> {
  return {
    bitcast,
    countLeadingZeros: integer(([x]) => Math.clz32(x)),
    countOneBits: integer(([x]) => binaryDigits(x).filter((digit) => digit === '1').length),
    countTrailingZeros: integer(([x]) => (x === 0 ? 32 : 31 - Math.clz32(x & -x))),
    dot4I8Packed: ([a, b]) => dot(unpackFields(a, 4, true), unpackFields(b, 4, true), I32),
    dot4U8Packed: ([a, b]) => dot(unpackFields(a, 4, false), unpackFields(b, 4, false), U32),
    extractBits: integer(([x, offset, count], signed) => field(x, offset, count, signed)),
    firstLeadingBit: integer(([x]) => 31 - Math.clz32(x < 0 ? ~x : x)),
    firstTrailingBit: integer(([x]) => 31 - Math.clz32(x & -x)),
    insertBits: integer(([x, bits, offset, count]) => withField(x, bits, offset, count)),
    reverseBits: integer(([x]) => parseInt(binaryDigits(x).reverse().join(''), 2)),
    pack2x16float: pack((x) => float16ToBits(convertScalar(x, F32, F16) as number)),
    pack2x16snorm: packNormalized(-1, 32767),
    pack2x16unorm: packNormalized(0, 65535),
    pack4x8snorm: packNormalized(-1, 127),
    pack4x8unorm: packNormalized(0, 255),
    pack4xI8: pack((x) => x),
    pack4xI8Clamp: pack((x) => clamp(x, -128, 127)),
    pack4xU8: pack((x) => x),
    pack4xU8Clamp: pack((x) => Math.min(x, 255)),
    unpack2x16float: ([word]) => decodeHalves(word),
    unpack2x16snorm: unpackNormalized(2, true, 32767),
    unpack2x16unorm: unpackNormalized(2, false, 65535),
    unpack4x8snorm: unpackNormalized(4, true, 127),
    unpack4x8unorm: unpackNormalized(4, false, 255),
    unpack4xI8: ([word]) => unpackFields(word, 4, true),
    unpack4xU8: ([word]) => unpackFields(word, 4, false),
  };
}
