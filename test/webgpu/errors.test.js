import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bindGroupOf, DOUBLE, encode, errorOf, gpu, openDevice, pipelineOf, stagingBuffer } from './support.js';

const bareDevice = async () => (await gpu.requestAdapter()).requestDevice();
const causeError = (device) => device.createBuffer({ label: 'weights', size: 4, usage: 0 });

function spyOnConsole() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy;
}

describe('error scopes', () => {
  test('the innermost scope with the right filter takes the error', async () => {
    const device = await bareDevice();
    for (const filter of ['validation', 'validation', 'out-of-memory']) device.pushErrorScope(filter);
    causeError(device);
    expect(await device.popErrorScope()).toBeNull();
    expect(await device.popErrorScope()).toBeInstanceOf(GPUValidationError);
    expect(await device.popErrorScope()).toBeNull();
    await expect(device.popErrorScope()).rejects.toMatchObject({ name: 'OperationError' });
  });

  test('a message names the object by its label of the moment', async () => {
    const device = await openDevice();
    const buffer = stagingBuffer(device, 4);
    buffer.label = 'results';
    expect(await errorOf(device, () => device.queue.writeBuffer(buffer, 4, new Uint32Array(1)))).toMatch('results');
  });

  test('the use of an invalid object says why it is invalid', async () => {
    const device = await openDevice();
    let buffer;
    await errorOf(device, () => (buffer = causeError(device)));
    const layout = pipelineOf(device, DOUBLE).getBindGroupLayout(0);
    expect(await errorOf(device, () => bindGroupOf(device, layout, [buffer]))).toMatch(/'weights' is invalid.*usage/);
  });

  test('SPIR-V whose buffer is detached is refused as empty code is', async () => {
    const device = await openDevice();
    const [empty, detached] = [new Uint32Array(0), new Uint32Array(8)];
    structuredClone(detached, { transfer: [detached.buffer] });
    const refusal = (code) => errorOf(device, () => device.createShaderModule({ code }));
    expect(await refusal(detached)).toMatch('SPIR-V');
    expect(await refusal(detached)).toBe(await refusal(empty));
  });

  test('a DataView whose buffer is detached counts as no data', async () => {
    const device = await openDevice();
    const data = new DataView(new ArrayBuffer(16), 4);
    structuredClone(data, { transfer: [data.buffer] });
    expect(await errorOf(device, () => device.queue.writeBuffer(stagingBuffer(device, 4), 4, data))).toBeUndefined();
  });

  test("one device's objects do not work on another", async () => {
    const [device, other] = [await openDevice(), await openDevice()];
    const clear = () => encode(device, (encoder) => encoder.clearBuffer(stagingBuffer(other, 4)));
    expect(await errorOf(device, clear)).toMatch(/device/i);
  });
});

describe('uncaptured errors', () => {
  test('one is an event, and is logged', async () => {
    const logged = spyOnConsole();
    const device = await bareDevice();
    const event = new Promise((resolve) => (device.onuncapturederror = resolve));
    causeError(device);
    expect((await event).error).toBeInstanceOf(GPUValidationError);
    expect(logged).toHaveBeenCalledWith(expect.stringMatching('weights'));
  });

  test('preventDefault keeps it out of the log', async () => {
    const logged = spyOnConsole();
    const device = await bareDevice();
    const prevented = new Promise((resolve) =>
      device.addEventListener('uncapturederror', (event) => resolve(event.preventDefault())),
    );
    causeError(device);
    await prevented;
    expect(logged).not.toHaveBeenCalled();
  });
});

describe('a destroyed device', () => {
  test('is lost, reports no errors, and maps nothing', async () => {
    const device = await bareDevice();
    const buffer = stagingBuffer(device, 4);
    device.destroy();
    expect((await device.lost).reason).toBe('destroyed');
    expect(await errorOf(device, () => causeError(device))).toBeUndefined();
    await expect(buffer.mapAsync(GPUMapMode.READ)).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('shader errors', () => {
  test('getCompilationInfo gives the place', async () => {
    const device = await openDevice();
    const code = 'fn f() {\n  let a = missing;\n}';
    let module;
    expect(await errorOf(device, () => (module = device.createShaderModule({ code })))).toMatch('missing');
    const { messages } = await module.getCompilationInfo();
    expect(messages[0]).toMatchObject({ type: 'error', lineNum: 2, linePos: 11, offset: 19, length: 7 });
  });

  test('an asynchronous pipeline rejects, and reports nothing to the device', async () => {
    const device = await openDevice();
    const compute = { module: device.createShaderModule({ code: DOUBLE }), entryPoint: 'other' };
    const error = await device.createComputePipelineAsync({ layout: 'auto', compute }).catch((reason) => reason);
    expect(error).toBeInstanceOf(GPUPipelineError);
    expect(error).toMatchObject({ reason: 'validation', message: expect.stringMatching('other') });
  });
});
