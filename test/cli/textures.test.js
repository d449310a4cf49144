import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { workspace } from './command.js';

const mirror = (format) => `
  @group(0) @binding(0) var source: texture_2d<f32>;
  @group(0) @binding(1) var nearest: sampler;
  @group(0) @binding(2) var mirrored: texture_storage_2d<${format}, write>;
  @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(mirrored, id.xy, textureSampleLevel(source, nearest, vec2f(0.75 - f32(id.x) / 2, 0.5), 0));
  }`;

const PICTURE = PNG.sync.write({ width: 2, height: 1, data: Buffer.of(10, 20, 30, 255, 255, 188, 0, 51) });
const RUN = 'run mirror.wgsl --bind nearest={} --bind mirrored=zeros:2x1';

test.each(['rgba8unorm', 'rgba16float'])('a picture goes through a texture in %s to a picture', (format) => {
  const { succeed, read } = workspace({ 'mirror.wgsl': mirror(format), 'in.png': PICTURE });
  succeed(`${RUN} --bind source=in.png --out mirrored=out.png`);
  expect(PNG.sync.read(read('out.png'))).toMatchObject({ width: 2, data: Buffer.of(255, 188, 0, 51, 10, 20, 30, 255) });
});

test('JSON describes a texture, and its data is a list or a file', () => {
  const { succeed } = workspace({ 'mirror.wgsl': mirror('rgba8unorm'), 'in.png': PICTURE });
  const mirrored = (source) => JSON.parse(succeed(`${RUN} --bind source=${JSON.stringify(source)}`)).mirrored;
  expect(mirrored({ width: 2, format: 'r32float', data: [0.2, 1] })).toEqual([255, 0, 0, 255, 51, 0, 0, 255]);
  expect(mirrored({ format: 'rgba8unorm-srgb', data: 'in.png' }).slice(0, 4)).toEqual([255, 128, 0, 51]);
});

test('data that does not suit a texture is refused', () => {
  const { attempt } = workspace({ 'mirror.wgsl': mirror('rgba8unorm'), 'in.png': PICTURE });
  const refusal = (source) => attempt(`${RUN} --bind source=${source}`);
  expect(refusal('[1,2]')).toMatchObject({ status: 1, stderr: expect.stringContaining('must be an object') });
  expect(refusal('{"data":"in.png","format":"rgb10a2unorm"}').stderr).toContain('has no PNG form');
});
