struct Params {
  size: vec2i,
  strength: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> inked: array<u32>;

fn colorAt(position: vec2i) -> vec4f {
  let p = clamp(position, vec2i(0), params.size - 1);
  return unpack4x8unorm(source[p.y * params.size.x + p.x]);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) gid: vec3u) {
  let p = vec2i(gid.xy);
  if (any(p >= params.size)) {
    return;
  }
  var luma: array<f32, 9>;
  for (var i = 0; i < 9; i++) {
    luma[i] = dot(colorAt(p + vec2i(i % 3 - 1, i / 3 - 1)).rgb, vec3f(0.2126, 0.7152, 0.0722));
  }
  let gradient = vec2f(
    luma[2] + 2.0 * luma[5] + luma[8] - luma[0] - 2.0 * luma[3] - luma[6],
    luma[6] + 2.0 * luma[7] + luma[8] - luma[0] - 2.0 * luma[1] - luma[2],
  );
  let edge = saturate(length(gradient) * params.strength);
  let color = colorAt(p);
  inked[p.y * params.size.x + p.x] = pack4x8unorm(vec4f(mix(color.rgb, vec3f(0.1), edge), color.a));
}
