/** Each node in plain JavaScript and double precision, from docs/graphs.md. Vectors and matrices are flat arrays. */
const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => sum(a.map((x, index) => x * b[index]));
const plus = (a, b, factor = 1) => a.map((x, index) => x + b[index] * factor);
const times = (a, factor) => a.map((x) => x * factor);
const cross = (a, b) => range(3).map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const unit = (a) => times(a, dot(a, a) && 1 / Math.hypot(...a));
const saturate = (x) => Math.min(Math.max(x, 0), 1);
const lerp = (a, b, t) => a + (b - a) * t;
const smooth = (t) => 3 * t ** 2 - 2 * t ** 3;

/** Applies `compute` to each component of the inputs that have several. */
const each = (compute) => (inputs) => {
  const length = Object.values(inputs).find(Array.isArray)?.length;
  const at = (index) => Object.entries(inputs).map(([name, x]) => [name, Array.isArray(x) ? x[index] : x]);
  return length ? range(length).map((index) => compute(Object.fromEntries(at(index)), index)) : compute(inputs, 0);
};

const column = (matrix, index) => matrix.slice(4 * index, 4 * index + 4);
const transpose = (matrix) => range(16).map((index) => matrix[4 * (index % 4) + (index >> 2)]);
const apply = (matrix, vector) => range(4).map((row) => dot(column(transpose(matrix), row), vector));
const multiply = (a, b) => range(4).flatMap((index) => apply(a, column(b, index)));
const affine = ({ x, y, z, translation }) => [...x, 0, ...y, 0, ...z, 0, ...translation, 1];
const AXES = range(3).map((axis) => range(3).map((index) => Number(index === axis)));

/** By a quaternion. */
function rotate({ x, axis, angle }) {
  const imaginary = times(unit(axis), Math.sin(angle / 2));
  return plus(x, cross(imaginary, plus(cross(imaginary, x), x, Math.cos(angle / 2))), 2);
}

/** Gauss-Jordan elimination, on the columns. */
function eliminate(matrix) {
  const lines = range(4).map((index) => [...column(matrix, index), ...range(4).map((at) => Number(at === index))]);
  let determinant = 1;
  for (const step of range(4)) {
    const [pivot] = range(4)
      .slice(step)
      .sort((a, b) => Math.abs(lines[b][step]) - Math.abs(lines[a][step]));
    [lines[step], lines[pivot]] = [lines[pivot], lines[step]];
    determinant *= lines[step][step] * (pivot === step ? 1 : -1);
    lines[step] = times(lines[step], 1 / lines[step][step]);
    for (const other of range(4))
      if (other !== step) lines[other] = plus(lines[other], lines[step], -lines[other][step]);
  }
  return { determinant, inverse: lines.flatMap((line) => line.slice(4)) };
}

const stir = (key) => Math.imul(key ^ (key >>> 16), 0x7feb352d);

function hash(key) {
  let word = stir(key);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}

const seedKey = (seed, stream) => hash(seed + (stream + 1) * 0x9e3779b9);
const randomWord = (id, seed, stream) => hash(hash(id) + seedKey(seed, stream));
const fraction = (word) => (word >>> 8) / 2 ** 24;
const cellWord = (cell, key) => stir(key + dot(cell, [0x8da6b343, 0xd8163841, 0xcb1ab31f]));
const direction = (word) => [word, word << 8, word << 16].map((part) => part / 2 ** 31);
const cube = (steps) => steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z])));

function perlin(point, key) {
  const terms = cube([0, 1]).map((corner) => {
    const cell = plus(point.map(Math.floor), corner);
    const offset = plus(point, cell, -1);
    const weights = offset.map((x) => 1 - Math.abs(x)).map((t) => 6 * t ** 5 - 15 * t ** 4 + 10 * t ** 3);
    return weights[0] * weights[1] * weights[2] * dot(direction(cellWord(cell, key)), offset);
  });
  return sum(terms);
}

function gradientNoise({ position, scale, seed, roughness, lacunarity }, { octaves = 1 }) {
  const amplitudes = range(octaves).map((octave) => roughness ** octave);
  const layers = range(octaves).map((at) => perlin(times(position, scale * lacunarity ** at), seedKey(seed, at)));
  return saturate(0.5 + (0.75 * dot(layers, amplitudes)) / sum(amplitudes));
}

function cellularNoise({ position, scale, seed, randomness }) {
  const point = times(position, scale);
  const features = cube([-1, 0, 1]).map((step) => {
    const cell = plus(point.map(Math.floor), step);
    const word = cellWord(cell, seedKey(seed, 0));
    const place = plus(plus(cell, [0.5, 0.5, 0.5]), direction(word), saturate(randomness) / 2);
    return { word, place, distance: Math.hypot(...plus(place, point, -1)) };
  });
  const [{ distance, word, place }, second] = features.sort((a, b) => a.distance - b.distance);
  return { distance, secondDistance: second.distance, random: fraction(hash(word)), position: times(place, 1 / scale) };
}

function colorRamp({ factor }, { stops, interpolation }) {
  const sorted = stops.toSorted((a, b) => a.position - b.position);
  const before = sorted.findLast((stop) => stop.position <= factor);
  const after = sorted.find((stop) => stop.position > factor);
  if (!before || !after || interpolation === 'constant') return (before ?? after).color;
  const t = (factor - before.position) / (after.position - before.position);
  return before.color.map((x, index) => lerp(x, after.color[index], interpolation === 'smooth' ? smooth(t) : t));
}

const mapRange = (inputs, { interpolation }) =>
  each(({ x, fromMin, fromMax, toMin, toMax }) => {
    const t = fromMin === fromMax ? 0 : (x - fromMin) / (fromMax - fromMin);
    return lerp(toMin, toMax, { clamped: saturate(t), smooth: smooth(saturate(t)) }[interpolation] ?? t);
  })(inputs);

function equal({ a, b, epsilon }, { dataType }) {
  if (dataType === 'int') return a === b;
  return [a].flat().every((x, index) => x === [b].flat()[index] || Math.abs(x - [b].flat()[index]) <= epsilon);
}

function randomInt({ min, max, id, seed }) {
  const count = BigInt(Math.abs(max - min) + 1);
  return Math.min(min, max) + Number((BigInt(randomWord(id, seed, 0)) * count) >> 32n);
}

const named = (names, values) => Object.fromEntries(names.map((name, index) => [name, values[index]]));
const OF_MATH = 'abs sign floor ceil trunc sqrt exp log sin cos tan asin acos atan tanh'.split(' ');

export const REFERENCE = {
  ...named(
    OF_MATH,
    OF_MATH.map((name) => each(({ x }) => Math[name](x))),
  ),
  add: each(({ a, b }) => a + b),
  subtract: each(({ a, b }) => a - b),
  multiply: each(({ a, b }) => a * b),
  divide: each(({ a, b }) => a / b),
  power: each(({ a, b }) => a ** b),
  min: each(({ a, b }) => Math.min(a, b)),
  max: each(({ a, b }) => Math.max(a, b)),
  atan2: each(({ a, b }) => Math.atan2(a, b)),
  modulo: each(({ a, b }) => ((a % b) + b) % b),
  multiplyAdd: each(({ a, b, c }) => a * b + c),
  negate: each(({ x }) => -x),
  round: each(({ x }) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x))),
  fract: each(({ x }) => x - Math.floor(x)),
  radians: each(({ x }) => (x * Math.PI) / 180),
  degrees: each(({ x }) => (x * 180) / Math.PI),
  mix: each(({ a, b, factor }) => lerp(a, b, factor)),
  clamp: each(({ x, min, max }) => Math.min(Math.max(x, min), max)),
  mapRange,
  lessThan: ({ a, b }) => a < b,
  lessOrEqual: ({ a, b }) => a <= b,
  greaterThan: ({ a, b }) => a > b,
  greaterOrEqual: ({ a, b }) => a >= b,
  equal,
  notEqual: (inputs, settings) => !equal(inputs, settings),
  and: ({ a, b }) => a && b,
  or: ({ a, b }) => a || b,
  xor: ({ a, b }) => a !== b,
  not: ({ x }) => !x,
  intAdd: ({ a, b }) => (a + b) | 0,
  intSubtract: ({ a, b }) => (a - b) | 0,
  intMultiply: ({ a, b }) => Math.imul(a, b),
  intDivide: ({ a, b }) => (b ? Math.floor(a / b) | 0 : a),
  intModulo: ({ a, b }) => (b ? ((a % b) + b) % b : 0),
  intMin: ({ a, b }) => Math.min(a, b),
  intMax: ({ a, b }) => Math.max(a, b),
  dot: ({ a, b }) => dot(a, b),
  cross: ({ a, b }) => cross(a, b),
  distance: ({ a, b }) => Math.hypot(...plus(a, b, -1)),
  length: ({ x }) => Math.hypot(...x),
  normalize: ({ x }) => unit(x),
  project: ({ a, b }) => times(unit(b), dot(a, unit(b))),
  reflect: ({ x, normal }) => plus(x, unit(normal), -2 * dot(x, unit(normal))),
  rotate,
  combineVector: ({ x, y, z }) => [x, y, z],
  separateVector: ({ vector }) => named(['x', 'y', 'z'], vector),
  combineColor: ({ red, green, blue, alpha }) => [red, green, blue, alpha],
  separateColor: ({ color }) => named(['red', 'green', 'blue', 'alpha'], color),
  luminance: ({ color }) => dot([0.2126, 0.7152, 0.0722], color),
  colorRamp,
  transform({ translation, rotation, scale }) {
    const turned = (start) => AXES.reduce((x, axis, index) => rotate({ x, axis, angle: rotation[index] }), start);
    const [x, y, z] = AXES.map((axis, index) => turned(times(axis, scale[index])));
    return affine({ x, y, z, translation });
  },
  transformPoint: ({ matrix, point }) => apply(matrix, [...point, 1]).slice(0, 3),
  transformDirection: ({ matrix, direction }) => apply(matrix, [...direction, 0]).slice(0, 3),
  projectPoint({ matrix, point }) {
    const [x, y, z, w] = apply(matrix, [...point, 1]);
    return [x / w, y / w, z / w];
  },
  matrixMultiply: ({ a, b }) => multiply(a, b),
  transpose: ({ matrix }) => transpose(matrix),
  invert: ({ matrix }) => eliminate(matrix).inverse,
  determinant: ({ matrix }) => eliminate(matrix).determinant,
  combineMatrix: affine,
  separateMatrix: ({ matrix }) =>
    named(
      ['x', 'y', 'z', 'translation'],
      range(4).map((index) => column(matrix, index).slice(0, 3)),
    ),
  random: each(({ min, max, id, seed }, stream) => lerp(min, max, fraction(randomWord(id, seed, stream)))),
  randomInt,
  gradientNoise,
  cellularNoise,
  value: ({ x }) => x,
  switch: ({ condition, ifTrue, ifFalse }) => (condition ? ifTrue : ifFalse),
  index: (_inputs, _settings, index) => index,
};
