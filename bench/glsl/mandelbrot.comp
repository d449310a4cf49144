#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform View {
  uvec2 size;
  vec2 corner;
  float pixelSize;
  uint maxIterations;
} view;
layout(std430, binding = 1) buffer Iterations { uint iterations[]; };

vec2 complexSquare(vec2 z) {
  return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

void main() {
  uvec3 gid = gl_GlobalInvocationID;
  if (any(greaterThanEqual(gid.xy, view.size))) {
    return;
  }
  vec2 c = view.corner + vec2(gid.xy) * view.pixelSize;
  vec2 z = vec2(0.0);
  uint i = 0;
  for (; i < view.maxIterations; i++) {
    if (dot(z, z) > 4.0) {
      break;
    }
    z = complexSquare(z) + c;
  }
  iterations[gid.y * view.size.x + gid.x] = i;
}
