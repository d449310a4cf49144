import { expect, test } from 'vitest';
import { rankUniforms } from '../../src/analysis/uniforms.ts';
import { kernelOf } from './kernels.js';

function ranked(body, options) {
  const nameOf = ({ source }) => (source.kind === 'word' ? 'abcd'[source.offset / 4] : source.kind);
  return rankUniforms(kernelOf(body, { size: 8, ...options })).map(nameOf);
}

test.each([
  ['for (var i = p.a; i < p.b; i += p.c) { out[i] = p.d; }', ['a', 'b', 'c']],
  ['for (var i = id.x; i < id.x + p.a; i++) { out[i] = 1u; }', ['a']],
  ['for (var i = lid.x; i < p.a; i += 8u) { out[i] = 1u; }', ['a']],
  ['for (var i = 0u; i < arrayLength(&out); i++) { out[i] = 1u; }', ['byteLength']],
  ['for (var i = 0u; i < groups.x; i++) { out[i] = 1u; }', ['workgroupCount']],
  ['if (p.a == 2u && id.x < p.b) { out[0] = 1u; }', ['a']],
  ['out[0] = id.x % p.a + p.b / p.c;', ['a']],
  ['out[id.x * p.a + p.b] = id.x * p.c;', ['a']],
  ['if (id.x >= p.a) { return; } out[id.x] = p.b;', []],
  ['for (var i = 0u; i < p.a; i += out[0]) { out[i] = 1u; }', []],
  ['for (var i = 0u; i < p.a + id.x; i++) { out[i] = 1u; }', []],
])('%s is decided by %j', (body, expected) => {
  expect(ranked(body).sort()).toEqual(expected);
});

test('what decides an inner loop comes before what is met first', () => {
  const body = `if (p.a == 1u) { out[0] = 1u; }
    for (var i = 0u; i < p.b; i++) { for (var j = 0u; j < p.c; j++) { out[j]++; } }`;
  expect(ranked(body)).toEqual(['c', 'b', 'a']);
});

test('a load at an index that varies is no uniform', () => {
  const declarations = '@group(0) @binding(2) var<uniform> bounds: array<vec4u, 8>;';
  expect(ranked('for (var i = 0u; i < bounds[lid.x].x; i++) { out[i] = 1u; }', { declarations })).toEqual([]);
});
