const WORKGROUP_SIZE = 256u;
const BLOCK = 2u * WORKGROUP_SIZE;

@group(0) @binding(0) var<storage, read_write> keys: array<u32>;

var<workgroup> block: array<u32, BLOCK>;

fn compareAndSwap(low: u32, high: u32, ascending: bool) {
  let a = block[low];
  let b = block[high];
  if ((a > b) == ascending) {
    block[low] = b;
    block[high] = a;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) wid: vec3u, @builtin(local_invocation_index) lid: u32) {
  let start = wid.x * BLOCK;
  block[lid] = keys[start + lid];
  block[lid + WORKGROUP_SIZE] = keys[start + lid + WORKGROUP_SIZE];
  for (var size = 2u; size <= BLOCK; size <<= 1u) {
    for (var stride = size >> 1u; stride > 0u; stride >>= 1u) {
      workgroupBarrier();
      let low = 2u * lid - (lid & (stride - 1u));
      compareAndSwap(low, low + stride, (low & size) == 0u);
    }
  }
  workgroupBarrier();
  keys[start + lid] = block[lid];
  keys[start + lid + WORKGROUP_SIZE] = block[lid + WORKGROUP_SIZE];
}
