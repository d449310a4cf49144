struct Frame { size: vec2f, time: f32 }
@group(0) @binding(0) var<uniform> frame: Frame;

const SUN = normalize(vec3f(0.6, 0.7, 0.4));
const HORIZON = 20.0;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

fn hash(cell: vec2f) -> f32 {
  let bits = bitcast<vec2u>(vec2i(cell)) * vec2u(1597334673, 3812015801);
  return f32(((bits.x ^ bits.y) * 1597334673) >> 8) / 16777216;
}

fn noise(p: vec2f) -> f32 {
  let cell = floor(p);
  let t = smoothstep(vec2f(0), vec2f(1), p - cell);
  let below = mix(hash(cell), hash(cell + vec2f(1, 0)), t.x);
  return mix(below, mix(hash(cell + vec2f(0, 1)), hash(cell + 1), t.x), t.y);
}

fn clouds(p: vec2f) -> f32 {
  var sum = 0.0;
  var scale = 1.0;
  for (var octave = 0; octave < 4; octave++) {
    sum += noise(p * scale) * 0.5 / scale;
    scale *= 2;
  }
  return sum;
}

fn blend(a: f32, b: f32) -> f32 {
  let overlap = max(0.4 - abs(a - b), 0);
  return min(a, b) - overlap * overlap / 1.6;
}

fn field(p: vec3f) -> f32 {
  let ball = length(p - vec3f(0, 1, 0)) - 0.7;
  let ring = length(vec2f(length(p.xz) - 1.1, p.y - 0.6)) - 0.22;
  let q = abs(vec3f(abs(p.x) - 2.3, p.y - 0.6, p.z)) - 0.45;
  let boxes = length(max(q, vec3f(0))) + min(max(q.x, max(q.y, q.z)), 0) - 0.1;
  return min(min(blend(ball, ring), boxes), p.y);
}

fn march(origin: vec3f, direction: vec3f) -> f32 {
  var t = 0.0;
  for (var step = 0; step < 80 && t < HORIZON; step++) {
    let gap = field(origin + t * direction);
    if (gap < 0.001 * t) { break; }
    t += gap;
  }
  return t;
}

fn normalAt(p: vec3f) -> vec3f {
  let e = vec2f(0.002, -0.002);
  return normalize(e.xyy * field(p + e.xyy) + e.yyx * field(p + e.yyx) + e.yxy * field(p + e.yxy) + e.xxx * field(p + e.xxx));
}

fn shadow(p: vec3f) -> f32 {
  var light = 1.0;
  var t = 0.05;
  for (var step = 0; step < 24 && t < 5 && light > 0.01; step++) {
    let gap = field(p + t * SUN);
    light = min(light, 10 * gap / t);
    t += clamp(gap, 0.03, 0.5);
  }
  return saturate(light);
}

fn occlusion(p: vec3f, normal: vec3f) -> f32 {
  var hidden = 0.0;
  for (var step = 1; step <= 4; step++) {
    let height = 0.08 * f32(step);
    hidden += (height - field(p + height * normal)) / f32(step);
  }
  return saturate(1 - 3 * hidden);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let screen = (2 * position.xy - frame.size) / frame.size.y;
  let eye = vec3f(5 * sin(0.4 * frame.time), 2.2, 5 * cos(0.4 * frame.time));
  let forward = normalize(vec3f(0, 0.7, 0) - eye);
  let right = normalize(cross(forward, vec3f(0, 1, 0)));
  let direction = normalize(2 * forward + screen.x * right + screen.y * cross(forward, right));
  var colour = vec3f(0.55, 0.7, 0.9) - 0.6 * direction.y;
  let t = march(eye, direction);
  if (t < HORIZON) {
    let p = eye + t * direction;
    let normal = normalAt(p);
    let stone = mix(vec3f(0.25, 0.3, 0.2), vec3f(0.8, 0.35, 0.15), smoothstep(0.02, 0.1, p.y));
    let albedo = stone * (0.4 + clouds(2 * (p.xz + p.y)));
    let gloss = pow(max(dot(normal, normalize(SUN - direction)), 0.0001), 40);
    let sun = (albedo * max(dot(normal, SUN), 0) + 0.5 * gloss) * shadow(p);
    colour = mix(colour, sun + 0.3 * albedo * occlusion(p, normal), exp(-0.0006 * t * t * t));
  }
  return vec4f(pow(saturate(colour), vec3f(1 / 2.2)), 1);
}
