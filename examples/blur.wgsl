// A box blur of a picture whose pixels are packed RGBA bytes.

struct Params {
  size: vec2i,
  radius: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> blurred: array<u32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let center = vec2i(id.xy);
  if (any(center >= params.size)) {
    return;
  }
  var sum = vec4f(0.0);
  for (var dy = -params.radius; dy <= params.radius; dy++) {
    for (var dx = -params.radius; dx <= params.radius; dx++) {
      let p = clamp(center + vec2i(dx, dy), vec2i(0), params.size - 1);
      sum += unpack4x8unorm(source[p.y * params.size.x + p.x]);
    }
  }
  let side = f32(2 * params.radius + 1);
  blurred[center.y * params.size.x + center.x] = pack4x8unorm(sum / (side * side));
}
