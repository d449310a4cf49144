import { expect, test } from 'vitest';
import { decodeNpy, encodeNpy } from '../../src/formats/npy.ts';
import { array, bool, f16, f32, f64, i32, i64, matrix, u32, u64, vector } from '../../src/ir/types.ts';
import { packValue } from '../../src/values/index.ts';
import { BODIES, BODY, fixture, struct, tableFor, valueOf } from './tables.js';

const POINTS = array(vector(f32, 3));
const GRID = [
  [0, 1, 2],
  [3, 4, 5],
];
const read = (type, file) => valueOf(type, decodeNpy(tableFor(type), file, 'a.npy'));
const write = (type, value) => Buffer.from(encodeNpy(tableFor(type), packValue(tableFor(type).layout, value, 'v')));
const edited = (name, from, to) => Buffer.from(fixture(name).toString('latin1').replace(from, to), 'latin1');

test.each(['f4', 'f2-big', 'f8-big-v2', 'i8-v3', 'u1', 'i2-big-fortran', 'u4-big'])('%s.npy is read', (name) => {
  expect(read(POINTS, fixture(`${name}.npy`))).toEqual(GRID);
  expect(read(array(u32), fixture(`${name}.npy`))).toEqual(GRID.flat());
});

test.each([
  ['bool', array(f32), [0, 1, 0, 1, 0, 1]],
  ['cube-fortran', array(i32), [...Array(24).keys()]],
  ['wide', array(i64), [2n ** 53n + 1n, -1n]],
  ['f4', matrix(f32, 2, 3), GRID],
  ['bodies', BODY, BODIES],
  ['bodies-aligned', BODY, BODIES],
])('%s.npy fills its type', (name, type, value) => {
  expect(read(type, fixture(`${name}.npy`))).toEqual(value);
});

test.each([
  [array(f64), fixture('wide.npy'), "a.npy: 'v[0]', of type f64, cannot hold 9007199254740993"],
  [array(u64), fixture('wide.npy'), "'v[1]', of type u64, cannot hold -1"],
  [array(u32), write(array(f32), [1.5]), 'cannot hold 1.5'],
  [array(f32), write(array(f64), [1e39]), 'cannot hold 1e+39'],
  [array(f32), fixture('complex.npy'), 'holds the type "<c8"'],
  [array(vector(f32, 2)), fixture('f4.npy'), 'has 2 × 3 values'],
  [array(matrix(f32, 3, 2)), fixture('f4.npy'), 'needs 3 × 2 for each'],
  [array(f32), fixture('bodies.npy'), "needs a column named 'v'"],
  [POINTS, edited('f4.npy', '(2, 3), }         ', '(9999999999, 3), }'), 'takes 119999999988 bytes, and it has 24'],
  [POINTS, edited('f4.npy', 'False', 'Maybe'), 'does not describe an array'],
  [POINTS, fixture('f4.npy').subarray(0, 40), 'its header is cut short'],
  [POINTS, Buffer.from('PK\x03\x04'), 'is not a .npy file'],
])('%# is refused', (type, file, message) => {
  expect(() => read(type, file)).toThrow(message);
});

test('what is written is what NumPy writes', () => {
  expect(write(POINTS, GRID)).toEqual(fixture('f4.npy'));
  const words = (file) => file.toString('latin1', 10).replaceAll('"', "'").replace(/ +\n/, '');
  expect(words(write(BODY, BODIES))).toBe(words(fixture('bodies.npy')));
});

test.each([
  [array(f16), [NaN, -Infinity, -0, 65504]],
  [array(bool), [true, false]],
  [f32, 2],
  [struct({ größe: matrix(f32, 2, 3), inner: BODY.element }), { größe: GRID, inner: BODIES[0] }],
  [array(array(BODY.element, 2)), [BODIES, BODIES, BODIES]],
])('%# reads back the same', (type, value) => {
  expect(read(type, write(type, value))).toEqual(value);
});
