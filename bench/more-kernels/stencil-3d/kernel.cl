// A uint3 would take all 16 bytes.
typedef struct {
  uint size[3];
  float rate;
} Params;

uint index_of(uint3 size, uint3 p) {
  return p.x + size.x * (p.y + size.y * p.z);
}

__kernel void stencil(__constant Params *params, __global const float *heat, __global float *next) {
  uint3 size = vload3(0, params->size), p = (uint3)(get_global_id(0), get_global_id(1), get_global_id(2));
  if (any(p >= size)) return;
  float here = heat[index_of(size, p)];
  if (any(p == (uint3)(0)) || any(p == size - 1)) {
    next[index_of(size, p)] = here;
    return;
  }
  float around = heat[index_of(size, p - (uint3)(1, 0, 0))] + heat[index_of(size, p + (uint3)(1, 0, 0))]
               + heat[index_of(size, p - (uint3)(0, 1, 0))] + heat[index_of(size, p + (uint3)(0, 1, 0))]
               + heat[index_of(size, p - (uint3)(0, 0, 1))] + heat[index_of(size, p + (uint3)(0, 0, 1))];
  next[index_of(size, p)] = here + params->rate * (around - 6.0f * here);
}
