struct Params {
  count: u32,
  dt: f32,
  drag: f32,
  bounce: f32,
}

struct Particle {
  position: vec3f,
  life: f32,
  velocity: vec3f,
  seed: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

fn random(seed: ptr<function, u32>) -> f32 {
  *seed = *seed * 1664525u + 1013904223u;
  return f32(*seed >> 8u) / 16777216.0;
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) gid: vec3u) {
  if (gid.x >= params.count) {
    return;
  }
  var p = particles[gid.x];
  p.life -= params.dt;
  if (p.life <= 0.0) {
    p.position = vec3f(0.0);
    p.velocity = vec3f(random(&p.seed) - 0.5, 4.0 + random(&p.seed), random(&p.seed) - 0.5);
    p.life = 1.0 + random(&p.seed);
  } else {
    if (p.position.y < 0.0 && p.velocity.y < 0.0) {
      p.velocity.y *= -params.bounce;
    }
    let acceleration = vec3f(0.0, -9.8, 0.0) - params.drag * length(p.velocity) * p.velocity;
    p.velocity += acceleration * params.dt;
    p.position += p.velocity * params.dt;
  }
  particles[gid.x] = p;
}
