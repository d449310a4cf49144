import { test } from 'vitest';
import { BACK_ENDS, TARGETS, Trial } from '../random/agreement.js';
import { bufferOf, sequence } from './buffers.js';

const CHECKED_LATER = `
  @group(0) @binding(0) var<storage> weights: array<f32>;
  @group(0) @binding(1) var<storage> picks: array<u32>;
  @group(0) @binding(2) var<storage, read_write> points: array<vec4f>;
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = picks[id.x] * 4u;
    let x = weights[first] * 3.0;
    if (first + 3u >= arrayLength(&weights)) { points[id.x].x = x; return; }
    points[id.x] = vec4(x, weights[first + 1u] * 3.0, weights[first + 2u] * 3.0, weights[first + 3u] * 3.0);
  }`;

// Native code finds a page that it may not read right after each buffer.
test.each(BACK_ENDS)('a pack is not loaded across the end of its buffer on $name', (backEnd) => {
  const buffers = new Map([
    ['weights', bufferOf(sequence(Float32Array, 9, (index) => index + 1))],
    ['picks', bufferOf(sequence(Uint32Array, 48, (index) => index % 3))],
    ['points', bufferOf(new Float32Array(192))],
  ]);
  new Trial(CHECKED_LATER, { workgroups: [3, 1, 1], target: TARGETS[2], buffers }).check(
    { effort: 'full', lanes: 1 },
    backEnd,
  );
});
