/**
 * Fast code gives up on an unusual vector, and the general code runs it again. These programs put indices that make it
 * give up among branches and updates, which must not happen twice.
 */
import { expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { seeded } from '../backends/kernels.js';

const PROGRAMS = 200;
const WORKGROUPS = 6;

const CONDITIONS = ['lane % 3 == 1', 'lane >= 2', 'i < limits.x', 'group % 2 == 0', 'source[i] > 40', 'limits.y > 1'];
const VALUES = [
  'TABLE[group % 5]',
  'source[i + limits.y]',
  'source[group * 37]',
  'source[(i - limits.y) % 12]',
  'source[min(i, limits.x)]',
  'source[i / limits.x]',
  'lane * lane * (lane + 3)',
  'hash',
  'written[i]',
  'desks[lane]',
];
const EFFECTS = [
  'updated[i] += $;',
  'written[i] = $;',
  'desks[lane] += $;',
  'desks[lane] = $;',
  'hash = hash * 31 + $;',
  'atomicAdd(&counts[(i - limits.y) % 12], $);',
];

function randomBlock(random, depth) {
  const pick = (choices) => choices[random(choices.length)];
  const inner = () => `{ ${randomBlock(random, depth + 1)} }`;
  const statement = () => {
    const kind = depth > 2 ? Infinity : random(10);
    if (kind < 4) return `if ${pick(CONDITIONS)} ${inner()} else ${inner()}`;
    if (kind === 4) return `for (var turn = 0u; turn < ${pick(['limits.y', '2', 'lane % 3'])}; turn++) ${inner()}`;
    if (kind === 5) return `switch lane % 4 { case 0 ${inner()} case 2 ${inner()} default ${inner()} }`;
    return pick(EFFECTS).replace('$', pick(VALUES));
  };
  const statements = Array.from({ length: random(3) + Number(depth === 0) }, statement);
  return statements.join(' ') + (depth > 0 && random(6) === 0 ? ' return;' : '');
}

const programOf = (size, block) => `
  @group(0) @binding(0) var<storage, read_write> updated: array<u32>;
  @group(0) @binding(1) var<storage, read_write> written: array<u32>;
  @group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
  @group(0) @binding(3) var<storage, read_write> hashes: array<u32>;
  @group(0) @binding(4) var<storage> source: array<u32>;
  @group(0) @binding(5) var<uniform> limits: vec2u;
  const TABLE = array(80u, 36u, 58u);
  var<workgroup> desks: array<u32, ${size}>;
  var<private> hash: u32;
  fn work(i: u32, lane: u32, group: u32) { ${block} }
  @compute @workgroup_size(${size})
  fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32,
          @builtin(workgroup_id) group: vec3u) {
    _ = &updated; _ = &written; _ = &counts; _ = &source; _ = limits;
    work(id.x, lane, group.x);
    hashes[id.x] = hash + desks[lane] * 7;
  }`;

async function outcomeOf(code, total, limits, options) {
  const outputs = {
    updated: new Uint32Array(total - 3).fill(3),
    written: new Uint32Array(total).fill(5),
    counts: new Uint32Array(10),
    hashes: new Uint32Array(total),
  };
  const source = Uint32Array.from({ length: total - 3 }, (_, index) => (index * 37) % 91);
  await (await compile(code, options)).kernel().run({ ...outputs, source, limits }, { workgroups: [WORKGROUPS] });
  return outputs;
}

test('optimised code agrees with the interpreter where vectors give up', async () => {
  const random = seeded(1);
  for (let count = 0; count < PROGRAMS; count++) {
    const size = [5, 8, 16, 64][random(4)];
    const [code, total] = [programOf(size, randomBlock(random, 0)), size * WORKGROUPS];
    const limits = [1 + random(total), random(4)];
    const expected = await outcomeOf(code, total, limits, { backend: 'interpreter' });
    expect(await outcomeOf(code, total, limits, { effort: 'full', threads: 1 }), code).toEqual(expected);
  }
});
