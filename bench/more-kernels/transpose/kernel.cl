typedef struct {
  uint rows;
  uint columns;
} Params;

#define TILE 32
#define ROWS_AT_ONCE 8

__kernel void transpose(__constant Params *params, __global const float *source, __global float *transposed) {
  __local float tile[TILE][TILE + 1];
  uint2 wid = (uint2)(get_group_id(0), get_group_id(1)), lid = (uint2)(get_local_id(0), get_local_id(1));

  uint2 read = wid * TILE + lid;
  for (uint j = 0; j < TILE; j += ROWS_AT_ONCE) {
    if (read.x < params->columns && read.y + j < params->rows) {
      tile[lid.y + j][lid.x] = source[(read.y + j) * params->columns + read.x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint2 write = wid.yx * TILE + lid;
  for (uint j = 0; j < TILE; j += ROWS_AT_ONCE) {
    if (write.x < params->rows && write.y + j < params->columns) {
      transposed[(write.y + j) * params->rows + write.x] = tile[lid.x][lid.y + j];
    }
  }
}
