import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { compile, explain } from '../../src/api/index.ts';
import { hasSpirvTools } from '../support/spirv.js';

const glsl = (body, options) => compile(`#version 450\n${body}`, { language: 'glsl', name: 'mine.comp', ...options });
const refusal = (body, options) =>
  glsl(body, options).then(
    () => expect.unreachable(),
    (error) => error,
  );
const ONCE = { workgroups: 1 };
const OUT = 'layout(binding = 0) buffer Out { int values[]; } result;';
const INCLUDES = '#extension GL_GOOGLE_include_directive : require\n';

function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), 'heddle-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, "-a 'b' $c;");
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

afterEach(() => vi.unstubAllEnvs());

test('without glslang, the error says what to install', async () => {
  vi.stubEnv('HEDDLE_GLSLANG', join(folderWith({}), 'absent'));
  expect(await refusal('')).toMatchObject({ code: 'missing-tool', message: expect.stringContaining('glslang-tools') });
});

test.each([
  [{ defines: { 'A B': 1 } }, 'an identifier'],
  [{ defines: { A: '1\n#error' } }, 'one line of text'],
  [{ includePaths: 'here' }, 'a list of folders'],
  [{ includePaths: ['a"b'] }, 'a quote or a line break'],
  [{ stage: 'geometry' }, 'one of compute, vertex, fragment'],
  [{ language: 'wgsl', defines: {} }, "'defines' is for GLSL"],
])('the options %j are refused', async (options, message) => {
  expect(await refusal('', options)).toMatchObject({
    code: 'invalid-argument',
    message: expect.stringContaining(message),
  });
});

describe.skipIf(!hasSpirvTools)('GLSL (needs glslang)', () => {
  test('takes defines and include paths as text, and leaves no file behind', async () => {
    const includePaths = [folderWith({}), folderWith({ 'twice.h': 'int twice(int x) { return 2 * x; }' })];
    const temporary = folderWith({});
    vi.stubEnv('TMPDIR', temporary);
    const body = `${INCLUDES}#include "twice.h"\n${OUT} void main() { result.values[0] = twice(SUM) + ON; }`;
    const program = await glsl(body, { includePaths, defines: { SUM: '(3 | 4) * 2', ON: true } });
    await refusal('wrong');
    expect((await program.kernel().run({ Out: { values: [0] } }, ONCE)).outputs).toEqual({ result: { values: [29] } });
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("an error is at the user's line, with its token underlined", async () => {
    const error = await refusal('void main() {\r\n  int a = absent + 1;\n}');
    expect(error.code).toBe('invalid-shader');
    expect(error.diagnostics[0]).toMatchObject({ file: 'mine.comp', line: 3, column: 11, length: 6 });
    expect(error.message).toContain("'absent': undeclared identifier\n    int a = absent + 1;\n            ^^^^^^");
  });

  test('an error in an included file is placed there', async () => {
    const folder = folderWith({ 'bad.h': '\nint f() { return q; }\n' });
    const { diagnostics } = await refusal(`${INCLUDES}#include "bad.h"\nvoid main() {}`, { includePaths: [folder] });
    expect(diagnostics[0]).toMatchObject({ file: join(folder, 'bad.h'), line: 2, column: 18 });
  });

  test('an error on a line that the text does not have is not underlined', async () => {
    const { message } = await refusal('#line 100\nvoid main() { absent; }');
    expect(message).toBe("error: mine.comp:100: 'absent': undeclared identifier");
  });

  test('a function with no body may be called by one that nothing calls', async () => {
    const { reflection } = await glsl('float f(); float g() { return f(); } void main() {}');
    expect(reflection.entryPoints).toHaveLength(1);
  });

  test('a text may end in any character, at any place in a word of SPIR-V', async () => {
    const files = Object.fromEntries([0, 1, 2, 3].map((pad) => [`é${'_'.repeat(pad)}é`, `//${' '.repeat(pad)}é`]));
    const includes = Object.keys(files).map((name) => `#include "${name}"\n`);
    const includePaths = [folderWith(files)];
    const { reflection } = await glsl(`${INCLUDES}${includes.join('')}void main() {} // 字`, { includePaths });
    expect(reflection.entryPoints).toHaveLength(1);
  });

  test('warnings are kept', async () => {
    const { warnings } = await glsl('#extension GL_none : enable\nvoid main() {}');
    expect(warnings).toMatchObject([{ severity: 'warning', line: 2 }]);
  });

  test.each(['vertex', 'fragment'])('reads the %s stage', async (stage) => {
    const { reflection } = await glsl('layout(location = 2) out vec4 colour; void main() { colour = vec4(1); }', {
      stage,
    });
    expect(reflection.entryPoints).toMatchObject([{ stage, outputs: [{ location: 2, type: 'vec4<f32>' }] }]);
  });

  test('a source with no main is a library of functions', async () => {
    const program = await glsl('float gain(float x, float by) { return x * by; }');
    expect(program.reflection.entryPoints).toEqual([]);
    expect(program.function('gain').call({ x: 3, by: 0.5 })).toBe(1.5);
  });

  test('binds by instance, block or point, with push constants and specialisation constants', async () => {
    const program = await glsl(
      `layout(constant_id = 4) const int SCALE = 1; layout(constant_id = 5) const int BIAS = 0;
       layout(push_constant) uniform Push { int step; } push; ${OUT}
       void main() { result.values[0] += push.step * SCALE + BIAS; }`,
      { constants: { SCALE: 10, 5: 1 } },
    );
    const [kernel, values] = [program.kernel(), new Int32Array(1)];
    for (const key of ['result', 'Out', '0:0']) await kernel.run({ [key]: values, push: { step: 2 } }, ONCE);
    expect(values[0]).toBe(63);
    await expect(kernel.run({ result: values }, ONCE)).rejects.toThrow("'push' (push constants)");
    await expect(kernel.run({ result: values, Out: values }, ONCE)).rejects.toThrow('the same binding');
    expect(program.reflection.bindings.find(({ name }) => name === 'push').kind).toBe('push-constants');
  });

  test('two blocks at one binding are given once and see the same bytes', async () => {
    const program = await glsl(`layout(binding = 0) readonly buffer Floats { float floats[]; }; ${OUT}
      void main() { result.values[1] = int(floats[0]); }`);
    const data = Float32Array.of(7, 0);
    await program.kernel().run({ Floats: data }, ONCE);
    expect(new Int32Array(data.buffer)[1]).toBe(7);
  });

  test('packs 8-bit arrays without adding elements, and takes 64-bit constants', async () => {
    const program = await glsl(
      `#extension GL_EXT_shader_explicit_arithmetic_types : require
       layout(constant_id = 0) const uint64_t BIG = 0;
       layout(binding = 0) buffer Data { uint64_t sum; uint8_t bytes[]; };
       void main() { sum += BIG + bytes.length(); }`,
      { constants: { BIG: 2n ** 63n } },
    );
    const { outputs } = await program.kernel().run({ Data: { sum: 1, bytes: [1, 2, 3] } }, ONCE);
    expect(outputs).toEqual({ Data: { sum: 2n ** 63n + 4n, bytes: [1, 2, 3] } });
  });

  test('explain names its lines, and the elements of a row-major matrix', async () => {
    const source = `#version 450
      layout(local_size_x = 64) in;
      layout(binding = 1, row_major) uniform Params { mat2x3 limits; } params; ${OUT}
      void main() {
        for (int i = 0; i < int(params.limits[1][2]); i++)
          result.values[gl_GlobalInvocationID.x] += i;
      }`;
    const uniforms = { Params: { limits: [0, 0, 0, 0, 0, 3] } };
    const [report] = (await explain(source, { language: 'glsl', uniforms })).entryPoints;
    expect(report.inlinedUniforms).toEqual(['params.limits[1].z']);
    expect(report.loops).toMatchObject([{ line: 5, tripCount: 3, inductionVariables: [{ name: 'i' }] }]);
    expect(report.accesses).toContainEqual({ line: 6, variable: 'result', kind: 'contiguous', operation: 'write' });
  });
});
