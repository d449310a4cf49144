#define WORKGROUP_SIZE 256
#define BLOCK (2 * WORKGROUP_SIZE)

void compare_and_swap(__local uint *block, uint low, uint high, bool ascending) {
  uint a = block[low], b = block[high];
  if ((a > b) == ascending) {
    block[low] = b;
    block[high] = a;
  }
}

__kernel void bitonic(__global uint *keys) {
  __local uint block[BLOCK];
  uint lid = get_local_id(0), start = get_group_id(0) * BLOCK;

  block[lid] = keys[start + lid];
  block[lid + WORKGROUP_SIZE] = keys[start + lid + WORKGROUP_SIZE];
  for (uint size = 2; size <= BLOCK; size <<= 1) {
    for (uint stride = size >> 1; stride > 0; stride >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint low = 2 * lid - (lid & (stride - 1));
      compare_and_swap(block, low, low + stride, (low & size) == 0);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[start + lid] = block[lid];
  keys[start + lid + WORKGROUP_SIZE] = block[lid + WORKGROUP_SIZE];
}
