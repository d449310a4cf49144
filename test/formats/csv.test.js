import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { decodeCsv, encodeCsv } from '../../src/formats/csv.ts';
import { array, f16, f32, f64, i32, i64, matrix, u32, u64, vector } from '../../src/ir/types.ts';
import { packValue } from '../../src/values/index.ts';
import { BODIES, BODY, struct, tableFor, valueOf } from './tables.js';

const [FLOATS, WORDS, PAIRS, POINTS] = [f32, u32, vector(f32, 2), vector(f32, 3)].map((type) => array(type));
const read = (type, file) => valueOf(type, decodeCsv(Papa, tableFor(type), Buffer.from(file), 'a.csv'));
const write = (type, value) => encodeCsv(Papa, tableFor(type), packValue(tableFor(type).layout, value, 'v'));

describe('reading', () => {
  test.each([
    ['plain', '1.5,-2\n3,0.25\n'],
    ['a header', 'left,right\n1.5,-2\n3,0.25'],
    ['a header in another order', 'Y,X\n-2,1.5\n0.25,3'],
    ['a title', 'Results for 2024,\n\nx,y\n1.5,-2\n3,0.25'],
    ['a title alone', 'Results; final\n1.5,-2\n3,0.25'],
    ['a date above the header', 'Saved,2024-01-05\nx,y\n1.5,-2\n3,0.25'],
    ['semicolons and decimal commas', 'x;y\r\n1,5;-2\r\n3;0,25\r\n'],
    ['tabs and decimal commas', '1,5\t-2\n3\t0,25'],
    ['quotes', '"x","y"\n"1,5","-2"\n"3","0,25"'],
    ['a declared delimiter', 'sep=;\n1.5;-2\n3;.25'],
    ['empty lines', '\n1.5,-2\n\n,\n  \n3,0.25\n\n'],
    ['spaces, signs and exponents', ' +1.5 , −2 ,\r3.,\t2.5E-1,\r'],
    ['a margin', ',1.5,-2\n,3,0.25'],
    ["pandas's index", ',a,b\n0,1.5,-2\n1,3,0.25'],
    ["NumPy's header", '# x,y\n1.500e+00,-2.000e+00\n3.000e+00,2.500e-01'],
    ['other columns', 'name,v_x,v_y,note\n"a, b",1.5,-2\nc,3,0.25,late'],
    ['one column', '1.5\n-2\n3\n0.25'],
    ['UTF-16', Buffer.from('\ufeffx\ty\r\n1.5\t-2\r\n3\t0.25\r\n', 'utf16le')],
    ['Windows-1252', Buffer.from('Höhe;Größe\n1,5;-2\n3;0,25', 'latin1')],
  ])('a file with %s', (_, file) => {
    expect(read(PAIRS, file)).toEqual([
      [1.5, -2],
      [3, 0.25],
    ]);
  });

  test.each([
    [FLOATS, '1,2,3\n4,5,6', [1, 2, 3, 4, 5, 6]],
    [FLOATS, 'u,v\n1,2\n3,4', [2, 4]],
    [FLOATS, 'v\n1,5\n2', [1.5, 2]],
    [FLOATS, 'sep=;\n1,5\n2,25', [1.5, 2.25]],
    [FLOATS, 'Report 2024\n""\nheight\n1\n2', [1, 2]],
    [FLOATS, 'sep=,\n1,5', [1, 5]],
    [FLOATS, 'nan\n-Inf\nInfinity', [NaN, -Infinity, Infinity]],
    [WORDS, '1.0\n1.20e2\nTRUE\n4294967295', [1, 120, 1, 4294967295]],
    [array(u64), '9007199254740993\n1.8446744073709551615e19', [2n ** 53n + 1n, 2n ** 64n - 1n]],
    [BODY, '1,2,3,4\n5,6,7,8', BODIES],
    [BODY, 'ID,Position Z,position_y,position[0]\n4,3,2,1\n8,7,6,5', BODIES],
    [struct({ n: u32, a: f32 }), 'a,n\n0.5,3', { n: 3, a: 0.5 }],
    [struct({ items: WORDS }), '1\n2', { items: [1, 2] }],
    [vector(i32, 3), '1\n2\n3', [1, 2, 3]],
  ])('%# fills its type', (type, file, value) => {
    expect(read(type, file)).toEqual(value);
  });

  test.each([
    [FLOATS, '1\n1,5\n2,5', 'a.csv, line 2: "1,5" may be one number or two'],
    [PAIRS, '1,5;2\n1.234;3', 'line 2: "1.234" is ambiguous beside "1,5" on line 1'],
    [PAIRS, '1.234;3', 'write it as 1234 or 1.2340'],
    [PAIRS, '"1,234",3', 'write it as 1234 or 1,2340'],
    [PAIRS, '"1,234.5",3', '"1,234.5", in column 1, is not a number'],
    [WORDS, '"A\ntitle"\r\n\r\n1\r\n1.5', `line 5: 'v[1]', of type u32, cannot hold "1.5"`],
    [WORDS, '-1', 'cannot hold "-1"'],
    [WORDS, '4294967296', 'cannot hold'],
    [WORDS, '1.00000000000000000001', 'cannot hold'],
    [WORDS, 'NaN', 'cannot hold'],
    [array(i64), '9223372036854775808', 'cannot hold'],
    [array(f64), '9007199254740993', 'cannot hold'],
    [array(f64), '1e999', 'cannot hold'],
    [array(f16), '70000', 'cannot hold'],
    [FLOATS, '1e39', 'cannot hold "1e39"'],
    [FLOATS, '1\n""\n2', 'line 2: column 1 is empty'],
    [FLOATS, 'N/A\n1', 'line 1: "N/A"'],
    [FLOATS, '12 kg\n1', 'line 1: "12 kg"'],
    [FLOATS, '1\nabc', 'line 2: "abc"'],
    [FLOATS, 'about 1.5\n2', 'line 1: "about 1.5"'],
    [FLOATS, '１\n2', 'line 1: "１"'],
    [FLOATS, 'height\n""\n2', 'line 2: column 1 is empty'],
    [FLOATS, '0x10', 'is not a number'],
    [FLOATS, 'a,b\n1,2', "needs a column named 'v'"],
    [FLOATS, 'v,v\n1,2', "several columns are named 'v'"],
    [FLOATS, 'v\n', 'has no values'],
    [FLOATS, '1\n"2', 'line 2: a quote'],
    [POINTS, '1,,3', 'line 1: column 2 is empty'],
    [POINTS, '1,2,3\n4,5,', 'line 2: "4,5" has 2 cells, but line 1 has 3'],
    [POINTS, '1,2\n3,4\n5,6', 'has 3 × 2 values'],
    [POINTS, '1\n2\n3\n4\n5\n6', 'needs 3 for each vec3<f32>'],
    [POINTS, 'y,x,height\n1,2,3', "needs a column named 'z'"],
    [BODY, 'position.x,position.y,position.z,di\n1,2,3,4', "needs a column named 'id'"],
    [array(f32, 4), '1,2,3', 'has 3 values'],
    [struct({ n: u32, items: WORDS }), '1', 'is not a table'],
  ])('%# is refused', (type, file, message) => {
    expect(() => read(type, file)).toThrow(message);
  });
});

describe('writing', () => {
  test('gives a header to structs alone', () => {
    expect(write(BODY, BODIES)).toBe('position.x,position.y,position.z,id\n1,2,3,4\n5,6,7,8\n');
    expect(write(POINTS, [[0.1, NaN, -Infinity]])).toBe('0.1,NaN,-Infinity\n');
  });

  test('keeps names as text, and reads them back', () => {
    const value = { '=1+1': 1, inf: 2, 'a,b': 3, '@x': 4 };
    const type = struct(Object.fromEntries(Object.keys(value).map((name) => [name, u32])));
    expect(write(type, value)).toBe(`'=1+1,'inf,"a,b",'@x\n1,2,3,4\n`);
    expect(read(type, write(type, value))).toEqual(value);
  });

  test.each([
    [FLOATS, [...Float32Array.of(NaN, Infinity, -0, 1e-45, 3.4028235e38, 1.2345678e19, 1.234)]],
    [array(f64), [2 ** 63, 5e-324, 0.1]],
    [array(i64), [-(2n ** 63n), 2n ** 53n + 1n]],
    [array(matrix(f32, 2, 3)), [BODIES.map(({ position }) => position)]],
    [array(array(BODY.element, 2)), [BODIES, BODIES]],
  ])('%# reads back the same', (type, value) => {
    expect(read(type, write(type, value))).toEqual(value);
  });
});
