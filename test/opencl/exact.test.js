import { describe, test } from 'vitest';
import { expectWithin, FLOATS, real } from './sweep.js';
describe.each(FLOATS)('$name', (type) => {
  test('sqrt', () => expectWithin(0.5, { op: 'sqrt', operands: [type], reference: real.sqrt }));
  test('div', () => expectWithin(0.5, { op: 'div', operands: [type, type], reference: real.div }));
});
