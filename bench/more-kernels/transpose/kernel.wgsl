struct Params {
  rows: u32,
  columns: u32,
}

const TILE = 32u;
const ROWS_AT_ONCE = 8u;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> source: array<f32>;
@group(0) @binding(2) var<storage, read_write> transposed: array<f32>;

// The extra column keeps a GPU's memory banks apart.
var<workgroup> tile: array<array<f32, TILE + 1>, TILE>;

@compute @workgroup_size(TILE, ROWS_AT_ONCE)
fn main(@builtin(workgroup_id) wid: vec3u, @builtin(local_invocation_id) lid: vec3u) {
  let read = wid.xy * TILE + lid.xy;
  for (var j = 0u; j < TILE; j += ROWS_AT_ONCE) {
    if (read.x < params.columns && read.y + j < params.rows) {
      tile[lid.y + j][lid.x] = source[(read.y + j) * params.columns + read.x];
    }
  }
  workgroupBarrier();
  let write = wid.yx * TILE + lid.xy;
  for (var j = 0u; j < TILE; j += ROWS_AT_ONCE) {
    if (write.x < params.rows && write.y + j < params.columns) {
      transposed[(write.y + j) * params.rows + write.x] = tile[lid.x][lid.y + j];
    }
  }
}
