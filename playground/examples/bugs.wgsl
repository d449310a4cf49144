// Each group of 8 numbers should come out reversed.
// There are two bugs, which a GPU would not report.
@group(0) @binding(0) var<storage> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> reversed: array<u32>;

var<workgroup> tile: array<u32, 8>;

// An empty function with such a name prints its arguments.
fn heddle_print(group: u32, tile: array<u32, 8>) {}

@compute @workgroup_size(8)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(local_invocation_index) i: u32,
) {
  tile[i] = numbers[id.x];
  // Is a workgroupBarrier() missing here?
  reversed[id.x] = tile[8 - i];

  workgroupBarrier();
  if (i == 0) { heddle_print(id.x / 8, tile); }
}
