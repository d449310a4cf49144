/**
 * Random numbers and noise. All comes from integer hashes, with no branch and no table, so it runs in every lane at
 * once. Stored graphs depend on these very patterns: a better one would be a new node.
 */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { f32, i32, partCount, u32 } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { wholeNumber } from '../settings.ts';
import { construct } from '../sockets.ts';
import { FLOATS, node } from './definition.ts';
import { divideOrZero } from './maths.ts';

const GOLDEN_RATIO = 0x9e3779b9;
const MULTIPLIERS = [0x7feb352d, 0x846ca68b];
/** What a step along each axis adds to a cell's key. */
const AXIS_STEPS = [0x8da6b343, 0xd8163841, 0xcb1ab31f];
/** With this added, a whole float below 2^22 has its value in its low bits, which is cheaper than converting it. */
const INTEGER_BIAS = 1.5 * 2 ** 23;
/** Spreads gradient noise over most of 0 to 1. */
const CONTRAST = 0.75;
const AXES = [0, 1, 2];
const NEIGHBOURS = [-1, 0, 1];

const xorShift = (builder: Builder, word: Value, amount: number) =>
  builder.apply('xor', word, builder.shr(word, amount));

/** One multiply, after which the upper bits are well mixed. */
const stir = (builder: Builder, key: Value) => builder.mul(xorShift(builder, key, 16), MULTIPLIERS[0]);

/** Chris Wellons's `lowbias32`. */
function hash(builder: Builder, key: Value): Value {
  return xorShift(builder, builder.mul(xorShift(builder, stir(builder, key), 15), MULTIPLIERS[1]), 16);
}

/** Signed, because SIMD converts unsigned integers slowly. */
const signedFloat = (builder: Builder, word: Value) => builder.convert(builder.bitcast(word, i32), f32);

/** From 0 up to 1. */
const unitFloat = (builder: Builder, word: Value) => builder.mul(signedFloat(builder, builder.shr(word, 8)), 2 ** -24);

/** Three numbers within ±2^31, led by the three upper bytes of one word. */
const threeFloats = (builder: Builder, word: Value) =>
  AXES.map((axis) => signedFloat(builder, builder.shl(word, 8 * axis)));

const seedKey = (builder: Builder, seed: Value, stream: number) =>
  hash(builder, builder.add(builder.bitcast(seed, u32), Math.imul(stream + 1, GOLDEN_RATIO)));

function randomWord(builder: Builder, id: Value, seed: Value, stream: number): Value {
  return hash(builder, builder.add(hash(builder, builder.bitcast(id, u32)), seedKey(builder, seed, stream)));
}

/** The key of the unit cell that holds a point, and the point's place in that cell. */
function locate(builder: Builder, point: Value, seed: Value): { key: Value; within: Value[] } {
  const corner = builder.apply('floor', point);
  const biased = builder.bitcast(builder.add(corner, INTEGER_BIAS), u32);
  const cell = builder.partsOf(builder.sub(biased, constant(f32, INTEGER_BIAS).bits as number));
  const key = cell.reduce((sum, whole, axis) => builder.add(sum, builder.mul(whole, AXIS_STEPS[axis])), seed);
  return { key, within: builder.partsOf(builder.sub(point, corner)) };
}

function neighbourWord(builder: Builder, key: Value, steps: readonly number[]): Value {
  const offset = steps.reduce((sum, step, axis) => sum + step * AXIS_STEPS[axis], 0);
  return stir(builder, builder.add(key, offset >>> 0));
}

function dot(builder: Builder, a: Value[], b: Value[]): Value {
  return builder.emit('dot', f32, [construct(builder, 'vector', a), construct(builder, 'vector', b)]);
}

/** 6t⁵ − 15t⁴ + 10t³. */
function fade(builder: Builder, t: Value): Value {
  const factor = builder.add(builder.mul(builder.sub(builder.mul(t, 6), 15), t), 10);
  return builder.mul(builder.mul(builder.mul(t, t), t), factor);
}

/** Perlin's construction, scaled by 2^31. */
function gradientOctave(builder: Builder, point: Value, seed: Value): Value {
  const { key, within } = locate(builder, point, seed);
  const weights = within.map((t) => fade(builder, t));
  const blend = (steps: readonly number[]): Value => {
    if (steps.length === AXES.length) {
      const offset = within.map((t, axis) => (steps[axis] ? builder.sub(t, 1) : t));
      return dot(builder, threeFloats(builder, neighbourWord(builder, key, steps)), offset);
    }
    const [near, far] = [blend([...steps, 0]), blend([...steps, 1])];
    return builder.add(builder.mul(builder.sub(far, near), weights[steps.length]), near);
  };
  return blend([]);
}

function gradientNoise(builder: Builder, inputs: Readonly<Record<string, Value>>, octaves: number): Value {
  let point = builder.mul(inputs.position, builder.splat(inputs.scale, 3));
  let sum = gradientOctave(builder, point, seedKey(builder, inputs.seed, 0));
  let amplitude: Value = constant(f32, 1);
  let total: Value = amplitude;
  for (let octave = 1; octave < octaves; octave++) {
    point = builder.mul(point, builder.splat(inputs.lacunarity, 3));
    amplitude = builder.mul(amplitude, inputs.roughness);
    total = builder.add(total, amplitude);
    const layer = gradientOctave(builder, point, seedKey(builder, inputs.seed, octave));
    sum = builder.add(builder.mul(layer, amplitude), sum);
  }
  const factor = divideOrZero(builder, constant(f32, CONTRAST * 2 ** -31), total);
  return builder.apply('saturate', builder.add(builder.mul(sum, factor), 0.5));
}

/** Worley's construction: each cell has one feature point, and the 27 cells around the point are searched. */
function cellularNoise(builder: Builder, { position, scale, randomness, seed }: Readonly<Record<string, Value>>) {
  const point = builder.mul(position, builder.splat(scale, 3));
  const { key, within } = locate(builder, point, seedKey(builder, seed, 0));
  const jitter = builder.mul(builder.apply('saturate', randomness), 2 ** -32);
  let nearest: Value = constant(f32, Infinity);
  let second: Value = nearest;
  let winner: Value = constant(u32, 0);
  let way: Value = builder.splat(constant(f32, 0), 3);
  for (const steps of NEIGHBOURS.flatMap((x) => NEIGHBOURS.flatMap((y) => NEIGHBOURS.map((z) => [x, y, z])))) {
    const word = neighbourWord(builder, key, steps);
    const offset = threeFloats(builder, word).map((random, axis) =>
      builder.add(builder.mul(random, jitter), builder.sub(constant(f32, steps[axis] + 0.5), within[axis])),
    );
    const squared = dot(builder, offset, offset);
    const wins = builder.compare('lt', squared, nearest);
    winner = builder.select(wins, word, winner);
    way = builder.select(wins, construct(builder, 'vector', offset), way);
    second = builder.apply('min', second, builder.apply('max', squared, nearest));
    nearest = builder.apply('min', nearest, squared);
  }
  const feature = builder.add(position, divideOrZero(builder, way, builder.splat(scale, 3)));
  const distances = [nearest, second].map((squared) => builder.apply('sqrt', squared));
  return [...distances, unitFloat(builder, hash(builder, winner)), feature];
}

const KEYED = { id: ['int', 'index'], seed: ['int', 0] } as const;
const SAMPLED = { position: ['vector', 0], scale: ['float', 1], seed: ['int', 0] } as const;

export const noiseNodes = () => ({
  random: node({
    summary: 'A number from min to max in each component, decided by the id and the seed alone',
    dataTypes: FLOATS,
    inputs: { min: ['T', 0], max: ['T', 1], ...KEYED },
    outputs: { value: 'T' },
    emit(builder, { min, max, id, seed }, { dataType }) {
      const draw = (stream: number) => unitFloat(builder, randomWord(builder, id, seed, stream));
      const draws = () => Array.from({ length: partCount(min.type) }, (_, stream) => draw(stream));
      const unit = dataType === 'float' ? draw(0) : construct(builder, dataType, draws());
      return builder.add(builder.mul(builder.sub(max, min), unit), min);
    },
  }),
  randomInt: node({
    summary: 'An int from min to max, both included, decided by the id and the seed alone',
    inputs: { min: ['int', 0], max: ['int', 100], ...KEYED },
    outputs: { value: 'int' },
    emit(builder, { min, max, id, seed }) {
      const least = builder.apply('min', min, max);
      const count = builder.bitcast(builder.add(builder.sub(builder.apply('max', min, max), least), 1), u32);
      const word = randomWord(builder, id, seed, 0);
      // The count of all ints wraps to zero.
      const offset = builder.select(builder.compare('eq', count, 0), word, builder.apply('mulHigh', word, count));
      return builder.add(least, builder.bitcast(offset, i32));
    },
  }),
  gradientNoise: node({
    summary: 'Smooth noise from 0 to 1; each further octave is finer by lacunarity and weaker by roughness',
    inputs: { ...SAMPLED, roughness: ['float', 0.5], lacunarity: ['float', 2] },
    outputs: { value: 'float' },
    settings: { octaves: wholeNumber(1, 16) },
    emit: (builder, inputs, { settings }) => gradientNoise(builder, inputs, settings.octaves),
  }),
  cellularNoise: node({
    summary: 'The distances, in cells, to the two nearest of scattered points, and a number and place for the nearest',
    inputs: { ...SAMPLED, randomness: ['float', 1] },
    outputs: { distance: 'float', secondDistance: 'float', random: 'float', position: 'vector' },
    emit: cellularNoise,
  }),
});
