import { expect, test, vi } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasClang } from '../support/clang.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { describeOnEachBackend, failureOf, main } from './support.js';

/** Each line of the trace, with the code left out. */
async function traceOf(source, settings, bindings, options) {
  let text = '';
  const kernel = (await compile(source, settings)).kernel();
  const failure = await failureOf(kernel.run(bindings, { ...options, onTrace: (trace) => (text = trace) }));
  const lines = text.split('\n').map((line) => line.replace(/^ *(\d+) {2}.*?(?: \/\/( .*))?$/, '$1$2'));
  return { lines: lines.slice(0, -1), failure };
}

describeOnEachBackend('a trace', (settings) => {
  test('follows one invocation of WGSL through calls, loops and barriers', async () => {
    const source = `struct Cell { at: vec2i } @group(0) @binding(0) var<storage, read_write> cells: array<Cell>;
      fn twice(x: i32) -> i32 {
        return x * 2;
      }
      ${main(
        `let step = 3; let same = id;
        for (var i = 0; i < i32(id.x) - 3; i++) {
          cells[id.x].at.y += twice(i + step);
        }
        workgroupBarrier();
        if id.x == 0 {
          cells[0].at.x = 1;
        }`,
        '4',
      )}`;
    const cells = new Int32Array(16);
    const { lines } = await traceOf(source, settings, { cells }, { workgroups: 2, trace: 5 });
    expect(lines).toEqual([
      ...['5 id = (5, 0, 0)', '6 step = 3, same = (5, 0, 0)'],
      ...['7 i = 0', '8', '2 x = 3', '3', '8 twice() = 6, cells[5].at.y = 6'],
      ...['7 i = 1', '8', '2 x = 4', '3', '8 twice() = 8, cells[5].at.y = 14'],
      ...['7 i = 2', '10', '11'],
    ]);
    expect([cells[0], cells[11], cells[15]]).toEqual([1, 14, 36]);
  });
});

test('a line is shown a thousand times, and what follows its loop still is', async () => {
  const source = main('var n = 0;\nwhile n < 5000 {\nn++;\n}\nlet last = n;');
  const { lines } = await traceOf(source, {}, {}, { workgroups: 1, trace: 0 });
  expect(lines.slice(-4)).toEqual([
    '4 n = 1000',
    '3 not shown after 1000 times',
    '4 not shown after 1000 times',
    '6 last = 5000',
  ]);
});

test('a run that is stopped still gives its trace', async () => {
  const source = main('var n = 1u;\nwhile n != 0 {\nn += 2;\n}');
  const options = {
    workgroups: 1,
    trace: 0,
    // The time starts with the run.
    get signal() {
      return AbortSignal.timeout(200);
    },
  };
  const { lines, failure } = await traceOf(source, { backend: 'interpreter' }, {}, options);
  expect([failure.code, lines[3]]).toEqual(['aborted', '4 n = 3']);
});

test('a kernel with a texture is traced and prints, and the next run is not traced', async () => {
  const source = `@group(0) @binding(0) var image: texture_2d<u32>; fn heddle_print(image: texture_2d<u32>, red: u32) {}
    ${main('let red = textureLoad(image, id.xy, 0).r;\nheddle_print(image, red);')}`;
  const kernel = (await compile(source)).kernel();
  const image = { data: Uint8Array.of(9, 0, 0, 0), width: 1, height: 1, format: 'rgba8uint' };
  const [onPrint, onTrace] = [vi.fn(), vi.fn()];
  for (const trace of [0, undefined]) await kernel.run({ image }, { workgroups: 1, trace, onPrint, onTrace });
  expect(onTrace.mock.calls).toEqual([[expect.stringContaining('// red = 9\n')]]);
  expect(onPrint.mock.calls).toEqual(Array(2).fill(['image = texture_2d<u32>, red = 9\n', false]));
});

test('an id outside the dispatch is refused', async () => {
  const { failure } = await traceOf(main('', '4'), {}, {}, { invocations: 3, trace: [0, 1] });
  expect(failure).toMatchObject({ code: 'invalid-argument', message: expect.stringMatching(/\(0, 1, 0\).*4 × 1 × 1/) });
});

const GLSL = `#version 450
  layout(binding = 0) buffer Out { float values[]; };
  float twice(float x) {
    return x * 2;
  }
  void main() {
    int i = int(gl_GlobalInvocationID.x);
    values[i] = twice(float(-i));
  }`;

test.skipIf(!hasSpirvTools)('GLSL has lines and names, and bare SPIR-V only names (needs glslang)', async () => {
  const run = async (source, settings) =>
    (await traceOf(source, settings, { Out: new Float32Array(2) }, { workgroups: 2, trace: 1 })).lines;
  const id = 'gl_GlobalInvocationID = (1, 0, 0)';
  expect(await run(GLSL, { language: 'glsl' })).toEqual([
    `6 ${id}`,
    '7 i = 1',
    '8',
    '3 x = -1.0',
    '4',
    '8 twice() = -2.0, Out.values[1] = -2.0',
  ]);
  expect(await run(spirvOf(GLSL))).toEqual([id, 'i = 1', 'x = -1.0', 'twice() = -2.0', 'Out.values[1] = -2.0']);
});

test.skipIf(!hasClang)(
  "OpenCL C has the author's signs and members, and ids count from the offset (needs clang)",
  async () => {
    const source = `typedef struct { float weight; uint count; int parts[3]; } Item;
    kernel void k(global Item *items, global int *total, int n) {
      int i = get_global_id(0) - 10;
      items[i].count = n;
      items[i].parts[i] = n;
      items->weight = 0.5f;
      atomic_add(total, i);
    }`;
    const bindings = { items: new ArrayBuffer(40), total: Int32Array.of(-4), n: -1 };
    const { lines } = await traceOf(source, { language: 'opencl' }, bindings, { global: 2, offset: 10, trace: 11 });
    expect(lines).toEqual([
      ...['2 n = -1', '3 i = 1', '4 items[1].count = 4294967295', '5 items[1].parts[1] = -1'],
      ...['6 items->weight = 0.5', '7 *total was -4'],
    ]);
  },
);
