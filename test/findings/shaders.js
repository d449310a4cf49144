/** With an `out` of 3, the fourth invocation writes past the end in line 4. */
export const OVERRUN = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  out[id.x] = id.x + 1;
}`;

/** It lacks a barrier between lines 5 and 6. */
export const REVERSE = `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
var<workgroup> tile: array<u32, 4>;
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
  tile[i] = i;
  out[i] = tile[3 - i];
}`;

/** It reads `table` in line 3. */
export const LOOK_UP = `@group(0) @binding(0) var<storage> table: array<f32>;
fn lookUp(at: u32) -> f32 {
  return table[at];
}`;

/** It makes a NaN of a negative number in line 4. */
export const ROOT = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@compute @workgroup_size(1)
fn main() {
  let root = sqrt(out[0]);
  out[0] = select(0.0, 1.0, root + 1 > 0);
}`;

/** Each column of pixels reads an entry of `shades`, in line 3. */
export const COLUMNS = `@group(0) @binding(0) var<storage> shades: array<f32>;
@fragment fn fragment(@builtin(position) p: vec4f) -> @location(0) vec4f {
  return vec4f(shades[u32(p.x)], 0, 0, 1);
}`;
