#version 450
layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform Params {
  ivec2 size;
  int radius;
} params;
layout(std430, binding = 1) readonly buffer Weights { float weights[]; };
layout(std430, binding = 2) readonly buffer Source { float source[]; };
layout(std430, binding = 3) buffer Blurred { float blurred[]; };

float pixelAt(ivec2 position) {
  ivec2 p = clamp(position, ivec2(0), params.size - 1);
  return source[p.y * params.size.x + p.x];
}

void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  if (p.x >= params.size.x || p.y >= params.size.y) {
    return;
  }
  int r = params.radius;
  float sum = 0.0;
  for (int dy = -r; dy <= r; dy++) {
    for (int dx = -r; dx <= r; dx++) {
      sum += weights[(dy + r) * (2 * r + 1) + dx + r] * pixelAt(p + ivec2(dx, dy));
    }
  }
  blurred[p.y * params.size.x + p.x] = sum;
}
