typedef struct {
  int2 size;
  float strength;
} Params;

float4 color_at(__global const uint *source, int2 size, int2 position) {
  int2 p = clamp(position, (int2)(0), size - 1);
  return convert_float4(as_uchar4(source[p.y * size.x + p.x])) / 255.0f;
}

__kernel void sobel(__constant Params *params, __global const uint *source, __global uint *inked) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  if (any(p >= params->size)) return;
  float luma[9];
  for (int i = 0; i < 9; i++) {
    float4 near = color_at(source, params->size, p + (int2)(i % 3 - 1, i / 3 - 1));
    luma[i] = dot(near.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
  }
  float2 gradient = (float2)(luma[2] + 2.0f * luma[5] + luma[8] - luma[0] - 2.0f * luma[3] - luma[6],
                             luma[6] + 2.0f * luma[7] + luma[8] - luma[0] - 2.0f * luma[1] - luma[2]);
  float edge = clamp(length(gradient) * params->strength, 0.0f, 1.0f);
  float4 color = color_at(source, params->size, p);
  float4 result = (float4)(mix(color.xyz, (float3)(0.1f), edge), color.w);
  inked[p.y * params->size.x + p.x] = as_uint(convert_uchar4(clamp(result, 0.0f, 1.0f) * 255.0f + 0.5f));
}
