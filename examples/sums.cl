// The sum of each work-group's values, times a factor. The local size must be a power of two.

__kernel void sums(__global const float *values, float factor, __local float *partial, __global float *totals) {
  size_t lane = get_local_id(0);
  partial[lane] = values[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < stride) partial[lane] += partial[lane + stride];
  }
  if (lane == 0) totals[get_group_id(0)] = factor * partial[0];
}
