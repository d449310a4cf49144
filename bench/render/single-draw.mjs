// What the scenes of one pipeline and one draw share.
import { readFileSync } from 'node:fs';

const FORMAT = 'rgba8unorm';
const BACKGROUND = [0.05, 0.06, 0.09, 1];

export function upload(device, usage, data) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

function depthAttachment(device, { width, height }, { format }) {
  const texture = device.createTexture({ size: [width, height], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
  return { view: texture.createView(), depthLoadOp: 'clear', depthClearValue: 1, depthStoreOp: 'discard' };
}

/** Binding 0 of the scene's shader is the canvas's size and the time, and `resources` follow it. */
export function singleDraw(device, canvas, { name, buffers, blend, primitive, depthStencil, resources = [], record }) {
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: FORMAT });
  const code = readFileSync(new URL(`scenes/${name}.wgsl`, import.meta.url), 'utf8');
  const module = device.createShaderModule({ code });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers },
    fragment: { module, targets: [{ format: FORMAT, blend }] },
    primitive,
    depthStencil,
  });
  const uniforms = upload(device, GPUBufferUsage.UNIFORM, new Float32Array(4));
  const entries = [{ buffer: uniforms }, ...resources].map((resource, binding) => ({ binding, resource }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const depthStencilAttachment = depthStencil && depthAttachment(device, canvas, depthStencil);

  return (pose) => {
    device.queue.writeBuffer(uniforms, 0, Float32Array.of(canvas.width, canvas.height, 1 + pose));
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', clearValue: BACKGROUND, storeOp: 'store' }],
      depthStencilAttachment,
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    record(pass);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
