typedef struct {
  uint count;
  float dt;
  float drag;
  float bounce;
} Params;

// A float3 would take all 16 bytes.
typedef struct {
  float position[3];
  float life;
  float velocity[3];
  uint seed;
} Particle;

float random(uint *seed) {
  *seed = *seed * 1664525u + 1013904223u;
  return (float)(*seed >> 8) / 16777216.0f;
}

__kernel void update(__constant Params *params, __global Particle *particles) {
  uint gid = get_global_id(0);
  if (gid >= params->count) return;
  Particle p = particles[gid];
  float3 position = vload3(0, p.position), velocity = vload3(0, p.velocity);
  p.life -= params->dt;
  if (p.life <= 0.0f) {
    position = (float3)(0.0f);
    velocity.x = random(&p.seed) - 0.5f;
    velocity.y = 4.0f + random(&p.seed);
    velocity.z = random(&p.seed) - 0.5f;
    p.life = 1.0f + random(&p.seed);
  } else {
    if (position.y < 0.0f && velocity.y < 0.0f) velocity.y *= -params->bounce;
    float3 acceleration = (float3)(0.0f, -9.8f, 0.0f) - params->drag * length(velocity) * velocity;
    velocity += acceleration * params->dt;
    position += velocity * params->dt;
  }
  vstore3(position, 0, p.position);
  vstore3(velocity, 0, p.velocity);
  particles[gid] = p;
}
