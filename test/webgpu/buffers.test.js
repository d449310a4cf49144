import { describe, expect, test } from 'vitest';
import { encode, errorOf, openDevice, readWords, stagingBuffer, storageBuffer } from './support.js';

const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST, STORAGE } = GPUBufferUsage;

describe('mapping', () => {
  test('what is written at creation reaches the buffer, and unmap detaches the range', async () => {
    const device = await openDevice();
    const buffer = device.createBuffer({ size: 16, usage: COPY_SRC, mappedAtCreation: true });
    const range = buffer.getMappedRange(8);
    new Uint32Array(range).set([5, 6]);
    buffer.unmap();
    expect(range.byteLength).toBe(0);
    expect(await readWords(device, buffer)).toEqual([0, 0, 5, 6]);
  });

  test('a mapping for writing starts with the contents', async () => {
    const device = await openDevice();
    const buffer = device.createBuffer({ size: 8, usage: MAP_WRITE | COPY_SRC });
    for (const index of [0, 1]) {
      await buffer.mapAsync(GPUMapMode.WRITE);
      new Uint32Array(buffer.getMappedRange())[index] = index + 7;
      buffer.unmap();
    }
    expect(await readWords(device, buffer)).toEqual([7, 8]);
  });

  test('changes to a mapping for reading are dropped', async () => {
    const buffer = stagingBuffer(await openDevice(), 4);
    await buffer.mapAsync(GPUMapMode.READ);
    new Uint32Array(buffer.getMappedRange())[0] = 1;
    buffer.unmap();
    await buffer.mapAsync(GPUMapMode.READ);
    expect(new Uint32Array(buffer.getMappedRange())[0]).toBe(0);
  });

  test('a request is pending at first, and unmap aborts it', async () => {
    const buffer = stagingBuffer(await openDevice(), 4);
    const aborted = buffer.mapAsync(GPUMapMode.READ);
    expect(buffer.mapState).toBe('pending');
    buffer.unmap();
    const granted = buffer.mapAsync(GPUMapMode.READ);
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    await granted;
    expect(buffer.mapState).toBe('mapped');
  });

  test('it has finished by the time that a later onSubmittedWorkDone has', async () => {
    const device = await openDevice();
    const order = [];
    await Promise.all([
      stagingBuffer(device, 4)
        .mapAsync(GPUMapMode.READ)
        .then(() => order.push('map')),
      device.queue.onSubmittedWorkDone().then(() => order.push('done')),
    ]);
    expect(order).toEqual(['map', 'done']);
  });

  test.each([
    ['a mode that the usage lacks', [GPUMapMode.WRITE]],
    ['an unaligned offset', [GPUMapMode.READ, 4]],
    ['a range past the end', [GPUMapMode.READ, 8, 12]],
  ])('%s is both a rejection and a validation error', async (_, parameters) => {
    const device = await openDevice();
    const request = () => stagingBuffer(device, 16).mapAsync(...parameters);
    const error = await errorOf(device, () => expect(request()).rejects.toMatchObject({ name: 'OperationError' }));
    expect(error).toBeDefined();
  });

  test('ranges may not overlap or leave the mapping', async () => {
    const buffer = stagingBuffer(await openDevice(), 32);
    await buffer.mapAsync(GPUMapMode.READ, 8, 16);
    buffer.getMappedRange(8, 12);
    for (const range of [[16, 4], [0, 8], [24]])
      expect(() => buffer.getMappedRange(...range)).toThrow(expect.objectContaining({ name: 'OperationError' }));
  });

  test('an invalid buffer can still be mapped at creation', async () => {
    const device = await openDevice();
    let buffer;
    const descriptor = { size: 8, usage: MAP_READ | STORAGE, mappedAtCreation: true };
    expect(await errorOf(device, () => (buffer = device.createBuffer(descriptor)))).toBeDefined();
    expect(buffer.getMappedRange().byteLength).toBe(8);
  });

  test.each(['buffer', 'device'])('destroying the %s ends a mapping', async (target) => {
    const device = await openDevice();
    const buffer = device.createBuffer({ size: 8, usage: STORAGE, mappedAtCreation: true });
    const range = buffer.getMappedRange();
    ({ buffer, device })[target].destroy();
    expect([range.byteLength, buffer.mapState]).toEqual([0, 'unmapped']);
  });
});

describe('writeBuffer', () => {
  const shared = new Uint32Array(new SharedArrayBuffer(16));
  shared.set([1, 2, 3, 4]);
  const plain = shared.slice();

  test.each([
    ['a typed array, in elements', [plain, 1, 2]],
    ['a view that starts late', [plain.subarray(1, 3)]],
    ['a DataView, in bytes', [new DataView(plain.buffer), 4, 8]],
    ['an ArrayBuffer', [plain.buffer, 4, 8]],
    ['shared memory', [shared.buffer, 4, 8]],
  ])('takes %s', async (_, parameters) => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [9, 9, 9, 9]);
    device.queue.writeBuffer(buffer, 4, ...parameters);
    expect(await readWords(device, buffer)).toEqual([9, 2, 3, 9]);
  });

  test('a range outside the data throws, and one outside the buffer is a validation error', async () => {
    const device = await openDevice();
    const buffer = storageBuffer(device, [9, 9]);
    expect(() => device.queue.writeBuffer(buffer, 0, plain, 3, 2)).toThrow(
      expect.objectContaining({ name: 'OperationError' }),
    );
    expect(await errorOf(device, () => device.queue.writeBuffer(buffer, 0, plain))).toBeDefined();
    expect(await readWords(device, buffer)).toEqual([9, 9]);
  });
});

describe('copies and clears', () => {
  test('they change only their ranges', async () => {
    const device = await openDevice();
    const source = storageBuffer(device, [1, 2, 3]);
    const target = storageBuffer(device, [9, 9, 9, 9, 9]);
    const commands = encode(device, (encoder) => {
      encoder.copyBufferToBuffer(source, 4, target, 8);
      encoder.clearBuffer(target, 0, 4);
    });
    device.queue.submit([commands]);
    expect(await readWords(device, target)).toEqual([0, 9, 2, 3, 9]);
  });

  test.each([
    ['within one buffer', (encoder, a) => encoder.copyBufferToBuffer(a, 0, a, 4, 4)],
    ['of half a word', (encoder, a, b) => encoder.copyBufferToBuffer(a, b, 2)],
    ['from past the end', (encoder, a, b) => encoder.copyBufferToBuffer(a, 12, b, 0)],
    ['to past the end', (encoder, a, b) => encoder.copyBufferToBuffer(a, 0, b, 4, 8)],
  ])('a copy %s is refused at finish', async (_, steps) => {
    const device = await openDevice();
    const encoder = device.createCommandEncoder();
    steps(encoder, storageBuffer(device, [1, 2]), storageBuffer(device, [3, 4]));
    expect(await errorOf(device, () => encoder.finish())).toBeDefined();
  });

  test('a new buffer is zero even where a destroyed one lay', async () => {
    const device = await openDevice();
    storageBuffer(device, Array(1000).fill(7)).destroy();
    const buffer = device.createBuffer({ size: 4000, usage: COPY_SRC | COPY_DST });
    expect(await readWords(device, buffer)).toEqual(Array(1000).fill(0));
  });
});
