/** Sampling as the WGSL and Vulkan specifications define it, in doubles. A texture is `texel(level, x, y, z)`. */

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const modulo = (x, n) => ((x % n) + n) % n;

const WRAP = {
  'clamp-to-edge': (i, n) => clamp(i, 0, n - 1),
  repeat: modulo,
  'mirror-repeat': (i, n) => (modulo(Math.floor(i / n), 2) ? n - 1 - modulo(i, n) : modulo(i, n)),
};

export const COMPARE = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};

/** For each face: its normal, and the directions in which s and t grow. */
// prettier-ignore
const FACES = [
  [[1, 0, 0], [0, 0, -1], [0, -1, 0]], [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
  [[0, 1, 0], [1, 0, 0], [0, 0, 1]], [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
  [[0, 0, 1], [1, 0, 0], [0, -1, 0]], [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];

const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);
const weigh = (pairs) => pairs[0][0].map((_, i) => pairs.reduce((sum, [texel, weight]) => sum + texel[i] * weight, 0));
const isCube = ({ dimension }) => dimension.startsWith('cube');

function faceOf(direction) {
  const depths = FACES.map(([normal]) => dot(normal, direction));
  return depths.indexOf(Math.max(...depths));
}

function onFace(face, direction) {
  const [normal, ...axes] = FACES[face];
  return axes.map((axis) => (dot(axis, direction) / dot(normal, direction) + 1) / 2);
}

/** Folds a texel that hangs over one edge down onto the next face. */
function cubeTexel(face, indices, size) {
  const [normal, s, t] = FACES[face];
  const [a, b] = indices.map((i) => (2 * i + 1) / size - 1);
  const overhang = Math.max(Math.abs(a), Math.abs(b), 1) - 1;
  const point = normal.map((n, i) => n * (1 - overhang) + s[i] * clamp(a, -1, 1) + t[i] * clamp(b, -1, 1));
  const next = overhang > 0 ? faceOf(normal.map((n, i) => n + s[i] * a + t[i] * b)) : face;
  return [...FACES[next].slice(1).map((axis) => Math.floor(((dot(axis, point) + 1) / 2) * size)), next];
}

/** The texels around a point, by rows, each with its weight. */
export function footprint(texture, sampler, call, level, filter) {
  const size = texture.sizeOf(level);
  const face = isCube(texture) ? faceOf(call.coords) : undefined;
  let taps = [{ at: [], weight: 1 }];
  (isCube(texture) ? onFace(face, call.coords) : call.coords).forEach((coordinate, axis) => {
    const position = coordinate * size[axis] + (call.offset?.[axis] ?? 0) - (filter === 'linear' ? 0.5 : 0);
    const first = Math.floor(position);
    const weights = filter === 'linear' ? [1 - (position - first), position - first] : [1];
    taps = weights.flatMap((share, i) =>
      taps.map(({ at, weight }) => ({ at: [...at, first + i], weight: weight * share })),
    );
  });
  const layers = isCube(texture) ? 6 : 1;
  const layer = texture.dimension.endsWith('array') ? clamp(call.layer, 0, size[2] / layers - 1) * layers : 0;
  const read = (x, y = 0, z = 0) => {
    const texel = texture.texel(level, x, y, z + layer);
    return sampler.compare ? [Number(COMPARE[sampler.compare](call.reference, texel[0]))] : texel;
  };
  if (!isCube(texture))
    return taps.map(({ at, weight }) => [
      read(...at.map((i, axis) => WRAP[sampler.addressModes[axis]](i, size[axis]))),
      weight,
    ]);
  const isCorner = ({ at }) => at.every((i) => i < 0 || i >= size[0]);
  const onCube = ({ at }) => read(...cubeTexel(face, at, size[0]));
  const average = () => weigh(taps.filter((tap) => !isCorner(tap)).map((tap) => [onCube(tap), 1 / 3]));
  return taps.map((tap) => [isCorner(tap) ? average() : onCube(tap), tap.weight]);
}

export function sampleLevel(texture, sampler, call) {
  const detail = clamp(call.level, sampler.lodMinClamp, sampler.lodMaxClamp);
  const filter = detail > 0 ? sampler.minFilter : sampler.magFilter;
  const level = Math.min(detail, texture.levels - 1);
  const at = (index) => weigh(footprint(texture, sampler, call, index, filter));
  if (sampler.mipmapFilter === 'nearest') return at(Math.round(level));
  return weigh([
    [at(Math.floor(level)), 1 - (level % 1)],
    [at(Math.ceil(level)), level % 1],
  ]);
}

/** A cube's gradients are found on its face, by finite differences. */
export function levelOfGradients(texture, { coords, ddx, ddy }) {
  const size = texture.sizeOf(0);
  const step = 1e-6;
  const lengths = [ddx, ddy].map((gradient) => {
    const moved = coords.map((x, axis) => x + step * gradient[axis]);
    const [from, to] = [coords, moved].map((point) => (isCube(texture) ? onFace(faceOf(coords), point) : point));
    return Math.hypot(...to.map((x, axis) => ((x - from[axis]) / step) * size[axis]));
  });
  return Math.log2(Math.max(...lengths));
}
