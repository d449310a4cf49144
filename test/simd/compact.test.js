/** General code is made from the kernel as it was before unrolling, which may hold what unrolling removed. */
import { test } from 'vitest';
import { BACK_ENDS, Trial } from '../random/agreement.js';
import { bufferOf, sequence } from './buffers.js';

/** The loops unroll to far more code, in which `list` is no longer a memory and `i * i == 3u` never holds. */
const shader = (rare) => `
  enable subgroups;
  @group(0) @binding(0) var<storage> input: array<u32>;
  @group(0) @binding(1) var<storage, read_write> output: array<u32>;
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
    var list: array<u32, 70>;
    var hash = 0u;
    for (var i = 1u; i < 70u; i++) { list[i ^ 1u] = input[id.x + i]; }
    for (var i = 0u; i < 70u; i++) { hash = (hash ^ (hash >> 3u)) * 31u + list[i] * list[i] + i; }
    for (var i = 0u; i < 3u; i++) { if i * i == 3u { ${rare} } }
    output[id.x] = hash;
  }`;

const SHADERS = {
  'a private array': shader(''),
  'a barrier': shader('workgroupBarrier();'),
  'a subgroup op': shader('hash = subgroupAdd(hash);'),
};

const wordsOf = (length) => bufferOf(sequence(Uint32Array, length, (index) => index * index + 1));

test.each(Object.keys(SHADERS))('unrolling may remove %s', (name) => {
  const buffers = new Map(Object.entries({ input: wordsOf(90), output: wordsOf(45) }));
  const trial = new Trial(SHADERS[name], { workgroups: [3, 1, 1], buffers, checksPasses: false });
  trial.check({ effort: 'full', lanes: name === 'a private array' ? 1 : 8 }, BACK_ENDS[0]);
});
