/** Ops in terms of a target's other ops, where the scalar expansion would be longer or there is none. */
import { subtractFrom } from '../../../builtins/expansion.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import {
  f16,
  f32,
  isFloat,
  partCount,
  scalarOf,
  u16,
  u32,
  unsignedOfSize,
  vector,
  withScalar,
} from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import type { Formula, FormulaBuilder } from './builder.ts';
import { expansionOf } from './scalars.ts';

type Formulas = Partial<Record<OpName, Formula>>;

const dot = (builder: FormulaBuilder, a: Value, b: Value) =>
  a.type.kind === 'vector' ? builder.emit('dot', scalarOf(a.type), [a, b]) : builder.mul(a, b);
const length = (builder: FormulaBuilder, x: Value) => builder.emit('length', scalarOf(x.type), [x]);

const byColumns =
  (op: OpName): Formula =>
  (builder, [a, b], type) =>
    builder.construct(type, (index) =>
      builder.apply(op, builder.extract(a, index), b.type.kind === 'matrix' ? builder.extract(b, index) : b),
    );

const matrixMul: Formula = (builder, [a, b], type) => {
  if (a.type.kind === 'vector') return builder.construct(type, (index) => dot(builder, a, builder.extract(b, index)));
  if (type.kind === 'matrix')
    return builder.construct(type, (index) => builder.emit('matrixMul', type.element, [a, builder.extract(b, index)]));
  const terms = builder.partsOf(a).map((column, index) => builder.mul(column, builder.extract(b, index)));
  return terms.reduce((sum, term) => builder.add(sum, term));
};

const refract: Formula = (builder, [incident, normal, ratio], type) => {
  const cosine = dot(builder, normal, incident);
  const sineSquared = subtractFrom(builder, 1, builder.mul(cosine, cosine));
  const bentSquared = subtractFrom(builder, 1, builder.mul(builder.mul(ratio, ratio), sineSquared));
  const along = builder.add(builder.mul(ratio, cosine), builder.apply('sqrt', bentSquared));
  const bent = builder.sub(builder.mul(incident, ratio), builder.mul(normal, along));
  return builder.select(builder.compare('lt', bentSquared, 0), builder.operand(type, 0), bent);
};

const GEOMETRY: Formulas = {
  length: (builder, [x]) =>
    x.type.kind === 'vector' ? builder.apply('sqrt', dot(builder, x, x)) : builder.apply('abs', x),
  distance: (builder, [a, b]) => length(builder, builder.sub(a, b)),
  normalize: (builder, [x]) => builder.div(x, length(builder, x)),
  reflect: (builder, [incident, normal]) =>
    builder.sub(incident, builder.mul(normal, builder.mul(dot(builder, incident, normal), 2))),
  faceForward: (builder, [x, incident, reference]) =>
    builder.select(builder.compare('lt', dot(builder, incident, reference), 0), x, builder.apply('neg', x)),
  refract,
  matrixAdd: byColumns('add'),
  matrixSub: byColumns('sub'),
  matrixScale: byColumns('mul'),
  matrixMul,
  any: (builder, [x]) => (x.type.kind === 'vector' ? builder.partsOf(x) : [x]).reduce((a, b) => builder.or(a, b)),
  all: (builder, [x]) => (x.type.kind === 'vector' ? builder.partsOf(x) : [x]).reduce((a, b) => builder.and(a, b)),
};

const round: Formula = (builder, [x]) => {
  const below = builder.apply('floor', x);
  const excess = builder.sub(x, below);
  const isOdd = builder.compare('ne', builder.mul(builder.apply('floor', builder.mul(below, 0.5)), 2), below);
  const goesUp = builder.or(builder.compare('gt', excess, 0.5), builder.and(builder.compare('eq', excess, 0.5), isOdd));
  return builder.select(goesUp, builder.apply('ceil', x), below);
};

/** `log(x + sqrt(x² + addend))`. */
const area = (builder: FormulaBuilder, x: Value, addend: number) =>
  builder.apply('log', builder.add(x, builder.apply('sqrt', builder.add(builder.mul(x, x), addend))));

const abs: Formula = (builder, [x], type) => {
  const scalar = scalarOf(type);
  if (scalar.family === 'unsigned') return x;
  // Subtracting from zero, unlike negating, also takes the sign off a zero.
  return builder.select(builder.compare('le', x, 0), subtractFrom(builder, 0, x), x);
};

const ARITHMETIC: Formulas = {
  neg: (builder, [x], type) => (isFloat(scalarOf(type)) ? builder.mul(x, -1) : subtractFrom(builder, 0, x)),
  abs,
  min: (builder, [a, b]) => builder.select(builder.compare('lt', b, a), b, a),
  max: (builder, [a, b]) => builder.select(builder.compare('lt', a, b), b, a),
  saturate: (builder, [x]) => builder.apply('clamp', x, 0, 1),
  round,
  trunc: (builder, [x]) =>
    builder.select(builder.compare('lt', x, 0), builder.apply('ceil', x), builder.apply('floor', x)),
  asinh: (builder, [x]) => builder.mul(builder.apply('sign', x), area(builder, builder.apply('abs', x), 1)),
  acosh: (builder, [x]) => area(builder, x, -1),
  atanh: (builder, [x]) =>
    builder.mul(builder.apply('log', builder.div(builder.add(x, 1), subtractFrom(builder, 1, x))), 0.5),
};

/** For a formula on bit patterns, which has no use for their sign. */
const onUnsigned =
  (formula: (builder: FormulaBuilder, x: Value, bits: number) => Value): Formula =>
  (builder, [x], type) => {
    const scalar = scalarOf(type);
    return builder.bitcast(formula(builder, builder.bitcast(x, unsignedOfSize(scalar)), scalar.bits), scalar);
  };

/** Adds neighbouring bits, then pairs, and so on. */
function countOneBits(builder: FormulaBuilder, x: Value, bits: number): Value {
  let counts = x;
  for (let size = 1; size < bits; size *= 2) {
    const lower = constant(scalarOf(x.type), (2n ** BigInt(bits) - 1n) / (2n ** BigInt(size) + 1n));
    counts = builder.add(builder.and(counts, lower), builder.and(builder.shr(counts, size), lower));
  }
  return counts;
}

function countLeadingZeros(builder: FormulaBuilder, x: Value, bits: number): Value {
  if (builder.has('firstLeadingBit', x.type, [x.type]))
    return subtractFrom(builder, bits - 1, builder.apply('firstLeadingBit', x));
  let smeared = x;
  for (let size = 1; size < bits; size *= 2) smeared = builder.or(smeared, builder.shr(smeared, size));
  return builder.apply('countOneBits', builder.not(smeared));
}

function countTrailingZeros(builder: FormulaBuilder, x: Value, bits: number): Value {
  if (builder.has('firstTrailingBit', x.type, [x.type]))
    return builder.apply('min', builder.apply('firstTrailingBit', x), bits);
  return builder.apply('countOneBits', builder.and(builder.not(x), builder.sub(x, 1)));
}

/** Long multiplication in half words. Only the upper halves have signs, so one formula serves both kinds. */
const mulHigh: Formula = (builder, [a, b], type) => {
  const scalar = scalarOf(type);
  const half = scalar.bits / 2;
  const low = (x: Value) => builder.and(x, 2 ** half - 1);
  const high = (x: Value) => builder.shr(x, half);
  const [lowA, highA, lowB, highB] = [low(a), high(a), low(b), high(b)];
  const carry = builder.bitcast(high(builder.bitcast(builder.mul(lowA, lowB), unsignedOfSize(scalar))), scalar);
  const middle = builder.add(builder.mul(highA, lowB), carry);
  const other = builder.add(builder.mul(lowA, highB), low(middle));
  return builder.add(builder.add(builder.mul(highA, highB), high(middle)), high(other));
};

const PAIR = vector(f32, 2);
const packHalves = (builder: FormulaBuilder, pair: Value) =>
  builder.emit('pack2x16float', u32, [builder.convert(pair, f32)]);
const unpackHalves = (builder: FormulaBuilder, word: Value) => builder.emit('unpack2x16float', PAIR, [word]);

const quantizeToF16: Formula = (builder, [x], type) => {
  if (!builder.has('pack2x16float', u32, [PAIR])) return expansionOf('quantizeToF16')(builder, [x], type);
  if (type.kind === 'vector')
    return builder.construct(type, (index) => builder.apply('quantizeToF16', builder.extract(x, index)));
  return builder.extract(unpackHalves(builder, packHalves(builder, builder.splat(x, 2))), 0);
};

const eachWord = (builder: FormulaBuilder, type: Type, word: (index: number) => Value) =>
  type.kind === 'vector' ? builder.construct(type, word) : word(0);

/** A target that has `f16` need not have 16-bit integers to move its bits through. */
const repack: Formula = (builder, [x], type) => {
  const [from, to] = [scalarOf(x.type), scalarOf(type)];
  const avoidsShorts = from.bits + to.bits === 48 && !builder.has('bitcast', u16, [f16]);
  if (avoidsShorts && from === f16) {
    const pairAt = (index: number) =>
      partCount(x.type) === 2 ? x : builder.emit('shuffle', vector(f16, 2), [x], [2 * index, 2 * index + 1]);
    const words = eachWord(builder, withScalar(type, u32), (index) => packHalves(builder, pairAt(index)));
    return builder.bitcast(words, to);
  }
  if (!avoidsShorts || to !== f16) return expansionOf('repack')(builder, [x], type);
  const words = builder.bitcast(x, u32);
  const pairs = (words.type.kind === 'vector' ? builder.partsOf(words) : [words]).map((word) =>
    unpackHalves(builder, word),
  );
  const floats = pairs.length === 1 ? pairs[0] : builder.emit('shuffle', withScalar(type, f32), pairs, [0, 1, 2, 3]);
  return builder.convert(floats, f16);
};

const BITS: Formulas = {
  countOneBits: onUnsigned(countOneBits),
  countLeadingZeros: onUnsigned(countLeadingZeros),
  countTrailingZeros: onUnsigned(countTrailingZeros),
  mulHigh,
  quantizeToF16,
  repack,
};

export const FORMULAS: Readonly<Formulas> = { ...GEOMETRY, ...ARITHMETIC, ...BITS };
