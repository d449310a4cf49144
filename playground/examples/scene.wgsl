// A torus knot: 7,680 triangles, rasterised with a depth test.
// The vertex stage makes the mesh from its index alone.
const RINGS = 240u;
const SIDES = 16u;
const TAU = 6.2831853;

@group(0) @binding(0) var<uniform> turn: f32;

struct Vertex {
  @builtin(position) position: vec4f,
  @location(0) normal: vec3f,
  @location(1) along: f32,
}

fn knot(t: f32) -> vec3f {
  let reach = 2 + 0.9 * cos(5 * t);
  let p = vec3f(reach * cos(2 * t), reach * sin(2 * t), sin(5 * t));
  let q = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * p.xy;
  return vec3f(q.x, 0.8 * q.y + 0.6 * p.z, 0.8 * p.z - 0.6 * q.y);
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Vertex {
  let quad = index / 6;
  let corner = (vec2u(0x32, 0x2c) >> vec2u(index % 6)) & vec2u(1);
  let t = TAU * f32(quad / SIDES + corner.x) / f32(RINGS);
  let around = TAU * f32(quad % SIDES + corner.y) / f32(SIDES);

  let ahead = normalize(knot(t + 0.01) - knot(t - 0.01));
  let side = normalize(cross(ahead, knot(t)));
  let normal = cos(around) * side + sin(around) * cross(ahead, side);
  let p = knot(t) + 0.45 * normal;
  let depth = 10 - p.z;
  let screen = p.xy * vec2f(1.8, 2.88) + vec2f(0, 0.8);
  return Vertex(vec4f(screen, depth - 1, depth), normal, t);
}

@fragment
fn shade(vertex: Vertex) -> @location(0) vec4f {
  let normal = normalize(vertex.normal);
  let light = normalize(vec3f(-0.5, 0.7, 0.6));
  let dye = 0.5 + 0.45 * cos(vertex.along + vec3f(0, 2, 4));
  let diffuse = 0.06 + 0.9 * saturate(dot(normal, light));
  let shine = pow(saturate(dot(normal, normalize(light + vec3f(0, 0, 1)))), 70);
  return vec4f(sqrt(dye * dye * diffuse + 0.6 * shine), 1);
}
