// Each of the vectoriser's strategies: that a kernel gets it, and that the results are right at its edges.
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { KernelCompiler } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline, readShader } from '../../src/compiler/shader.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { walkOperations } from '../../src/ir/walk.ts';
import { hasLlvm } from '../support/llvm.js';
import { sequence } from './buffers.js';

function operationsOf(source, lanes = 4) {
  const { module } = readShader(source);
  const settings = {
    math: 'fast',
    target: { lanes, registers: 16, fusedMultiplyAdd: true },
    afterPass: (_, kernel) => verifyKernel(kernel),
  };
  const compiler = new KernelCompiler(createPipeline(module, module.entryPoints[0]), settings);
  const operations = [];
  walkOperations(compiler.machine({ effort: 'full', aliased: false }).entry.body, (operation) =>
    operations.push(operation),
  );
  return operations;
}

const readsOf = (operations, name) =>
  operations.filter(({ op, operands }) => op === 'read' && operands[0].name === name);
const isUncheckedVector = ({ type, operands }) =>
  type.kind === 'vector' && operands[1].type.kind === 'scalar' && operands[2].value === 1;

const WRAPPING = `
  @group(0) @binding(0) var<uniform> width: u32;
  @group(0) @binding(1) var<storage> cells: array<u32>;
  @group(0) @binding(2) var<storage, read_write> sums: array<u32>;
  @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
    sums[id.x] = cells[(id.x + 1u) % width] + 1000u * cells[min(id.x + 3u, width - 1u)] + id.x / width;
  }`;

const IN_PLACE = `
  @group(0) @binding(0) var<storage, read_write> first: array<u32>;
  @group(0) @binding(1) var<storage, read_write> second: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    first[id.x] += 1u;
    second[id.x] += first[id.x];
  }`;

const SPARSE = `
  @group(0) @binding(0) var<storage> starts: array<u32>;
  @group(0) @binding(1) var<storage> columns: array<u32>;
  @group(0) @binding(2) var<storage> x: array<u32>;
  @group(0) @binding(3) var<storage, read_write> y: array<u32>;
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0u;
    let end = starts[id.x + 1u];
    for (var i = starts[id.x]; i < end; i++) { sum += x[columns[i]]; }
    y[id.x] = sum;
  }`;

const BLENDING = `
  @group(0) @binding(0) var<storage> matrices: array<mat4x4f>;
  @group(0) @binding(1) var<storage> picks: array<vec4u>;
  @group(0) @binding(2) var<storage, read_write> points: array<vec4f>;
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
    let pick = picks[id.x];
    let blend = matrices[pick.x] * 2.0 + matrices[pick.y] * 3.0 + matrices[pick.z] * 5.0 + matrices[pick.w] * 7.0;
    points[id.x] = vec4f((blend * vec4f(f32(id.x), 2.0, 3.0, 4.0)).xyz, 0.0);
  }`;

/** The same with matrices that lie by rows. `result` says what to keep of the product. */
const blendingByRows = (result) =>
  BLENDING.replace(/points\[id.x\] = .*/, `let p = vec4f(f32(id.x), 2.0, 3.0, 4.0) * blend; points[id.x] = ${result};`);

const COUNTER = `
  @group(0) @binding(0) var<storage, read_write> next: atomic<u32>;
  @group(0) @binding(1) var<storage, read_write> tickets: array<u32>;
  @compute @workgroup_size(30) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x % 3u != 0u) { tickets[id.x] = atomicAdd(&next, 2u); }
  }`;

/** A dense layer over a flat index. `kept` lives across the barrier, where the phases may differ in width. */
const channelsOf = (channels, barrier = '') => `
  @group(0) @binding(0) var<storage> weights: array<u32>;
  @group(0) @binding(1) var<storage> inputs: array<u32>;
  @group(0) @binding(2) var<storage, read_write> outputs: array<u32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    var kept: array<u32, 3>;
    kept[id.x % 3u] = id.x;
    ${barrier}
    var sum = 0u;
    for (var i = 0u; i < arrayLength(&weights) / ${channels}u; i++) {
      sum += weights[i * ${channels}u + id.x % ${channels}u] * inputs[id.x / ${channels}u + i];
    }
    outputs[id.x] += sum + kept[inputs[0]];
  }`;

describe('the code that a kernel gets', () => {
  test.each([
    [16, 32, 32],
    [16, 24, 8],
    [16, 8, 8],
    [16, 12, 4],
    [8, 12, 4],
  ])('with %i lanes, rows of %i are read in whole vectors of at most %i', (lanes, channels, most) => {
    const whole = readsOf(operationsOf(channelsOf(channels), lanes), 'weights').filter(isUncheckedVector);
    expect(whole.length).toBeGreaterThan(0);
    expect(Math.max(...whole.map(({ type }) => type.count))).toBeLessThanOrEqual(most);
  });

  test('short rows do not narrow the vectors of a kernel with subgroups', () => {
    const source = `enable subgroups;${channelsOf(12).replace('sum + kept', 'subgroupAdd(sum) + kept')}`;
    const widths = readsOf(operationsOf(source, 16), 'weights').map(({ type }) => type.count);
    expect(new Set(widths)).toEqual(new Set([8]));
  });

  test('wrapped and clamped indices are contiguous and unchecked in the usual vector', () => {
    expect(readsOf(operationsOf(WRAPPING), 'cells').filter(isUncheckedVector)).toHaveLength(2);
  });

  test('a packed matrix that lies by rows is transposed for its product', () => {
    const isTransposing = ({ op, operands }) => op === 'shuffle' && operands.length === 2;
    expect(operationsOf(blendingByRows('p')).filter(isTransposing)).toHaveLength(8);
    expect(operationsOf(BLENDING).filter(isTransposing)).toHaveLength(0);
  });

  test('a loop that chases indices has no vectors', () => {
    expect(operationsOf(SPARSE).filter(({ type }) => type.kind === 'vector')).toEqual([]);
  });

  test.each([
    [4, 16],
    [8, 8],
  ])('with %i lanes, four scattered matrices take %i whole loads', (lanes, loads) => {
    expect(readsOf(operationsOf(BLENDING, lanes), 'matrices').filter(isUncheckedVector)).toHaveLength(loads);
  });

  test('a shared counter takes one atomic for a vector', () => {
    const updates = operationsOf(COUNTER).filter(({ op }) => op === 'update');
    expect(new Set(updates.map(({ type }) => type.kind))).toEqual(new Set(['scalar']));
  });
});

for (const backend of ['wasm', 'llvm']) {
  describe.skipIf(backend === 'llvm' && !hasLlvm)(
    `results on ${backend}${backend === 'llvm' ? ' (needs libLLVM)' : ''}`,
    () => {
      const kernelOf = async (source) => (await compile(source, { backend, effort: 'full', cache: false })).kernel();

      test('runs of vectors end where an index wraps, is clamped or leaves its buffer', async () => {
        const kernel = await kernelOf(WRAPPING);
        for (const width of [1, 7, 64, 65, 300, 1000]) {
          const cells = sequence(Uint32Array, 700, (index) => index + 1);
          const sums = new Uint32Array(997);
          await kernel.run({ width, cells, sums }, { invocations: [1100] });
          const at = (index) => cells[index] ?? 0;
          const expected = (x) => at((x + 1) % width) + 1000 * at(Math.min(x + 3, width - 1)) + Math.floor(x / width);
          expect(sums).toEqual(sequence(Uint32Array, 997, expected));
        }
      });

      test.each([4, 12, 24, 40])('rows of %i, which fill only part of a wide register', async (channels) => {
        const weights = sequence(Uint32Array, 5 * channels, (index) => 3 * index + 1);
        const inputs = sequence(Uint32Array, 30, (index) => index * index + 1);
        const product = (x, i) => weights[i * channels + (x % channels)] * (inputs[Math.floor(x / channels) + i] ?? 0);
        const expected = (x) => [0, 1, 2, 3, 4].reduce((sum, i) => sum + product(x, i), x % 3 === 1 ? x + 7 : 7);
        for (const barrier of ['', 'storageBarrier();']) {
          const outputs = new Uint32Array(1021).fill(7);
          const kernel = await kernelOf(channelsOf(channels, barrier));
          await kernel.run({ weights, inputs, outputs }, { invocations: [1024] });
          expect(outputs).toEqual(sequence(Uint32Array, 1021, expected));
        }
      });

      test('an update in place happens once, even where a later access is out of bounds', async () => {
        const [first, second] = [new Uint32Array(256).fill(5), new Uint32Array(70).fill(10)];
        await (await kernelOf(IN_PLACE)).run({ first, second }, { invocations: [256] });
        expect([first, second]).toEqual([new Uint32Array(256).fill(6), new Uint32Array(70).fill(16)]);
      });

      test('scalar loops that are empty, reversed, very long or out of bounds', async () => {
        const starts = Uint32Array.of(0, 3, 3, 9, 5, 12, 2_000_000, 4, 6);
        const columns = sequence(Uint32Array, 20, (index) => (index === 7 ? 2 ** 30 + 1 : index % 6));
        const x = Uint32Array.of(1, 10, 100, 1000, 10000);
        const y = new Uint32Array(8);
        await (await kernelOf(SPARSE)).run({ starts, columns, x, y }, { invocations: [8] });
        const rowSum = (row) => {
          let sum = 0;
          for (let i = starts[row]; i < starts[row + 1]; i++) sum += x[columns[i] ?? 0] ?? 0;
          return sum;
        };
        expect(y).toEqual(sequence(Uint32Array, 8, rowSum));
      });

      test.each([0, 1])(
        'packed matrices, some out of bounds, with %i words to spare in their buffer',
        async (spare) => {
          const matrices = sequence(Float32Array, 5 * 16 + spare, (index) => (index * 7) % 23);
          const picks = sequence(Uint32Array, 40 * 4, (index) => (index % 37 === 0 ? 5 : (index * 3) % 5));
          const points = new Float32Array(40 * 4);
          await (await kernelOf(BLENDING)).run({ matrices, picks, points }, { invocations: [40] });
          const expected = (index) => {
            const [point, row] = [index >> 2, index & 3];
            const entry = (pick, column) => (pick < 5 ? matrices[pick * 16 + column * 4 + row] : 0);
            const blended = (column) =>
              [2, 3, 5, 7].reduce((sum, weight, n) => sum + weight * entry(picks[point * 4 + n], column), 0);
            return row === 3 ? 0 : [point, 2, 3, 4].reduce((sum, factor, column) => sum + factor * blended(column), 0);
          };
          expect(points).toEqual(sequence(Float32Array, 160, expected));
        },
      );

      test.each([
        [3, 'vec4f(p.xyz, 0.0)'],
        [4, 'p'],
      ])('packed matrices that lie by rows, of which %i are used', async (rows, result) => {
        const matrices = sequence(Float32Array, 5 * 16, (index) => (index * 7) % 23);
        const picks = sequence(Uint32Array, 40 * 4, (index) => (index * 3) % 5);
        const points = new Float32Array(40 * 4);
        await (await kernelOf(blendingByRows(result))).run({ matrices, picks, points }, { invocations: [40] });
        const expected = (index) => {
          const [point, row] = [index >> 2, index & 3];
          const blended = (column) =>
            [2, 3, 5, 7].reduce(
              (sum, weight, n) => sum + weight * matrices[picks[point * 4 + n] * 16 + row * 4 + column],
              0,
            );
          return row < rows ? [point, 2, 3, 4].reduce((sum, factor, column) => sum + factor * blended(column), 0) : 0;
        };
        expect(points).toEqual(sequence(Float32Array, 160, expected));
      });

      test('every invocation that takes a ticket gets its own', async () => {
        const [next, tickets] = [new Uint32Array(1), new Uint32Array(900)];
        await (await kernelOf(COUNTER)).run({ next, tickets }, { invocations: [900] });
        expect(tickets.filter((_, index) => index % 3 !== 0).sort()).toEqual(
          sequence(Uint32Array, 600, (index) => 2 * index),
        );
        expect(next[0]).toBe(1200);
      });
    },
  );
}
