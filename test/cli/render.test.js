import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { workspace } from './command.js';

const fragment = (parameters, color, declarations = '') =>
  `${declarations} @fragment fn main(${parameters}) -> @location(0) vec4f { return ${color}; }`;

function draw(files, line) {
  const { succeed, read } = workspace(files);
  succeed(`render ${line} --out out.png`);
  return PNG.sync.read(read('out.png'));
}

const pixelsOf = (width, height, color) =>
  Array.from({ length: width * height }, (_, at) => color(at % width, Math.floor(at / width))).flat();

test('draws every pixel, with uniforms and constants', () => {
  const declarations = 'override alpha: f32; @group(0) @binding(0) var<uniform> blue: f32;';
  const shader = fragment('@builtin(position) p: vec4f', 'vec4f(floor(p.xy), blue, alpha) / 255', declarations);
  const { width, height, data } = draw({ 'a.wgsl': shader }, 'a.wgsl --size 71x35 --bind blue=7 --constant alpha=200');
  expect([width, height, [...data]]).toEqual([71, 35, pixelsOf(71, 35, (x, y) => [x, y, 7, 200])]);
});

test('samples a PNG, linearly unless a sampler is given', () => {
  const declarations = '@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;';
  const files = {
    'a.wgsl': fragment('@location(0) uv: vec2f', 'textureSample(t, s, uv)', declarations),
    't.png': PNG.sync.write({ width: 1, height: 2, data: Buffer.of(0, 0, 0, 255, 200, 0, 0, 255) }),
  };
  const reds = (more) =>
    [...draw(files, `a.wgsl --size 1x4 --bind t=t.png ${more}`).data].filter((_, at) => at % 4 === 0);
  expect(reds('')).toEqual([0, 50, 150, 200]);
  expect(reds('--bind s={}')).toEqual([0, 0, 200, 200]);
});

test("a file's own vertex stage gives the inputs", () => {
  const vertex = `
    struct Corner { @builtin(position) position: vec4f, @location(3) color: vec4f }
    @group(0) @binding(0) var<uniform> tint: vec4f;
    @vertex fn corner(@builtin(vertex_index) index: u32) -> Corner {
      let at = index % 3 + index / 3;
      return Corner(vec4f(vec2f(vec2u(at & 1, at >> 1)) * 2 - 1, 0, 1), tint);
    }`;
  const files = { 'a.wgsl': fragment('@location(3) color: vec4f', 'color', vertex) };
  const { data } = draw(files, 'a.wgsl --size 3x2 --vertices 6 --bind tint=[1,0.2,0,1]');
  expect([...data]).toEqual(pixelsOf(3, 2, () => [255, 51, 0, 255]));
});

test.skipIf(!hasSpirvTools).each(['a.frag', 'a.spv'])('draws %s, opaque without an alpha (needs glslang)', (name) => {
  const glsl = `#version 450
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec3 color;
    layout(push_constant) uniform Push { float blue; } push;
    void main() { color = vec3(floor(uv * 2), push.blue); }`;
  const files = { [name]: name === 'a.frag' ? glsl : spirvOf(glsl, 'vulkan1.1', 'frag') };
  const { data } = draw(files, `${name} --size 2x2 --bind push={"blue":0.2}`);
  expect([...data]).toEqual(pixelsOf(2, 2, (x, y) => [255 * x, 255 * y, 51, 255]));
});

test.each([
  ['saxpy.wgsl --size 2x2 --out out.png', 1, 'no fragment entry point'],
  ['rings.wgsl --size 2x2 --out out.png', 1, "'time'"],
  ['normal.wgsl --size 2x2 --out out.png', 1, "nothing gives 'normal'"],
  ['endless.wgsl --size 2x2 --timeout 0.3 --out out.png', 1, 'timed out'],
  ['rings.wgsl --size 99999x2 --out out.png', 2, 'at most'],
  ['rings.wgsl --size 2x2 --out out.jpg', 2, '.png'],
])('render %s fails with %i', (line, status, message) => {
  const { attempt, list } = workspace({
    'normal.wgsl': fragment('@location(0) normal: vec4f', 'normal'),
    'endless.wgsl': fragment(
      '@builtin(position) p: vec4f',
      'spin(p)',
      'fn spin(p: vec4f) -> vec4f { var v = p; while (v.x < 9) { v = sin(v); } return v; }',
    ),
  });
  expect(attempt(`render ${line}`)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(list()).not.toContain('out.png');
});
