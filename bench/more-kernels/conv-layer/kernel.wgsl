// Shapes are (batch, height, width, channels), and the filters' is (height, width, in, out).
struct Params {
  inShape: vec4i,
  outShape: vec4i,
  filterSize: vec2i,
  padding: vec2i,
  size: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> images: array<f32>;
@group(0) @binding(2) var<storage, read> filters: array<f32>;
@group(0) @binding(3) var<storage, read> biases: array<f32>;
@group(0) @binding(4) var<storage, read_write> features: array<f32>;

fn coordinatesOf(index: i32, shape: vec4i) -> vec4i {
  let pixel = index / shape.w;
  let row = pixel / shape.z;
  return vec4i(row / shape.y, row % shape.y, pixel % shape.z, index % shape.w);
}

fn indexOf(at: vec4i, shape: vec4i) -> i32 {
  return dot(at, vec4i(shape.y * shape.z * shape.w, shape.z * shape.w, shape.w, 1));
}

fn readImage(at: vec4i) -> f32 {
  if (all(at >= vec4i(0)) && all(at < params.inShape)) {
    return images[indexOf(at, params.inShape)];
  }
  return 0.0;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) gid: vec3u) {
  let index = i32(gid.x);
  if (index < params.size) {
    let out = coordinatesOf(index, params.outShape);
    let filterShape = vec4i(params.filterSize, params.inShape.w, params.outShape.w);
    let corner = out.yz - params.padding;
    var sum = biases[out.w];
    for (var row = 0; row < params.filterSize.x; row = row + 1) {
      for (var column = 0; column < params.filterSize.y; column = column + 1) {
        for (var channel = 0; channel < params.inShape.w; channel = channel + 1) {
          let weight = filters[indexOf(vec4i(row, column, channel, out.w), filterShape)];
          sum = sum + readImage(vec4i(out.x, corner.x + row, corner.y + column, channel)) * weight;
        }
      }
    }
    features[index] = max(sum, 0.0);
  }
}
