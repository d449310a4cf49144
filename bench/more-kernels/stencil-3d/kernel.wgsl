struct Params {
  size: vec3u,
  rate: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> heat: array<f32>;
@group(0) @binding(2) var<storage, read_write> next: array<f32>;

fn indexOf(p: vec3u) -> u32 {
  return p.x + params.size.x * (p.y + params.size.y * p.z);
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) p: vec3u) {
  if (any(p >= params.size)) {
    return;
  }
  let here = heat[indexOf(p)];
  if (any(p == vec3u(0)) || any(p == params.size - 1)) {
    next[indexOf(p)] = here;
    return;
  }
  let around = heat[indexOf(p - vec3u(1, 0, 0))] + heat[indexOf(p + vec3u(1, 0, 0))]
             + heat[indexOf(p - vec3u(0, 1, 0))] + heat[indexOf(p + vec3u(0, 1, 0))]
             + heat[indexOf(p - vec3u(0, 0, 1))] + heat[indexOf(p + vec3u(0, 0, 1))];
  next[indexOf(p)] = here + params.rate * (around - 6.0 * here);
}
