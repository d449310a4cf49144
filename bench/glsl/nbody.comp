#version 450
layout(local_size_x = 64) in;

layout(binding = 0) uniform Params {
  uint count;
  float dt;
  float softening;
} params;
layout(std430, binding = 1) readonly buffer Bodies { vec4 bodies[]; }; // xyz position, w mass
layout(std430, binding = 2) buffer Velocities { vec4 velocities[]; };
layout(std430, binding = 3) buffer Moved { vec4 moved[]; };

vec3 attraction(vec3 position, vec4 other) {
  vec3 r = other.xyz - position;
  float invDistance = inversesqrt(dot(r, r) + params.softening);
  return r * (other.w * invDistance * invDistance * invDistance);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= params.count) {
    return;
  }
  vec4 body = bodies[i];
  vec3 acceleration = vec3(0.0);
  for (uint j = 0; j < params.count; j++) {
    acceleration += attraction(body.xyz, bodies[j]);
  }
  vec3 velocity = velocities[i].xyz + acceleration * params.dt;
  velocities[i] = vec4(velocity, 0.0);
  moved[i] = vec4(body.xyz + velocity * params.dt, body.w);
}
