// Sphere tracing of a distance field with soft shadows: nested calls, early returns, divergent loops.
const { abs, max, min, sqrt } = Math;

const [EYE_X, EYE_Y, EYE_Z] = [0.25, 1.75, -4];
const [SUN_X, SUN_Y, SUN_Z] = [0.48, 0.8, -0.36];
const FOCAL_LENGTH = 1.75;
const MAX_STEPS = 96;
const FAR = 20;
const SKY = [0.6, 0.7, 0.9];

const length = (x, y, z) => sqrt(x * x + y * y + z * z);

function scene(x, y, z) {
  const ball = length(x + 0.7, y - 0.9, z) - 0.7;
  const ring = length(length(x + 0.7, 0, z) - 1, y - 0.4, 0) - 0.2;
  const qx = abs(x - 1.4) - 0.5,
    qy = abs(y - 0.6) - 0.5,
    qz = abs(z - 0.3) - 0.5;
  const cube = length(max(qx, 0), max(qy, 0), max(qz, 0)) + min(max(qx, qy, qz), 0) - 0.1;
  const overlap = max(0.4 - abs(ball - ring), 0);
  return min(y, min(ball, ring) - (overlap * overlap) / 1.6, cube);
}

function march(dx, dy, dz) {
  for (let i = 0, t = 0; i < MAX_STEPS && t <= FAR; i++) {
    const d = scene(EYE_X + dx * t, EYE_Y + dy * t, EYE_Z + dz * t);
    if (d < 0.002) return t;
    t += d;
  }
  return -1;
}

function sunlight(x, y, z) {
  let light = 1;
  for (let i = 0, t = 0.05; i < 24 && t < 5; i++) {
    const d = scene(x + SUN_X * t, y + SUN_Y * t, z + SUN_Z * t);
    if (d < 0.001) return 0;
    light = min(light, (8 * d) / t);
    t += max(d, 0.05);
  }
  return light;
}

function shade(color, dx, dy, dz) {
  for (let c = 0; c < 3; c++) color[c] = SKY[c] - 0.4 * dy;
  const t = march(dx, dy, dz);
  if (t < 0) return;
  const x = EYE_X + dx * t,
    y = EYE_Y + dy * t,
    z = EYE_Z + dz * t;
  const nx = scene(x + 0.01, y, z) - scene(x - 0.01, y, z);
  const ny = scene(x, y + 0.01, z) - scene(x, y - 0.01, z);
  const nz = scene(x, y, z + 0.01) - scene(x, y, z - 0.01);
  const norm = length(nx, ny, nz);
  const light = 0.15 + max((nx * SUN_X + ny * SUN_Y + nz * SUN_Z) / norm, 0) * sunlight(x, y, z);
  const clarity = Math.exp(-0.01 * t * t);
  color[0] += ((0.6 + (0.3 * nx) / norm) * light - color[0]) * clarity;
  color[1] += ((0.6 + (0.3 * ny) / norm) * light - color[1]) * clarity;
  color[2] += ((0.6 + (0.3 * nz) / norm) * light - color[2]) * clarity;
}

export default function (scale, kit) {
  const [width, height] = [540, 340].map((side) => Math.ceil(side * sqrt(scale)));
  return {
    size: `${width}x${height}`,
    workgroupSize: [8, 8],
    workgroups: [Math.ceil(width / 8), Math.ceil(height / 8)],
    buffers: {
      camera: kit.uniform('f32 f32 f32 f32 u32 u32 u32', EYE_X, EYE_Y, EYE_Z, FOCAL_LENGTH, width, height, MAX_STEPS),
      image: kit.output(Float32Array, width * height * 4),
    },
    reference({ image }) {
      const color = new Float64Array(3);
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          const u = (2 * x + 1 - width) / height;
          const v = -(2 * y + 1 - height) / height - 0.4;
          const norm = length(u, v, FOCAL_LENGTH);
          shade(color, u / norm, v / norm, FOCAL_LENGTH / norm);
          const pixel = (y * width + x) * 4;
          for (let c = 0; c < 3; c++) image[pixel + c] = color[c] ** (1 / 2.2);
          image[pixel + 3] = 1;
        }
      }
    },
    // A ray that grazes an edge can fall on either side of it, so 0.1% of the values may differ.
    check: (got, want) => kit.compare(got.image, want.image, { abs: 1e-3, outliers: 0.001 }),
  };
}
