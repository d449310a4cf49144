/** Shaders to draw. A fragment stores the values of a scene's `probes` in `results`, where they keep their names. */
export const SIZE = 4;

const VERTEX = `
  struct Uniforms { turn: mat2x2f, place: mat4x3f, tints: array<mat3x3f, 2> }
  @group(0) @binding(0) var<uniform> uniforms: Uniforms;
  @group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
  struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(4) uv: vec2f,
    @location(1) @interpolate(linear) screen: vec3f,
    @location(2) @interpolate(flat) ids: vec2u,
    @location(0) @interpolate(perspective, centroid) centre: f32,
    @location(6) @interpolate(flat) signed: i32,
  }
  @vertex fn vertex(
    @builtin(instance_index) instance: u32, @location(3) corner: vec3f, @builtin(vertex_index) index: u32,
  ) -> Varyings {
    let tint = corner * uniforms.tints[index % 2] + uniforms.place * vec4f(corner, 1);
    let position = vec4f(corner.xy, 0.25 * corner.y + 0.3, 1) * corner.z;
    return Varyings(position, uniforms.turn * corner.xy, tint, vec2u(index + 7, instance), corner.x, -3);
  }`;

function scene({ declarations = '', parameters = '', result = '@location(0) vec4f', probes, ending }) {
  const stores = probes.map((probe, index) => `results[first + ${index}] = vec4f(${probe});`);
  const code = `${VERTEX}
    ${declarations}
    @fragment fn fragment(in: Varyings, ${parameters}) -> ${result} {
      let pixel = vec2i(in.position.xy);
      let first = (pixel.y * ${SIZE} + pixel.x) * ${probes.length};
      let uv = in.uv;
      let way = vec3f(uv - 0.4, 0.3);
      ${stores.join('\n')}
      ${ending ?? 'return vec4f(uv, 0, 1);'}
    }`;
  return { code, probes };
}

const stages = scene({
  declarations: `
    struct Targets {
      @location(1) ids: vec4i, @builtin(frag_depth) depth: f32, @location(0) colour: vec4f,
      @builtin(sample_mask) mask: u32,
    }
    fn cut(pixel: vec2i) { if (pixel.x == 1 && pixel.y == 2) { discard; } }`,
  parameters: '@builtin(front_facing) front: bool',
  result: 'Targets',
  probes: [
    'in.position',
    'uv, in.centre, f32(in.signed)',
    'in.screen, f32(front)',
    'vec2f(in.ids), 0, 0',
    'dpdx(uv), dpdy(uv)',
    'dpdxFine(uv), dpdyCoarse(uv)',
    'fwidth(uv), fwidthFine(uv)',
    'transpose(uniforms.place)[1] * determinant(uniforms.turn)',
    '(uniforms.tints[1] * uniforms.place)[pixel.x], 0',
  ],
  ending: `
    cut(pixel);
    results[first].x = -1;
    return Targets(vec4i(pixel, in.signed, 1), in.position.z / 2, vec4f(dpdy(uv), dpdx(uv)), u32(pixel.x != 3));`,
});

/** Each has the name that the shader gives it, the type there, and what it is made of. */
export const TEXTURES = [
  ['line', 'texture_1d<f32>', { dimension: '1d', size: [8], mipLevelCount: 1 }],
  ['plane', 'texture_2d<f32>', { size: [16, 8] }],
  ['layers', 'texture_2d_array<f32>', { size: [16, 8, 3] }, '2d-array'],
  ['volume', 'texture_3d<f32>', { dimension: '3d', size: [16, 8, 4] }],
  ['cube', 'texture_cube<f32>', { size: [8, 8, 6] }, 'cube'],
  ['cubes', 'texture_cube_array<f32>', { size: [8, 8, 12] }, 'cube-array'],
  ['counts', 'texture_2d<u32>', { size: [16, 8], format: 'rgba8uint' }],
  ['steps', 'texture_2d_array<i32>', { size: [16, 8, 2], format: 'rgba8sint' }, '2d-array'],
  ['depths', 'texture_depth_2d_array', { size: [16, 8, 3], format: 'depth16unorm' }, '2d-array'],
  ['shadow', 'texture_depth_2d', { size: [16, 8], format: 'depth16unorm' }],
  ['shadows', 'texture_depth_2d_array', { size: [16, 8, 3], format: 'depth16unorm' }, '2d-array'],
  ['shadow_cube', 'texture_depth_cube', { size: [8, 8, 6], format: 'depth16unorm' }, 'cube'],
  ['shadow_cubes', 'texture_depth_cube_array', { size: [8, 8, 12], format: 'depth16unorm' }, 'cube-array'],
  [
    'image',
    'texture_storage_2d_array<r32float, read_write>',
    { size: [4, 4, 2], format: 'r32float', mipLevelCount: 1 },
    '2d-array',
  ],
];

export const SAMPLERS = [
  ['blended', 'sampler', { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear', addressModeU: 'repeat' }],
  ['nearest', 'sampler', {}],
  ['less', 'sampler_comparison', { compare: 'less', magFilter: 'linear', minFilter: 'linear' }],
];

const textures = scene({
  declarations: [...TEXTURES, ...SAMPLERS]
    .map(([name, type], binding) => `@group(1) @binding(${binding}) var ${name}: ${type};`)
    .join('\n'),
  probes: [
    'textureSample(line, blended, uv.x)',
    'textureSample(plane, blended, uv, vec2i(1, -2))',
    'textureSample(layers, blended, uv, pixel.x)',
    'textureSample(cubes, blended, way, u32(pixel.y))',
    'textureSampleBias(volume, blended, way, -0.5, vec3i(1, 2, -1))',
    'textureSampleLevel(layers, blended, uv, 2, 1.25, vec2i(-1, 1))',
    'textureSampleLevel(cube, blended, way, 0.5)',
    'textureSampleGrad(layers, blended, uv, 1, vec2f(0.1, 0), vec2f(0, 0.4), vec2i(2, 1))',
    'textureSampleBaseClampToEdge(plane, blended, uv * 4 - 1)',
    'textureGather(2, layers, blended, uv, 1, vec2i(1, 0))',
    'textureGather(3, cube, blended, way)',
    'textureGather(1, counts, nearest, uv)',
    'textureLoad(line, pixel.x, 0)',
    'textureLoad(volume, vec3u(vec2u(pixel), 1), 1u)',
    'textureLoad(steps, pixel, 1u, 1)',
    'textureSample(depths, nearest, uv, 1)',
    'textureSampleLevel(depths, nearest, uv, 2, 1)',
    'textureLoad(depths, pixel, 1, 1)',
    'textureGather(depths, nearest, uv, 0, vec2i(0, 1))',
    'textureSampleCompare(shadow, less, uv, 0.5, vec2i(1, 1))',
    'textureSampleCompare(shadows, less, uv, 2, 0.4)',
    'textureSampleCompare(shadow_cubes, less, way, 1, 0.6)',
    'textureSampleCompareLevel(shadow, less, uv, 0.5)',
    'textureSampleCompareLevel(shadows, less, uv, 1, 0.5, vec2i(1, 0))',
    'textureSampleCompareLevel(shadow_cube, less, way, 0.5)',
    'textureGatherCompare(shadows, less, uv, 1, 0.5, vec2i(-1, 0))',
    'vec4u(textureDimensions(volume, 1), textureDimensions(line))',
    'vec4u(textureDimensions(cubes), textureNumLayers(cubes), textureNumLevels(cubes))',
    'vec4u(textureDimensions(image), textureNumLayers(image), textureNumLayers(depths))',
  ],
  ending: `
    textureStore(image, pixel, 1, vec4f(uv.x));
    return textureLoad(image, pixel, 1);`,
});

export const SCENES = { stages, textures };
