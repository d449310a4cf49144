import { expect, test, vi } from 'vitest';
import { Variants } from '../../src/runtime/variants.ts';

// Compiling takes no time here, so every variant after the first costs the least price, 2 ms.
vi.mock('../../src/host/clock.ts', () => ({ now: () => 0 }));

/** A kernel with two uniform words, whose variants are described as text. */
function kernel(settings = {}, { aliased = false, recall = () => undefined } = {}) {
  const compiled = [];
  const maker = {
    compileMilliseconds: 10,
    compile({ effort, uniforms }) {
      compiled.push(uniforms?.map(({ source, value }) => `${'ab'[source.offset / 4]}=${value}`).join(' ') ?? effort);
      return compiled.at(-1);
    },
    recall,
    rankUniforms: () => [0, 4].map((offset) => ({ kind: 'word', slot: 0, offset })),
  };
  const variants = new Variants(maker, { effort: 'auto', specialize: true, ...settings }, aliased);
  function dispatch(words, milliseconds) {
    const { variant, record } = variants.choose({ word: (_slot, offset) => words[offset / 4] }, milliseconds);
    record(milliseconds);
    return variant;
  }
  const repeat = (times, words, milliseconds) =>
    Array.from({ length: times }, (_, index) => dispatch(words(index), milliseconds));
  return { compiled, dispatch, repeat };
}

test('a kernel with little work is never optimised', () => {
  const { compiled, repeat } = kernel();
  repeat(100, () => [1, 2], 0.001);
  expect(compiled).toEqual(['quick']);
});

test('steady uniforms go from quick code straight to their variant', () => {
  const { compiled, repeat } = kernel();
  expect(repeat(20, () => [1, 2], 0.3).at(-1)).toBe('a=1 b=2');
  expect(compiled).toEqual(['quick', 'a=1 b=2']);
});

test('a large first dispatch skips the quick code, and a huge one the general code too', () => {
  expect(kernel().dispatch([1, 2], 15)).toBe('full');
  expect(kernel().dispatch([1, 2], 500)).toBe('a=1 b=2');
});

test('a variant is used for its own values only', () => {
  const { dispatch } = kernel();
  dispatch([1, 2], 500);
  expect(dispatch([1, 3], 0.001)).toBe('quick');
  expect(dispatch([1, 2], 0.001)).toBe('a=1 b=2');
});

test.each([0.01, 1, 500])('a counter is dropped and the stable uniform stays, at %d ms a dispatch', (milliseconds) => {
  const { compiled, repeat } = kernel();
  expect(repeat(1000, (index) => [index, 7], milliseconds).at(-1)).toBe('b=7');
  expect(compiled.length).toBeLessThanOrEqual(8);
});

test('a few alternating values each get a variant', () => {
  const { repeat } = kernel();
  expect(repeat(99, (index) => [index % 3, 7], 1).slice(-3)).toEqual(['a=0 b=7', 'a=1 b=7', 'a=2 b=7']);
});

test('values that change slowly are still bounded, and end in optimised code', () => {
  const { compiled, repeat } = kernel();
  expect(repeat(5000, (index) => [Math.floor(index / 50), Math.floor(index / 700)], 1).at(-1)).toBe('full');
  expect(compiled.length).toBeLessThanOrEqual(8);
});

test('nothing is specialised when that is off, or when bindings are aliased', () => {
  for (const { compiled, repeat } of [kernel({ specialize: false }), kernel({}, { aliased: true })]) {
    repeat(100, () => [1, 2], 1);
    expect(compiled).toEqual(['quick', 'full']);
  }
});

test.each([
  ['quick', 500, 'quick'],
  ['full', 0.001, 'full'],
  ['specialized', 0.001, 'a=1 b=2'],
])('the effort %s can be forced', (effort, milliseconds, variant) => {
  expect(kernel({ effort }).dispatch([1, 2], milliseconds)).toBe(variant);
});

test('optimised code that was kept is used from the start', () => {
  const { compiled, dispatch } = kernel({}, { recall: () => 'kept' });
  expect(dispatch([1, 2], 0.001)).toBe('kept');
  expect(compiled).toEqual([]);
});
