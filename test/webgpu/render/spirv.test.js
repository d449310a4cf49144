import { describe, expect, test } from 'vitest';
import { compile } from '../../../src/api/index.ts';
import { hasSpirvTools, spirvOf } from '../../support/spirv.js';
import { bindGroupOf, errorOf, openDevice } from '../support.js';
import { textureOf } from '../texture-support.js';
import { bufferOf, picture, renderPipeline } from './support.js';

const SQUARE = 'vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 1)';
const STRIP = { topology: 'triangle-strip' };

/** By rows. It takes the unit square to -1 ≤ x ≤ 0.5 and 0 ≤ y ≤ 1, which its transpose does not. */
const TRANSFORM = [
  [0, 1.5, 0, -1],
  [1, 0, 0, 0],
  [0, 0, 1, 0.5],
  [0, 0, 0, 1],
];
const TRANSPOSE = TRANSFORM.map((_, column) => TRANSFORM.map((row) => row[column]));

function stageOf(device, stage, text, rest) {
  return { module: device.createShaderModule({ code: spirvOf(`#version 450\n${text}`, 'vulkan1.1', stage) }), ...rest };
}

function drawSquare(device, pipeline, prepare = () => {}) {
  return picture(device, (pass) => {
    pass.setPipeline(pipeline);
    prepare(pass);
    pass.draw(4);
  });
}

describe.skipIf(!hasSpirvTools)('SPIR-V stages (needs glslangValidator)', () => {
  test.each([
    ['row_major', TRANSFORM],
    ['column_major', TRANSPOSE],
  ])('draw through a %s transform', async (order, matrix) => {
    const device = await openDevice();
    const vertex = stageOf(
      device,
      'vert',
      `
      layout(binding = 0, ${order}) uniform Camera { mat4 transform; };
      layout(location = 0) out vec2 corner;
      void main() { corner = ${SQUARE}.xy; gl_Position = transform * ${SQUARE}; }`,
    );
    const fragment = stageOf(
      device,
      'frag',
      `
      layout(location = 0) in vec2 corner;
      layout(location = 0) out vec4 color;
      void main() { color = corner.x > 0.5 ? vec4(1, 0, 0, 1) : vec4(corner.y > 0.6, 1, 0, 1); }`,
    );
    const pipeline = renderPipeline(device, { vertex, fragment, primitive: STRIP });
    const camera = bufferOf(device, Float32Array.from(matrix.flat()), GPUBufferUsage.UNIFORM);
    const group = bindGroupOf(device, pipeline.getBindGroupLayout(0), [camera]);
    expect(await drawSquare(device, pipeline, (pass) => pass.setBindGroup(0, group))).toEqual([
      'RRR.',
      'GGY.',
      '....',
      '....',
    ]);
  });

  const MATRIX_INPUT = `
    layout(location = 1) in mat4 transform;
    layout(location = 0) out int shade;
    void main() { shade = 1; gl_Position = transform * ${SQUARE}; }`;
  const WGSL_FRAGMENT = `
    @fragment fn main(@location(0) @interpolate(flat) shade: i32) -> @location(0) vec4f { return vec4f(0, 0, f32(shade), 1); }`;

  function matrixPipeline(device, columns) {
    const attributes = columns.map((column) => ({
      format: 'float32x4',
      offset: 16 * column,
      shaderLocation: 1 + column,
    }));
    const buffers = [{ arrayStride: 64, stepMode: 'instance', attributes }];
    const vertex = stageOf(device, 'vert', MATRIX_INPUT, { buffers });
    return renderPipeline(device, { code: WGSL_FRAGMENT, vertex, primitive: STRIP });
  }

  test('take a matrix from four attributes, and feed a WGSL stage that alone says how to interpolate', async () => {
    const device = await openDevice();
    const columns = bufferOf(device, Float32Array.from(TRANSPOSE.flat()), GPUBufferUsage.VERTEX);
    const rows = await drawSquare(device, matrixPipeline(device, [0, 1, 2, 3]), (pass) =>
      pass.setVertexBuffer(0, columns),
    );
    expect(rows).toEqual(['BBB.', 'BBB.', '....', '....']);
  });

  test('need an attribute for each column', async () => {
    const device = await openDevice();
    expect(await errorOf(device, () => matrixPipeline(device, [0, 1, 2]))).toMatch(/'transform'.*@location\(4\)/);
  });
});

describe.skipIf(!hasSpirvTools)('a SPIR-V shadow map (needs glslangValidator)', () => {
  const HANDLES = `
    layout(binding = 0) uniform texture2D depths;
    layout(binding = 1) uniform sampler lookup;
    layout(location = 0) out vec4 color;`;
  /** Row y is compared at 0.125 + y / 4, in a function that takes the handles. */
  const SHADOW = `${HANDLES}
    float lit(texture2D map, sampler by, vec2 at) { return texture(sampler2DShadow(map, by), vec3(at, at.y)); }
    void main() { color = vec4(lit(depths, lookup, gl_FragCoord.xy / 4), 0, 0, 1); }`;
  const PLAIN = `${HANDLES}
    void main() { color = vec4(texture(sampler2D(depths, lookup), gl_FragCoord.xy / 4).r > 0.6, 0, 0, 1); }`;

  function layoutOf(device, sampleType, type) {
    const entries = [{ texture: { sampleType } }, { sampler: { type } }].map((entry, binding) => ({
      binding,
      visibility: GPUShaderStage.FRAGMENT,
      ...entry,
    }));
    return device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
  }

  /** The columns have the depths 0.25, 0.5, 0.75 and 1. */
  function drawWith(device, text, layout, samplerDescriptor) {
    const texture = textureOf(device, { size: [4, 1], format: 'depth16unorm' });
    device.queue.writeTexture({ texture }, Uint16Array.of(0x4000, 0x8000, 0xc000, 0xffff), {}, [4, 1]);
    const pipeline = renderPipeline(device, { layout, fragment: stageOf(device, 'frag', text) });
    const sampler = device.createSampler(samplerDescriptor);
    const group = bindGroupOf(device, pipeline.getBindGroupLayout(0), [texture, sampler]);
    return picture(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.draw(3);
    });
  }

  test.each(['auto', 'explicit'])('is compared through an %s layout', async (kind) => {
    const device = await openDevice();
    const layout = kind === 'auto' ? kind : layoutOf(device, 'depth', 'comparison');
    expect(await drawWith(device, SHADOW, layout, { compare: 'less' })).toEqual(['RRRR', '.RRR', '..RR', '...R']);
  });

  test('is read as an ordinary texture through a depth entry', async () => {
    const device = await openDevice();
    const rows = await drawWith(device, PLAIN, layoutOf(device, 'depth', 'non-filtering'));
    expect(rows).toEqual(Array(4).fill('..RR'));
  });

  test.each([
    ['non-filtering', SHADOW, /'lookup'.*does not suit a sampler_comparison/],
    ['comparison', PLAIN, /'lookup'.*does not suit a sampler$/],
  ])('refuses a %s sampler where it is used otherwise', async (type, text, message) => {
    const device = await openDevice();
    const options = { layout: layoutOf(device, 'depth', type), fragment: stageOf(device, 'frag', text) };
    expect(await errorOf(device, () => renderPipeline(device, options))).toMatch(message);
  });

  test('shows in reflection', async () => {
    const { bindings } = (await compile(spirvOf(`#version 450\n${SHADOW}`, 'vulkan1.1', 'frag'))).reflection;
    expect(bindings.map(({ type }) => type)).toEqual(['texture_depth_2d', 'sampler_comparison']);
  });
});
