import { describe, expect, test } from 'vitest';
import { innerOf } from '../../../src/webgpu/objects.ts';
import { bindGroupOf, errorOf, openDevice } from '../support.js';
import { bufferOf, DEPTH, FILL, picture, pipelineDescriptor, renderPipeline } from './support.js';

const shader = ({ vertexInput = '', varying = '', fragmentInput = '', output = '@location(0) vec4f' }) => `
  struct Vertex { @builtin(position) position: vec4f, ${varying} }
  @vertex fn vertex(${vertexInput}) -> Vertex { return Vertex(); }
  @fragment fn fragment(${fragmentInput}) -> ${output} { return ${output.split(' ').at(-1)}(); }`;

const varyings = (count) => Array.from({ length: count }, (_, index) => `@location(${index}) v${index}: f32`).join();
const withBuffer = (arrayStride, ...attributes) => ({
  buffers: [{ arrayStride, attributes: attributes.map(([format, offset]) => ({ format, offset, shaderLocation: 0 })) }],
});
const blending = (color, rest) => ({ blend: { color, alpha: {} }, ...rest });

describe('a render pipeline is refused', () => {
  test.each([
    [/no attribute is given for 'a'/, { code: shader({ vertexInput: '@location(0) a: f32' }) }],
    [
      /'uint32' does not suit/,
      { code: shader({ vertexInput: '@location(0) a: f32' }), vertex: withBuffer(4, ['uint32', 0]) },
    ],
    [/past the arrayStride/, { vertex: withBuffer(8, ['float32x3', 0]) }],
    [/arrayStride, 6, is not a multiple of 4/, { vertex: withBuffer(6) }],
    [/not a multiple of 2/, { vertex: withBuffer(8, ['uint8x2', 1]) }],
    [/maxVertexBufferArrayStride/, { vertex: withBuffer(0, ['float32', 2048]) }],
    [/two attributes/, { vertex: withBuffer(8, ['float32', 0], ['float32', 4]) }],
    [/gives nothing there/, { code: shader({ fragmentInput: varyings(1) }) }],
    [/the vec2<f32> at/, { code: shader({ varying: '@location(0) v: vec2f', fragmentInput: varyings(1) }) }],
    [
      /flat, first/,
      { code: shader({ varying: '@location(0) @interpolate(flat) v: f32', fragmentInput: varyings(1) }) },
    ],
    [/outputs need, 17/, { code: shader({ varying: varyings(16) }), primitive: { topology: 'point-list' } }],
    [
      /inputs need, 17/,
      { code: shader({ varying: varyings(16), fragmentInput: `${varyings(16)}, @builtin(front_facing) f: bool` }) },
    ],
    [/cannot have a stripIndexFormat/, { primitive: { stripIndexFormat: 'uint16' } }],
    [/depth-clip-control/, { primitive: { unclippedDepth: true } }],
    [/does not suit the format 'rgba8uint'/, { target: { format: 'rgba8uint' } }],
    [/does not suit the format 'rgba8unorm'/, { code: shader({ output: '@location(0) vec3f' }) }],
    [/writeMask must be 0/, { code: shader({ output: '@location(1) vec4f' }) }],
    [/can be rendered to/, { target: { format: 'rgb9e5ufloat' } }],
    [/cannot be blended/, { target: blending({}, { format: 'rgba32float' }) }],
    [/must be 'one'/, { target: blending({ operation: 'min' }) }],
    [/dual-source-blending/, { target: blending({ srcFactor: 'src1' }) }],
    [
      /reads the alpha/,
      {
        code: shader({ output: '@location(0) f32' }),
        target: blending({ srcFactor: 'src-alpha' }, { format: 'r8unorm' }),
      },
    ],
    [/all colour targets, 40/, { fragment: { targets: Array(5).fill({ format: 'rgba8unorm', writeMask: 0 }) } }],
    [/no colour target/, { fragment: { targets: [null] } }],
    [/frag_depth/, { code: shader({ output: '@builtin(frag_depth) f32' }), target: { writeMask: 0 } }],
    [/needs depthWriteEnabled/, { depthStencil: { format: 'depth24plus' } }],
    [/need a depthCompare/, { depthStencil: { format: 'depth24plus', depthWriteEnabled: true } }],
    [/no depth to test/, { depthStencil: { ...DEPTH, format: 'stencil8' } }],
    [/no stencil to test/, { depthStencil: { ...DEPTH, stencilBack: { passOp: 'zero' } } }],
    [/depth bias/, { depthStencil: { ...DEPTH, depthBias: 1 }, primitive: { topology: 'line-list' } }],
    [/1 or 4, not 2/, { multisample: { count: 2 } }],
    [/several samples/, { multisample: { alphaToCoverageEnabled: true } }],
    [/no override has the key 'blue'/, { fragment: { constants: { blue: 1 } } }],
    [/no entry point 'fragment'; for the vertex stage/, { vertex: { entryPoint: 'fragment' } }],
  ])('with %s', async (message, options) => {
    const device = await openDevice();
    expect(await errorOf(device, () => renderPipeline(device, options))).toMatch(message);
  });

  test('by a rejection, if it is made asynchronously', async () => {
    const device = await openDevice();
    const made = device.createRenderPipelineAsync(pipelineDescriptor(device, { multisample: { count: 2 } }));
    await expect(made).rejects.toMatchObject({ name: 'GPUPipelineError', reason: 'validation' });
  });

  test.each([
    { target: { format: 'bc1-rgba-unorm' } },
    { target: { blend: { color: {} } } },
    { vertex: withBuffer(4, ['uint8x3', 0]) },
    { primitive: { topology: 'triangle-fan' } },
    { depthStencil: { ...DEPTH, depthBias: 2 ** 31 } },
    { fragment: { targets: undefined } },
  ])('by a TypeError for %j', async (options) => {
    const device = await openDevice();
    expect(() => renderPipeline(device, options)).toThrow(TypeError);
  });
});

describe('a render pipeline', () => {
  const fill = (device, pipeline) =>
    picture(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.draw(3);
    });

  test('shares its code with an equal one, and with no other', async () => {
    const [first, second] = [await openDevice(), await openDevice()];
    const codeOf = (device, options) => innerOf(renderPipeline(device, options)).raster;
    expect(codeOf(second, { primitive: { cullMode: 'none' } })).toBe(codeOf(first));
    for (const options of [{ fragment: { constants: { red: 0 } } }, { target: { writeMask: 1 } }, { code: `${FILL} ` }])
      expect(codeOf(first, options)).not.toBe(codeOf(first));
  });

  test('takes its stages from two modules, each with its own overrides', async () => {
    const device = await openDevice();
    const code = 'override red = 0.0; @fragment fn main() -> @location(0) vec4f { return vec4f(red, 1, 0, 1); }';
    const fragment = { module: device.createShaderModule({ code }) };
    const pipeline = await device.createRenderPipelineAsync(
      pipelineDescriptor(device, { vertex: { constants: { red: 1 } }, fragment }),
    );
    expect(await fill(device, pipeline)).toEqual(Array(4).fill('GGGG'));
  });

  test('keeps no part of its descriptor', async () => {
    const device = await openDevice();
    const descriptor = pipelineDescriptor(device, { fragment: { constants: { green: 1 } } });
    const pipeline = device.createRenderPipeline(descriptor);
    descriptor.fragment.targets[0].writeMask = descriptor.fragment.constants.green = 0;
    expect(await fill(device, pipeline)).toEqual(Array(4).fill('YYYY'));
  });

  test("has one automatic layout for both stages' bindings", async () => {
    const device = await openDevice();
    const pipeline = renderPipeline(device, {
      code: `
        @group(0) @binding(0) var<uniform> both: vec4f;
        @group(0) @binding(1) var<storage> corners: array<vec2f>;
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f { return vec4f(corners[index], 0, both.a); }
        @fragment fn fragment() -> @location(0) vec4f { return both; }`,
    });
    const group = bindGroupOf(device, pipeline.getBindGroupLayout(0), [
      bufferOf(device, Float32Array.of(0, 0, 1, 1), GPUBufferUsage.UNIFORM),
      bufferOf(device, Float32Array.of(0, -9, 0, 9, 9, 0), GPUBufferUsage.STORAGE),
    ]);
    const rows = await picture(device, (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.draw(3);
    });
    expect(rows).toEqual(Array(4).fill('..BB'));
  });
});
