import { expect, test } from 'vitest';
import { describeOpenCl, runOpenCl } from './support.js';
import { expectExactly, INTEGERS, TYPES } from './tabulate.js';

const WIDTHS = [16, 1, 3, 8, 1, 4, 2, 1];

const min = (a, b) => (a < b ? a : b);
const max = (a, b) => (a < b ? b : a);

function rowsOf({ bits, least, greatest, wrap }) {
  const root = 1n << BigInt(bits / 2);
  const edges = [
    0n,
    1n,
    -1n,
    3n,
    BigInt(bits),
    root,
    -root,
    root / 2n,
    least,
    least + 1n,
    greatest,
    0x9e3779b97f4a7c15n,
  ];
  const values = [...new Set(edges.map(wrap))];
  return values.flatMap((x) => values.flatMap((y) => values.map((z) => [x, y, z])));
}

function casesOf(type, width) {
  const { bits, signed, wrap, saturate } = type;
  const size = BigInt(bits);
  const unsigned = INTEGERS.find((each) => each.bits === bits && !each.signed);
  const wider = INTEGERS.find((each) => each.bits === 2 * bits && each.signed === signed);
  const digits = (x) => unsigned.wrap(x).toString(2).padStart(bits, '0');
  const fits24 = (x) => x === (signed ? BigInt.asIntN(24, x) : BigInt.asUintN(24, x));
  const turned = (x, count) => wrap(BigInt(`0b${digits(x).slice(count)}${digits(x).slice(0, count)}`));
  return [
    ['abs(x)', (x) => max(x, -x), unsigned],
    ['abs_diff(x, y)', (x, y) => max(x - y, y - x), unsigned],
    ['add_sat(x, y)', (x, y) => saturate(x + y)],
    ['sub_sat(x, y)', (x, y) => saturate(x - y)],
    ['mad_sat(x, y, z)', (x, y, z) => saturate(x * y + z)],
    ['hadd(x, y)', (x, y) => (x + y) >> 1n],
    ['rhadd(x, y)', (x, y) => (x + y + 1n) >> 1n],
    ['min(x, y)', min],
    ['max(x, y)', max],
    ['clamp(x, y, z)', (x, y, z) => (y > z ? undefined : min(max(x, y), z))],
    ['mul_hi(x, y)', (x, y) => (x * y) >> size],
    ['mad_hi(x, y, z)', (x, y, z) => wrap(((x * y) >> size) + z)],
    ['clz(x)', (x) => BigInt(/^0*/.exec(digits(x))[0].length)],
    ['popcount(x)', (x) => BigInt(digits(x).replaceAll('0', '').length)],
    ['rotate(x, y)', (x, y) => turned(x, Number(unsigned.wrap(y) % size))],
    ['bitselect(x, y, z)', (x, y, z) => (x & ~z) | (y & z)],
    ['select(x, y, z)', (x, y, z) => ((width > 1 ? digits(z)[0] === '1' : z !== 0n) ? y : x)],
    wider && [
      `upsample(x, as_${unsigned.name}${width > 1 ? width : ''}(y))`,
      (x, y) => (x << size) | unsigned.wrap(y),
      wider,
    ],
    bits === 32 && ['mul24(x, y)', (x, y) => (fits24(x) && fits24(y) ? wrap(x * y) : undefined)],
    bits === 32 && ['mad24(x, y, z)', (x, y, z) => (fits24(x) && fits24(y) ? wrap(x * y + z) : undefined)],
  ]
    .filter(Boolean)
    .map(([code, reference, result]) => ({ code, reference, type: result }));
}

describeOpenCl('the integer functions', () => {
  test.each(INTEGERS.map((type, index) => ({ type, width: WIDTHS[index] })))(
    'of $type.name at width $width',
    ({ type, width }) => expectExactly({ type, width, rows: rowsOf(type), cases: casesOf(type, width) }),
  );

  test('a shuffle takes only the low bits of its mask', async () => {
    const data = Int32Array.from({ length: 16 }, (_, index) => 10 * index);
    const source = `kernel void mix(global int* data, global uint* mask) {
      int8 chosen = shuffle2(vload4(0, data), vload4(1, data), vload8(0, mask));
      int2 pair = shuffle(vload16(0, data), vload2(3, mask));
      vstore8(chosen, 0, data);
      vstore2(pair, 4, data);
    }`;
    await runOpenCl(source, [data, Uint32Array.of(7, 0, 4, 3, 8, 13, Number(TYPES.uint.greatest), 26)]);
    expect([...data.subarray(0, 10)]).toEqual([70, 0, 40, 30, 0, 50, 70, 20, 150, 100]);
  });
});
