import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { alloc, free } from '../../src/api/index.ts';
import { heap } from '../../src/runtime/index.ts';
import { COMPILING, ENDLESS, EVERY, firstDifference, onBackends, STIR, stirred } from './support.js';

const workers = new Set();
process.on('worker', (worker) => {
  workers.add(worker.once('exit', () => workers.delete(worker)));
});

const outcomeOf = (promise) => promise.catch((error) => error);
/** Hours of work, in workgroups that are each proved short. */
const AGES = { workgroups: [4, 2 ** 20, 2 ** 12] };

/** Starts a run, and gives a function that aborts it and resolves to its error. */
function startAbortable(kernel, bindings, options) {
  const controller = new AbortController();
  const outcome = outcomeOf(kernel.run(bindings, { ...options, signal: controller.signal }));
  return () => {
    controller.abort('enough');
    return outcome;
  };
}

onBackends(EVERY, (kernelOf) => {
  test.each([
    ['an endless loop', ENDLESS, { step: 2 }, { workgroups: [8] }],
    ['a loop of 2^32 trips', STIR.bounded, { rounds: 2 ** 32 - 1 }, { workgroups: [4] }],
    ['a huge dispatch', STIR.bounded, { rounds: 100 }, AGES],
  ])('%s leaves the event loop turning, and stops within a second of its signal', async (_, source, values, size) => {
    const kernel = await kernelOf(source);
    const data = alloc(Uint32Array, 64);
    const abort = startAbortable(kernel, { ...values, data }, size);
    for (let turn = 0; turn < 30; turn++) await sleep(10);
    const start = performance.now();
    expect(await abort()).toMatchObject({ code: 'aborted', cause: 'enough' });
    expect(performance.now() - start).toBeLessThan(1000);
    data.fill(0);
    await sleep(20);
    expect(data).toEqual(new Uint32Array(64));
  });

  test('a kernel works again after it was aborted', async () => {
    const kernel = await kernelOf(ENDLESS);
    const data = new Uint32Array(32);
    const options = { workgroups: [8], signal: AbortSignal.timeout(100) };
    expect(await outcomeOf(kernel.run({ step: 2, data }, options))).toMatchObject({ code: 'aborted' });
    await kernel.run({ step: 3, data }, { workgroups: [8] });
    expect(data).toEqual(new Uint32Array(32).fill(3));
  });

  test('a stream of tiny runs lets timers fire', async () => {
    const kernel = await kernelOf(STIR.bounded);
    const signal = AbortSignal.timeout(50);
    const data = alloc(Uint32Array, 16);
    const deadline = performance.now() + 10_000;
    while (!signal.aborted && performance.now() < deadline) await kernel.run({ rounds: 1, data }, { workgroups: [1] });
    expect(signal.aborted).toBe(true);
  });

  test('an error in onProgress ends the run', async () => {
    const problem = new Error('mine');
    const onProgress = () => {
      throw problem;
    };
    const run = (await kernelOf(STIR.bounded)).run({ rounds: 100, data: [0] }, { ...AGES, onProgress });
    expect(await outcomeOf(run)).toBe(problem);
  });

  test('an array that is detached during a run is an error', async () => {
    const kernel = await kernelOf(STIR.bounded);
    const data = new Uint32Array(1 << 20);
    const onProgress = () => data.length > 0 && structuredClone(data.buffer, { transfer: [data.buffer] });
    const run = kernel.run({ rounds: 2000, data }, { invocations: [data.length], onProgress });
    expect(await outcomeOf(run)).toMatchObject({
      code: 'invalid-binding',
      message: expect.stringContaining("'data' was detached"),
    });
  });
});

onBackends(COMPILING, (kernelOf) => {
  describe.each(Object.entries(STIR))('%s work', (_, source) => {
    const [length, rounds] = [50_000, 400];
    const expected = stirred(length, rounds);

    test.each([1, 2, 5])('runs once for each invocation on %d threads', async (threads) => {
      const kernel = await kernelOf(source, { threads });
      for (let repeat = 0; repeat < 5; repeat++) {
        const data = new Uint32Array(length);
        await kernel.run({ rounds, data }, { invocations: [length] });
        expect(firstDifference(data, expected)).toBe(-1);
      }
    });

    test('reports progress that only rises, and ends at the total', async () => {
      const reports = [];
      const controller = new AbortController();
      const onProgress = (finished, total) => {
        if (reports.push([finished, total]) >= 3 && finished > 0) controller.abort();
      };
      const kernel = await kernelOf(source);
      const bindings = { rounds, data: alloc(Uint32Array, 64) };
      await outcomeOf(kernel.run(bindings, { ...AGES, onProgress, signal: controller.signal }));
      expect(reports).toEqual(reports.toSorted((a, b) => a[0] - b[0]));
      expect(reports.every(([finished, total]) => finished < total && total === 2 ** 34)).toBe(true);
      await kernel.run(bindings, { workgroups: [4], onProgress });
      expect(reports.at(-1)).toEqual([4, 4]);
    });

    test('runs that share an array take place in order', async () => {
      const kernel = await kernelOf(source);
      const data = new Uint32Array(length);
      await Promise.all([300, 1, 99].map((part) => kernel.run({ rounds: part, data }, { invocations: [length] })));
      expect(firstDifference(data, expected)).toBe(-1);
    });

    test('an array that is freed during a run is not reused until the run ends', async () => {
      const data = alloc(Uint32Array, 1 << 20);
      const abort = startAbortable(await kernelOf(source), { rounds, data }, AGES);
      const before = heap.allocatedBytes;
      free(data);
      expect(heap.allocatedBytes).toBe(before);
      await abort();
      expect(heap.allocatedBytes).toBeLessThan(before - data.byteLength / 2);
    });

    test('workers reach memory that the heap has grown by, above 2 GiB', async () => {
      const kernel = await kernelOf(source);
      await kernel.run({ rounds, data: new Uint32Array(length) }, { invocations: [length] });
      const filler = heap.allocateUncleared(2 ** 31);
      const high = alloc(Uint32Array, 1 << 23);
      const data = high.subarray(-length);
      expect(data.byteOffset).toBeGreaterThan(2 ** 31);
      await kernel.run({ rounds, data }, { invocations: [length] });
      expect(firstDifference(data, expected)).toBe(-1);
      free(high);
      heap.free(filler);
    });
  });

  test('many runs at once, of several programs, are all right and leave nothing behind', async () => {
    const sources = [STIR.bounded, STIR.unbounded, STIR.bounded, STIR.unbounded];
    const kernels = await Promise.all(sources.map((source, index) => kernelOf(source, { threads: index + 1 })));
    const before = heap.allocatedBytes;
    const runs = Array.from({ length: 120 }, async (_, index) => {
      const data = new Uint32Array(1 + ((index * 7919) % 9000));
      await kernels[index % 4].run({ rounds: index, data }, { invocations: [data.length] });
      expect(firstDifference(data, stirred(data.length, index))).toBe(-1);
    });
    await Promise.all(runs);
    expect(heap.allocatedBytes - before).toBeLessThan(16_384);
  });

  test("one program's endless loop does not hold up another's work", async () => {
    const abort = startAbortable(
      await kernelOf(ENDLESS),
      { step: 2, data: new Uint32Array(4096) },
      { workgroups: 1024 },
    );
    const data = new Uint32Array(64);
    await (await kernelOf(STIR.unbounded)).run({ rounds: 9, data }, { invocations: [64] });
    expect(data).toEqual(stirred(64, 9));
    expect(await abort()).toMatchObject({ code: 'aborted' });
  });

  test('a run that waits for its turn can be aborted', async () => {
    const kernel = await kernelOf(ENDLESS);
    const data = new Uint32Array(4);
    const [first, second] = [2, 1].map((step) => startAbortable(kernel, { step, data }, { workgroups: [1] }));
    expect(await second()).toMatchObject({ code: 'aborted' });
    expect(await first()).toMatchObject({ code: 'aborted' });
    expect(data).toEqual(new Uint32Array(4));
  });

  test('a thousand values of a uniform give right results from at most eight variants', async () => {
    const kernel = await kernelOf(STIR.bounded, { effort: 'specialized' });
    for (let rounds = 0; rounds < 1000; rounds++) {
      const data = new Uint32Array(16);
      await kernel.run({ rounds, data }, { workgroups: [1] });
      expect(firstDifference(data, stirred(16, rounds))).toBe(-1);
    }
    expect(kernel.statistics.specializedVariants).toBeGreaterThan(0);
    expect(kernel.statistics.variants).toBeLessThanOrEqual(8);
  });

  test('repeated work earns a variant, which other values do not use', async () => {
    const kernel = await kernelOf(STIR.bounded, { effort: 'auto' });
    const data = alloc(Uint32Array, 1 << 16);
    while (kernel.statistics.specializedVariants === 0) await kernel.run({ rounds: 5, data }, { invocations: 1 << 16 });
    for (const rounds of [5, 6]) {
      await kernel.run({ rounds, data: data.fill(0) }, { invocations: 1 << 16 });
      expect(firstDifference(data, stirred(1 << 16, rounds))).toBe(-1);
    }
  });
});

onBackends(['wasm'], (kernelOf) => {
  test('a worker that dies rejects its work, and is replaced', async () => {
    const kernel = await kernelOf(ENDLESS);
    const data = new Uint32Array(32);
    const outcome = outcomeOf(kernel.run({ step: 2, data }, { workgroups: [8] }));
    await sleep(300);
    await Promise.all([...workers].map((worker) => worker.terminate()));
    expect(await outcome).toMatchObject({ code: 'worker-failed' });
    const large = new Uint32Array(2 << 20);
    await kernel.run({ step: 1, data: large }, { invocations: [large.length] });
    expect(large.includes(0)).toBe(false);
  });
});
