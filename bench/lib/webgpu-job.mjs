// A kernel's buffers and dispatches on a GPUDevice, in Node or in a page.

async function validated(device, action) {
  device.pushErrorScope('validation');
  const result = await action();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

/** `finish` waits for the queue. */
export async function upload(device, finish, { buffers, workgroups, repeat }) {
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const resident = await validated(device, () =>
    buffers.map(({ role, data }) => {
      const usage = (role === 'uniform' ? UNIFORM : STORAGE) | COPY_SRC | COPY_DST;
      const buffer = device.createBuffer({ size: data.byteLength, usage });
      device.queue.writeBuffer(buffer, 0, data);
      return buffer;
    }),
  );
  const staging = [];
  let pipeline, bindGroup;

  function encodeDispatch() {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    for (let i = 0; i < repeat; i++) pass.dispatchWorkgroups(...workgroups);
    pass.end();
    return encoder;
  }

  function flush() {
    device.queue.submit([device.createCommandEncoder().finish()]);
    return finish();
  }

  async function submitAndRead(encoder, { binding, data }) {
    const target = (staging[binding] ??= device.createBuffer({ size: data.byteLength, usage: MAP_READ | COPY_DST }));
    encoder.copyBufferToBuffer(resident[binding], 0, target, 0, data.byteLength);
    device.queue.submit([encoder.finish()]);
    await target.mapAsync(GPUMapMode.READ);
    const result = new data.constructor(target.getMappedRange().slice(0));
    target.unmap();
    return result;
  }

  await flush();
  return {
    compile: (code) =>
      validated(device, () => {
        const module = device.createShaderModule({ code });
        pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint: 'main' } });
        const entries = resident.map((buffer, binding) => ({ binding, resource: { buffer } }));
        bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
      }),
    dispatch() {
      device.queue.submit([encodeDispatch().finish()]);
      return finish();
    },
    restore({ binding, data }) {
      device.queue.writeBuffer(resident[binding], 0, data);
      return flush();
    },
    read: (buffer) => submitAndRead(device.createCommandEncoder(), buffer),
    dispatchAndRead: (buffer) => submitAndRead(encodeDispatch(), buffer),
  };
}
