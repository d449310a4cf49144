import { describe } from 'vitest';
import { accepts, inFunction, refuses } from './reading.js';

const BOUND = '@group(0) @binding(0)';

describe('types and address spaces', () => {
  accepts([
    `struct S { n: atomic<u32>, items: array<vec3f> } ${BOUND} var<storage, read_write> s: S;`,
    `struct I { a: f32 } struct S { i: I, @align(16) b: f32 } ${BOUND} var<uniform> s: S;`,
    'override n = 4; var<workgroup> a: array<f32, n>; fn g(p: ptr<workgroup, array<f32, n>>) {} fn f() { g(&a); }',
    `${BOUND} var t: texture_storage_2d<r8unorm, read>;`,
  ]);
  refuses([
    ['alias A = mat2x2<»i32>;', 'f32 or f16'],
    ['alias A = atomic<»f32>;', 'i32 or u32'],
    ['alias A = array<»array<f32>, 2>;', "array's element"],
    ['struct S { »a: array<f32>, b: f32 }', 'last member'],
    ['struct S { @size(»8) a: vec3f }', 'at least 12'],
    ['struct S { @align(12) a: f32 }', 'power of two'],
    [`struct S { @align(4) »a: vec4f } ${BOUND} var<storage> s: S;`, 'multiple of 16'],
    [`${BOUND} var<storage> a: »bool;`, 'host-shareable'],
    [`${BOUND} var<storage> a: »atomic<u32>;`, 'atomics belong'],
    [`${BOUND} var<uniform> a: »array<f32, 4>;`, '16 bytes apart'],
    [`struct I { a: f32 } struct S { i: I, »b: f32 } ${BOUND} var<uniform> s: S;`, 'at 16 or later'],
    ['override n = 4; var<private> a: »array<f32, n>;', 'override-sized'],
    [
      'override n = 4; var<workgroup> a: array<f32, n + 1>; fn g(p: ptr<workgroup, array<f32, n + 1>>) {} fn f() { g(»&a); }',
      'must be',
    ],
    ['var<storage> »a: f32;', "'@group' and '@binding'"],
    ['var »a: f32;', 'needs an address space'],
    ['var<workgroup> a = »1;', 'cannot have an initializer'],
    ['@id(1) override a = 1; @id(1) override »b = 1;', '@id(1)'],
    ['override »a = vec2(1);', 'must be a scalar'],
  ]);
});

describe('expressions', () => {
  const wrap = (body) => `var<workgroup> counter: atomic<u32>; ${inFunction(`var v = vec3f(); let p = &v; ${body}`)}`;
  accepts(
    [
      'p.x = p[1] + p.zy.x; (*p).y *= 2;',
      'v *= mat3x3f(); v = 2 * v + 1;',
      'let half: f32 = 1 / 2.0; let u: vec2u = vec2(1, 2);',
      'atomicAdd(&counter, 1); _ = atomicCompareExchangeWeak(&counter, 1, 2).exchanged;',
    ],
    wrap,
  );
  refuses(
    [
      ['_ = »1i + 1u;', "'+' cannot be applied to (i32, u32)"],
      ['let i: i32 = »1.0;', "must be 'i32'"],
      ['_ = »-1u;', "'-' cannot be applied"],
      ['_ = »v == 1.0;', 'cannot be applied'],
      ['_ = v.»xg;', 'not a swizzle'],
      ['_ = v.»w;', 'not a swizzle'],
      ['»v.xy = vec2f();', 'can be assigned'],
      ['_ = »&v.x;', 'has no address'],
      ['_ = »vec4f(v);', 'cannot be constructed'],
      ['_ = »bitcast<vec2u>(v);', 'cannot be applied'],
      ['_ = »counter;', 'cannot be loaded'],
      ['var q = p;', 'not a plain type'],
      ['const c = »v;', 'const-expression'],
      ['»abs(1);', 'must be used'],
      ['_ = »workgroupBarrier();', 'does not return'],
      ['v.x++;', 'needs an integer'],
      ['_ = »subgroupAdd(1);', 'enable subgroups'],
    ],
    wrap,
  );
});

describe('textures', () => {
  const wrap = (call) => `fn f(t: texture_2d_array<f32>, d: texture_depth_cube, w: texture_storage_1d<r32sint, write>,
    s: sampler, c: sampler_comparison, i: i32) { ${call}; }`;
  accepts(
    [
      'let a: vec4f = textureSampleLevel(t, s, vec2(0), 1u, 0, vec2(-8, 7))',
      'let a: f32 = textureSampleCompare(d, c, vec3(0), 0.5)',
      'let a: vec4f = textureGather(3, t, s, vec2(0), i)',
      'let a: vec2u = textureDimensions(d, i)',
      'textureStore(w, 0u, vec4(i))',
    ],
    wrap,
  );
  refuses(
    [
      ['_ = textureSample(t, s, vec2(0))', 'cannot be applied'],
      ['_ = textureSample(t, s, vec2(0), 0, »vec2(8))', 'from -8 to 7'],
      ['_ = textureGather(»i, t, s, vec2(0), 0)', 'const-expression'],
      ['_ = textureLoad(w, 0)', 'cannot be applied'],
      ['_ = textureLoad(d, vec3(0), 0)', 'cannot be applied'],
    ],
    wrap,
  );
});

describe('behaviors', () => {
  const wrap = (body) => `fn f(a: i32) -> i32 { ${body} }`;
  accepts(
    [
      'if a > 0 { return 1; } else { return 2; }',
      'loop { if a > 0 { return 1; } }',
      'switch a { case 1 { return 1; } default { return 2; } }',
      'loop { let b = a; if a > 0 { continue; } continuing { break if b > 0; } } return 0;',
      'return 1; _ = a;',
    ],
    wrap,
  );
  refuses(
    [
      ['if a > 0 { return 1; }', 'without returning'],
      ['while true { return 1; }', 'without returning'],
      ['switch a { default { break; return 1; } }', 'without returning'],
      ['»loop { continue; break; }', 'never ends'],
      ['loop { break; continuing { »return 1; } }', "cannot 'return'"],
      ['loop { continuing { »break; } }', "cannot 'break'"],
      ['loop { if a > 0 { »continue; } let b = a; continuing { break if b > 0; } }', 'skips the declaration'],
      ['switch a { default { »continue; } }', 'must be in a loop'],
      ['»switch a { case 1 { } }', "one 'default'"],
      ['switch a { case 1, »2 - 1, default { } }', 'appears twice'],
      ['switch a { case »1u, default { } }', "must be 'i32'"],
    ],
    wrap,
  );
});

describe('entry points', () => {
  const POSITION = '-> @builtin(position) vec4f';
  accepts([
    `enable dual_source_blending; struct O { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f }
     @fragment fn f(@location(0) @interpolate(flat, either) i: u32) -> O { discard; return O(); }`,
    `enable clip_distances; struct O { @invariant @builtin(position) p: vec4f, @builtin(clip_distances) c: array<f32, 8> }
     @vertex fn f(@location(0) i: u32) -> O { return O(); }`,
    `${BOUND} var<uniform> a: f32; ${BOUND} var<uniform> b: f32; @fragment fn f() { _ = a; } @fragment fn g() { _ = b; }`,
  ]);
  refuses([
    ['@compute fn »f() {}', '@workgroup_size'],
    ['@compute @workgroup_size(1i, 1u) fn f() {}', 'all i32 or all u32'],
    ['@compute @workgroup_size(»0) fn f() {}', 'at least 1'],
    ['@vertex fn »f() {}', "must return '@builtin(position)'"],
    ['@fragment fn f(»a: f32) {}', "needs '@builtin' or '@location'"],
    ['@fragment fn f(@location(0) »a: i32) {}', 'flat'],
    ['@fragment fn f(@location(0) a: f32, @location(0) »b: f32) {}', 'appears twice'],
    ['@fragment fn f(@builtin(vertex_index) »a: u32) {}', 'cannot be a fragment input'],
    ['@fragment fn f(@builtin(»position) a: vec3f) {}', 'vec4<f32>'],
    ['fn f(@location(0) a: f32) {}', 'not an entry point'],
    ['@fragment fn f() {} fn g() { »f(); }', 'cannot be called'],
    [`fn g() { »discard; } @vertex fn f() ${POSITION} { g(); return vec4f(); }`, 'cannot be used by the vertex shader'],
    [`${BOUND} var<storage, read_write> »a: f32; @vertex fn f() ${POSITION} { return vec4(a); }`, 'writable'],
    [`${BOUND} var<uniform> a: f32; ${BOUND} var<uniform> b: f32; @fragment fn f() { _ = a + b; }`, 'share @group(0)'],
  ]);
});

describe('aliasing', () => {
  const wrap = (body) => `var<private> g: i32; var<private> h: i32; alias P = ptr<private, i32>;
    fn copy(a: P, b: P) { *a = *b; }
    fn sum(a: P, b: P) -> i32 { return *a + *b; }
    fn ignoreSecond(a: P, b: P) { *a = 1; }
    fn readG() -> i32 { return g; }
    fn fromG(a: P) { *a = readG(); }
    fn relay(a: P, b: P) { copy(a, b); }
    fn f() { ${body} }`;
  accepts(['copy(&g, &h);', 'sum(&g, &g);', 'ignoreSecond(&g, &g);', 'fromG(&h);'], wrap);
  refuses(
    [
      ['copy(&g, »&g);', 'two arguments'],
      ['let p = &g; relay(p, »&g);', 'two arguments'],
      ['fromG(»&g);', 'both by name and through'],
    ],
    wrap,
  );
});
