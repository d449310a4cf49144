/** The targets whose inputs are generated, not mutated. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as differential from '../../scripts/fuzz/targets/differential.js';
import * as webgpu from '../../scripts/fuzz/targets/webgpu.js';
import { heap } from '../../src/runtime/index.ts';
import { Buffer as DeviceBuffer } from '../../src/webgpu/buffer.ts';
import { globals } from '../../src/webgpu/index.ts';
import { BACK_ENDS } from '../random/agreement.js';
import { Random, times } from '../random/generator/random.js';

afterEach(() => vi.restoreAllMocks());

function firstInputs(target, count) {
  const inputs = target.inputs(new Random(1));
  return times(count, () => inputs.next().value);
}

describe('random programs', () => {
  test('a short run finds no fault', () => {
    for (const input of firstInputs(differential, 8)) expect(() => differential.check(input)).not.toThrow();
  });

  test('a back end that does nothing is found out, and the program is reduced', () => {
    for (const backEnd of BACK_ENDS) vi.spyOn(backEnd, 'compile').mockReturnValue(() => undefined);
    expect(() => differential.check(Buffer.from('1'))).toThrow(/^wrong bits(.*\n){3,14}Error: wrong bits/);
  });
});

describe('WebGPU calls', () => {
  test('a short run finds no fault', async () => {
    for (const input of firstInputs(webgpu, 30)) await expect(webgpu.check(input)).resolves.toBeUndefined();
  });

  const OVERLONG_WRITE = [
    { on: 'gpu', method: 'requestDevice', given: [], gives: 'device' },
    { on: 'device', method: 'createBuffer', given: [{ size: 64, usage: 8 }], gives: 'buffer' },
    { on: 'device.queue', method: 'writeBuffer', given: [{ object: 'buffer' }, 0, { words: 32, seed: 1 }] },
  ];
  const check = () => webgpu.check(Buffer.from(OVERLONG_WRITE.map((call) => JSON.stringify(call)).join('\n')));
  const bug = () => undefined.member;

  test.each([
    [
      'an exception',
      () => vi.spyOn(globals.GPUQueue.prototype, 'writeBuffer').mockImplementation(bug),
      'threw TypeError',
    ],
    [
      'an internal error',
      () => vi.spyOn(DeviceBuffer.prototype, 'checkRange').mockImplementationOnce(bug),
      'a fault in Heddle',
    ],
    ['a leak', () => vi.spyOn(heap, 'free').mockReturnValue(), 'the heap grows'],
  ])('%s is a fault', async (_, plant, message) => {
    await check();
    plant();
    await expect(check()).rejects.toThrow(message);
  });

  test('a stray write is a fault', async () => {
    const allocate = vi.spyOn(heap, 'allocate');
    vi.spyOn(globals.GPUQueue.prototype, 'writeBuffer').mockImplementation(() => {
      heap.bytes[allocate.mock.results.at(-1).value] = 0;
    });
    await expect(check()).rejects.toThrow('never bound');
  });
});
