// One function twice: as a graph of 30 nodes, and as the loop that a careful programmer would write in JavaScript.
import { graph } from '../../dist/graph.js';

const STOPS = [
  { position: 0.2, color: [0.05, 0.15, 0.5, 1] },
  { position: 0.45, color: [0.8, 0.75, 0.5, 1] },
  { position: 0.6, color: [0.15, 0.5, 0.1, 1] },
  { position: 0.9, color: [1, 1, 1, 1] },
];

export const terrain = graph({ inputs: { position: 'vector', time: 'float' } }, (n, { position, time }) => {
  const drifted = n.multiplyAdd({ a: [0.3, 0.1, 0], b: time, c: position });
  const warp = n.subtract({ a: n.gradientNoise({ position: drifted, scale: 0.7, seed: 1 }), b: 0.5 });
  const warped = n.multiplyAdd({ a: [0.8, -0.6, 0.4], b: warp, c: drifted });
  const hills = n.gradientNoise({ position: warped, scale: 2, seed: 2 });
  const ridges = n.subtract({ a: 1, b: n.abs({ x: n.multiplyAdd({ a: hills, b: 2, c: -1 }) }) });
  const { x, y, z } = n.separateVector({ vector: warped });
  const radius = n.length({ x: n.combineVector({ x, y }) });
  const island = n.mapRange({ x: radius, fromMin: 2, fromMax: 9, toMin: 1, toMax: 0.2, interpolation: 'smooth' });
  const strata = n.sin({ x: n.multiplyAdd({ a: z, b: 3, c: hills }) });
  const land = n.mix({ a: hills, b: n.multiply({ a: ridges, b: ridges }), factor: 0.4 });
  const tilted = n.add({ a: n.multiply({ a: land, b: island }), b: n.dot({ a: warped, b: [0.01, 0.02, -0.01] }) });
  const height = n.clamp({ x: n.multiplyAdd({ a: strata, b: 0.05, c: tilted }) });
  const shade = n.switch({
    condition: n.lessThan({ a: height, b: 0.3 }),
    ifTrue: n.add({ a: height, b: 0.7 }),
    ifFalse: n.max({ a: n.subtract({ a: 1.3, b: height }), b: 0.6 }),
  });
  const speckled = n.multiply({ a: shade, b: n.random({ min: 0.9, max: 1.1 }) });
  return { height, color: n.multiply({ a: n.colorRamp({ factor: height, stops: STOPS }), b: speckled }) };
});

const [STEP_X, STEP_Y, STEP_Z] = [0x8da6b343 | 0, 0xd8163841 | 0, 0xcb1ab31f | 0];
const POSITIONS = Float64Array.from(STOPS, (stop) => stop.position);
const INVERSE_WIDTHS = POSITIONS.subarray(1).map((position, at) => 1 / (position - POSITIONS[at]));
const COLORS = Float64Array.from(STOPS.flatMap((stop) => stop.color));

function hash(key) {
  let word = Math.imul(key ^ (key >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b | 0);
  return word ^ (word >>> 16);
}

function slope(key, x, y, z) {
  const word = Math.imul(key ^ (key >>> 16), 0x7feb352d);
  return word * x + (word << 8) * y + (word << 16) * z;
}

const fade = (t) => t * t * t * (t * (t * 6 - 15) + 10);
const saturate = (x) => (x < 0 ? 0 : x > 1 ? 1 : x);

/** Numbers pass through here, since V8 would box them to call a function as large as `noise`. */
const scratch = new Float64Array(3);

/** From the point in `scratch` to its first element. */
function noise(seedKey) {
  const cellX = Math.floor(scratch[0]);
  const cellY = Math.floor(scratch[1]);
  const cellZ = Math.floor(scratch[2]);
  const x = scratch[0] - cellX;
  const y = scratch[1] - cellY;
  const z = scratch[2] - cellZ;
  const near = (seedKey + Math.imul(cellX, STEP_X) + Math.imul(cellY, STEP_Y) + Math.imul(cellZ, STEP_Z)) | 0;
  const far = (near + STEP_Z) | 0;
  const u = fade(x);
  const v = fade(y);
  let a = slope(near, x, y, z);
  let b = slope((near + STEP_Y) | 0, x, y - 1, z);
  let c = slope(far, x, y, z - 1);
  let d = slope((far + STEP_Y) | 0, x, y - 1, z - 1);
  a += (slope((near + STEP_X) | 0, x - 1, y, z) - a) * u;
  b += (slope((near + STEP_X + STEP_Y) | 0, x - 1, y - 1, z) - b) * u;
  c += (slope((far + STEP_X) | 0, x - 1, y, z - 1) - c) * u;
  d += (slope((far + STEP_X + STEP_Y) | 0, x - 1, y - 1, z - 1) - d) * u;
  a += (b - a) * v;
  c += (d - c) * v;
  scratch[0] = saturate(0.5 + (a + (c - a) * fade(z)) * (0.75 / 2147483648));
}

/** Typed arrays, no allocation, and everything that is the same for all elements worked out once. */
export function terrainByHand({ position, time }, { height: heights, color: colors }) {
  const [speckleKey, warpKey, hillsKey] = [0, 1, 2].map((seed) => hash((seed + 0x9e3779b9) | 0));
  const [driftX, driftY] = [0.3 * time, 0.1 * time];
  for (let index = 0; index < heights.length; index++) {
    let x = position[3 * index] + driftX;
    let y = position[3 * index + 1] + driftY;
    let z = position[3 * index + 2];
    scratch[0] = x * 0.7;
    scratch[1] = y * 0.7;
    scratch[2] = z * 0.7;
    noise(warpKey);
    const warp = scratch[0] - 0.5;
    x += 0.8 * warp;
    y -= 0.6 * warp;
    z += 0.4 * warp;
    scratch[0] = x * 2;
    scratch[1] = y * 2;
    scratch[2] = z * 2;
    noise(hillsKey);
    const hills = scratch[0];
    const ridges = 1 - Math.abs(hills * 2 - 1);
    const away = saturate((Math.sqrt(x * x + y * y) - 2) * (1 / 7));
    const island = 1 - 0.8 * away * away * (3 - 2 * away);
    const tilted = (0.6 * hills + 0.4 * ridges * ridges) * island + 0.01 * x + 0.02 * y - 0.01 * z;
    const height = saturate(Math.sin(z * 3 + hills) * 0.05 + tilted);
    const shade = height < 0.3 ? height + 0.7 : height < 0.7 ? 1.3 - height : 0.6;
    const speckled = shade * (0.9 + (hash((hash(index) + speckleKey) | 0) >>> 8) * (0.2 / 16777216));
    const stop = height < POSITIONS[1] ? 0 : height < POSITIONS[2] ? 1 : 2;
    const along = saturate((height - POSITIONS[stop]) * INVERSE_WIDTHS[stop]);
    const from = 4 * stop;
    heights[index] = height;
    colors[4 * index] = (COLORS[from] + (COLORS[from + 4] - COLORS[from]) * along) * speckled;
    colors[4 * index + 1] = (COLORS[from + 1] + (COLORS[from + 5] - COLORS[from + 1]) * along) * speckled;
    colors[4 * index + 2] = (COLORS[from + 2] + (COLORS[from + 6] - COLORS[from + 2]) * along) * speckled;
    colors[4 * index + 3] = 1;
  }
}
