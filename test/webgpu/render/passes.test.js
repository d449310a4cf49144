import { describe, expect, test } from 'vitest';
import { bindGroupOf, encode, errorOf, openDevice, readWords, storageBuffer } from '../support.js';
import {
  bufferOf,
  bundleOf,
  cleared,
  DEPTH,
  encodeRenderPass,
  picture,
  readPicture,
  renderPipeline,
  targetTexture,
} from './support.js';

const POSITIONS = {
  code: `
    @vertex fn vertex(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }`,
  vertex: { buffers: [{ arrayStride: 16, attributes: [{ format: 'float32x2', offset: 0, shaderLocation: 0 }] }] },
};

const CLEAR_DEPTH = { depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 };

const sized = (device, size, usage) => device.createBuffer({ size, usage: GPUBufferUsage[usage] });
const depthTexture = (device, format = 'depth24plus') => targetTexture(device, { format });

function fill(encoder, pipeline) {
  encoder.setPipeline(pipeline);
  encoder.draw(3);
}

function passError(device, steps, descriptor) {
  const colorAttachments = [cleared(targetTexture(device))];
  return errorOf(device, () => encodeRenderPass(device, { colorAttachments, ...descriptor }, steps));
}

describe('attachments', () => {
  const colors = (...colorAttachments) => ({ colorAttachments });
  const depth = (depthStencilAttachment) => ({ depthStencilAttachment });

  test.each([
    [/no colour target/, () => colors(null)],
    [/RENDER_ATTACHMENT/, (make) => colors(cleared(make({ usage: GPUTextureUsage.COPY_DST })))],
    [/one mip level/, (make) => colors(cleared(make({ mipLevelCount: 2 })))],
    [/is 4×4, but .* is 4×2/, (make) => colors(cleared(make()), cleared(make({ size: [4, 2] })))],
    [/differ in sampleCount/, (make) => colors(cleared(make()), cleared(make({ sampleCount: 4 })))],
    [/the same part/, (make) => colors(...Array(2).fill(cleared(make())))],
    [/depthSlice must be given just if/, (make) => colors(cleared(make(), { depthSlice: 0 }))],
    [/none at 2/, (make) => colors(cleared(make({ dimension: '3d', size: [4, 4, 2] }), { depthSlice: 2 }))],
    [/only one sample/, (make) => colors(cleared(make(), { resolveTarget: make() }))],
    [
      /resolved to r8unorm/,
      (make) => colors(cleared(make({ sampleCount: 4 }), { resolveTarget: make({ format: 'r8unorm' }) })),
    ],
    [/cleared to -1/, (make) => colors(cleared(make({ format: 'r8uint' }), { clearValue: [-1, 0, 0, 0] }))],
    [/needs depthLoadOp/, (make) => depth({ view: make({ format: 'depth16unorm' }) })],
    [
      /depth is read-only/,
      (make) => depth({ view: make({ format: 'depth16unorm' }), ...CLEAR_DEPTH, depthReadOnly: true }),
    ],
    [
      /between 0 and 1/,
      (make) => depth({ view: make({ format: 'depth16unorm' }), ...CLEAR_DEPTH, depthClearValue: 2 }),
    ],
    [/not a depth or stencil format/, (make) => depth({ view: make() })],
  ])('are refused with %s', async (message, describeWith) => {
    const device = await openDevice();
    const descriptor = describeWith((options) => targetTexture(device, options));
    expect(await passError(device, undefined, descriptor)).toMatch(message);
  });

  test('may be two slices of one texture, with colours given in either form', async () => {
    const device = await openDevice();
    const texture = targetTexture(device, { dimension: '3d', size: [1, 1, 3] });
    const first = cleared(texture, { depthSlice: 2, clearValue: { r: 1, g: 0, b: 0, a: 1 } });
    const second = cleared(texture, { depthSlice: 0, clearValue: Float32Array.of(0, 1, 0, 1) });
    device.queue.submit([encodeRenderPass(device, colors(first, null, second))]);
    const slices = await Promise.all([0, 1, 2].map((slice) => readPicture(device, texture, slice)));
    expect(slices.flat()).toEqual(['G', '.', 'R']);
  });

  test.each([
    [{ depthReadOnly: true }, undefined],
    [CLEAR_DEPTH, expect.stringMatching(/both for an attachment and for reading/)],
  ])('of depth can be bound too only if read-only: %j', async (operations, expected) => {
    const device = await openDevice();
    const view = depthTexture(device);
    const entries = [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: { sampleType: 'depth' } }];
    const group = bindGroupOf(device, device.createBindGroupLayout({ entries }), [view]);
    expect(await passError(device, (pass) => pass.setBindGroup(0, group), depth({ view, ...operations }))).toEqual(
      expected,
    );
  });
});

describe('a command is refused', () => {
  const withPositions = (pass, device, bytes) => {
    pass.setPipeline(renderPipeline(device, POSITIONS));
    pass.setVertexBuffer(0, sized(device, bytes, 'VERTEX'));
    return pass;
  };
  const withIndices = (pass, device, options) => {
    pass.setPipeline(renderPipeline(device, options));
    pass.setIndexBuffer(sized(device, 8, 'INDEX'), 'uint16', 2);
    return pass;
  };

  test.each([
    [/no pipeline/, (pass) => pass.draw(3)],
    [
      /is for colours \[r8unorm\]/,
      (pass, device) => pass.setPipeline(renderPipeline(device, { target: { format: 'r8unorm' } })),
    ],
    [/needs a vertex buffer at 0/, (pass, device) => fill(pass, renderPipeline(device, POSITIONS))],
    [
      /needs 40 bytes of vertex buffer 0, which has 36/,
      (pass, device) => withPositions(pass, device, 36).draw(2, 1, 1),
    ],
    [/no index buffer/, (pass, device) => withPositions(pass, device, 40).drawIndexed(3)],
    [/needs 4 indices, but the index buffer has 3/, (pass, device) => withIndices(pass, device).drawIndexed(3, 1, 1)],
    [
      /stripIndexFormat/,
      (pass, device) => withIndices(pass, device, { primitive: { topology: 'line-strip' } }).drawIndexed(3),
    ],
    [
      /20 bytes at offset 0/,
      (pass, device) => withIndices(pass, device).drawIndexedIndirect(sized(device, 16, 'INDIRECT'), 0),
    ],
    [/usage VERTEX/, (pass, device) => pass.setVertexBuffer(0, sized(device, 4, 'INDEX'))],
    [/maxVertexBuffers/, (pass) => pass.setVertexBuffer(8, null)],
    [/scissor/, (pass) => pass.setScissorRect(1, 0, 4, 4)],
    [/must be in order/, (pass) => pass.setViewport(0, 0, 4, 4, 1, 0)],
    [/no occlusionQuerySet/, (pass) => pass.beginOcclusionQuery(0)],
    [/no occlusion query has begun/, (pass) => pass.endOcclusionQuery()],
  ])('with %s', async (message, steps) => {
    const device = await openDevice();
    expect(await passError(device, (pass) => steps(pass, device))).toMatch(message);
  });

  test('but not for the padding after the last vertex', async () => {
    const device = await openDevice();
    expect(await passError(device, (pass) => withPositions(pass, device, 40).draw(3))).toBeUndefined();
  });

  test('if its pipeline writes read-only depth', async () => {
    const device = await openDevice();
    const pipeline = renderPipeline(device, { depthStencil: DEPTH });
    const depthStencilAttachment = { view: depthTexture(device), depthReadOnly: true };
    expect(await passError(device, (pass) => pass.setPipeline(pipeline), { depthStencilAttachment })).toMatch(
      /may write depth/,
    );
  });

  test('if a bundle reads vertices from a buffer that the pass may write', async () => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [0], GPUBufferUsage.VERTEX);
    const entries = [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, buffer: { type: 'storage' } }];
    const error = await passError(device, (pass) => {
      pass.setBindGroup(0, bindGroupOf(device, device.createBindGroupLayout({ entries }), [buffer]));
      pass.executeBundles([bundleOf(device, (bundle) => bundle.setVertexBuffer(0, buffer))]);
    });
    expect(error).toMatch(/both for writable storage and for reading/);
  });

  test('only by finish, if it begins a pass within a pass', async () => {
    const device = await openDevice();
    const encoder = device.createCommandEncoder();
    const outer = encoder.beginComputePass();
    encoder.beginRenderPass({ colorAttachments: [cleared(targetTexture(device))] }).end();
    outer.end();
    expect(await errorOf(device, () => encoder.finish())).toMatch(/has a pass that has not ended/);
  });
});

describe('draws', () => {
  test('keep the state that they were recorded under', async () => {
    const device = await openDevice();
    const byConstant = { srcFactor: 'constant' };
    const pipeline = renderPipeline(device, {
      fragment: { constants: { green: 1 } },
      target: { blend: { color: byConstant, alpha: {} } },
    });
    const rows = await picture(device, (pass) => {
      pass.setBlendConstant([1, 0, 0, 1]);
      pass.setScissorRect(0, 0, 3, 1);
      fill(pass, pipeline);
      pass.setBlendConstant({ r: 0, g: 1, b: 0, a: 1 });
      pass.setScissorRect(0, 0, 4, 3);
      pass.setViewport(2, 2, 2, 2, 0, 1);
      pass.draw(3);
    });
    expect(rows).toEqual(['RRR.', '....', '..GG', '....']);
  });

  test('keep the vertex buffers that they were recorded with', async () => {
    const device = await openDevice();
    const corners = [
      [-0.5, -9],
      [-0.5, 9],
      [-9, 0],
      [0.5, -9],
      [0.5, 9],
      [9, 0],
    ].flatMap((corner) => [...corner, 0, 0]);
    const buffer = bufferOf(device, Float32Array.from(corners), GPUBufferUsage.VERTEX);
    const rows = await picture(device, (pass) => {
      for (const offset of [0, 48]) {
        pass.setVertexBuffer(0, buffer, offset);
        fill(pass, renderPipeline(device, POSITIONS));
      }
    });
    expect(rows).toEqual(Array(4).fill('R..R'));
  });

  test('keep their dynamic offsets, when one group is set again and again', async () => {
    const device = await openDevice();
    const entries = [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, buffer: { hasDynamicOffset: true } }];
    const layout = device.createBindGroupLayout({ entries });
    const code = `
      @group(0) @binding(0) var<uniform> color: vec4f;
      @vertex fn vertex(@builtin(vertex_index) x: u32) -> @builtin(position) vec4f { return vec4f(f32(x) / 2 - 0.75, 0.75, 0, 1); }
      @fragment fn fragment() -> @location(0) vec4f { return color; }`;
    const pipeline = renderPipeline(device, {
      code,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      primitive: { topology: 'point-list' },
    });
    const colors = new Float32Array(128);
    colors[0] = colors[64 + 2] = 1;
    const group = bindGroupOf(device, layout, [{ buffer: bufferOf(device, colors, GPUBufferUsage.UNIFORM), size: 16 }]);
    const rows = await picture(device, (pass) => {
      pass.setPipeline(pipeline);
      [0, 256, 256, 0].forEach((offset, x) => {
        pass.setBindGroup(0, group, [offset]);
        pass.draw(1, 1, x);
      });
    });
    expect(rows).toEqual(['RBBR', '....', '....', '....']);
  });

  test.each([
    [0, [], 'RRRR'],
    [1, [], '....'],
    [1, ['indirect-first-instance'], 'RRRR'],
  ])('that are indirect, from instance %i and with the features %j, give %s', async (first, requiredFeatures, row) => {
    const device = await openDevice({ requiredFeatures });
    const counts = bufferOf(device, Uint32Array.of(9, 3, 1, 0, first, 9), GPUBufferUsage.INDIRECT);
    const rows = await picture(device, (pass) => {
      pass.setPipeline(renderPipeline(device));
      pass.drawIndirect(counts, 4);
    });
    expect(rows).toEqual(Array(4).fill(row));
  });
});

describe('a bundle', () => {
  const filling = (device) => bundleOf(device, (bundle) => fill(bundle, renderPipeline(device)));

  test('draws under the state of the pass, each time that it is executed', async () => {
    const device = await openDevice();
    const bundle = filling(device);
    const rows = await picture(device, (pass) => {
      fill(pass, renderPipeline(device, { fragment: { constants: { red: 0, green: 1 } } }));
      for (const corner of [0, 3]) {
        pass.setScissorRect(corner, corner, 1, 1);
        pass.executeBundles([bundle]);
      }
    });
    expect(rows).toEqual(['RGGG', 'GGGG', 'GGGG', 'GGGR']);
  });

  test('leaves the pass without a pipeline', async () => {
    const device = await openDevice();
    const error = await passError(device, (pass) => {
      pass.setPipeline(renderPipeline(device));
      pass.executeBundles([]);
      pass.draw(3);
    });
    expect(error).toMatch(/no pipeline/);
  });

  test('counts against maxDrawCount', async () => {
    const device = await openDevice();
    const twice = (pass) => pass.executeBundles(Array(2).fill(filling(device)));
    expect(await passError(device, twice, { maxDrawCount: 2 })).toBeUndefined();
    expect(await passError(device, twice, { maxDrawCount: 1 })).toMatch(/2 draws/);
  });

  test('has its buffers checked at every submission', async () => {
    const device = await openDevice();
    const buffer = sized(device, 4, 'INDEX');
    const bundle = bundleOf(device, (encoder) => encoder.setIndexBuffer(buffer, 'uint32'));
    const descriptor = { colorAttachments: [cleared(targetTexture(device))] };
    const submit = () =>
      device.queue.submit([encodeRenderPass(device, descriptor, (pass) => pass.executeBundles([bundle]))]);
    expect(await errorOf(device, submit)).toBeUndefined();
    buffer.destroy();
    expect(await errorOf(device, submit)).toMatch(/destroyed/);
  });

  test('cannot come from an encoder that was refused', async () => {
    const device = await openDevice();
    let encoder;
    expect(await errorOf(device, () => (encoder = device.createRenderBundleEncoder({ colorFormats: [] })))).toMatch(
      /no colour/,
    );
    expect(await errorOf(device, () => encoder.finish())).toMatch(/no colour/);
  });
});

describe('queries', () => {
  async function resolve(device, querySet) {
    const buffer = storageBuffer(device, Array(2 * querySet.count).fill(7), GPUBufferUsage.QUERY_RESOLVE);
    device.queue.submit([encode(device, (encoder) => encoder.resolveQuerySet(querySet, 0, querySet.count, buffer, 0))]);
    return [...new BigUint64Array(Uint32Array.from(await readWords(device, buffer)).buffer)];
  }

  test('of occlusion tell which draws passed the depth test', async () => {
    const device = await openDevice();
    const occlusionQuerySet = device.createQuerySet({ type: 'occlusion', count: 3 });
    const depthStencilAttachment = { view: depthTexture(device), ...CLEAR_DEPTH };
    const drawTwice = (pass) => {
      for (const index of [2, 0]) {
        pass.beginOcclusionQuery(index);
        fill(pass, renderPipeline(device, { depthStencil: DEPTH }));
        pass.endOcclusionQuery();
      }
    };
    await picture(device, drawTwice, { occlusionQuerySet, depthStencilAttachment });
    expect((await resolve(device, occlusionQuerySet)).map(Boolean)).toEqual([false, false, true]);
  });

  test('of time surround the pass', async () => {
    const device = await openDevice({ requiredFeatures: ['timestamp-query'] });
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    const timestampWrites = { querySet, beginningOfPassWriteIndex: 1, endOfPassWriteIndex: 0 };
    await picture(device, (pass) => fill(pass, renderPipeline(device)), { timestampWrites });
    const [end, beginning] = await resolve(device, querySet);
    expect(beginning).toBeGreaterThan(0n);
    expect(end).toBeGreaterThan(beginning);
  });
});
