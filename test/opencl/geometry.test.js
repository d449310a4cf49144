import { expect, test } from 'vitest';
import { ulp } from '../builtins/evaluate.js';
import { describeOpenCl, runOpenCl } from './support.js';
import { expectExactly, FLOATS, tabulate, TYPES } from './tabulate.js';

const unitOf = (x, { precision, greatestExponent }) => ulp(x, precision - 1, 1 - greatestExponent);

describeOpenCl('the geometric functions', () => {
  const measure = async (type, vectors) => {
    const four = `(${type.name}4)`;
    const cases = [`${four} length(x)`, `${four} distance(x, ${four} 0)`, 'normalize(x)'].map((code) => ({ code }));
    return tabulate({ type, width: 4, rows: vectors.flat().map((x) => [x]), cases });
  };

  test.each(FLOATS)('of $name hold at every magnitude, and have their special values', async (type) => {
    const { precision, greatestExponent } = type;
    const [least, greatest] = [2 - greatestExponent - precision, greatestExponent - 2];
    // 2, 4, 5 and 6 have the length 9.
    const exponents = Array.from({ length: 40 }, (_, step) => Math.round(least + ((greatest - 1 - least) * step) / 39));
    const [tiny, huge] = [2 ** (-greatestExponent >> 2), 2 ** (greatestExponent >> 1)];
    const special = [
      [[0, -0, 0, -0], 0, [0, -0, 0, -0]],
      [[-Infinity, 5, -3, 0], Infinity, [-1, 0, -0, 0]],
      [[Infinity, -Infinity, Infinity, Infinity], Infinity, [0.5, -0.5, 0.5, 0.5]],
      [[1, NaN, 0, 2], NaN, [NaN, NaN, NaN, NaN]],
      [[0, huge, 3 * tiny, 0], huge, [0, 1, (3 * tiny) / huge, 0]],
    ];
    const rows = [
      ...exponents.map((e) => [[2, -4, 5, 6].map((x) => x * 2 ** e), 9 * 2 ** e, [2 / 9, -4 / 9, 5 / 9, 6 / 9]]),
      ...special,
    ];
    const [lengths, distances, directions] = await measure(
      type,
      rows.map(([vector]) => vector),
    );
    rows.forEach(([, length, direction], row) => {
      expect([lengths[4 * row], distances[4 * row]]).toEqual([length, length]);
      const found = directions.slice(4 * row, 4 * row + 4);
      if (row >= exponents.length) expect(found).toEqual(direction);
      else found.forEach((x, at) => expect(Math.abs(x - direction[at]) / unitOf(x, type)).toBeLessThan(2));
    });
  });

  test('cross clears a fourth component, and fast_normalize leaves zero alone', async () => {
    const data = Float32Array.of(1, 2, 3, 9, 4, 6, 5, 9, 0, 0, 0, 0, 0, 3, 0, 4);
    const source = `kernel void geometry(global float4* data) {
      data[0] = cross(data[0], data[1]);
      data[1] = (float4) (fast_length(data[3]), fast_distance(data[3], -data[3]), normalize(-7.0f), length(-7.0f));
      data[2] = fast_normalize(data[2]);
    }`;
    await runOpenCl(source, [data]);
    expect([...data.subarray(0, 12)]).toEqual([-8, 7, -2, 0, 5, 10, expect.closeTo(-1, 6), 7, 0, 0, 0, 0]);
  });
});

describeOpenCl('the common functions', () => {
  test('keep to their definitions at zeros, infinities and NaN', () => {
    const values = [0, -0, 0.5, -3, Infinity, -Infinity, NaN];
    const cases = [
      { code: 'sign(x)', reference: (x) => (Number.isNaN(x) ? 0 : Math.sign(x)) },
      { code: 'step(x, y)', reference: (edge, x) => (x < edge ? 0 : 1) },
      { code: 'clamp(x, -1.0f, 0.25f)', reference: (x) => (Number.isNaN(x) ? -1 : Math.min(Math.max(x, -1), 0.25)) },
      { code: 'mix(x, y, 0.25f)', reference: (x, y) => x + (y - x) * 0.25 },
      { code: 'nan(as_uint2(x))', reference: () => NaN },
    ];
    return expectExactly({
      type: TYPES.float,
      width: 2,
      rows: values.flatMap((x) => values.map((y) => [x, y])),
      cases,
    });
  });
});
