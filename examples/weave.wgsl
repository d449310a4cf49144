// A ray-marched piece of woven cloth, with soft shadows. Each invocation makes one pixel.

override width = 1280u;
override height = 720u;

@group(0) @binding(0) var<storage, read_write> pixels: array<u32>;

const PI = 3.14159265;
const RADIUS = 0.3;
const LIGHT = normalize(vec3f(-0.7, 0.55, 0.45));
const HAZE = vec3f(0.015, 0.02, 0.04);

// The distance to the nearest thread that runs along x. It rises and dips once for every two that it crosses.
fn threadDistance(p: vec3f, phase: f32) -> f32 {
  let row = round(p.z);
  let across = vec2f(p.z - row, 1.25 * (p.y - 0.27 * cos(PI * (p.x + row + phase))));
  let twist = 0.012 * sin(5.0 * atan2(across.y, across.x) + 14.0 * p.x);
  return 0.55 * (length(across) - RADIUS - 0.08 + twist);
}

// The distances to the warp and to the weft.
fn threads(p: vec3f) -> vec2f {
  let draped = p - vec3f(0.0, 0.9 * sin(0.23 * p.x) * cos(0.19 * p.z), 0.0);
  return vec2f(threadDistance(draped, 0.0), threadDistance(draped.zyx, 1.0));
}

fn cloth(p: vec3f) -> f32 {
  let distances = threads(p);
  return min(distances.x, distances.y);
}

fn normalAt(p: vec3f) -> vec3f {
  let e = vec2f(0.002, -0.002);
  return normalize(e.xyy * cloth(p + e.xyy) + e.yyx * cloth(p + e.yyx) + e.yxy * cloth(p + e.yxy) + e.xxx * cloth(p + e.xxx));
}

fn lightReaching(p: vec3f) -> f32 {
  var light = 1.0;
  var t = 0.04;
  for (var i = 0; i < 16 && light > 0.0; i++) {
    let gap = cloth(p + t * LIGHT);
    light = min(light, 9.0 * gap / t);
    t += clamp(gap, 0.04, 0.3);
  }
  return saturate(light);
}

fn dye(p: vec3f) -> vec3f {
  let distances = threads(p);
  if (distances.x < distances.y) {
    return mix(vec3f(0.85, 0.1, 0.04), vec3f(1.0, 0.6, 0.1), 0.5 + 0.5 * sin(0.7 * round(p.z)));
  }
  return mix(vec3f(0.02, 0.1, 0.45), vec3f(0.05, 0.6, 0.6), 0.5 + 0.5 * sin(0.5 * round(p.x)));
}

fn shade(p: vec3f, ray: vec3f) -> vec3f {
  let normal = normalAt(p);
  let sun = lightReaching(p + 0.01 * normal) * saturate(dot(normal, LIGHT));
  let sky = saturate(cloth(p + 0.25 * normal) / 0.12) * (0.55 + 0.45 * normal.y);
  let sheen = pow(saturate(dot(normal, normalize(LIGHT - ray))), 40.0);
  return dye(p) * (vec3f(1.7, 1.5, 1.2) * sun + vec3f(0.25, 0.3, 0.42) * sky) + 0.5 * sun * sheen;
}

fn trace(pixel: vec2f) -> vec3f {
  let size = vec2f(vec2u(width, height));
  let screen = (2.0 * pixel - size) / size.y;
  let eye = vec3f(-3.0, 6.5, -6.0);
  let forward = normalize(vec3f(0.5, -0.72, 0.8));
  let right = normalize(cross(vec3f(0.0, 1.0, 0.0), forward));
  let ray = normalize(2.1 * forward + screen.x * right - screen.y * cross(forward, right));

  // The cloth lies between these two heights.
  var t = (1.6 - eye.y) / ray.y;
  let far = (-1.6 - eye.y) / ray.y;
  for (var i = 0; i < 100 && t < far; i++) {
    let p = eye + t * ray;
    let gap = cloth(p);
    if (gap < 0.0004 * t) {
      return mix(HAZE, shade(p, ray), exp(-0.0025 * t * t));
    }
    t += gap;
  }
  return HAZE;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= width || id.y >= height) {
    return;
  }
  let color = 0.5 * (trace(vec2f(id.xy) + 0.25) + trace(vec2f(id.xy) + 0.75));
  pixels[id.y * width + id.x] = pack4x8unorm(vec4f(pow(color, vec3f(1.0 / 2.2)), 1.0));
}
