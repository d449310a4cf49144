import { expect, test } from 'vitest';
import { errorOf, read } from './reading.js';

const repeat = (count, item, separator = '') => Array.from({ length: count }, (_, i) => item(i)).join(separator);
const nest = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);

/** The override and the barrier make every stage of the reader walk the body. */
const kernel = (body, declarations = '') =>
  `override o = 1; ${declarations} @compute @workgroup_size(1) fn main() { var x = o; ${body} workgroupBarrier(); }`;

const LARGE = {
  'a sum of 20,000 terms': () => kernel(`x = ${repeat(20000, () => 'x', '+')};`),
  'a conjunction of 10,000 terms': () => kernel(`_ = ${repeat(10000, () => 'x > o', '&&')};`),
  'a chain of 5,000 functions': () =>
    kernel(
      'f0(&x);',
      `${repeat(5000, (i) => `fn f${i}(p: ptr<function, i32>) { f${i + 1}(p); }`)} fn f5000(p: ptr<function, i32>) { *p = 1; }`,
    ),
  'a chain of 10,000 overrides': () =>
    kernel('x = c0;', `${repeat(10000, (i) => `override c${i} = c${i + 1} + 1;`)} const c10000 = 0;`),
  '5,000 else-ifs': () => kernel(repeat(5000, (i) => `if x == ${i} { x = 0; }`, ' else ')),
  'the deepest expression in the deepest statement': () =>
    kernel(nest(126, 'while x > 0 {', `x = ${nest(380, 'abs(', 'x', ')')};`, '}')),
  'a zero value that doubles 14 times': () =>
    kernel('_ = S14();', `struct S0 { a: i32 } ${repeat(14, (i) => `struct S${i + 1} { a: S${i}, b: S${i} }`)}`),
};

test.each(Object.keys(LARGE))('reads %s', { timeout: 60_000 }, (name) => {
  const { module } = read(LARGE[name]());
  const values = module.resolveOverrides(module.entryPoints[0], new Map());
  expect(values.get(module.overrides[0]).value).toBe(1);
});

test.each([
  ['depth of nested expressions', kernel(`x = ${nest(50000, '(', 'x', ')')};`)],
  ['depth of nested expressions', kernel(`x = ${'- '.repeat(50000)}x;`)],
  ['depth of nested expressions', kernel(`_ = vec2(x)${'.yx'.repeat(50000)};`)],
  ['depth of nested statements', kernel(nest(127, '{', '', '}'))],
  ['depth of nested types', `alias A0 = i32; ${repeat(256, (i) => `alias A${i + 1} = array<A${i}, 1>;`)}`],
  ['size of a type in bytes', 'alias A = array<f32, 0x40000000>;'],
  ['number of parameters', `fn f(${repeat(256, (i) => `p${i}: i32,`)}) {}`],
])('states its limit on the %s (%#)', (limit, source) => {
  const { code, message } = errorOf(() => read(source));
  expect(code).toBe('limit-exceeded');
  expect(message).toContain(`the ${limit} is limited to`);
});
