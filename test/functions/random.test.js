/** Random types, views and masks. Plain JavaScript works out every byte of the memory, selected or not. */
import { expect, test } from 'vitest';
import { alloc, free } from '../../src/api/index.ts';
import { onEveryBackend } from './support.js';

/** Each combines two scalars exactly, so results can be compared as bytes. */
const SCALARS = {
  f32: { kind: Float32Array, wgsl: 'a * 2 + b', combine: (a, b) => a * 2 + b },
  u32: { kind: Uint32Array, wgsl: 'a * 3 + b', combine: (a, b) => a * 3 + b },
  i32: { kind: Int32Array, wgsl: 'a - b', combine: (a, b) => a - b },
  bool: { kind: Uint32Array, wgsl: 'a != b', combine: (a, b) => Number(Boolean(a) !== Boolean(b)) },
};

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}

/** A type, and the path to each of its scalars in packed order. */
function randomType({ below, pick }, scalar, depth = 0) {
  const repeat = (count, paths) =>
    Array.from({ length: count }, (_, index) => paths.map((path) => `[${index}]${path}`)).flat();
  const [rows, columns] = [2 + below(3), 2 + below(3)];
  const form = pick(['scalar', 'vector', 'vector', 'matrix', 'array', 'struct'].slice(0, depth > 0 ? 4 : 6));
  if (form === 'scalar') return { name: scalar, paths: [''], declaration: '' };
  if (form === 'matrix' && scalar === 'f32')
    return { name: `mat${columns}x${rows}f`, paths: repeat(columns, repeat(rows, [''])), declaration: '' };
  if (form === 'vector' || form === 'matrix')
    return { name: `vec${rows}<${scalar}>`, paths: repeat(rows, ['']), declaration: '' };
  const [first, second] = [0, 1].map(() => randomType({ below, pick }, scalar, depth + 1));
  if (form === 'array')
    return { name: `array<${first.name}, ${rows}>`, paths: repeat(rows, first.paths), declaration: '' };
  const paths = [...first.paths.map((path) => `.p${path}`), ...second.paths.map((path) => `.q${path}`)];
  return { name: 'S', paths, declaration: `struct S { p: ${first.name}, q: ${second.name} }` };
}

/** It pairs each scalar of `a` with its mirror image in `b`, so a store that came too early would show. */
function sourceFor({ name, paths, declaration }, scalar) {
  const lines = paths.map((path, index) => `r${path} = combine(a${path}, b${paths.at(-1 - index)});`);
  return `${declaration}
    fn combine(a: ${scalar}, b: ${scalar}) -> ${scalar} { return ${SCALARS[scalar].wgsl}; }
    fn f(a: ${name}, b: ${name}) -> ${name} { var r: ${name}; ${lines.join(' ')} return r; }`;
}

function randomMask({ below, pick }, length) {
  const start = below(length);
  const some = (count) => Array.from({ length: count }, () => below(length));
  const run = (from) => Array.from({ length: Math.min(length - from, 130 + below(100)) }, (_, index) => from + index);
  const sorted = (indices) => [...new Set(indices)].sort((a, b) => a - b);
  return pick([
    () => undefined,
    () => ({ start, end: start + below(length - start + 1) }),
    () => Uint32Array.from(some(below(8))),
    () => Uint32Array.from(some(length)),
    () => Uint32Array.from(sorted(some(length))),
    () => Uint32Array.from(sorted([...some(5), ...run(below(length / 4))])),
    () => Uint32Array.from([...run(start), ...some(9), ...run(0)]),
  ])();
}

function indicesOf(mask, length) {
  if (ArrayBuffer.isView(mask)) return mask;
  const { start = 0, end = length } = mask ?? {};
  return Array.from({ length: end - start }, (_, index) => start + index);
}

/** Places for `a`, `b` and `out` in one memory: apart, interleaved, the same, or overlapping at a distance. */
function randomPlaces({ below, pick }, width, length) {
  const stride = pick([width, width + 1, 2 * width, 3 * width + below(3)]);
  const region = length * stride + 3 * width;
  const place = (area) => ({
    start: pick([area, area, 0]) * region + pick([0, 0, width, 2 * width, below(2 * width)]),
    stride: pick([stride, stride, width]),
  });
  const [a, b] = [place(0), place(1)];
  return { a, b: pick([b, b, { start: b.start, stride: 0 }]), out: pick([place(2), place(2), a]), size: 3 * region };
}

function viewOf(memory, { start, stride }, width, length) {
  const end = start + (length - 1) * stride + width;
  return stride > width ? { array: memory.subarray(0, end), offset: start, stride } : memory.subarray(start, end);
}

async function checkRandomMap(random, f, scalar, width) {
  const { kind, combine } = SCALARS[scalar];
  const length = random.pick([2, 63, 64, 65, 200, 333]);
  const { a, b, out, size } = randomPlaces(random, width, length);
  const inHeap = random.below(2) === 0;
  const memory = inHeap ? alloc(kind, size) : new kind(size);
  memory.forEach((_, index) => (memory[index] = random.below(scalar === 'bool' ? 2 : 1000)));
  const indices = randomMask(random, length);
  const expected = memory.slice();
  for (const index of indicesOf(indices, length)) {
    const at = (place, part) => place.start + index * place.stride + part;
    for (let part = 0; part < width; part++)
      expected[at(out, part)] = combine(memory[at(a, part)], memory[at(b, width - 1 - part)]);
  }
  const view = (place) => viewOf(memory, place, width, length);
  await f.map({ a: view(a), b: view(b) }, { indices, out: view(out) });
  const wrong = memory.findIndex((value, index) => value !== expected[index]);
  expect(wrong, JSON.stringify({ length, a, b, out, inHeap })).toBe(-1);
  if (inHeap) free(memory);
}

const SEEDS = Number(process.env.HEDDLE_MAP_SEEDS ?? 0);

onEveryBackend((functionOf, backend) => {
  const seeds = Array.from({ length: SEEDS || (backend === 'llvm' ? 4 : 16) }, (_, seed) => seed);
  test.each(seeds)('writes the selected elements and no other byte, seed %i', async (seed) => {
    const random = randomFrom(seed);
    const scalar = random.pick(['f32', 'f32', 'u32', 'i32', 'bool']);
    const type = randomType(random, scalar);
    const f = await functionOf(sourceFor(type, scalar), 'f', { effort: seed % 2 === 0 ? 'full' : 'quick' });
    for (let round = 0; round < 4; round++) await checkRandomMap(random, f, scalar, type.paths.length);
  });
});
