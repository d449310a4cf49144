import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { pool } from '../../src/runtime/pool.ts';
import { firstDifference, STIR, stirred } from '../api/support.js';

const idleTimers = vi.hoisted(() => new Set());
vi.mock('../../src/host/clock.ts', async (original) => {
  const clock = await original();
  function repeatEvery(milliseconds, callback, options) {
    if (options.keepAlive) return clock.repeatEvery(milliseconds, callback, options);
    idleTimers.add(callback);
    return () => idleTimers.delete(callback);
  }
  return { ...clock, repeatEvery };
});

test('workers end after a whole period without work, and start again when there is some', async () => {
  const exits = [];
  process.on('worker', (worker) => exits.push(once(worker, 'exit')));
  const kernel = (await compile(STIR.unbounded, { backend: 'wasm', threads: 2 })).kernel();
  const passPeriod = () => idleTimers.forEach((callback) => callback());
  for (let life = 1; life <= 2; life++) {
    const data = new Uint32Array(2 << 20);
    await kernel.run({ rounds: 2, data }, { invocations: [data.length] });
    expect(firstDifference(data, stirred(data.length, 2))).toBe(-1);
    passPeriod();
    expect(pool.size).toBe(2);
    passPeriod();
    expect(await Promise.all(exits)).toHaveLength(2 * life);
    expect([pool.size, idleTimers.size]).toEqual([0, 0]);
  }
});
