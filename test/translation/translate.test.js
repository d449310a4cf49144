import { describe, expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { graph } from '../../src/graph/index.ts';
import { hasSpirvTools } from '../support/spirv.js';

const TWO_ENTRY_POINTS = `
  struct Params { radius: i32, gain: f32 }
  @group(1) @binding(2) var<uniform> params: Params;
  @group(0) @binding(0) var<storage, read_write> data: array<f32>;
  fn total() -> f32 {
    var sum = 0.0;
    for (var i = 0; i < params.radius; i++) { sum += data[i] * params.gain; }
    return sum;
  }
  @compute @workgroup_size(1) fn blur() { data[0] = total(); }
  @compute @workgroup_size(1) fn clear() { data[0] = 0; }`;

async function report(source, options) {
  let told;
  const code = await translate(source, {
    ...options,
    onBindings: (bindings, names) => (told = { bindings, ...names }),
  });
  return { code, ...told };
}

test('an entry point brings only what it uses', async () => {
  expect(await translate(TWO_ENTRY_POINTS, { to: 'wgsl' })).toMatch(/fn total.*fn blur.*fn clear/s);
  expect(await translate(TWO_ENTRY_POINTS, { to: 'wgsl', entry: 'clear' })).not.toMatch(/total|params|blur/);
});

test('given uniforms are inlined, their loop is unrolled and their binding is gone', async () => {
  const uniforms = { params: { radius: 2, gain: 0.5 } };
  const { code, bindings } = await report(TWO_ENTRY_POINTS, { to: 'wgsl', entry: 'blur', uniforms });
  expect(code).toMatch(/sum \+= data\[0i?\] \* 0\.5f?;\s+sum \+= data\[1i?\] \* 0\.5f?;\s+return sum;/);
  expect(bindings.map(({ name }) => name)).toEqual(['data']);
});

test('a variable in a loop is given its zero, which Dawn would not repeat', async () => {
  const source = 'fn f() { var before: u32; for (var i = 0; i < 2; i++) { var count: u32; count += before; } }';
  expect(await translate(source, { to: 'wgsl' })).toMatch(/var before: u32;.*var count = 0u;/s);
});

test('functions without an entry point stay plain functions', async () => {
  const code = await translate('override gain = 2.0; fn scale(x: f32) -> f32 { return x * gain; }', { to: 'wgsl' });
  expect((await compile(code, { constants: { gain: 3 } })).function('scale').call({ x: 2 })).toBe(6);
});

test("a graph's element index becomes a parameter", async () => {
  const where = {
    version: 1,
    name: 'where',
    nodes: { at: { type: 'index' } },
    outputs: { result: { value: { node: 'at', socket: 'value' } } },
  };
  expect((await compile(await translate(where, { to: 'wgsl' }))).function().call({ index: 5 })).toBe(5);
});

test("a graph's sample is zero outside its list, which a GPU would not see to", async () => {
  const lookUp = graph({ inputs: { at: 'int' }, lists: { points: 'float' } }, (n, { at }, { points }) =>
    n.sample({ list: points, index: at }),
  );
  const findingsOf = async (options) => {
    const program = await compile(await translate(lookUp, { to: 'wgsl', ...options }), { sanitize: true });
    const findings = [];
    const onFindings = (found) => findings.push(...found);
    expect(program.function().call({ at: 2 }, { bindings: { points: [5, 6] }, onFindings })).toBe(0);
    return findings.map(({ kind }) => kind);
  };
  expect(await findingsOf({})).toEqual([]);
  expect(await findingsOf({ boundsChecks: false })).toEqual(['out-of-bounds']);
});

describe('onBindings', () => {
  test('tells of registers and of a renamed entry point', async () => {
    const source = TWO_ENTRY_POINTS.replace('blur', 'float4');
    const { code, bindings, entryPoints } = await report(source, { to: 'hlsl' });
    expect(bindings.find(({ name }) => name === 'params')).toEqual({
      name: 'params',
      kind: 'uniform',
      from: { group: 1, binding: 2 },
      to: { name: expect.any(String), group: 1, binding: 2, table: 'b' },
    });
    expect(entryPoints.float4).not.toBe('float4');
    expect(code).toContain(`void ${entryPoints.float4}(`);
  });

  test.skipIf(!hasSpirvTools)('tells of a split sampler and of push constants (needs glslang)', async () => {
    const source = `#version 450
      layout(push_constant) uniform Push { vec2 at; } push;
      layout(binding = 0) uniform sampler2D picture;
      layout(location = 0) out vec4 color;
      void main() { color = texture(picture, push.at); }`;
    const { code, bindings } = await report(source, { language: 'glsl', stage: 'fragment', to: 'wgsl' });
    expect(bindings.map(({ name, kind, from }) => [name, kind, from]).sort()).toEqual([
      ['picture', 'sampler', { group: 0, binding: 0 }],
      ['picture', 'texture', { group: 0, binding: 0 }],
      ['push', 'uniform', 'push-constants'],
    ]);
    for (const { to } of bindings)
      expect(code).toMatch(new RegExp(`@group\\(${to.group}\\) @binding\\(${to.binding}\\)\\s+var(<.*>)? ${to.name}:`));
  });
});

test.each([
  [{ to: 'glsl' }, 'invalid-argument', "glsl holds one entry point, so name it; the shader has 'blur', 'clear'"],
  [{ to: 'wgsl', entry: 'main' }, 'invalid-argument', "there is no entry point 'main'"],
  [{ to: 'fortran' }, 'invalid-argument', 'one of wgsl, glsl, hlsl, msl, cuda, spirv'],
  [{ to: 'wgsl', boundsCheck: true }, 'invalid-argument', "translate has no option 'boundsCheck'"],
  [{ to: 'wgsl', boundsChecks: 'no' }, 'invalid-argument', 'must be a boolean'],
  [{ to: 'wgsl', constants: { size: 1 } }, 'invalid-constant', "no override 'size'"],
  [{ to: 'wgsl', uniforms: { data: [1] } }, 'invalid-binding', "no uniform buffer 'data'"],
  [{ to: 'wgsl', language: 'opencl' }, 'unsupported', 'OpenCL cannot be translated'],
])('%j is refused', async (options, code, message) => {
  await expect(translate(TWO_ENTRY_POINTS, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});
