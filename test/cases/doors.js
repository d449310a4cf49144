/** Each door compiles a case and gives a function that runs it on buffers, changing their arrays in place. */
import { compile } from '../../src/api/index.ts';
import { create, globals } from '../../src/webgpu/index.ts';

const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = globals.GPUBufferUsage;

async function library({ source, entry, constants }, settings) {
  const kernel = (await compile(source, { ...settings, constants })).kernel(entry);
  return (buffers, { workgroups }) => {
    const bindings = buffers.map(({ binding, array }) => [`0:${binding}`, new Uint8Array(array.buffer)]);
    return kernel.run(Object.fromEntries(bindings), { workgroups });
  };
}

async function webgpu(testCase, settings) {
  const flags = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
  return onDevice(await (await create(flags).requestAdapter()).requestDevice(), testCase);
}

export async function onDevice(device, { source, entry, constants }) {
  const compute = { module: device.createShaderModule({ code: source }), entryPoint: entry, constants };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const resident = new Map();

  function upload({ binding, role, array }) {
    const usage = (role === 'uniform' ? UNIFORM : STORAGE) | COPY_SRC | COPY_DST;
    if (!resident.has(array)) resident.set(array, device.createBuffer({ size: array.byteLength, usage }));
    device.queue.writeBuffer(resident.get(array), 0, array);
    return { binding, resource: { buffer: resident.get(array) } };
  }

  async function download({ array }) {
    const staging = device.createBuffer({ size: array.byteLength, usage: MAP_READ | COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(resident.get(array), 0, staging, 0, array.byteLength);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(globals.GPUMapMode.READ);
    array.set(new array.constructor(staging.getMappedRange()));
    staging.destroy();
  }

  return async (buffers, { workgroups }) => {
    device.pushErrorScope('validation');
    const entries = buffers.map(upload);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(...workgroups);
    pass.end();
    device.queue.submit([encoder.finish()]);
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    await Promise.all(buffers.map(download));
  };
}

/** Only the library runs OpenCL. */
export async function openCl({ source, entry }, settings) {
  const kernel = (await compile(source, { ...settings, language: 'opencl' })).kernel(entry);
  function argumentOf({ role, array }) {
    if (role === 'local') return { localBytes: array.byteLength };
    if (role === 'value') return array.length === 1 ? array[0] : [...array];
    return new Uint8Array(array.buffer);
  }
  return (buffers, { global, local, offset }) =>
    kernel.run(buffers.toSorted((a, b) => a.binding - b.binding).map(argumentOf), { global, local, offset });
}

export const DOORS = { library, webgpu };
