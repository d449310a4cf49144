#version 450
layout(local_size_x = 64) in;

#ifdef ROW_MAJOR
layout(row_major) buffer;
#endif

struct Vertex {
  vec3 position;
  vec3 normal;
  uvec4 joints;
  vec4 weights;
};

struct Skinned {
  vec3 position;
  vec3 normal;
};

layout(binding = 0) uniform Params { uint count; } params;
layout(std430, binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(std430, binding = 2) readonly buffer Vertices { Vertex vertices[]; };
layout(std430, binding = 3) buffer Results { Skinned skinned[]; };

mat4 skinMatrix(uvec4 joints, vec4 weights) {
  return bones[joints.x] * weights.x + bones[joints.y] * weights.y
    + bones[joints.z] * weights.z + bones[joints.w] * weights.w;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= params.count) {
    return;
  }
  Vertex v = vertices[i];
  mat4 skin = skinMatrix(v.joints, v.weights);
  vec4 position = skin * vec4(v.position, 1.0);
  vec4 normal = skin * vec4(v.normal, 0.0);
  skinned[i] = Skinned(position.xyz, normalize(normal.xyz));
}
