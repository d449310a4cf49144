import { expect, test } from 'vitest';
import { reflect } from '../../src/compiler/reflection.ts';
import { readShader } from '../../src/compiler/shader.ts';

const { module } = readShader(`
  struct Scene { view: mat2x3f, @align(32) hits: atomic<u32>, points: array<vec3f> }
  @group(1) @binding(2) var<storage, read_write> scene: Scene;
  @group(0) @binding(0) var<uniform> gain: f32;
  @group(0) @binding(1) var target_image: texture_storage_2d<rgba8unorm, write>;
  var<private> hidden: u32;
  @id(7) override width: u32;
  override unused = 1.5;
  fn scale(point: vec3f, by: f32) -> vec3f { return point * by; }
  @compute @workgroup_size(width, 2) fn main(@builtin(local_invocation_index) index: u32) {
    scene.points[index] = scale(scene.points[hidden], 2);
  }
  @fragment fn paint() -> @location(0) vec4f { return vec4f(gain); }`);
const reflection = reflect(module);

test('is plain data', () => {
  expect(JSON.parse(JSON.stringify(reflection))).toEqual(reflection);
});

test('lists entry points with what they use, and functions and overrides', () => {
  expect(reflection.entryPoints).toMatchObject([
    {
      name: 'main',
      stage: 'compute',
      workgroupSize: [null, 2, 1],
      inputs: [{ name: 'index', type: 'u32', builtin: 'local_invocation_index' }],
      bindings: ['scene'],
      overrides: ['width'],
    },
    { name: 'paint', stage: 'fragment', outputs: [{ type: 'vec4<f32>', location: 0 }], bindings: ['gain'] },
  ]);
  const parameters = [
    { name: 'point', type: 'vec3<f32>' },
    { name: 'by', type: 'f32' },
  ];
  expect(reflection.functions).toEqual([{ name: 'scale', parameters, result: 'vec3<f32>' }]);
  expect(reflection.overrides).toEqual([
    { name: 'width', id: 7, type: 'u32', hasDefault: false },
    { name: 'unused', id: null, type: 'f32', hasDefault: true },
  ]);
});

test('lists bindings with their layouts', () => {
  const members = [
    { name: 'view', kind: 'matrix', offset: 0, size: 32, count: 2, stride: 16 },
    { name: 'hits', kind: 'scalar', offset: 32, atomic: true },
    { name: 'points', kind: 'array', offset: 48, count: null, stride: 16, element: { type: 'vec3<f32>', size: 12 } },
  ];
  expect(reflection.bindings).toMatchObject([
    { name: 'scene', group: 1, binding: 2, kind: 'storage', access: 'read_write', layout: { align: 32, members } },
    { name: 'gain', kind: 'uniform', access: 'read', type: 'f32' },
    { name: 'target_image', kind: 'storage-texture', access: 'write' },
  ]);
});
