import { describe, expect, test } from 'vitest';
import { accepts, errorOf, read, refuses } from './reading.js';

describe('barriers', () => {
  const wrap = (body) =>
    `enable subgroups;
    @group(0) @binding(0) var<storage> input: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;
    var<workgroup> tile: array<u32, 4>;
    fn first(a: u32, b: u32) -> u32 { return a; }
    fn put(p: ptr<function, u32>, value: u32) { *p = value; }
    fn waitIf(p: ptr<function, u32>) { if *p > 0 { storageBarrier(); } }
    @compute @workgroup_size(8)
    fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
      var x = 0u; var pair = vec2u(); var items = array(0u, 0u);
      ${body.replace('WAIT', 'workgroupBarrier();')}
    }`;
  accepts(
    [
      'if group.x + input[0] + arrayLength(&output) > 0 { WAIT }',
      'if lane > 0 { x = 1; } WAIT',
      'loop { if lane > 0 { break; } } WAIT',
      'x = lane; x = 1; if x > 0 { WAIT }',
      'if group.x > 0 { x = lane; return; } if x > 0 { WAIT }',
      'if first(1, lane) > 0 { WAIT }',
      'x = lane; put(&x, 1); waitIf(&x);',
      'if workgroupUniformLoad(&tile[0]) > 0 { WAIT }',
      'if group.x > 0 { return; } else if lane > 0 { x = 1; } WAIT',
      'loop { if x > 0 { WAIT } x = lane; break; }',
      'return; if lane > 0 { WAIT }',
    ],
    wrap,
  );
  refuses(
    [
      'if lane > 0 { »WAIT }',
      'if lane > 0 { return; } »WAIT',
      'if output[0] > 0 { »WAIT }',
      'if input[lane] > 0 { »WAIT }',
      'if lane > 0 { x = 1; } if x > 0 { »WAIT }',
      'pair.x = lane; pair.x = 0; if pair.y > 0 { »WAIT }',
      'let p = &items[lane]; *p = 1; if items[0] > 0 { »WAIT }',
      'items[0] = lane; put(&items[1], 1); if items[0] > 0 { »WAIT }',
      'loop { »WAIT if lane > 0 { break; } }',
      'loop { »WAIT continuing { break if lane > 0; } }',
      'for (var i = 0; i < 2; i++) { if x > 0 { »WAIT } x = lane; }',
      'loop { if group.x > 0 { break; } x = lane; } if x > 0 { »WAIT }',
      'switch lane { case 0 { return; } default { } } »WAIT',
      'if first(lane, 1) > 0 { »WAIT }',
      'put(&x, lane); waitIf(&x);',
      '_ = lane > 0 && »workgroupUniformLoad(&tile[0]) > 0;',
      '_ = workgroupUniformLoad(»&tile[lane]);',
      'if subgroupAny(true) { »WAIT }',
      '_ = subgroupShuffleXor(x, »lane);',
    ].map((body) => [body, 'uniform']),
    wrap,
  );

  test('the report names where the difference comes from', () => {
    const { diagnostics } = errorOf(() => read(wrap('x = lane; if x > 0 { WAIT }')));
    expect(diagnostics[1]).toMatchObject({ severity: 'info', message: expect.stringContaining("'lane'") });
  });
});

describe('diagnostic filters', () => {
  const filter = (severity) => (severity ? `diagnostic(${severity}, derivative_uniformity)` : '');
  const attribute = (severity) => (severity ? `@${filter(severity)}` : '');
  const shader = ({ module, func, block }) =>
    `${filter(module)}; ${attribute(func)} @fragment fn f(@location(0) a: f32) { if a > 0 ${attribute(block)} { _ = dpdx(a); } }`;

  test.each([
    [{ module: 'off' }, undefined],
    [{ module: 'warning' }, 'warning'],
    [{ module: 'error', func: 'info' }, 'info'],
    [{ func: 'error', block: 'off' }, undefined],
  ])('%o gives %s', (filters, severity) => {
    expect(read(shader(filters)).warnings[0]?.severity).toBe(severity);
  });

  refuses([
    [shader({}), 'uniform control flow'],
    [shader({ module: 'off', block: 'error' }), 'uniform control flow'],
    [`${filter('off')}; ${filter('info')};`, 'already a diagnostic filter'],
    ['diagnostic(»loud, derivative_uniformity);', 'expected a severity'],
  ]);

  test('an unknown rule warns, unless it has two names', () => {
    expect(read('diagnostic(off, unheard);').warnings).toMatchObject([{ severity: 'warning' }]);
    expect(read('diagnostic(off, vendor.unheard);').warnings).toEqual([]);
  });
});
