import tgpu from 'typegpu';
import * as d from 'typegpu/data';
import { afterAll, expect, test } from 'vitest';
import { install } from '../../src/webgpu/index.ts';

install();
const root = await tgpu.init();
afterAll(() => root.destroy());

test('a typed pipeline moves particles, whose structs have padding', async () => {
  const Particle = d.struct({ position: d.vec3f, mass: d.f32, velocity: d.vec3f });
  const count = 100;
  const particleAt = (index, time) => ({
    position: d.vec3f(index + time, 2 * time, -index * time),
    mass: index,
    velocity: d.vec3f(1, 2, 0 - index),
  });
  const particlesAt = (time) => Array.from({ length: count }, (_, index) => particleAt(index + 1, time));
  const particles = root.createMutable(d.arrayOf(Particle, count), particlesAt(0));
  const interval = root.createUniform(d.f32, 0.5);
  const compute = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [64] })`{
    if (in.id.x < ${count}) { particles[in.id.x].position += particles[in.id.x].velocity * interval; }
  }`.$uses({ particles, interval });

  const pipeline = root.createComputePipeline({ compute });
  pipeline.dispatchWorkgroups(2);
  interval.write(2);
  pipeline.dispatchWorkgroups(2);

  const plain = (list) => list.map(({ position, mass }) => [position.x, position.y, position.z, mass]);
  expect(plain(await particles.read())).toEqual(plain(particlesAt(2.5)));
});

test('an explicit layout feeds a histogram of atomics', async () => {
  const layout = tgpu.bindGroupLayout({
    samples: { storage: d.arrayOf(d.u32) },
    bins: { storage: d.arrayOf(d.atomic(d.u32), 8), access: 'mutable' },
  });
  const values = Array.from({ length: 640 }, (_, index) => index * index);
  const samples = root.createBuffer(d.arrayOf(d.u32, values.length), values).$usage('storage');
  const bins = root.createBuffer(d.arrayOf(d.atomic(d.u32), 8)).$usage('storage');
  const compute = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [64] })`{
    atomicAdd(&layout.$.bins[layout.$.samples[in.id.x] % 8], 1);
  }`.$uses({ layout });

  root.createComputePipeline({ compute }).with(root.createBindGroup(layout, { samples, bins })).dispatchWorkgroups(10);

  const expected = Array.from({ length: 8 }, (_, bin) => values.filter((value) => value % 8 === bin).length);
  expect(await bins.read()).toEqual(expected);
});
