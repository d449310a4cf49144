/** No index reaches outside its memory: a load there gives zero and a store is dropped. */
import { describe, expect, test } from 'vitest';
import { alloc } from '../../src/api/index.ts';
import { EVERY, onBackends } from './support.js';

const GUARD = 0xdeadbeef;
const GUARD_WORDS = 256;
const LENGTH = 12;
const INVOCATIONS = 64;

/** Each is where a run of 64 indices starts. Those near multiples of 2^30 wrap around as byte offsets. */
const STARTS = [0, 5, LENGTH - 1, LENGTH, 200, 2 ** 16, 2 ** 28, 2 ** 29, 2 ** 30 - 3, 2 ** 30, 2 ** 31 - 3, 2 ** 31];
STARTS.push(3 * 2 ** 30, 2 ** 32 - 200, 2 ** 32 - 64, 2 ** 32 - 3, 2 ** 32 - 1);

/** One for each shape of access that the vectoriser knows. */
const INDICES = {
  uniform: ['start', (start) => start],
  contiguous: ['start + lane', (start, lane) => (start + lane) >>> 0],
  strided: ['start + 3u * lane', (start, lane) => (start + 3 * lane) >>> 0],
  scattered: ['start + (lane * lane) % 67u', (start, lane) => (start + ((lane * lane) % 67)) >>> 0],
};

/** Every memory holds 1 to 12. A store writes what is there already, so invocations that collide agree. */
const shader = (index) => `
  const TABLE = array(1u, 2u, 3u, 4u, 5u, 6u, 7u, 8u, 9u, 10u, 11u, 12u);
  @group(0) @binding(0) var<uniform> start: u32;
  @group(0) @binding(1) var<uniform> fixed: array<vec4u, 3>;
  @group(0) @binding(2) var<storage, read> source: array<u32>;
  @group(0) @binding(3) var<storage, read_write> sink: array<u32>;
  @group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
  @group(0) @binding(5) var<storage, read_write> seen: array<array<u32, 8>>;
  var<workgroup> common_: array<u32, 12>;
  var<workgroup> neighbour: array<u32, 12>;
  var<private> own: array<u32, 12>;
  @compute @workgroup_size(${INVOCATIONS}) fn main(@builtin(local_invocation_index) lane: u32) {
    let index = ${index};
    own = TABLE;
    var local = TABLE;
    if (lane < 12u) { common_[lane] = lane + 1u; neighbour[lane] = 100u; }
    workgroupBarrier();
    own[index] = index + 1u;
    local[index] = index + 1u;
    common_[index] = index + 1u;
    sink[index] = index + 1u;
    atomicAdd(&counts[index], 1u);
    workgroupBarrier();
    var sum = 0u;
    for (var each = 0u; each < 12u; each++) { sum += own[each] + local[each] + common_[each] + neighbour[each]; }
    seen[lane] = array(
      source[index], fixed[index / 4u][index % 4u], TABLE[index], own[index], local[index], common_[index],
      sink[index], sum);
  }`;

/** The bindings side by side in one array, with guards around each. */
function guarded(make, contents) {
  const lengths = Object.values(contents).map(({ length }) => length);
  const whole = make(lengths.reduce((sum, length) => sum + length + GUARD_WORDS, GUARD_WORDS)).fill(GUARD);
  const bindings = {};
  let offset = GUARD_WORDS;
  for (const [name, words] of Object.entries(contents)) {
    bindings[name] = whole.subarray(offset, offset + words.length);
    bindings[name].set(words);
    offset += words.length + GUARD_WORDS;
  }
  return { whole, bindings };
}

const table = Array.from({ length: LENGTH }, (_, index) => index + 1);
const TABLE_SUM = (LENGTH * (LENGTH + 1)) / 2;

function contentsBefore(start) {
  const zeros = (length) => Array(length).fill(0);
  const seen = zeros(INVOCATIONS * 8);
  return { start: [start], fixed: table, source: table, sink: zeros(LENGTH), counts: zeros(LENGTH), seen };
}

function contentsAfter(start, indexOf) {
  const indices = Array.from({ length: INVOCATIONS }, (_, lane) => indexOf(start, lane));
  const counts = table.map((_, slot) => indices.filter((index) => index === slot).length);
  const sink = table.map((value, slot) => (counts[slot] > 0 ? value : 0));
  const seen = indices.flatMap((index) => [...Array(7).fill(table[index] ?? 0), 3 * TABLE_SUM + 100 * LENGTH]);
  return { ...contentsBefore(start), sink, counts, seen };
}

const plain = (length) => new Uint32Array(length);

onBackends(EVERY, (kernelOf, backend) => {
  describe.each(backend === 'interpreter' ? ['auto'] : ['quick', 'full'])('%s code', (effort) => {
    test.each(Object.keys(INDICES))('wild %s indices stay inside every kind of memory', async (shape) => {
      const [index, indexOf] = INDICES[shape];
      const kernel = await kernelOf(shader(index), { effort, specialize: false });
      for (const start of STARTS) {
        const expected = guarded(plain, contentsAfter(start, indexOf)).whole.join();
        for (const make of [plain, (length) => alloc(Uint32Array, length)]) {
          const { whole, bindings } = guarded(make, contentsBefore(start));
          await kernel.run(bindings, { workgroups: [1] });
          expect(whole.join(), `from ${start}`).toBe(expected);
        }
      }
    });
  });
});
