import { expect, test } from 'vitest';
import { wordLoopOf } from '../../src/backends/interpreter/word-loops.ts';
import { wrap } from '../../src/ir/bits.ts';
import { PRIMITIVES } from '../../src/ir/ops/primitives.ts';
import { bool, f32, i32, u32 } from '../../src/ir/types.ts';

const TYPES = [bool, i32, u32, f32];
const FLOATS = [0x3f800000, 0xbfc00000, 0x4b800001, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7f800001, 0xffc00000];
const WORDS = [0, 1, 2, 7, 31, 32, 33, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff, ...FLOATS];
const LANES = Array.from({ length: WORDS.length ** 2 }, (_, lane) => lane);

/** Which NaN these make is left open. */
const ARITHMETIC = ['add', 'sub', 'mul', 'div', 'sqrt', 'floor'];

function columnOf(type, place) {
  const index = (lane) => [lane, Math.floor(lane / WORDS.length), 7 * lane + 3][place] % WORDS.length;
  const bits = (lane) => (type === bool ? index(lane) & 1 : wrap(type, WORDS[index(lane)]));
  return (type === i32 ? Int32Array : Uint32Array).from(LANES, bits);
}

function* signaturesOf({ accepts }) {
  for (const a of TYPES)
    for (const b of TYPES)
      for (const result of TYPES)
        for (const operands of [[a], [a, b], [a, b, b]]) if (accepts(operands, result)) yield [operands, result];
}

test('each loop of the interpreter agrees with the op table', () => {
  const compared = new Set();
  for (const [op, definition] of Object.entries(PRIMITIVES)) {
    for (const [operands, type] of signaturesOf(definition)) {
      const [result, columns] = [columnOf(type, 0), operands.map(columnOf)];
      const loop = wordLoopOf(op, operands[0], type, [result, ...columns]);
      if (!loop) continue;
      loop(LANES);
      const evaluate = definition.evaluate(operands[0], type);
      const wanted = LANES.map((lane) => evaluate(...columns.map((column) => column[lane])));
      const shown = (bits) =>
        type === f32 && ARITHMETIC.includes(op) && (bits & 0x7fffffff) > 0x7f800000 ? NaN : bits;
      expect([...result].map(shown), `${op} of ${operands[0].name}`).toEqual(wanted.map(shown));
      compared.add(op);
    }
  }
  expect(compared.size).toBeGreaterThan(20);
});
