import { describe, expect, test } from 'vitest';
import { compile, translate } from '../../src/api/index.ts';
import { hasSpirvTools } from '../support/spirv.js';

/** Reading the output back shows that it is valid, uniformity included. */
async function write(source, options) {
  const code = await translate(source, { to: 'wgsl', ...options });
  await compile(code, { backend: 'interpreter' });
  return code;
}

const fromGlsl = (stage, text, options) => write(`#version 450\n${text}`, { language: 'glsl', stage, ...options });

describe('from WGSL', () => {
  test('names that only WGSL takes stay as they are', async () => {
    const code = await write(
      'override _größe = 1u; @compute @workgroup_size(_größe) fn 主() { var a__b = 1; a__b++; }',
    );
    for (const part of ['override _größe', 'fn 主()', 'a__b++']) expect(code).toContain(part);
  });

  test('an override that a let holds is left to run time, where dividing by zero gives the dividend', async () => {
    const code = await write(`override divisor = 0;
    @group(0) @binding(0) var<storage, read_write> data: array<i32>;
    @compute @workgroup_size(1) fn main() { let held = divisor; data[0] /= held; data[1] = 7 / held; }`);
    const data = Int32Array.of(5, 0);
    await (await compile(code, { backend: 'interpreter' })).kernel().run({ data }, { workgroups: [1] });
    expect([...data]).toEqual([5, 7]);
  });

  test("an entry point keeps the author's structs, overrides and idle bindings", async () => {
    const source = `@id(3) override scale: f32 = 2.0;

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) id: u32,
}

@group(0) @binding(1) var unused: sampler;

@vertex
fn main(@location(0) at: vec2f, @builtin(vertex_index) id: u32) -> Varyings {
  _ = unused;
  return Varyings(vec4f(at * scale, 0.0, 1.0), id);
}
`;
    expect(await write(source)).toBe(source);
  });

  test.each([
    ['let zero = 0; return x / zero;', 7],
    ['let far = 33u; return x << far;', 14],
    ['let most = 2147483647; return most + 1;', -2147483648],
    ['let low = 9; return clamp(x, low, 2);', 2],
    ['let big = 3e38; return i32(big * big > 1.0);', 1],
  ])('what the source left to run time stays there: %s', async (body, expected) => {
    const code = await write(`fn f(x: i32) -> i32 { ${body} }`);
    expect((await compile(code, { backend: 'interpreter' })).function('f').call({ x: 7 })).toBe(expected);
  });

  test('a binding whose only use is dead stays in the layout', async () => {
    const code = await write(`@group(0) @binding(0) var<storage> b: array<u32>;
      fn peek() { _ = b[0]; } @compute @workgroup_size(1) fn main() { peek(); }`);
    expect(code).toContain('_ = &b;');
  });

  test('derivative uniformity is turned off only where it must be', async () => {
    const shader = (body) => `@fragment fn main(@location(0) x: f32) -> @location(0) f32 { ${body} return 0; }`;
    expect(await write(shader('let d = dpdx(x);'))).not.toContain('diagnostic');
    const lax = `diagnostic(off, derivative_uniformity); ${shader('if x > 0 { return dpdx(x); }')}`;
    expect(await write(lax)).toContain('diagnostic(off, derivative_uniformity);');
  });
});

describe.skipIf(!hasSpirvTools)('from GLSL (needs glslang and SPIRV-Tools)', () => {
  test('variables are declared where the source had them, and arguments are not copied', async () => {
    const code = await fromGlsl(
      'fragment',
      `layout(location = 0) in float x; layout(location = 0) out float y;
      float square(float v) { return v * v; }
      void main() { float sum = 0.0; for (int i = 0; i < 4; i++) sum += square(x); y = sum; }`,
    );
    expect(code).toContain('fn square(v: f32) -> f32 {\n  return v * v;\n}');
    expect(code).toContain('var sum = 0.0;\n  for (var i = 0; i < 4; i++) {\n    sum += square(x);\n  }');
  });

  test('a variable that carries a value between iterations stays outside the loop', async () => {
    const code = await fromGlsl(
      'compute',
      `layout(binding = 0) buffer B { int b[]; };
      void main() { int last; for (int i = 0; i < 3; i++) { if (i > 0) b[i] = last; last = i + 5; } }`,
    );
    const data = new Int32Array(3);
    await (await compile(code)).kernel().run({ '0:0': data }, { workgroups: [1] });
    expect([...data]).toEqual([0, 5, 6]);
  });

  test('a vertex stage may read a buffer that is not marked, but not write it', async () => {
    const shader = (body) => fromGlsl('vertex', `layout(binding = 0) buffer B { vec4 v; } b; void main() { ${body} }`);
    expect(await shader('gl_Position = b.v;')).toContain('var<storage> b');
    await expect(shader('b.v = vec4(1.0);')).rejects.toThrow("'b' cannot be written");
  });

  test('only the integers that atomics touch become atomic', async () => {
    const code = await fromGlsl(
      'compute',
      `struct Pair { uint count; uint other; };
      layout(binding = 0) buffer B { Pair a; Pair b; };
      void main() { atomicAdd(a.count, 5u); b = a; a.count = 1u; }`,
    );
    expect(code.match(/atomic</g)).toHaveLength(1);
    const data = new Uint32Array([2, 3, 0, 0]);
    await (await compile(code)).kernel().run({ '0:0': data }, { workgroups: [1] });
    expect([...data]).toEqual([1, 3, 7, 3]);
  });

  test('a fence beside a barrier is one barrier, and a built-in value stays uniform', async () => {
    const code = await fromGlsl(
      'compute',
      'void main() { if (gl_WorkGroupID.x > 0u) { memoryBarrierShared(); barrier(); } }',
    );
    expect(code.match(/\w+Barrier/g)).toEqual(['workgroupBarrier']);
  });

  test("inputs and outputs take WGSL's forms", async () => {
    const code = await fromGlsl(
      'vertex',
      `layout(location = 2) in mat2 m; layout(location = 0) out int id;
      void main() { id = gl_VertexIndex; gl_Position = vec4(m[0], m[1]); }`,
    );
    expect(code).toContain('@location(3) m_1: vec2f');
    expect(code).toContain('@location(0) @interpolate(flat) id: i32');
    expect(code).not.toContain('clip_distances');
  });

  test('push constants and the sampler of a combined texture get free bindings', async () => {
    const code = await fromGlsl(
      'fragment',
      `layout(binding = 0) uniform sampler2DShadow map; layout(push_constant) uniform P { vec3 at; } p;
      layout(location = 0) out float lit; void main() { lit = textureLod(map, p.at, 0.0); }`,
    );
    expect(code).toContain('@binding(1) var map_sampler: sampler_comparison;');
    expect(code).toContain('@binding(2) var<uniform> p: P;');
    expect(code).toContain('textureSampleCompareLevel(map, map_sampler,');
  });

  test.each([
    ['double d = double(x);\nx = float(d * d);', 'WGSL has no f64'],
    ['memoryBarrierBuffer();', 'does not wait'],
    ['if (x > 0.0) barrier();', 'cannot prove'],
  ])('%s is refused at its line', async (body, reason) => {
    const refusal = fromGlsl('compute', `layout(binding = 0) buffer B { float x; };\nvoid main() {\n${body}\n}`);
    await expect(refusal).rejects.toMatchObject({
      code: 'unsupported',
      diagnostics: [{ message: expect.stringContaining(reason), line: 4 }],
    });
  });
});
