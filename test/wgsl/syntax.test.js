import { describe, expect, test } from 'vitest';
import { accepts, errorOf, inFunction, read, refuses } from './reading.js';

describe('tokens', () => {
  accepts([
    '',
    '/* a /* nested */ comment */ // and a line',
    '// ends at a line separator\u2028const a = 1; const b = a;',
    'const\u200ea\u0085=\v1;',
    'const Δέλτα = 1; const 𐰓𐰏 = Δέλτα; const _é = 𐰓𐰏;',
    'const constructor = 1; const toString = constructor;',
    'const a = array(1., .5, 1e3, 1.5E-2, 01.5, 0x.8p1, 0X1.P+2);',
    'enable f16, subgroups,; requires pointer_composite_access; diagnostic(off, derivative_uniformity);',
  ]);
  refuses([
    ['»/* /* */', 'never closed'],
    ['// »\0', 'null character'],
    ['»\ufeff', 'cannot appear'],
    ['const a = »0x;', 'malformed'],
    ['const a = »01;', 'malformed number'],
    ['const »__a = 1;', 'two underscores'],
    ['const »typedef = 1;', 'reserved word'],
    ['const »loop = 1;', 'keyword'],
    ['const a = 1; »enable f16;', 'directives must come before'],
    ['enable »f64;', 'not supported'],
    ['requires »everything;', 'not supported'],
    ['const a = »1h;', "needs 'enable f16;'"],
    ['»let a = 1;', "use 'const'"],
  ]);

  test('an extension must be among the features', () => {
    expect(errorOf(() => read('enable f16;', { features: new Set(['subgroups']) })).message).toContain("'f16'");
    expect(read('enable f16;', { features: new Set(['f16']) }).warnings).toEqual([]);
  });

  test('an error shows its file, line, column and source', () => {
    expect(errorOf(() => read('fn f() {\r\n  let a = missing;\n}')).message).toBe(
      "test.wgsl:2:11: error: there is no value named 'missing'\n    let a = missing;\n            ^^^^^^^",
    );
  });
});

describe('template lists and precedence', () => {
  const wrap = (body) => inFunction(`var a = 1; var b = 2; ${body}`);
  accepts(
    [
      'var v: array<vec2<i32>,2>=array<vec2<i32>,2>();',
      'var v: array<i32, 1 << 2>;',
      'var v: array<i32, (8 >> 1)>;',
      'var v: array<i32, select(1, 2, 3 > 2)>;',
      '_ = a < b || b > a;',
      '_ = (a < b) == (b > a);',
      '_ = a--b; _ = --a; a--;',
      'a <<= 1; b >>= 1;',
      'switch a { case 1, default, { } case 2: { } }',
    ],
    wrap,
  );
  refuses(
    [
      ['_ = select(a < b, b > a, true);', 'expected'],
      ['_ = a & b »| a;', 'needs parentheses'],
      ['_ = true && true »|| true;', 'needs parentheses'],
      ['_ = a << 1 »+ 1;', 'needs parentheses'],
      ['_ = a == b »== true;', 'needs parentheses'],
      ['a »+ b;', 'expected an assignment'],
      ['loop { »break if true; }', "'continuing'"],
    ],
    wrap,
  );
});

describe('scopes', () => {
  accepts([
    'fn f() -> S { return S(c); } const c = 1; struct S { a: T } alias T = i32;',
    'const a = 1; fn f() { let a = a; { let a = a; } }',
    'fn f(i32: i32) -> i32 { return i32; }',
    'fn min() {} fn f() { min(); }',
    'fn f() { for (var i = 0; i < 1; i++) { let i = 1.0; } }',
  ]);
  refuses([
    ['const a = 1; fn »a() {}', 'already declared'],
    ['fn f(a: i32) { let »a = 1; }', 'already declared'],
    ['fn f() { g(); } fn g() { »f(); }', 'depends on itself'],
    ['struct S { a: array<»S, 2> }', 'depends on itself'],
    ['fn f() { { let a = 1; } _ = »a; }', 'no value named'],
    ['const private = 1; var<»private> a: i32;', 'address space'],
  ]);
});
