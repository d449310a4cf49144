struct Frame { size: vec2f, time: f32 }
@group(0) @binding(0) var<uniform> frame: Frame;

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) normal: vec3f,
  @location(1) colour: vec3f,
}

const NEAR = 1.0;
const FAR = 50.0;
const FOCAL_LENGTH = 1.7;

fn tumble(angle: f32) -> mat3x3f {
  let s = sin(angle);
  let c = cos(angle);
  return mat3x3f(c, 0, -s, 0, 1, 0, s, 0, c) * mat3x3f(1, 0, 0, 0, c, s, 0, -s, c);
}

@vertex
fn vertex(
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) place: vec4f,
  @location(3) colour: vec3f,
) -> Varyings {
  let rotation = tumble(place.w + frame.time);
  let view = rotation * position + place.xyz;
  let scale = FOCAL_LENGTH * vec2f(frame.size.y / frame.size.x, 1);
  let depth = (view.z + NEAR) * FAR / (NEAR - FAR);
  return Varyings(vec4f(view.xy * scale, depth, -view.z), rotation * normal, colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  let diffuse = max(dot(normalize(in.normal), normalize(vec3f(0.4, 0.6, 0.7))), 0);
  return vec4f(in.colour * (0.15 + 0.85 * diffuse), 1);
}
