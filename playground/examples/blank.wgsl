// Paste a kernel, a fragment shader, a function or a graph's JSON.
// Its inputs appear under the result, with values to start from.
@group(0) @binding(0) var<storage, read_write> data: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  data[id.x] = sqrt(data[id.x]);
}
