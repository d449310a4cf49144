import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JOB, runChunks } from '../../src/runtime/chunks.ts';
import { planDispatch } from '../../src/runtime/plan.ts';

/** The calls that one thread makes for a dispatch, as `[first workgroup, count]`. Each takes a microsecond. */
function callsFor(counts, workload) {
  const plan = planDispatch({ workgroups: counts[0] * counts[1] * counts[2], ...workload });
  const words = new Int32Array(64);
  words.set(counts, JOB.workgroupCounts);
  for (const field of ['grain', 'units', 'firstChunk', 'largestChunk', 'largestCall']) words[JOB[field]] = plan[field];
  words[JOB.shares] = 2 * plan.threads;
  const calls = [];
  const entry = (_block, _scratch, x, y, z, count) => {
    if (x >= counts[0] || y >= counts[1] || z >= counts[2]) throw new Error(`${[x, y, z]} is outside ${counts}`);
    calls.push([x + counts[0] * (y + counts[1] * z), count]);
  };
  runChunks({ JOB, chunkMilliseconds: 0.4, now: () => calls.length / 1000 }, words, 0, entry, 0, Infinity);
  return { plan, calls };
}

function expectEachOnce(calls, total) {
  let next = 0;
  for (const [first, count] of calls) {
    if (first !== next || count < 1 || count >= 2 ** 31) expect.fail(`${count} from ${first} follows ${next}`);
    next += count;
  }
  expect(next).toBe(total);
}

test('chunks cover every workgroup once, in calls that are short enough to stop', () => {
  const count = fc.integer({ min: 1, max: 40 });
  const workloads = fc.record({
    workgroupWidth: fc.constantFrom(1, 8, 64, 1024),
    invocations: fc.constantFrom(1, 96, 1024),
    scratchBytes: fc.constantFrom(0, 2 ** 22),
    workgroupBound: fc.constantFrom(1, 1e4, 1e7, 1e9, Infinity),
    milliseconds: fc.constantFrom(0, 0.01, 5, 1e6),
    threads: fc.constantFrom(1, 2, 64),
  });
  fc.assert(
    fc.property(fc.tuple(count, count, count), workloads, (counts, workload) => {
      const { plan, calls } = callsFor(counts, workload);
      expectEachOnce(calls, counts[0] * counts[1] * counts[2]);
      expect(plan.callerRuns).toBe(workload.workgroupBound <= 1e7);
      if (plan.callerRuns) expect(calls.every(([, size]) => size * workload.workgroupBound <= 1e8)).toBe(true);
      else expect(calls.every(([, size]) => size * workload.invocations <= 2 ** 15)).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a total beyond 2^32 is counted exactly', () => {
  const counts = [65535, 65535, 1001];
  const workload = { workgroupWidth: 1, workgroupBound: 1, milliseconds: 1e9, threads: 2 };
  expectEachOnce(callsFor(counts, workload).calls, 65535 * 65535 * 1001);
});

test('small workgroups come in runs that can fuse, which shrink towards the end', () => {
  const { calls } = callsFor([1 << 16, 1, 1], { workgroupWidth: 1, workgroupBound: 20, milliseconds: 1, threads: 2 });
  expect(calls.every(([first]) => first % 64 === 0)).toBe(true);
  expect(calls.at(-1)[1]).toBeLessThan(calls[0][1] / 16);
});

test('a few heavy workgroups go to different threads', () => {
  const workload = { workgroups: 4, workgroupWidth: 1, workgroupBound: Infinity, milliseconds: 100, threads: 8 };
  expect(planDispatch(workload)).toMatchObject({ grain: 1, threads: 4 });
});
