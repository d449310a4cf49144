import { onTestFinished } from 'vitest';
import { create, globals } from '../../src/webgpu/index.ts';

Object.assign(globalThis, globals);

export const gpu = create();

/** A device for one test, which fails if an error goes uncaptured. */
export async function openDevice(descriptor) {
  const device = await (await gpu.requestAdapter()).requestDevice(descriptor);
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  onTestFinished(async () => {
    const error = (await device.popErrorScope()) ?? (await device.popErrorScope());
    device.destroy();
    if (error) throw new Error(error.message);
  });
  return device;
}

/** The message of the first error that the action causes, or `undefined`. */
export async function errorOf(device, action, filter = 'validation') {
  device.pushErrorScope(filter);
  await action();
  return (await device.popErrorScope())?.message;
}

export function storageBuffer(device, words, extraUsage = 0) {
  const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: words.length * 4, usage: STORAGE | COPY_SRC | COPY_DST | extraUsage });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return buffer;
}

export function stagingBuffer(device, size) {
  return device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
}

export function encode(device, steps) {
  const encoder = device.createCommandEncoder();
  steps(encoder);
  return encoder.finish();
}

export function encodePass(device, steps, descriptor) {
  return encode(device, (encoder) => {
    const pass = encoder.beginComputePass(descriptor);
    steps(pass);
    pass.end();
  });
}

export async function readWords(device, buffer) {
  const staging = stagingBuffer(device, buffer.size);
  device.queue.submit([encode(device, (encoder) => encoder.copyBufferToBuffer(buffer, staging))]);
  await staging.mapAsync(GPUMapMode.READ);
  const words = [...new Uint32Array(staging.getMappedRange())];
  staging.destroy();
  return words;
}

export function pipelineOf(device, code, { layout = 'auto', ...stage } = {}) {
  return device.createComputePipeline({ layout, compute: { module: device.createShaderModule({ code }), ...stage } });
}

/** Binds the resources at 0, 1, 2 and so on. */
export function bindGroupOf(device, layout, resources) {
  return device.createBindGroup({ layout, entries: resources.map((resource, binding) => ({ binding, resource })) });
}

export function encodeDispatch(device, pipeline, resources, ...workgroups) {
  return encodePass(device, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroupOf(device, pipeline.getBindGroupLayout(0), resources));
    pass.dispatchWorkgroups(...workgroups);
  });
}

export const DOUBLE = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 2; }`;

/** Adds one to `data[0]` after as many steps of busy work as `data[1]` says. */
export const SLOW = `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(1) fn main() {
    var state = data[2];
    for (var i = 0u; i < data[1]; i++) { state = (state ^ (state >> 13)) * 1664525 + i; }
    data[2] = state;
    data[0]++;
  }`;
