/** A shader made ready through the library or through WebGPU, as a function that runs a job and checks its result. */
import { alloc, compile, free } from '../../src/api/index.ts';
import { globals } from '../../src/webgpu/index.ts';

const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;
const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const DROPPED_SIDE = 512;

/** One signal serves all runs, so a listener that a run leaves on it stays. */
const { signal } = new AbortController();

export async function throughLibrary({ source, check }, settings) {
  const kernel = (await compile(source, settings)).kernel();
  return async (job) => {
    const { rounds, seed, workgroups, length } = job;
    const isInHeap = seed % 3 === 0;
    const data = isInHeap ? alloc(Uint32Array, length) : new Uint32Array(length);
    await kernel.run({ job: { rounds, seed }, data }, { workgroups, signal });
    check(job, data);
    if (isInHeap) free(data);
  };
}

/** It destroys nothing. */
export function throughWebGpu({ source, check }, device) {
  const module = device.createShaderModule({ code: source });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  return async (job) => {
    const size = 4 * job.length;
    const input = device.createBuffer({ size: 8, usage: STORAGE | UNIFORM | COPY_DST });
    const output = device.createBuffer({ size, usage: STORAGE | COPY_SRC });
    const staging = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(input, 0, Uint32Array.of(job.rounds, job.seed));
    const entries = [input, output].map((resource, binding) => ({ binding, resource }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(job.workgroups);
    pass.end();
    encoder.copyBufferToBuffer(output, staging);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    check(job, new Uint32Array(staging.getMappedRange()));
  };
}

export async function openDevice(gpu) {
  const device = await (await gpu.requestAdapter()).requestDevice();
  device.onuncapturederror = ({ error }) => {
    throw new Error(error.message);
  };
  return device;
}

/** Gives a device a mebibyte of texture and another of buffer, and writes both, so that they take real memory. */
export function fillDevice(device) {
  const size = [DROPPED_SIDE, DROPPED_SIDE];
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size, format: 'rgba8unorm', usage });
  const buffer = device.createBuffer({ size: 4 * DROPPED_SIDE ** 2, usage: COPY_DST });
  const encoder = device.createCommandEncoder();
  const attachment = { view: texture.createView(), loadOp: 'clear', storeOp: 'store', clearValue: [1, 0, 0, 1] };
  encoder.beginRenderPass({ colorAttachments: [attachment] }).end();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * DROPPED_SIDE }, size);
  device.queue.submit([encoder.finish()]);
}
