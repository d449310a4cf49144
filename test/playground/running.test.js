/** What the playground's worker makes of a shader and its fields. That needs no browser. */
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { analyse } from '../../playground/worker/analyse.ts';
import { list } from '../../playground/worker/list.ts';
import { run } from '../../playground/worker/run.ts';

beforeAll(() => void vi.stubEnv('HEDDLE_THREADS', '1'));
afterAll(() => void vi.unstubAllEnvs());

const sketch = (source, values = {}, entry) => ({ source, values, entry, sanitize: false });
const example = (name) => readFileSync(new URL(`../../playground/examples/${name}`, import.meta.url), 'utf8');
const MAIN = '@compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u)';

async function outputsOf(...parts) {
  const { outputs, problems } = await run(sketch(...parts));
  expect(problems).toEqual([]);
  return outputs;
}

async function columnsOf(...parts) {
  const columns = (await outputsOf(...parts)).flatMap((output) => output.columns);
  return Object.fromEntries(columns.map(({ name, values }) => [name, [...values]]));
}

async function pixelsOf(...parts) {
  const [{ picture }] = await outputsOf(...parts);
  const at = (x, y) => 4 * (y * picture.width + x);
  return (x, y) => [...picture.pixels.subarray(at(x, y), at(x, y) + 3)];
}

describe('a shader of your own', () => {
  const saxpy = `
    struct Params { n: u32, a: f32 }
    override shift: f32 = 10;
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage> x: array<f32>;
    @group(0) @binding(2) var<storage, read_write> y: array<f32>;
    ${MAIN} { if (id.x < params.n) { y[id.x] += params.a * x[id.x] + shift; } }`;

  test('gets defaults that follow the size', async () => {
    const { form } = await analyse(sketch(saxpy, { size: '3' }));
    expect(Object.fromEntries(form.fields.map(({ label, fallback }) => [label, fallback]))).toEqual({
      Invocations: '256',
      shift: '',
      params: '{ "n": 3, "a": 1 }',
      x: 'ramp',
      y: 'zeros',
    });
    expect(await columnsOf(saxpy, { size: '3' })).toEqual({ y: [10, 11, 12] });
    expect(await columnsOf(saxpy, { size: '2', 'override shift': '0', 'input x': 'grid:4' })).toEqual({ y: [0, 0.25] });
  });

  test.each([
    [{ size: '0' }, "'Invocations' needs one to three whole numbers"],
    [{ size: '9999x9999' }, "'Invocations' can be at most 16777216"],
    [{ 'input x': 'ones' }, "'x' needs JSON, or zeros, ramp, random or grid"],
    [{ 'input x': 'zeros:-1' }, "the size of 'x' needs"],
    [{ 'input x': '[1,' }, "'x' is not valid JSON"],
    [{ 'input params': '{ "n": 1 }' }, "needs a value for its member 'a'"],
    [{ 'override shift': '[]' }, "'shift'"],
  ])('is refused the values %j', async (values, message) => {
    expect((await run(sketch(saxpy, values))).problems[0].message).toContain(message);
  });

  test('shows each array and atomic of a struct', async () => {
    const source = `
      struct List { total: atomic<u32>, points: array<vec2i> }
      @group(0) @binding(0) var<storage, read_write> list: List;
      ${MAIN} { atomicAdd(&list.total, 5); list.points[id.x] = vec2i(i32(id.x), -1); }`;
    expect(await columnsOf(source, { size: '2' })).toEqual({ 'list.total': [10], x: [0, 1], y: [-1, -1] });
  });

  test.each(['rgba8unorm', 'bgra8unorm', 'rgba16float'])('samples a texture and stores to %s', async (format) => {
    const source = `
      @group(0) @binding(0) var source: texture_2d<f32>;
      @group(0) @binding(1) var linear: sampler;
      @group(0) @binding(2) var result: texture_storage_2d<${format}, write>;
      ${MAIN} { textureStore(result, id.xy, textureSampleLevel(source, linear, (vec2f(id.xy) + 0.5) / 4, 0)); }`;
    expect((await pixelsOf(source, { size: '4x4' }))(1, 2)).toEqual([64, 128, 0]);
  });

  test('is mapped if it is a function, over a list or one value', async () => {
    const source = 'fn half(x: f32) -> f32 { return x / 2; } fn scale(by: f32, v: vec2f) -> vec2f { return by * v; }';
    expect(await columnsOf(source, { 'parameter by': '[1, 2]', 'parameter v': '[3, 4]' })).toEqual({
      x: [3, 6],
      y: [4, 8],
    });
    expect(await columnsOf(source, { size: '2' }, 'half')).toEqual({ half: [0, 0.25] });
  });

  test('draws its vertex attributes, nearest in front, and prints', async () => {
    const source = `
      struct Corner { @builtin(position) at: vec4f, @location(0) color: vec3f }
      fn heddle_print(color: vec3f) {}
      @vertex fn place(@location(0) at: vec3f, @location(1) color: vec3f) -> Corner {
        heddle_print(color);
        return Corner(vec4f(at, 1), color);
      }
      @fragment fn shade(corner: Corner) -> @location(0) vec4f { return vec4f(corner.color, 1); }`;
    const values = {
      size: '8x8',
      vertices: '6',
      'attribute 0': '[0,-3,0.2, 0,3,0.2, 3,0,0.2,  -3,-1,0.8, 3,-1,0.8, 0,3,0.8]',
      'attribute 1': '[1,0,0, 1,0,0, 1,0,0,  0,0,1, 0,0,1, 0,0,1]',
    };
    const at = await pixelsOf(source, values);
    expect([at(2, 4), at(5, 4)].join(' ')).toBe('0,0,255 255,0,0');
    expect((await run(sketch(source, { size: '8x8' }))).printed).toContain('color = (0.0, 1.0, 0.0)');
    expect((await run(sketch(source, { ...values, vertices: '9' }))).problems[0].message).toContain(
      '9 vertices, and has 6',
    );
  });
});

describe('the examples', () => {
  test('the fractal is black inside the Mandelbrot set only', async () => {
    const view = '{ "centre": [0, 0], "zoom": 0.25, "steps": 50, "size": [8, 8] }';
    const at = await pixelsOf(example('fractal.wgsl'), { size: '8x8', 'input view': view });
    // These pixels are the points 0, -1 and 1.
    expect([at(4, 4), at(2, 4), at(6, 4)].map((color) => color.some(Boolean))).toEqual([false, false, true]);
  });

  test('the filter gives the mean of its window', async () => {
    const { noisy, smoothed } = await columnsOf(example('filter.wgsl'), { size: '64', 'input noise': 'random:128' });
    expect(smoothed[5]).toBeCloseTo((noisy[4] + noisy[5] + noisy[6]) / 3, 5);
  });

  test('the graph has the first colour of its ramp where it has no bands', async () => {
    const at = await pixelsOf(example('agate.json'), { size: '4x4', 'parameter bands': '0' });
    expect(at(1, 2)).toEqual([10, 26, 61]);
  });

  test('the scene is two files of GLSL, and the graph a function', async () => {
    const { text } = await list(sketch(example('scene.wgsl')), 'glsl');
    expect(text).toMatch(/vertex shader 'place'[^]*gl_Position[^]*fragment shader 'shade'/);
    expect((await list(sketch(example('agate.json')), 'hlsl')).text).toContain('float4 agate(');
  });

  test('the scene is a knot with room around it', async () => {
    const at = await pixelsOf(example('scene.wgsl'), { size: '32x20', vertices: '23040' });
    const isDrawn = Array.from({ length: 32 }, (_, x) => at(x, 10).some(Boolean));
    expect(isDrawn.map(Number).join('')).toMatch(/^0{4,}1+(0+1+)+0{4,}$/);
  });
});
