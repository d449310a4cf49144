import { expect, test } from 'vitest';
import { errorAt } from '../../src/base/diagnostics.ts';
import { Source } from '../../src/base/source.ts';

function errorIn(text, place) {
  const start = text.indexOf(place);
  return errorAt('invalid-shader', 'no', { source: new Source('a.wgsl', text), start, end: start + place.length });
}

test.each(['\n', '\r\n', '\r', '\v', '\f', '\u0085', '\u2028', '\u2029'])('%j is one line break', (lineBreak) => {
  const source = new Source('a.wgsl', ['one', '', 'three', ''].join(lineBreak));
  expect(source.position(source.text.indexOf('ree'))).toEqual({ line: 3, column: 3 });
  expect(source.position(source.text.length)).toEqual({ line: 4, column: 1 });
  expect([1, 2, 3, 4].map((line) => source.line(line))).toEqual(['one', '', 'three', '']);
});

test('an error underlines its place, under the same tabs', () => {
  const error = errorIn('first\n\tlet x = bad;\nlast', 'bad');
  expect(error.message).toBe('a.wgsl:2:10: error: no\n  \tlet x = bad;\n  \t        ^^^');
  expect(error).toMatchObject({
    code: 'invalid-shader',
    diagnostics: [{ line: 2, column: 10, offset: 15, length: 3 }],
  });
});

test('an underline stops at the end of its line', () => {
  expect(errorIn('a {\n}', '{\n}').message).toBe('a.wgsl:1:3: error: no\n  a {\n    ^');
});

test('only the neighbourhood of a place in an enormous line is shown', () => {
  const [, excerpt, underline] = errorIn(`${'x'.repeat(9000)}bad${'y'.repeat(9000)}`, 'bad').message.split('\n');
  expect(excerpt.length).toBeLessThan(250);
  expect(underline.indexOf('^^^')).toBe(excerpt.indexOf('bad'));
});

test('an error without a place is its message', () => {
  expect(errorAt('unsupported', 'no')).toMatchObject({ message: 'no', diagnostics: [{ line: 0, column: 0 }] });
});
