struct Frame { size: vec2f, time: f32 }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var puff: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) colour: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) place: vec4f, @location(1) colour: vec4f) -> Varyings {
  let uv = vec2f(vec2u(corner & 1, corner >> 1));
  let angle = place.w + frame.time;
  let turn = vec2f(cos(angle), sin(angle));
  let offset = mat2x2f(turn.x, turn.y, -turn.y, turn.x) * (2 * uv - 1) * place.z + 0.05 * turn;
  return Varyings(vec4f(place.xy + offset * vec2f(frame.size.y / frame.size.x, 1), 0, 1), uv, colour);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
  return textureSample(puff, bilinear, in.uv) * in.colour;
}
