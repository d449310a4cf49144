import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HEAP_MARGIN } from '../../src/backends/abi.ts';
import { Heap } from '../../src/runtime/heap.ts';

const MiB = 2 ** 20;
const GiB = 2 ** 30;

describe('the heap', () => {
  test('hands out zeroed, aligned ranges that never overlap, and is whole again once all are freed', () => {
    const heap = new Heap();
    const size = fc.oneof(fc.nat(300), fc.nat(200_000));
    const steps = fc.array(fc.oneof(fc.record({ size }), fc.record({ victim: fc.nat() })), { maxLength: 60 });
    fc.assert(
      fc.property(steps, (script) => {
        const live = [];
        const free = (index) => {
          const [{ address, view, mark }] = live.splice(index, 1);
          expect(view.every((byte) => byte === mark)).toBe(true);
          heap.free(address);
        };
        for (const [index, step] of script.entries()) {
          if ('victim' in step) {
            if (live.length > 0) free(step.victim % live.length);
            continue;
          }
          const address = heap.allocate(step.size);
          const view = heap.view(address, step.size);
          expect(address % 64).toBe(0);
          expect(view.some((byte) => byte !== 0)).toBe(false);
          live.push({ address, view: view.fill(index + 1), mark: index + 1 });
        }
        while (live.length > 0) free(0);
        expect(heap.allocatedBytes).toBe(0);
        const whole = heap.allocateUncleared(15 * MiB);
        expect(whole).toBe(HEAP_MARGIN);
        heap.free(whole);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('merges freed neighbours', () => {
    const heap = new Heap();
    const [first, second, third] = [1, 2, 3, 4].map(() => heap.allocate(MiB));
    for (const address of [first, third, second]) heap.free(address);
    expect(heap.allocate(3 * MiB)).toBe(first);
  });

  test('clears a single stale byte at the end of a large piece', () => {
    const heap = new Heap();
    const address = heap.allocate(MiB);
    heap.bytes[address + MiB - 1] = 1;
    heap.free(address);
    expect(heap.bytes[heap.allocate(MiB) + MiB - 1]).toBe(0);
  });

  test('keeps old views valid as it grows, and grows seldom', () => {
    const heap = new Heap();
    const address = heap.allocate(4);
    const early = heap.view(address, 4);
    const buffers = new Set();
    for (let count = 0; count < 1000; count++) buffers.add(heap.view(heap.allocate(MiB), MiB).buffer);
    early[0] = 7;
    expect(heap.bytes[address]).toBe(7);
    expect(heap.owns(early.buffer)).toBe(true);
    expect(heap.owns(new SharedArrayBuffer(4))).toBe(false);
    expect(buffers.size).toBeLessThan(9);
  });

  test('reports that it is full, and works on', () => {
    const heap = new Heap();
    const addresses = [1, 2, 3].map(() => heap.allocate(GiB));
    for (const size of [GiB, 2 ** 32, 2 ** 53]) {
      expect(() => heap.allocate(size)).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
    }
    const high = heap.allocate(MiB);
    expect(high).toBeGreaterThan(2 ** 31);
    heap.view(high, MiB).fill(1);
    heap.free(high);
    expect(heap.view(heap.allocate(MiB), MiB).includes(1)).toBe(false);
    heap.free(addresses[1]);
    expect(heap.allocateUncleared(GiB)).toBe(addresses[1]);
  });

  test('keeps room for the runtime when buffers have taken all that they can', () => {
    const heap = new Heap();
    for (let size = 2 * GiB; size >= 64; size /= 2) {
      try {
        for (;;) heap.allocate(size);
      } catch (error) {
        expect(error.code).toBe('out-of-memory');
      }
    }
    expect(heap.allocateUncleared(MiB) + MiB + HEAP_MARGIN).toBeLessThanOrEqual(heap.bytes.length);
  });

  test('does not touch memory that nobody has written', () => {
    const heap = new Heap();
    const before = process.memoryUsage.rss();
    heap.free(heap.allocate(256 * MiB));
    heap.allocate(512 * MiB);
    expect(process.memoryUsage.rss() - before).toBeLessThan(64 * MiB);
  });
});
