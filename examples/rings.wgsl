// heddle render examples/rings.wgsl --size 640x360 --bind time=1.5 --out rings.png
@group(0) @binding(0) var<uniform> time: f32;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  // Derivatives give the size of a pixel, and so the picture's shape and the width of a soft edge.
  let point = (uv - 0.5) * vec2f(dpdy(uv.y) / dpdx(uv.x), 1);
  let radius = length(point) + 0.02 * sin(7 * atan2(point.y, point.x) + time);
  let wave = sin(60 * radius - 4 * time);
  let ring = saturate(wave / max(fwidth(wave), 1e-6) + 0.5);
  return vec4f(ring * (0.55 + 0.45 * cos(9 * radius + vec3f(0, 2, 4))), 1);
}
