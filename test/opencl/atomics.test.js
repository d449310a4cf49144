import { expect, test } from 'vitest';
import { alloc, free } from '../../src/api/index.ts';
import { describeOnEachBackend, runOpenCl } from './support.js';

/** Each is applied to one word by every invocation, and its result does not depend on their order. */
const UPDATES = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};
const TYPES = { int: Int32Array, uint: Uint32Array, long: BigInt64Array, ulong: BigUint64Array };
const NAMES = Object.keys(UPDATES);

const updates = (target) => NAMES.map((name, at) => `atom_${name}(${target} + ${at}, values[id]);`).join('\n');

const everyUpdate = (type) => `
  kernel void k(global ${type} *values, global ${type} *inGlobal, global ${type} *inLocal) {
    local ${type} words[${NAMES.length}];
    int id = get_global_id(0);
    if (id < ${NAMES.length}) words[id] = inLocal[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % 3 != 1) { ${updates('inGlobal')} ${updates('words')} }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < ${NAMES.length}) inLocal[id] = words[id];
  }`;

describeOnEachBackend('atomics', (settings) => {
  test.each(Object.keys(TYPES))('every update of %s, in both memories', async (type) => {
    const arrayOf = (numbers) =>
      TYPES[type].from(numbers, (number) => (type.endsWith('long') ? number : Number(BigInt.asUintN(32, number))));
    const values = arrayOf(Array.from({ length: 21 }, (_, id) => (BigInt(id) * 0x9e3779b97f4a7c15n) & ~0x1000000020n));
    const [inGlobal, inLocal] = [0, 1].map(() => arrayOf(NAMES.map(() => 0x17fffff01n)));
    const taking = [...values].filter((_, id) => id % 3 !== 1).map(BigInt);
    const expected = arrayOf(NAMES.map((name) => taking.reduce(UPDATES[name], BigInt(inGlobal[0]))));
    await runOpenCl(everyUpdate(type), [values, inGlobal, inLocal], { ...settings, global: 21, local: 21 });
    expect([inGlobal, inLocal]).toEqual([expected, expected]);
  });

  test('each gives the old value, and zero where it is out of bounds', async () => {
    const source = `kernel void k(global long *x, global float *f, global long *old) {
      int id = get_global_id(0);
      old += 6 * id;
      old[0] = atom_inc(x + id);
      old[1] = atom_cmpxchg(x + id, 0, 9);
      old[2] = atom_cmpxchg(x + id, 0x100000000, -0x500000000);
      old[3] = atom_dec(x + id);
      old[4] = atom_xchg(x + id, 7);
      old[5] = atomic_xchg(f + id, -1.5f);
    }`;
    const [x, f, old] = [BigInt64Array.of(0xffffffffn), Float32Array.of(4), new BigInt64Array(12).fill(1n)];
    await runOpenCl(source, [x, f, old], { ...settings, global: 2 });
    expect([...old]).toEqual([
      0xffffffffn,
      2n ** 32n,
      2n ** 32n,
      -0x500000000n,
      -0x500000001n,
      4n,
      ...Array(6).fill(0n),
    ]);
    expect([x[0], f[0]]).toEqual([7n, -1.5]);
  });

  test('64-bit tickets that carry between the words are never torn or given twice', async () => {
    const source = `kernel void k(global ulong *counter, global ulong *tickets) {
      tickets[get_global_id(0)] = atom_add(counter, 0xc0000001);
    }`;
    const count = settings.backend === 'interpreter' ? 2 ** 8 : 2 ** 20;
    const [counter, tickets] = [new BigUint64Array(1), new BigUint64Array(count)];
    await runOpenCl(source, [counter, tickets], { ...settings, global: count, threads: 4 });
    expect(tickets.sort().findIndex((ticket, at) => ticket !== BigInt(at) * 0xc0000001n)).toBe(-1);
  });

  test('a buffer need not start at a multiple of eight bytes', async () => {
    const bytes = alloc(Uint8Array, 12);
    await runOpenCl('kernel void k(global long *x) { atom_dec(x); }', [bytes.subarray(4)], settings);
    expect([...bytes]).toEqual([0, 0, 0, 0, ...Array(8).fill(255)]);
    free(bytes);
  });
});
