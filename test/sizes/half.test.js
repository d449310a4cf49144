/** The interpreter runs `f16` by the op table, so it judges the widened kernel against the original. */
import { expect, test } from 'vitest';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Func, Parameter } from '../../src/ir/nodes.ts';
import { bool, f16, f32, i16, i32, u16, u32 } from '../../src/ir/types.ts';
import { constant, constantFromBits, Memory } from '../../src/ir/values.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { functionsOf, someNode } from '../../src/ir/walk.ts';
import { holdInWords } from '../../src/passes/words/index.ts';
import { scatter } from '../builtins/evaluate.js';

const EDGES = [0, 0x8000, 1, 0x3ff, 0x400, 0x3c00, 0xbc01, 0x7bff, 0xfbff, 0x7c00, 0xfc00, 0x7c01, 0xfe55];
const COUNT = 2048;
const isNaNBits = (bits) => (bits & 0x7fff) > 0x7c00;

/** Three operands for each invocation: every pair of edges, then scattered bits. */
const INPUT = Uint16Array.from({ length: 3 * COUNT }, (_, at) => {
  const [index, place] = [Math.floor(at / 3), at % 3];
  if (index < EDGES.length ** 2)
    return EDGES[[index, Math.floor(index / EDGES.length), 5 * index][place] % EDGES.length];
  return scatter((at * at) % 100003) * 0x10000;
});

function storage(slot) {
  return Object.assign(new Memory('storage', `buffer${slot}`, 2), { slot });
}

/** A kernel that writes what `compute(builder, a, b, c, index)` gives, in four bytes for each invocation. */
function kernelOf(compute, callees = []) {
  const entry = new Func('main', [], []);
  const builder = new Builder(entry.body);
  const input = storage(0);
  const index = builder.emit('id', u32, [], { of: 'global', axis: 0 });
  const operands = [0, 2, 4].map((offset) => builder.read(f16, input, builder.add(builder.mul(index, 6), offset)));
  const result = compute(builder, ...operands, index);
  builder.write(storage(1), builder.mul(index, 4), result.type === bool ? builder.convert(result, u32) : result);
  builder.return();
  return { level: 'lowered', entry, callees, workgroupSize: [16, 1, 1] };
}

function run(kernel, input) {
  const output = new Uint32Array(COUNT).fill(0xabcd0000);
  const bindings = [input, output].map((array) => new Uint8Array(array.buffer));
  Array.from(interpret(kernel, { bindings, workgroups: [COUNT / 16, 1, 1] }));
  return [...output];
}

function expectSame(kernel, { anyNaN = false, input = INPUT } = {}) {
  const widened = holdInWords(kernel);
  verifyKernel(widened);
  const isNarrow = (node) => [node, ...node.operands].some((value) => value.type?.bits === 16);
  expect(functionsOf(widened).some((func) => someNode(func.body, isNarrow))).toBe(false);
  const resultsOf = (each) => run(each, input).map((bits) => (anyNaN && isNaNBits(bits) ? NaN : bits));
  expect(resultsOf(widened)).toEqual(resultsOf(kernel));
}

const ARITIES = { add: 2, sub: 2, mul: 2, div: 2, fma: 3, sqrt: 1, floor: 1, ceil: 1, trunc: 1, round: 1 };

test.each(Object.entries(ARITIES))('%s rounds as the op table does', (op, arity) => {
  expectSame(
    kernelOf((builder, ...operands) => builder.apply(op, ...operands.slice(0, arity))),
    { anyNaN: true },
  );
});

test('fma does not round twice where a tiny addend breaks a tie', () => {
  // Each product is halfway between two values, and the addends are the least of each sign.
  const input = INPUT.map((_, at) => [0x6600, 0x3e02 + 4 * (at % 7), at % 2 ? 1 : 0x8001][at % 3]);
  expectSame(
    kernelOf((builder, a, b, c) => builder.apply('fma', a, b, c)),
    { input },
  );
});

test.each([
  ['a copy', (_, a) => a],
  ['neg', (builder, a) => builder.apply('neg', a)],
  ['abs', (builder, a) => builder.apply('abs', a)],
  ['min', (builder, a, b) => builder.apply('min', a, b)],
  ['max', (builder, a, b) => builder.apply('max', a, b)],
  ['a comparison', (builder, a, b) => builder.compare('le', a, b)],
  ['select', (builder, a, b) => builder.select(builder.compare('lt', a, b), constantFromBits(f16, 0xfc01), a)],
  ['a cast to u16', (builder, a) => builder.convert(builder.bitcast(builder.apply('neg', a), u16), u32)],
  ['a cast to i16', (builder, a) => builder.convert(builder.bitcast(a, i16), i32)],
  ['a cast from u16', (builder, a, b, c, index) => builder.bitcast(builder.convert(builder.mul(index, 997), u16), f16)],
  ['conversion to i32', (builder, a) => builder.convert(a, i32)],
  ['conversion to bool', (builder, a) => builder.convert(a, bool)],
  ['conversion from u32', (builder, a, b, c, index) => builder.convert(builder.mul(index, 37), f16)],
  [
    'conversion from f32',
    (builder, a, b, c, index) => builder.convert(builder.div(builder.convert(index, f32), 7), f16),
  ],
  ['a shuffle', (builder, a) => builder.emit('subgroupShuffle', f16, [a, constant(u32, 3)])],
])('%s keeps every bit', (_, compute) => expectSame(kernelOf(compute)));

test('values pass through regions, loops and calls', () => {
  const swap = new Func('swap', [new Parameter(f16), new Parameter(f16)], [f16, f16]);
  new Builder(swap.body).return(swap.parameters.toReversed());
  const compute = (builder, a, b, c, index) =>
    builder.loop([a, b, builder.and(index, 3)], [f16], (loop) => {
      const [first, second, left] = loop.parameters;
      builder.exitIf(builder.compare('eq', left, 0), loop, [first]);
      const [chosen] = builder.if(
        builder.compare('lt', first, c),
        [f16],
        () => [c],
        () => [first],
      );
      return [...builder.call(swap, [chosen, second]), builder.sub(left, 1)];
    })[0];
  expectSame(kernelOf(compute, [swap]));
});

test.each([
  ['add', 'all'],
  ['add', 'exclusive'],
  ['mul', 'inclusive'],
  ['min', 'all'],
])('a scan with %s over %s of the running lanes', (op, covers) => {
  const compute = (builder, a, b, c) =>
    builder.if(
      builder.compare('lt', b, c),
      [f16],
      () => [builder.emit('subgroupScan', f16, [a], { op, covers })],
      () => [b],
    )[0];
  expectSame(kernelOf(compute), { anyNaN: true });
});

test('a kernel without 16-bit values is handed back', () => {
  const entry = new Func('main', [], []);
  const builder = new Builder(entry.body);
  builder.write(storage(0), 0, constant(f32, 1));
  builder.return();
  const kernel = { level: 'lowered', entry, callees: [], workgroupSize: [1, 1, 1] };
  expect(holdInWords(kernel)).toBe(kernel);
});
