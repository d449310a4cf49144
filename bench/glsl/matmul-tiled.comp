#version 450
const uint TILE = 16;
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) uniform Dims {
  uint m;
  uint n;
  uint k;
} dims;
layout(std430, binding = 1) readonly buffer A { float a[]; };
layout(std430, binding = 2) readonly buffer B { float b[]; };
layout(std430, binding = 3) buffer C { float c[]; };

shared float tileA[TILE][TILE];
shared float tileB[TILE][TILE];

float loadA(uint row, uint col) {
  if (row < dims.m && col < dims.k) {
    return a[row * dims.k + col];
  }
  return 0.0;
}

float loadB(uint row, uint col) {
  if (row < dims.k && col < dims.n) {
    return b[row * dims.n + col];
  }
  return 0.0;
}

void main() {
  uvec3 lid = gl_LocalInvocationID;
  uint row = gl_GlobalInvocationID.y;
  uint col = gl_GlobalInvocationID.x;
  uint tiles = (dims.k + TILE - 1) / TILE;

  float sum = 0.0;
  for (uint t = 0; t < tiles; t++) {
    tileA[lid.y][lid.x] = loadA(row, t * TILE + lid.x);
    tileB[lid.y][lid.x] = loadB(t * TILE + lid.y, col);
    barrier();
    for (uint i = 0; i < TILE; i++) {
      sum += tileA[lid.y][i] * tileB[i][lid.x];
    }
    barrier();
  }

  if (row < dims.m && col < dims.n) {
    c[row * dims.n + col] = sum;
  }
}
