import { describe, expect, test, vi } from 'vitest';
import { compile, FindingsError, HeddleError } from '../../src/api/index.ts';
import { graph } from '../../src/graph/index.ts';
import { describeOpenCl, compileOpenCl } from '../opencl/support.js';
import { hasSpirvTools } from '../support/spirv.js';
import { LOOK_UP, OVERRUN, REVERSE, ROOT } from './shaders.js';

async function run(source, out, options = { sanitize: true }) {
  return (await compile(source, options)).kernel().run({ out }, { workgroups: 1 });
}

describe('run', () => {
  test('reports an overrun, and gives the results all the same', async () => {
    const { outputs, findings } = await run(OVERRUN, [0, 0, 0]);
    expect(outputs.out).toEqual([1, 2, 3]);
    expect(findings).toMatchObject([
      { kind: 'out-of-bounds', variable: 'out', line: 4, index: 3, invocation: [3, 0, 0], count: 1 },
    ]);
  });

  test('names both sides of a race', async () => {
    const [finding, ...rest] = (await run(REVERSE, new Uint32Array(4))).findings;
    expect([finding.kind, finding.variable, rest]).toEqual(['race', 'tile', []]);
    expect([finding, finding.other].map(({ line, access }) => `${line} ${access}`).sort()).toEqual([
      '5 write',
      '6 read',
    ]);
    expect(finding.invocation[0] + finding.other.invocation[0]).toBe(3);
  });

  test('has an empty list for a sound run, and none without the option', async () => {
    expect((await run(OVERRUN, new Uint32Array(4))).findings).toEqual([]);
    expect(await run(OVERRUN, new Uint32Array(3), {})).toEqual({ outputs: {} });
  });

  test('keeps the findings of runs apart', async () => {
    const kernel = (await compile(OVERRUN, { sanitize: true })).kernel();
    const runs = [1, 4, 2].map((length) => kernel.run({ out: new Uint32Array(length) }, { workgroups: 1 }));
    expect((await Promise.all(runs)).map(({ findings }) => findings[0]?.count)).toEqual([3, undefined, 2]);
  });

  test('looks for NaN only on request', async () => {
    expect((await run(ROOT, [-1])).findings).toEqual([]);
    expect((await run(ROOT, [-1], { sanitize: 'all' })).findings).toMatchObject([{ kind: 'not-finite', line: 4 }]);
  });

  test.skipIf(!hasSpirvTools)('gives the line of GLSL (needs glslang)', async () => {
    const glsl = `#version 450
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer Block { uint values[]; } block;
      void main() {
        block.values[gl_GlobalInvocationID.x] = 1;
      }`;
    const kernel = (await compile(glsl, { language: 'glsl', sanitize: true })).kernel();
    const { findings } = await kernel.run({ block: new Uint32Array(3) }, { workgroups: 1 });
    expect(findings).toMatchObject([{ kind: 'out-of-bounds', variable: 'block', line: 5, index: 3 }]);
  });
});

describeOpenCl('an OpenCL kernel', () => {
  test('reports a barrier that only some work-items reach', async () => {
    const source = 'kernel void wait(global int *out) {\n if (get_local_id(0) < 2)\n barrier(CLK_LOCAL_MEM_FENCE);\n }';
    const kernel = (await compileOpenCl(source, { sanitize: true })).kernel();
    const { findings } = await kernel.run([new Int32Array(4)], { global: 4, local: 4 });
    expect(findings).toMatchObject([{ kind: 'divergent-barrier', line: 3 }]);
  });
});

describe('a function', () => {
  const bindings = { table: Float32Array.of(10, 20) };
  const lookUp = async () => (await compile(LOOK_UP, { sanitize: true, name: 'a.wgsl' })).function();

  test('is mapped as usual if nothing is found', async () => {
    const at = Uint32Array.from({ length: 70 }, (_, index) => index % 2);
    const indices = Uint32Array.of(69, 2);
    const result = await (await lookUp()).map({ at }, { bindings, indices });
    expect([result[2], result[69]]).toEqual([10, 20]);
  });

  test('makes map fail, once the results are written', async () => {
    const out = new Float32Array(3).fill(-1);
    const error = await (await lookUp()).map({ at: Uint32Array.of(1, 5, 0) }, { bindings, out }).catch((each) => each);
    expect([...out]).toEqual([20, 0, 10]);
    expect(error).toBeInstanceOf(HeddleError);
    expect(error).toMatchObject({ code: 'findings', findings: [{ variable: 'table', line: 3, index: 5, element: 1 }] });
    expect(error.message).toMatch(/^a\.wgsl:3:\d+: error: element 1: out-of-bounds: .*\n +return table\[at\];\n/);
  });

  test.each([
    ['a range', { start: 70, end: 150 }],
    ['a list', Uint32Array.from({ length: 75 }, (_, index) => 2 * index)],
  ])('names the element under %s', async (_, indices) => {
    const [at, onFindings] = [new Uint32Array(150).fill(9, 140, 141), vi.fn()];
    await (await lookUp()).map({ at }, { bindings, indices, onFindings });
    expect(onFindings.mock.calls).toMatchObject([[[{ index: 9, element: 140, count: 1 }]]]);
  });

  test('makes call throw, unless a listener takes the findings', async () => {
    const [func, onFindings] = [await lookUp(), vi.fn()];
    expect(() => func.call({ at: 2 }, { bindings })).toThrow(FindingsError);
    expect([1, 2].map((at) => func.call({ at }, { bindings, onFindings }))).toEqual([20, 0]);
    expect(onFindings.mock.calls).toMatchObject([[[{ kind: 'out-of-bounds', line: 3, index: 2 }]]]);
    expect(() => func.call({ at: 0 }, { bindings, onFindings: 1 })).toThrow("'onFindings' must be a function");
  });
});

describe('in a graph, the place is a node', () => {
  const failureOf = async (source, inputs, options) =>
    (await compile(source, { sanitize: 'all' }))
      .function()
      .map(inputs, options)
      .catch((error) => error);

  test('that reads outside a list', async () => {
    const neighbours = graph({ inputs: { at: 'int' }, lists: { points: 'float' } }, (n, { at }, { points }) => ({
      own: n.sample({ list: points, index: at }, { name: 'own' }),
      next: n.sample({ list: points, index: n.intAdd({ a: at, b: 1 }) }, { name: 'next' }),
      clamped: n.sample({ list: points, index: at, outside: 'clamp' }),
    }));
    const error = await failureOf(neighbours, { at: Int32Array.of(1, 2) }, { bindings: { points: [1, 2] } });
    expect(error.findings.toSorted((a, b) => b.count - a.count)).toMatchObject([
      { variable: 'points', file: "graph, node 'next'", line: 0, count: 2 },
      { variable: 'points', file: "graph, node 'own'", line: 0, count: 1 },
    ]);
    expect(error.message).toMatch(/^error: graph, node 'next': element 0: out-of-bounds/m);
  });

  test('that overflows', async () => {
    const growth = graph({ inputs: { x: 'float' } }, (n, { x }) => n.add({ a: n.exp({ x }, { name: 'grow' }), b: 1 }));
    const { findings } = await failureOf(growth, { x: Float32Array.of(1, 200) });
    expect(findings).toMatchObject([{ kind: 'not-finite', file: "graph, node 'grow'", element: 1 }]);
  });
});
