// A compute kernel, run on your CPU in SIMD. Change anything.
struct View { centre: vec2f, zoom: f32, steps: u32, size: vec2u }

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> pixels: array<u32>;

// How long the point takes to escape, or 0 if it stays.
fn escape(c: vec2f) -> f32 {
  var z = vec2f();
  for (var i = 0u; i < view.steps; i++) {
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    if (dot(z, z) > 256) {
      return f32(i) + 4 - log2(log2(dot(z, z)));
    }
  }
  return 0;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= view.size)) { return; }
  let size = vec2f(view.size);
  let offset = (vec2f(id.xy) - size / 2) / size.y;
  let time = escape(view.centre + offset / view.zoom);

  let hue = 0.5 + 0.5 * cos(0.5 * sqrt(time) + vec3f(0.6, 1.2, 1.8));
  let color = vec4f(select(hue, vec3f(), time == 0), 1);
  pixels[id.y * view.size.x + id.x] = pack4x8unorm(color);
}
