typedef struct {
  int4 in_shape;
  int4 out_shape;
  int2 filter_size;
  int2 padding;
  int size;
} Params;

int4 coordinates_of(int index, int4 shape) {
  int pixel = index / shape.w;
  int row = pixel / shape.z;
  return (int4)(row / shape.y, row % shape.y, pixel % shape.z, index % shape.w);
}

int index_of(int4 at, int4 shape) {
  return at.x * (shape.y * shape.z * shape.w) + at.y * (shape.z * shape.w) + at.z * shape.w + at.w;
}

float read_input(__global const float *images, int4 at, int4 shape) {
  if (all(at >= (int4)(0)) && all(at < shape)) return images[index_of(at, shape)];
  return 0.0f;
}

__kernel void conv_layer(__constant Params *params, __global const float *images, __global const float *filters,
                         __global const float *biases, __global float *features) {
  int index = get_global_id(0);
  if (index < params->size) {
    int4 out = coordinates_of(index, params->out_shape);
    int4 filter_shape = (int4)(params->filter_size, params->in_shape.w, params->out_shape.w);
    int2 corner = out.yz - params->padding;
    float sum = biases[out.w];
    for (int row = 0; row < params->filter_size.x; row++) {
      for (int column = 0; column < params->filter_size.y; column++) {
        for (int channel = 0; channel < params->in_shape.w; channel++) {
          float weight = filters[index_of((int4)(row, column, channel, out.w), filter_shape)];
          sum += read_input(images, (int4)(out.x, corner.x + row, corner.y + column, channel), params->in_shape) * weight;
        }
      }
    }
    features[index] = fmax(sum, 0.0f);
  }
}
