import { describe, expect, test } from 'vitest';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { parseKernel } from '../../src/ir/text/parser.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';

/** `body` sees its local index as `%i`, and as `%at` the place in `@out` of the word that is its own. */
function kernelOf(body, { size = [8, 1, 1], before = '' } = {}) {
  const kernel = parseKernel(`
    memory @out: storage[4] slot 0
    memory @tile: workgroup[64]
    memory @own: private[8]
    ${before}
    fn @main() {
      %i = id(of: index, axis: 0)
      %at = mul %i, 4u
      ${body}
    }
    kernel @main lowered size(${size})`);
  verifyKernel(kernel);
  return kernel;
}

function run(body, { words = 8, workgroups = [1, 1, 1], ...options } = {}) {
  const out = new Uint32Array(words);
  Array.from(interpret(kernelOf(body, options), { bindings: [new Uint8Array(out.buffer)], workgroups }));
  return [...out];
}

test('ids count along x, then y, then z', () => {
  const body = `
    %x = id(of: global, axis: 0)
    %z = id(of: global, axis: 2)
    %local = id(of: local, axis: 2)
    %group = id(of: workgroup, axis: 0)
    %groups = workgroupCount(0)
    %row = mul %z, 24u
    %column = mul %x, 4u
    %offset = add %row, %column
    %0 = mul %groups, 10u
    %1 = add %0, %group
    %2 = mul %1, 10u
    %3 = add %2, %local
    write @out, %offset, true, %3`;
  expect(run(body, { size: [2, 1, 2], workgroups: [3, 1, 1], words: 12 })).toEqual([
    300, 300, 310, 310, 320, 320, 301, 301, 311, 311, 321, 321,
  ]);
});

test("a loop's parameters trade places, and each invocation leaves in its own time", () => {
  const body = `
    %fibonacci = loop (%n = 0u, %a = 0u, %b = 1u) {
      %done = eq %n, %i
      if %done { break %a }
      %next = add %n, 1u
      %sum = add %a, %b
      continue %next, %b, %sum
    }
    write @out, %at, true, %fibonacci`;
  expect(run(body)).toEqual([0, 1, 1, 2, 3, 5, 8, 13]);
});

test('a call gives several results, and the next call leaves them alone', () => {
  const before = 'fn @divide(%a: u32, %b: u32) -> u32, u32 { %q = div %a, %b \n %r = rem %a, %b \n return %q, %r }';
  const body = `
    %first = call @divide(%i, 3u)
    %second = call @divide(%i, 2u)
    %thirds = extract %first, 0u
    %odd = extract %second, 1u
    %tens = mul %thirds, 10u
    %sum = add %tens, %odd
    write @out, %at, true, %sum`;
  expect(run(body, { before })).toEqual([0, 1, 0, 11, 10, 11, 20, 21]);
});

test('a barrier leaves out the invocations that have returned', () => {
  const body = `
    declare(true) @tile
    block ^done {
      %leaves = ge %i, 12u
      if %leaves { break ^done }
      write @tile, %at, true, %i
      barrier(workgroup)
      %mirror = sub 60u, %at
      %seen: u32 = read @tile, %mirror, true
      write @out, %at, true, %seen
    }`;
  expect(run(body, { size: [16, 1, 1], words: 13 })).toEqual([0, 0, 0, 0, 11, 10, 9, 8, 7, 6, 5, 4, 0]);
});

test('invocations at different barriers go on in program order', () => {
  const body = `
    %late = lt %i, 2u
    %early = not %late
    %turn = if %early {
      barrier(storage)
      %0 = update(add) @out, 16u, true, 1u
      yield %0
    } else {
      barrier(storage)
      %1 = update(add) @out, 16u, true, 1u
      yield %1
    }
    write @out, %at, true, %turn`;
  expect(run(body, { size: [4, 1, 1], words: 5 })).toEqual([2, 3, 0, 1, 4]);
});

test('workgroup memory is zeroed once for each workgroup', () => {
  const body = `
    declare(true) @tile
    %turn = update(add) @tile, 0u, true, 1u
    %0 = update(max) @out, 0u, true, %turn`;
  expect(run(body, { size: [20, 1, 1], workgroups: [3, 1, 1], words: 1 })).toEqual([19]);
});

test.each([
  ['subgroupScan(op: add, covers: all) %i', [15, 0, 15, 15, 15, 0, 15, 0, 17, 17]],
  ['subgroupScan(op: add, covers: inclusive) %i', [0, 0, 2, 5, 9, 0, 15, 0, 8, 17]],
  ['subgroupScan(op: min, covers: exclusive) %i', [2 ** 32 - 1, 0, 0, 0, 0, 0, 0, 0, 2 ** 32 - 1, 8]],
  ['subgroupBallot true', [93, 0, 93, 93, 93, 0, 93, 0, 3, 3]],
  ['subgroupShuffle %at, 9u', [0, 0, 0, 0, 0, 0, 0, 0, 36, 36]],
])('%s sees the running invocations of one subgroup', (instruction, expected) => {
  const body = `
    %bits = shr 861u, %i
    %bit = and %bits, 1u
    %runs: bool = convert %bit
    if %runs {
      %result = ${instruction}
      write @out, %at, true, %result
    }`;
  expect(run(body, { size: [10, 1, 1], words: 10 })).toEqual(expected);
});

test('invocations meet again after a loop', () => {
  const body = `
    loop (%n = 0u) {
      %done = eq %n, %i
      if %done { break }
      %next = add %n, 1u
      continue %next
    }
    %all = subgroupBallot true
    write @out, %at, true, %all`;
  expect(run(body)).toEqual(Array(8).fill(255));
});

test('records, narrow accesses, and accesses that are not valid', () => {
  const body = `
    writeRecord(stride: 0) @own, 0u, true, 2864434397u, 7u
    write(1) @own, 5u, true, 257u
    write @own, 4000u, false, 1u
    %pair: array<u32, 2> = readRecord(stride: 0) @own, 0u, true
    %second = extract %pair, 1u
    %half: u32 = read(2) @own, 2u, true
    %none: u32 = read @own, 4001u, false
    %kept = update(compareExchange) @out, 12u, true, 0u, 5u
    %refused = update(compareExchange) @out, 12u, true, 0u, 6u
    writeRecord(stride: 0) @out, 0u, true, %second, %half, %none`;
  expect(run(body, { size: [1, 1, 1], words: 4 })).toEqual([0x107, 0xaabb, 0, 5]);
});

test('code that guesses sees each invocation as a vector of its own', () => {
  const body = `
    %first = firstLane %i
    %small = lt %i, 3u
    %all = inEveryLane %small
    write @out, %at, %all, %first`;
  expect(run(body)).toEqual([0, 1, 2, 0, 0, 0, 0, 0]);
});

test('it pauses inside an endless loop', () => {
  const running = interpret(kernelOf('loop {} \n unreachable'), { bindings: [], workgroups: [1, 1, 1] });
  expect([running.next(), running.next()]).toEqual(Array(2).fill({ value: 0, done: false }));
});

test('the last pause has counted every workgroup', () => {
  expect([...interpret(kernelOf(''), { bindings: [], workgroups: [2, 3, 4] })].at(-1)).toBe(24);
});

describe('a broken promise is an error', () => {
  test.each([
    ['write @out, 32u, true, %i', "the u32 at byte 32 of the memory 'out' is outside its 32 bytes"],
    ['writeRecord(stride: 0) @own, 4u, true, %i, %i', 'is outside its 8 bytes'],
    ['%0: f32 = read @out, 2u, true', 'is misaligned'],
    ['declare(true) @own \n declare(false) @own \n %0: u32 = read @own, 0u, true', 'is read before it is written'],
    ['declare(false) @own \n write(2) @own, 0u, true, 1u \n %0: u32 = read @own, 0u, true', 'before it is written'],
    ['%0 = lt %i, 7u \n assume %0', "an 'assume' does not hold"],
  ])('%s', (body, message) => {
    expect(() => run(body)).toThrow(message);
  });
});
