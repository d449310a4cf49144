import { describe, expect, test } from 'vitest';
import { hasSpirvTools, spirvOf } from '../../support/spirv.js';
import { bindGroupOf, errorOf, openDevice } from '../support.js';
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
