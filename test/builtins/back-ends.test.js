/** The expansions as whole shaders, on each back end. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { scatter } from './evaluate.js';

const EDGES = [0, -0, 1, -1, 0.5, 1e-40, -1e-40, 88.7, -87, 128, 65520, 3e9, -3e38, Infinity, -Infinity, NaN];
const SCATTERED = Array.from({ length: 48 }, (_, index) => (scatter(index) - 0.4) * 10 ** ((index % 8) - 2));
const INPUT = Float32Array.from([...EDGES, ...SCATTERED]);

const UNARY = 'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 log log2 inverseSqrt saturate sign';
const EXPRESSIONS = [
  ...UNARY.split(' ').map((name) => `${name}(x)`),
  ...['pow(x, y)', 'atan2(x, y)', 'x % y', 'ldexp(x, i32(y))', 'frexp(x).fract', 'f32(i32(x))', 'f32(u32(x))'],
  ...[
    'quantizeToF16(x)',
    'f32(f16(x) * f16(y) + 1)',
    'f32(exp(f16(x)))',
    'unpack2x16float(pack2x16float(vec2(y, x))).y',
  ],
];

/** For each expression, its value in each invocation. `x` and `y` are two of the inputs. */
async function evaluate(expressions, input, options) {
  const stores = expressions.map((expression, row) => `output[${row * input.length} + i] = f32(${expression});`);
  const source = `enable f16, subgroups;
    @group(0) @binding(0) var<storage> input: array<f32>;
    @group(0) @binding(1) var<storage, read_write> output: array<f32>;
    @compute @workgroup_size(${input.length}) fn main(@builtin(local_invocation_index) i: u32) {
      let x = input[i];
      let y = input[(i * 7 + 3) % ${input.length}];
      ${stores.join('\n')}
    }`;
  const output = new Float32Array(expressions.length * input.length);
  const program = await compile(source, { ...options, math: 'strict', cache: false });
  await program.kernel().run({ input, output }, { workgroups: [1] });
  const rowOf = (row) => [...output.subarray(row * input.length, (row + 1) * input.length)];
  return Object.fromEntries(expressions.map((expression, row) => [expression, rowOf(row)]));
}

/** With `x` as 1 to 8 in the first subgroup, what its invocations get. */
const SUBGROUP_RESULTS = {
  'subgroupAdd(x)': [36, 36, 36, 36, 36, 36, 36, 36],
  'subgroupInclusiveAdd(x)': [1, 3, 6, 10, 15, 21, 28, 36],
  'subgroupExclusiveAdd(f16(x))': [0, 1, 3, 6, 10, 15, 21, 28],
  'subgroupMul(x)': Array(8).fill(40320),
  'subgroupInclusiveMul(u32(x))': [1, 2, 6, 24, 120, 720, 5040, 40320],
  'subgroupExclusiveMul(x)': [1, 1, 2, 6, 24, 120, 720, 5040],
  'subgroupMin(-x)': Array(8).fill(-8),
  'subgroupMax(vec2(x, -x)).y': Array(8).fill(-1),
  'subgroupAnd(u32(x) | 16)': Array(8).fill(16),
  'subgroupOr(u32(x))': Array(8).fill(15),
  'subgroupXor(u32(x))': Array(8).fill(8),
  'subgroupAll(x < 8)': Array(8).fill(0),
  'subgroupAll(x < 9)': Array(8).fill(1),
  'subgroupAny(x == 8)': Array(8).fill(1),
  'subgroupAny(x == 9)': Array(8).fill(0),
  'subgroupBallot(x > 6).x': Array(8).fill(0b11000000),
  'subgroupElect()': [1, 0, 0, 0, 0, 0, 0, 0],
  'subgroupBroadcast(x, 5)': Array(8).fill(6),
  'subgroupBroadcastFirst(x)': Array(8).fill(1),
  'subgroupShuffle(x, 7 - i32(i % 8))': [8, 7, 6, 5, 4, 3, 2, 1],
  'subgroupShuffleXor(x, 4)': [5, 6, 7, 8, 1, 2, 3, 4],
  'select(0, subgroupShuffleUp(x, 2), i >= 2)': [0, 0, 1, 2, 3, 4, 5, 6],
  'select(0, subgroupShuffleDown(x, 2), i < 6)': [3, 4, 5, 6, 7, 8, 0, 0],
  'quadBroadcast(x, 2)': [3, 3, 3, 3, 7, 7, 7, 7],
  'quadSwapX(x)': [2, 1, 4, 3, 6, 5, 8, 7],
  'quadSwapY(x)': [3, 4, 1, 2, 7, 8, 5, 6],
  'quadSwapDiagonal(x)': [4, 3, 2, 1, 8, 7, 6, 5],
};

describe.for(['wasm', 'llvm'])('%s', (backend) => {
  const testIfAvailable = test.skipIf(backend === 'llvm' && !hasLlvm);

  testIfAvailable.each(['quick', 'full'])("strict maths gives the interpreter's values, %s", async (effort) => {
    const expected = await evaluate(EXPRESSIONS, INPUT, { backend: 'interpreter' });
    expect(await evaluate(EXPRESSIONS, INPUT, { backend, effort })).toEqual(expected);
  });

  testIfAvailable('every subgroup builtin', async () => {
    const input = Float32Array.from({ length: 16 }, (_, index) => index + 1);
    const results = await evaluate(Object.keys(SUBGROUP_RESULTS), input, { backend });
    const firstSubgroup = Object.entries(results).map(([expression, values]) => [expression, values.slice(0, 8)]);
    expect(Object.fromEntries(firstSubgroup)).toEqual(SUBGROUP_RESULTS);
  });
});
